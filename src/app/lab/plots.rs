//! How often the test fails at other sizes and places.

use std::ops::RangeInclusive;

use egui::{
    Align2, Color32, FontId, Pos2, Rect, RichText, Sense, Shape, Stroke, Ui, pos2, remap, vec2,
};

use crate::app::ui::Theme;
use crate::lab::{Case, Precision, Rates, Sampler, TRIALS};
use crate::text::brief;

const HEIGHT: f32 = 170.0;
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

pub(super) struct Sampled {
    here: Rates,
    /// What the misses and the false hits are counted among.
    labels: [String; 2],
    curves: [Curve; 2],
}

fn percent(share: f64) -> String {
    format!("{}%", brief(100.0 * share, 2))
}

impl Sampled {
    pub fn new(case: &Case, cancel: &dyn Fn() -> bool) -> Option<Self> {
        let (sampler, size, extent) =
            (Sampler::new(case)?, case.pair().size(), case.pair().extent());
        let more = if case.precision() == Precision::F64 { 9.0 } else { 0.0 };
        let curve =
            |title, variable, [low, high]: [f32; 2], own: f64, rates: &dyn Fn(f64) -> Rates| {
                let here = if own > 0.0 { own.log10().max(-30.0) as f32 } else { low };
                let decades = low.min(here.floor())..=high.max(here.ceil());
                let at = |point: i32| {
                    let decade = remap(point as f32, 0.0..=POINTS as f32, decades.clone());
                    (!cancel()).then(|| rates(10_f64.powf(decade.into())))
                };
                Some(Curve {
                    title,
                    variable,
                    rates: (0..=POINTS).map(at).collect::<Option<_>>()?,
                    decades,
                    here,
                })
            };
        let by_distance = format!("Against distance from the origin, at size {}", brief(size, 3));
        let by_size = format!("Against size, at distance {}", brief(extent, 3));
        let curves = [
            curve(by_distance, "distance", [0.0, 7.0 + more], extent, &|far| {
                sampler.rates(size, far)
            })?,
            curve(by_size, "size", [-4.0, 5.0 + more], size, &|size| sampler.rates(size, extent))?,
        ];
        Some(Self {
            here: sampler.rates(size, extent),
            labels: sampler.labels().map(String::from),
            curves,
        })
    }

    pub fn show(&self, ui: &mut Ui, theme: &Theme) {
        let (Rates { misses, false_hits }, [wanted, unwanted]) = (self.here, &self.labels);
        let how = format!("Of {TRIALS} random pairs of this size at this distance");
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            for (text, colour) in [
                (
                    format!(
                        "—  At just this size and distance it misses {} of {wanted}",
                        percent(misses)
                    ),
                    theme.warning,
                ),
                (format!("- -  and accepts {} of {unwanted}.", percent(false_hits)), theme.error),
            ] {
                ui.label(RichText::new(text).color(colour)).on_hover_text(&how);
            }
        });
        ui.columns_const(|columns: &mut [Ui; 2]| {
            columns.iter_mut().zip(&self.curves).for_each(|(ui, curve)| curve.show(ui, theme));
        });
    }
}

impl Curve {
    fn show(&self, ui: &mut Ui, theme: &Theme) {
        ui.add(egui::Label::new(RichText::new(&self.title).size(12.0)).truncate());
        let (whole, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::hover());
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
