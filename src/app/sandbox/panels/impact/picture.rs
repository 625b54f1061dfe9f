//! An impact as a picture: what each body had before and after as bars, and the two impulses.
//!
//! The bars of one moment lie tip to tail, so what is conserved ends on the same line both times.
//!
//! ```text
//! before |=========>        +6
//!        |       :<=        −1
//! after  |=>     :          +0.67
//!        |  =====>          +4.33
//! ```

use egui::{Align2, Color32, FontId, Rect, Sense, Shape, Stroke, Ui, pos2, vec2};
use glam::DVec2;

use super::{GAP, LONGEST_NAME, moving};
use crate::app::sandbox::balance::Balance;
use crate::app::sandbox::canvas::arrow;
use crate::app::sandbox::numbers::{short, signed, without_rounding};
use crate::app::sandbox::stage::Stage;
use crate::app::ui::{Theme, fonts};
use crate::sim::Impact;
use crate::text::shortened;

const DIGITS: usize = 3;
/// Points: the best width of a block and the least, and the height of its title and of each bar.
const WIDTHS: [f32; 2] = [210.0, 140.0];
const TITLE: f32 = 34.0;
const LANE: f32 = 15.0;
/// Points: the columns at each side of the bars, and the space between before and after.
const LABELS: f32 = 42.0;
const VALUES: f32 = 44.0;
const BETWEEN: f32 = 6.0;

struct Bar {
    value: f64,
    colour: Color32,
    /// Where it went, if it is no body's.
    fate: Option<&'static str>,
}

/// One quantity, before and after.
struct Bars {
    title: &'static str,
    unit: &'static str,
    /// Whether it has a direction.
    is_signed: bool,
    moments: [Vec<Bar>; 2],
}

pub struct Picture<'a> {
    theme: &'a Theme,
    quantities: Vec<Bars>,
    /// The name and the colour of what the impulse to the left acts on, and of the other.
    parties: [(String, Color32); 2],
    impulse: f64,
}

impl<'a> Picture<'a> {
    /// Points: that of one row of blocks, with a bar for a loss.
    pub const HEIGHT: f32 = TITLE + 5.0 * LANE + BETWEEN;

    pub fn of(stage: Stage<'a>, impact: &Impact, balance: &Balance) -> Self {
        let (theme, moving) = (stage.theme, moving(impact));
        let moments = |of: &dyn Fn(usize, usize) -> f64, fates: &[(&'static str, f64)]| {
            let [before, mut after] = [0, 1].map(|moment| {
                let bar = |&(side, index): &(usize, usize)| Bar {
                    value: of(side, moment),
                    colour: stage.tint(index),
                    fate: None,
                };
                moving.iter().map(bar).collect::<Vec<_>>()
            });
            let gone = fates.iter().filter(|&&(_, value)| value != 0.0);
            after.extend(gone.map(|&(fate, value)| Bar {
                value,
                colour: theme.muted,
                fate: Some(fate),
            }));
            [before, after]
        };
        let direction = balance.direction(impact.normal);
        let along = |momentum: DVec2| {
            without_rounding(momentum.dot(direction), momentum.length() * stage.rounding().unit)
        };
        let fixed = if impact.second.index().is_some() { "fixed" } else { "wall" };
        let to_fixed = balance.momentum_to_fixed.unwrap_or_default();
        let gone = [(fixed, along(to_fixed)), ("others", along(balance.momentum_passed_on))];
        let lost = balance.restitution + balance.friction + balance.sticking.unwrap_or_default();
        let mut quantities = vec![
            Bars {
                title: if balance.convention().is_some() {
                    "Momentum"
                } else {
                    "Momentum along the hit"
                },
                unit: "kg·m/s",
                is_signed: true,
                moments: moments(&|side, moment| along(balance.momenta[side][moment]), &gone),
            },
            Bars {
                title: "Kinetic energy",
                unit: "J",
                is_signed: false,
                moments: moments(
                    &|side, moment| balance.energies[side][moment],
                    &[("lost", lost), ("others", balance.energy_passed_on)],
                ),
            },
        ];
        quantities.extend(balance.angular.as_ref().map(|angular| {
            let is_to_fixed = moving.len() == 1 && balance.momentum_passed_on == DVec2::ZERO;
            let gone = [(if is_to_fixed { fixed } else { "others" }, angular.elsewhere)];
            let moments = moments(&|side, moment| angular.bodies[side][moment], &gone);
            Bars { title: "Angular momentum", unit: "kg·m²/s", is_signed: true, moments }
        }));

        let party = |index: Option<usize>| match index {
            Some(index) => (shortened(&stage.name(index), LONGEST_NAME), stage.tint(index)),
            None => ("the wall".into(), theme.muted),
        };
        let mut parties = [Some(impact.first), impact.second.index()].map(party);
        if impact.normal.dot(direction) < 0.0 {
            parties.reverse();
        }
        let impulse = impact.impulse.hypot(impact.friction_impulse);
        Self { theme, quantities, parties, impulse }
    }

    /// The width at which its blocks stand in one row.
    pub fn best_width(&self) -> f32 {
        (self.quantities.len() + 1) as f32 * (WIDTHS[0] + GAP) - GAP
    }

    /// Where the blocks do not fit one row, they stand two in each.
    pub fn show(&self, ui: &mut Ui) {
        let (room, count) = (ui.available_width(), self.quantities.len() + 1);
        let fits = room >= count as f32 * (WIDTHS[1] + GAP) - GAP;
        let (in_a_row, gap) = if fits { (count, GAP) } else { (2, GAP / 2.0) };
        let blocks: Vec<Option<&Bars>> = self.quantities.iter().map(Some).chain([None]).collect();
        for row in blocks.chunks(in_a_row) {
            let height = |block: &Option<&Bars>| block.map_or(TITLE + 2.0 * LANE, Bars::height);
            let height = row.iter().map(height).fold(0.0, f32::max) + 4.0;
            let (rect, _) = ui.allocate_exact_size(vec2(room, height), Sense::hover());
            let width = (room + gap) / row.len() as f32 - gap;
            for (k, block) in row.iter().enumerate() {
                let corner = rect.min + vec2(k as f32 * (width + gap), 0.0);
                let rect = Rect::from_min_size(corner, vec2(width, height));
                match block {
                    Some(bars) => bars.paint(ui, rect, self.theme),
                    None => self.paint_impulses(ui, rect),
                }
            }
        }
    }

    fn paint_impulses(&self, ui: &Ui, rect: Rect) {
        let amount = format!("{} N·s each way", short(self.impulse, DIGITS));
        paint_title(ui, rect, ["Equal and opposite impulses", &amount], self.theme);
        let middle = pos2(rect.center().x, (rect.top() + TITLE + rect.bottom()) / 2.0 - LANE / 2.0);
        let reach = (rect.width() / 2.0).min(WIDTHS[0] / 2.0);
        for ((name, colour), way) in self.parties.iter().zip([-1.0, 1.0]) {
            let (tail, tip) = (middle + vec2(way * 2.0, 0.0), middle + vec2(way * reach, 0.0));
            arrow(ui.painter(), tail, tip, Stroke::new(5.0, *colour));
            let (under, font) = (tail.lerp(tip, 0.5) + vec2(0.0, 7.0), FontId::proportional(11.5));
            ui.painter().text(under, Align2::CENTER_TOP, format!("on {name}"), font, *colour);
        }
    }
}

fn paint_title(ui: &Ui, rect: Rect, [title, under]: [&str; 2], theme: &Theme) {
    for (text, font, colour, down) in [
        (title, fonts::bold(12.0), theme.text, 0.0),
        (under, FontId::proportional(12.0), theme.muted, 15.0),
    ] {
        let mut job = egui::text::LayoutJob::simple(text.into(), font, colour, rect.width());
        job.wrap.max_rows = 1;
        ui.painter().galley(rect.min + vec2(0.0, down), ui.painter().layout_job(job), colour);
    }
}

impl Bars {
    fn height(&self) -> f32 {
        TITLE + (self.moments[0].len() + self.moments[1].len()) as f32 * LANE + BETWEEN
    }

