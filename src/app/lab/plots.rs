//! Which ε: the advice, and how often the formula fails at other sizes and places.

use std::ops::RangeInclusive;

use egui::{
    Align2, Color32, FontId, Pos2, Rect, RichText, Sense, Shape, Stroke, Ui, pos2, remap, vec2,
};

use super::panel::{Requests, View};
use crate::app::ui::fonts::bold;
use crate::app::ui::{Theme, widgets};
use crate::lab::{Case, Change, Formula, Kind, Precision, Question, Rates, Sampler, TRIALS};
use crate::text::brief;

const POINTS: i32 = 72;

/// Rates along a logarithmic axis.
struct Curve {
    title: String,
    variable: &'static str,
    decades: RangeInclusive<f32>,
    rates: Vec<Rates>,
    /// The decade of the case's own pair.
    here: f32,
}

struct Sampled {
    case: Case,
    here: Rates,
    curves: [Curve; 2],
}

#[derive(Default)]
pub(super) struct Plots(Option<Sampled>);

fn percent(share: f64) -> String {
    format!("{}%", brief(100.0 * share, 2))
}

impl Sampled {
    fn new(case: &Case, formula: &Formula) -> Self {
        let (sampler, size, extent) =
            (Sampler::new(case, formula), case.pair().size(), case.pair().extent());
        let more = if case.precision() == Precision::F64 { 9.0 } else { 0.0 };
        let curve =
            |title, variable, [low, high]: [f32; 2], own: f64, rates: &dyn Fn(f64) -> Rates| {
                let here = if own > 0.0 { own.log10().max(-30.0) as f32 } else { low };
                let decades = low.min(here.floor())..=high.max(here.ceil());
                let at = |point: i32| {
                    10_f64.powf(remap(point as f32, 0.0..=POINTS as f32, decades.clone()).into())
                };
                Curve {
                    title,
                    variable,
                    rates: (0..=POINTS).map(at).map(rates).collect(),
                    decades,
                    here,
                }
            };
        let titles = [
            format!("Against distance from the origin, at size {}", brief(size, 3)),
            format!("Against size, at distance {}", brief(extent, 3)),
        ];
        let [by_distance, by_size] = titles;
        let curves = [
            curve(by_distance, "distance", [0.0, 7.0 + more], extent, &|far| {
                sampler.rates(size, far)
            }),
            curve(by_size, "size", [-4.0, 5.0 + more], size, &|size| sampler.rates(size, extent)),
        ];
        Self { case: case.clone(), here: sampler.rates(size, extent), curves }
    }
}

impl Plots {
    pub fn show(&mut self, ui: &mut Ui, view: View, requests: &mut Requests) {
        let View { case, findings, theme } = view;
        theme.card().show(ui, |ui| {
            ui.set_width(ui.available_width());
            advice(ui, view, requests);
        });
        let Ok(formula) = &findings.formula else { return };
        self.0.take_if(|sampled| sampled.case != *case);
        let sampled = self.0.get_or_insert_with(|| Sampled::new(case, formula));
        ui.add_space(-4.0);
        widgets::section(ui, "How often this formula fails");
        let wanted = if case.asks() == Question::Contained {
            "clearly contained pairs"
        } else {
            "pairs that were tangent"
        };
        let unwanted = if case.asks() == Question::Contained { "crossing" } else { "separate" };
        let Rates { misses, false_hits } = sampled.here;
        let how = format!(
            "Of {TRIALS} random unturned pairs of this size at this distance, made in more bits than an f64 has and then stored. A clear gap is 1% of the size."
        );
        let wide = ui.available_width() > 500.0;
        let lines = [
            (format!("—  Here it misses {} of {wanted}", percent(misses)), theme.warning),
            (
                format!("- -  and accepts {} of clearly {unwanted} ones.", percent(false_hits)),
                theme.error,
            ),
        ];
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            for (text, colour) in lines {
                ui.label(RichText::new(text).color(colour)).on_hover_text(&how);
            }
        });
        let room = ui.clip_rect().height() - ui.min_rect().height();
        let height = (room / if wide { 1.0 } else { 2.0 } - 36.0).clamp(100.0, 210.0);
        if wide {
            ui.columns_const(|columns: &mut [Ui; 2]| {
                for (ui, curve) in columns.iter_mut().zip(&sampled.curves) {
                    curve.show(ui, height, theme);
                }
            });
        } else {
            sampled.curves.iter().for_each(|curve| curve.show(ui, height, theme));
        }
    }
}

