//! The relation of the selected pair, and the inequality that decides it.

use egui::text::LayoutJob;
use egui::{RichText, Ui};

use super::fields::{Number, NumberEdit};
use super::world::setting;
use crate::app::sandbox::command::{Commands, Look, Request};
use crate::app::sandbox::contact::{Contact, Neighbour};
use crate::app::sandbox::numbers::short;
use crate::app::sandbox::selection::id_at;
use crate::app::sandbox::stage::Stage;
use crate::app::ui::{icons, widgets};
use crate::geometry::{Epsilon, Inner, Relation, reach};
use crate::sim::WorldProperty;

/// Points: a gap that looks as if it might be none.
const NEAR: f32 = 8.0;
/// Points: the height of the row that names the relation.
const ROW: f32 = 28.0;

const ABOUT: &str = "The gap is the distance between the shapes, or minus the shortest move that parts them. \
                     The reach is how far one sticks out of the other. d is the distance between the centres.";

/// A chain of comparisons: each term in symbols and as a number, and the sign between them.
struct Inequality {
    terms: Vec<(&'static str, f64)>,
    sign: &'static str,
}

impl Inequality {
    /// In symbols, and in numbers with as many digits as it takes to tell the terms apart.
    fn lines(&self, spell: impl Fn(f64, usize) -> String) -> [String; 2] {
        let are_distinct = |&digits: &usize| {
            let differ =
                |pair: &[(&str, f64)]| short(pair[0].1, digits) != short(pair[1].1, digits);
            self.terms.windows(2).all(|pair| pair[0].1 == pair[1].1 || differ(pair))
        };
        let digits = (3..17).find(are_distinct).unwrap_or(17);
        let join = |terms: Vec<String>| terms.join(&format!(" {} ", self.sign));
        [
            join(self.terms.iter().map(|term| term.0.into()).collect()),
            join(self.terms.iter().map(|term| spell(term.1, digits)).collect()),
        ]
    }
}

/// The line of the definition that holds.
fn deciding(stage: Stage, contact: &Contact, epsilon: f64) -> Inequality {
    let (gap, above, below) = (("gap", contact.near.gap), ("ε", epsilon), ("−ε", -epsilon));
    let Neighbour::Body(second) = contact.neighbour else {
        return match contact.relation {
            Relation::Separate => Inequality { terms: vec![gap, above], sign: ">" },
            Relation::Touching if gap.1 >= -epsilon => {
                Inequality { terms: vec![below, gap, above], sign: "≤" }
            }
            _ => Inequality { terms: vec![gap, below], sign: "<" },
        };
    };
    let [a, b] = [contact.first, second].map(|index| stage.sight.figure(index));
    let reach = || ("reach", reach(&a, &b).min(reach(&b, &a)));
    let (sign, terms) = match (contact.relation, contact.inner) {
        (Relation::Separate, _) => (">", vec![gap, above]),
        (Relation::Touching, None) => ("≤", vec![below, gap, above]),
        (Relation::Touching, _) => ("≤", vec![below, reach(), above]),
        (Relation::Contained, _) => ("<", vec![reach(), below]),
        (Relation::Overlapping, _) => ("<", vec![gap, below, above, reach()]),
    };
    Inequality { terms, sign }
}

/// For two circles, the same line in squares, as a program would test it.
fn in_squares(stage: Stage, contact: &Contact, epsilon: f64) -> Option<Inequality> {
    let Neighbour::Body(second) = contact.neighbour else { return None };
    let [a, b] = [contact.first, second].map(|index| &stage.sight.figures[index]);
    let (r1, r2) = (a.circle_radius()?, b.circle_radius()?);
    let d2 = ("d²", a.position.distance_squared(b.position));
    let square = |name, length: f64| (name, length.max(0.0).powi(2));
    let outer = [square("(r₁+r₂−ε)²", r1 + r2 - epsilon), square("(r₁+r₂+ε)²", r1 + r2 + epsilon)];
    let difference = (r1 - r2).abs();
    let inner = [
        square("(|r₁−r₂|−ε)²", difference - epsilon),
        square("(|r₁−r₂|+ε)²", difference + epsilon),
    ];
    let (sign, terms) = match (contact.relation, contact.inner) {
        (Relation::Separate, _) => (">", vec![d2, outer[1]]),
        (Relation::Touching, None) => ("≤", vec![outer[0], d2, outer[1]]),
        (Relation::Touching, _) => ("≤", vec![inner[0], d2, inner[1]]),
        (Relation::Contained, _) => ("<", vec![d2, inner[0]]),
        (Relation::Overlapping, _) => ("<", vec![inner[1], d2, outer[0]]),
    };
    Some(Inequality { terms, sign })
}

fn sentence(stage: Stage, contact: &Contact) -> String {
    let other = stage.name_of(contact.neighbour);
    let first = stage.name(contact.first);
    match (contact.relation, contact.inner) {
        (_, Some(Inner::Both)) => format!("{first} coincides with {other}"),
        (Relation::Touching, Some(Inner::First)) => format!("{first} touches {other} from inside"),
        (Relation::Touching, Some(_)) => format!("{other} touches {first} from inside"),
        (Relation::Touching, None) => format!("{first} touches {other}"),
        (Relation::Contained, Some(Inner::Second)) => format!("{first} contains {other}"),
        (Relation::Contained, _) => format!("{first} is inside {other}"),
        (Relation::Overlapping, _) => format!("{first} overlaps {other}"),
        (Relation::Separate, _) => format!("{first} is clear of {other}"),
    }
}

/// The relation in a word of its colour, and in a sentence.
pub fn relation(ui: &mut Ui, stage: Stage) {
    let Some(contact) = stage.sight.contact else { return };
    ui.scope(|ui| {
        ui.spacing_mut().interact_size.y = ROW;
        ui.horizontal(|ui| {
            let colour = stage.theme.ink(stage.theme.relation(contact.relation));
            widgets::chip(ui, contact.relation.name(), colour)
                .on_hover_text("The strongest relation to any body or wall, which is the colour.");
            // Two lines fit in the row, so nothing below it moves as the sentence changes.
            let (font, ink) =
                (egui::TextStyle::Body.resolve(ui.style()), ui.visuals().weak_text_color());
            let mut job =
                LayoutJob::simple(sentence(stage, &contact), font, ink, ui.available_width());
            job.wrap.max_rows = 2;
            if ui.painter().layout_job(job.clone()).rows.len() > 1 {
                job.sections[0].format.line_height = Some(ROW / 2.0);
            }
            ui.add(egui::Label::new(job).wrap());
        });
    });
}

fn inequality(ui: &mut Ui, stage: Stage, contact: &Contact) {
    let epsilon = stage.sight.epsilon().get();
    let [symbols, numbers] = deciding(stage, contact, epsilon)
        .lines(|length, digits| contact.spelt(length, epsilon, digits));
    ui.add(egui::Label::new(RichText::new(symbols).weak()).truncate()).on_hover_text(ABOUT);
    ui.add(egui::Label::new(numbers).truncate());
}

/// The inequality, for a pair that was chosen or whose outlines look as if they might touch.
pub fn when_near(ui: &mut Ui, stage: Stage) {
    let Some(contact) = stage.sight.contact else { return };
    let is_chosen = stage.view.selection.partner.is_some() || stage.sight.single().is_none();
    // In flight it would flicker.
    let is_still = !stage.playback.is_playing() || stage.world().held().is_some();
    let is_near = is_still && contact.deciding.gap.abs() < stage.camera().length(NEAR);
    if !(is_chosen || is_near || contact.relation == Relation::Touching) {
        return;
    }
    ui.add_space(6.0);
    stage.theme.card().show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.spacing_mut().item_spacing.y = 2.0;
        inequality(ui, stage, &contact);
        let how = widgets::by_hand(ui.ctx(), "Press E", "Press ε");
        let text = format!("A gap within ε counts as touching. {how} to look closely.");
        ui.label(RichText::new(text).small().weak());
    });
}

