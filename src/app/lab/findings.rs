//! What the lab has found out about a case, and the cards that say it.

use egui::{Label, RichText, Ui};

use crate::app::ui::fonts::bold;
use crate::app::ui::{Theme, icons};
use crate::geometry::Relation;
use crate::lab::{
    Advice, Case, Diagnosis, Formula, FormulaError, Reading, Recipe, TraceLine, Truth, diagnose,
    trace,
};
use crate::text::{brief, full};

/// Worked out once for each state of the case.
pub(super) struct Findings {
    pub case: Case,
    pub formula: Result<Formula, FormulaError>,
    pub trace: Vec<TraceLine>,
    pub recipes: Vec<(&'static Recipe, bool, [bool; 2])>,
    pub advice: Result<Advice, String>,
    diagnosis: Option<Diagnosis>,
    truths: [Truth; 3],
    truths_in_words: String,
    tolerant: bool,
    warning: Option<String>,
}

impl Findings {
    pub fn of(case: &Case) -> Self {
        let formula = case.formula();
        Self {
            case: case.clone(),
            trace: formula.as_ref().map(|formula| trace(case, formula)).unwrap_or_default(),
            diagnosis: formula.as_ref().ok().map(|formula| diagnose(case, formula)),
            formula,
            recipes: case.recipe_table(),
            advice: case.advice(),
            truths: Reading::ALL.map(|reading| case.truth(reading)),
            truths_in_words: case.truths_in_words(),
            tolerant: case.is_tolerant(),
            warning: case.warning(),
        }
    }

    /// Its height stays the same from case to case where it can, so that the map below keeps still.
    pub fn show(&self, ui: &mut Ui, theme: &Theme) {
        ui.columns_const(|columns: &mut [Ui; 3]| {
            for ((ui, reading), truth) in columns.iter_mut().zip(Reading::ALL).zip(&self.truths) {
                ui.vertical(|ui| self.truth_card(ui, theme, reading, truth));
            }
        });
        let (icon, colour, headline, detail) = match &self.diagnosis {
            Some(found) if found.blame.is_none() => {
                (icons::CHECK_CIRCLE, theme.good, &*found.headline, &*found.detail)
            }
            Some(found) => (icons::WARNING, theme.error, &*found.headline, &*found.detail),
            None => (
                icons::INFO,
                theme.muted,
                "The formula has a mistake",
                "The formula has no verdict until what is underlined in it is mended.",
            ),
        };
        ui.add_space(2.0);
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 3.0;
            ui.set_min_height(if ui.available_width() < 900.0 { 91.0 } else { 75.0 });
            ui.label(RichText::new(format!("{icon}  {headline}")).font(bold(15.0)).color(colour));
            ui.label(format!("{} {detail}", self.truths_in_words));
            if let Some(warning) = &self.warning {
                ui.label(RichText::new(warning).color(theme.warning));
            }
        });
    }

    fn truth_card(&self, ui: &mut Ui, theme: &Theme, reading: Reading, truth: &Truth) {
        let relation = truth.exactly.relation;
        let in_use = reading == Reading::Stored(self.case.precision());
        let border = if in_use { theme.accent } else { theme.border };
        let card = theme.card().stroke((1.0, border)).inner_margin(egui::Margin::symmetric(10, 7));
        let contents = |ui: &mut Ui| {
            ui.set_width(ui.available_width());
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
            let title = match reading {
                Reading::Typed => "As typed".into(),
                Reading::Stored(precision) => format!("Stored in {precision}"),
            };
            ui.label(RichText::new(title).small().weak());
            let side =
                if relation == Relation::Touching && truth.is_inner() { " inside" } else { "" };
            ui.label(
                RichText::new(format!("{relation}{side}"))
                    .font(bold(16.0))
                    .color(theme.relation(relation)),
            );
            let near = self.tolerant && truth.within_epsilon.relation != relation;
            let measure = if truth.is_inner() { "reach" } else { "gap" };
            let text = format!(
                "{measure} {}{}",
                brief(truth.clearance(), 2),
                if near { ", within ε" } else { "" }
            );
            ui.add(Label::new(RichText::new(text).size(12.0)).show_tooltip_when_elided(false));
        };
        card.show(ui, contents).response.on_hover_ui(|ui| {
            ui.label(format!("The numbers {}, judged with no rounding at all.", reading.name()));
            ui.monospace(format!("gap   {}", full(truth.gap)));
            if truth.is_inner() {
                ui.monospace(format!("reach {}", full(truth.reach)));
                ui.weak("The reach is how far the inner shape sticks out of the outer one.");
            }
            ui.label(format!(
                "With ε = {}, the pair is {}.",
                self.case.epsilon(),
                truth.within_epsilon.relation
            ));
        });
    }
}