    fn spell(&self, value: f64) -> String {
        if self.is_signed { signed(value, DIGITS) } else { short(value, DIGITS) }
    }

    fn paint(&self, ui: &Ui, rect: Rect, theme: &Theme) {
        let tips = |bars: &[Bar]| -> Vec<f64> {
            let sums = bars.iter().scan(0.0, |sum, bar| {
                *sum += bar.value;
                Some(*sum)
            });
            [0.0].into_iter().chain(sums).collect()
        };
        let tips = [tips(&self.moments[0]), tips(&self.moments[1])];
        let [low, high] = [f64::min, f64::max].map(|end| tips.concat().into_iter().fold(0.0, end));
        let total = without_rounding(tips[0][tips[0].len() - 1], high - low);
        let in_all = format!("{} {} in all", self.spell(total), self.unit);
        paint_title(ui, rect, [self.title, &in_all], theme);

        let (left, room) = (rect.left() + LABELS, rect.width() - LABELS - VALUES - 4.0);
        let x_of = |value: f64| {
            left + room * if high > low { ((value - low) / (high - low)) as f32 } else { 0.0 }
        };
        let (painter, font, top) = (ui.painter(), FontId::proportional(11.5), rect.top() + TITLE);
        let bottom = rect.top() + self.height();
        painter.vline(x_of(0.0), top..=bottom, (1.0, theme.muted));
        let line = [top, bottom].map(|y| pos2(x_of(total), y));
        painter.extend(Shape::dashed_line(&line, Stroke::new(1.0, theme.text), 3.0, 2.0));
        let mut y = top + LANE / 2.0;
        for ((bars, tips), moment) in self.moments.iter().zip(&tips).zip(["before", "after"]) {
            for (k, bar) in bars.iter().enumerate() {
                if let Some(label) = bar.fate.or((k == 0).then_some(moment)) {
                    let at = pos2(rect.left(), y);
                    painter.text(at, Align2::LEFT_CENTER, label, font.clone(), theme.muted);
                }
                painter.add(self.shape([tips[k], tips[k + 1]].map(x_of), y, bar.colour));
                let (at, value) = (pos2(rect.right(), y), self.spell(bar.value));
                painter.text(at, Align2::RIGHT_CENTER, value, font.clone(), bar.colour);
                y += LANE;
            }
            y += BETWEEN;
        }
    }

    /// A bar that has a direction is pointed. One of no length is a tick.
    fn shape(&self, [tail, tip]: [f32; 2], y: f32, colour: Color32) -> Shape {
        let half = LANE / 2.0 - 2.0;
        if !self.is_signed || (tip - tail).abs() < 2.0 {
            let [left, right] = [tail.min(tip), tail.max(tip)];
            let bar = Rect::from_x_y_ranges(left..=right.max(left + 1.5), y - half..=y + half);
            return Shape::rect_filled(bar, 1, colour);
        }
        let neck = tip - (tip - tail).clamp(-half, half) * 0.9;
        let corners = [(tail, -half), (neck, -half), (tip, 0.0), (neck, half), (tail, half)];
        Shape::convex_polygon(
            corners.map(|(x, down)| pos2(x, y + down)).into(),
            colour,
            Stroke::NONE,
        )
    }
}