fn advice(ui: &mut Ui, View { case, findings, theme }: View, requests: &mut Requests) {
    let advice = match &findings.advice {
        Ok(advice) => advice,
        Err(fault) => return drop(ui.colored_label(theme.error, fault)),
    };
    let text = brief(advice.epsilon, 2);
    ui.horizontal(|ui| {
        ui.label(RichText::new(format!("ε = {text} would do")).font(bold(16.0)));
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            // The bound is for a test of distances, so any other recipe gives way to that.
            let usual = findings
                .recipes
                .first()
                .map(|row| row.0)
                .filter(|&usual| case.recipe().is_some_and(|own| own != usual));
            if usual.is_none() && case.epsilon().value() == advice.epsilon {
                ui.colored_label(theme.good, "in use");
            } else if widgets::primary_button(ui, theme, "Use it").clicked() {
                requests.typed("ε", &text, Change::Epsilon);
                requests.changes.extend(usual.map(Change::Recipe));
            }
        });
    });
    let mut reasons = advice.reasons.join(" ");
    if case.pair().kinds() != [Kind::Circle; 2] {
        reasons += " The bound is proven for circles, and is a guide for boxes.";
    } else if case.recipe().is_none_or(|recipe| recipe.name != "distance") {
        reasons += " This is for the distance recipe.";
    }
    ui.label(RichText::new(reasons).size(12.0).weak());
}

impl Curve {
    fn show(&self, ui: &mut Ui, height: f32, theme: &Theme) {
        ui.add(egui::Label::new(RichText::new(&self.title).size(12.0)).truncate());
        let (whole, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
        let area = Rect::from_min_max(whole.min + vec2(36.0, 16.0), whole.max - vec2(14.0, 24.0));
        let (painter, font) = (ui.painter(), FontId::proportional(10.5));
        let x_of = |decade: f32| remap(decade, self.decades.clone(), area.left()..=area.right());
        let y_of = |share: f64| area.bottom() - area.height() * share as f32;
        painter.rect_filled(area, 0.0, theme.canvas);
        for share in [0.0, 0.25, 0.5, 0.75, 1.0] {
            painter.hline(area.x_range(), y_of(share), (1.0, theme.grid));
            painter.text(
                pos2(area.left() - 5.0, y_of(share)),
                Align2::RIGHT_CENTER,
                percent(share),
                font.clone(),
                theme.muted,
            );
        }
        let (low, high) = (*self.decades.start() as i32, *self.decades.end() as i32);
        let stride = ((high - low) as f32 * 34.0 / area.width().max(34.0)).ceil().max(1.0) as i32;
        for decade in (low..=high).filter(|decade| decade % stride == 0) {
            let x = x_of(decade as f32);
            let text = if (-2..=3).contains(&decade) {
                brief(10_f64.powi(decade), 1)
            } else {
                format!("1e{decade}")
            };
            painter.vline(x, area.y_range(), (1.0, theme.grid));
            painter.text(
                pos2(x, area.bottom() + 5.0),
                Align2::CENTER_TOP,
                text,
                font.clone(),
                theme.muted,
            );
        }
        let here = x_of(self.here);
        painter.vline(here, area.top() - 3.0..=area.bottom(), (1.0, theme.accent));
        let label = pos2(here.min(whole.right() - 22.0), area.top() - 3.0);
        painter.text(label, Align2::CENTER_BOTTOM, "this pair", font, theme.accent);

        let x_at = |point: usize| area.left() + area.width() * point as f32 / POINTS as f32;
        let line = |share: fn(&Rates) -> f64| -> Vec<Pos2> {
            self.rates
                .iter()
                .enumerate()
                .map(|(point, rates)| pos2(x_at(point), y_of(share(rates))))
                .collect()
        };
        painter.extend(Shape::dashed_line(
            &line(|rates| rates.false_hits),
            Stroke::new(1.8, theme.error),
            5.0,
            3.0,
        ));
        painter.line(line(|rates| rates.misses), Stroke::new(2.0, theme.warning));
        let Some(pointer) = response.hover_pos() else { return };
        let point = ((pointer.x - area.left()) / area.width() * POINTS as f32)
            .round()
            .clamp(0.0, POINTS as f32) as usize;
        let Rates { misses, false_hits } = self.rates[point];
        let dot = |share: f64, colour: Color32| {
            painter.circle_filled(pos2(x_at(point), y_of(share)), 3.5, colour)
        };
        dot(false_hits, theme.error);
        dot(misses, theme.warning);
        let value =
            10_f64.powf(remap(point as f32, 0.0..=POINTS as f32, self.decades.clone()).into());
        let text = format!(
            "At {} {}: {} missed, {} false hits",
            self.variable,
            brief(value, 2),
            percent(misses),
            percent(false_hits)
        );
        response.on_hover_text_at_pointer(text);
    }
}