/// All about the pair that is seen close up, with the slider of ε.
pub fn close_up(ui: &mut Ui, stage: Stage, out: &mut Commands) {
    let Some(contact) = stage.sight.contact else { return };
    let epsilon = stage.sight.epsilon();
    ui.spacing_mut().item_spacing.y = 3.0;
    ui.add_space(4.0);
    relation(ui, stage);
    ui.horizontal(|ui| {
        ui.label("ε").on_hover_text(super::world::ABOUT_EPSILON);
        let number = Number::new("ε", epsilon.get(), "m").slider_for(WorldProperty::Epsilon);
        match number.fill(ui, 78.0) {
            Some(NumberEdit::Dragged(_, value)) => {
                out.push(Look::TryEpsilon(Epsilon::new(value).ok()))
            }
            Some(typed) => {
                out.push(Look::TryEpsilon(None));
                out.push(setting(stage, WorldProperty::Epsilon, typed));
            }
            None => {}
        }
    });
    inequality(ui, stage, &contact);
    if contact.is_exact() {
        let text = "They meet exactly, so no ε can part them. Drag one a little.";
        ui.label(RichText::new(text).small().weak());
    }
    ui.add_space(4.0);
    buttons(ui, stage, &contact, out);
    if let Some(line) = in_squares(stage, &contact, epsilon.get()) {
        widgets::fold(ui, "As a program would test it", false, |ui| {
            ui.label(RichText::new(line.lines(short).join("\n")).small()).on_hover_text(ABOUT);
        });
    }
}

fn buttons(ui: &mut Ui, stage: Stage, contact: &Contact, out: &mut Commands) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 5.0;
        let back = ui.button(format!("{} Fly back", icons::ZOOM_OUT)).on_hover_text("E");
        out.offer(back.clicked().then_some(Look::CloseUp));
        if let Neighbour::Body(second) = contact.neighbour {
            let lab = egui::Button::new(format!("{} Lab", icons::FLASK));
            let lab = ui.add_enabled(stage.sight.has_pair(), lab);
            let lab = lab.on_hover_text("See how float tests judge this pair (L)");
            out.offer(lab.clicked().then_some(Request::SendToLab));
            if stage.sight.single().is_some() {
                let about = "Stay with this pair, whatever comes nearer.";
                let is_kept = stage.view.selection.partner.is_some();
                let keeps = widgets::tick(ui, is_kept, "keep this pair", about);
                let partner = |keeps: bool| keeps.then(|| id_at(stage.world(), second));
                out.offer(keeps.map(partner).map(Look::Partner));
            }
        }
    });
}
