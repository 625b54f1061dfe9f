//! The card of an impact: a picture of what was handed over, and on request its working.

mod picture;
mod table;
mod working;

use egui::text::LayoutJob;
use egui::{Align, Button, FontId, Id, Label, Layout, RichText, TextFormat, Ui, Vec2, vec2};

use crate::app::sandbox::balance::Balance;
use crate::app::sandbox::command::{Commands, Look, Time};
use crate::app::sandbox::numbers::{prefixed, short};
use crate::app::sandbox::stage::Stage;
use crate::app::ui::{fonts, icons, widgets};
use crate::lesson::Aid;
use crate::sim::Impact;
use crate::text::shortened;
use picture::Picture;
use table::TEXT;
use working::Working;

const DIGITS: usize = 4;
/// The characters of a body's name that fit the card.
const LONGEST_NAME: usize = 10;
/// Points between the parts of the card.
const GAP: f32 = 22.0;

/// The side of each body that can move, and its index.
fn moving(impact: &Impact) -> Vec<(usize, usize)> {
    let indices = [Some(impact.first), impact.second.index()].into_iter().enumerate();
    let moves = |(side, index): (usize, Option<usize>)| {
        Some((side, index.filter(|_| impact.bodies()[0][side].moves())?))
    };
    indices.filter_map(moves).collect()
}

/// The card is no larger than `room`.
pub fn card(ui: &mut Ui, stage: Stage, impact: &Impact, room: Vec2, out: &mut Commands) {
    let (balance, unfolded) = (Balance::of(stage, impact), Id::unique("impact working"));
    let is_unfolded = ui.data(|data| data.get_temp(unfolded)) == Some(true) && !stage.view.conceals;
    let picture = Picture::of(stage, impact, &balance);
    let working = is_unfolded.then(|| Working::of(ui, stage, impact, &balance));

    // Among the impacts of one moment the card never shrinks, so its buttons stay under the pointer.
    let (id, key) = (Id::unique("impact card size"), (impact.moment, room, is_unfolded));
    let earlier = ui.data(|data| data.get_temp::<((f64, Vec2, bool), Vec2)>(id));
    let least = earlier.filter(|&(then, _)| then == key).map_or(Vec2::ZERO, |(_, size)| size);
    let wanted = working.as_ref().map_or(0.0, Working::best_width).max(picture.best_width());
    let width = wanted.max(least.x).min(room.x);
    ui.set_width(width);
    ui.set_min_height(least.y);

    ui.spacing_mut().item_spacing.y = 2.0;
    if heading(ui, stage, impact, &balance, is_unfolded, out) {
        ui.data_mut(|data| data.insert_temp(unfolded, !is_unfolded));
        ui.ctx().request_repaint();
    }
    let body = |ui: &mut Ui| {
        // A low card would hide the working under the picture, so there it takes the picture's place.
        if !(is_unfolded && room.y < Picture::HEIGHT * 3.0) {
            picture.show(ui);
        }
        softness(ui, stage, impact, out);
        if let Some(working) = &working {
            ui.separator();
            working.show(ui);
        }
    };
    widgets::scrolled_past(ui, (room.y - ui.spacing().interact_size.y).max(Picture::HEIGHT), body);
    let size = Vec2::new(width, ui.min_rect().height());
    ui.data_mut(|data| data.insert_temp(id, (key, size)));
}

/// Who hit whom, each in its colour, and when.
fn title(stage: Stage, impact: &Impact, balance: &Balance) -> LayoutJob {
    let (mut title, theme, moving) = (LayoutJob::default(), stage.theme, moving(impact));
    let name = |side: usize, index: Option<usize>| match index {
        Some(index) if moving.contains(&(side, index)) => {
            (shortened(&stage.name(index), LONGEST_NAME), stage.tint(index))
        }
        Some(index) => (shortened(&stage.name(index), LONGEST_NAME), theme.text),
        None => ("the wall".into(), theme.text),
    };
    let mut names = [name(0, Some(impact.first)), name(1, impact.second.index())];
    if balance.momenta[1][0].dot(-impact.normal) > balance.momenta[0][0].dot(impact.normal) {
        names.reverse();
    }
    let [first, second] = names;
    let verb = if balance.sticking.is_some() { " sticks to " } else { " hits " };
    for (text, colour) in [first, (verb.into(), theme.text), second] {
        title.append(&text, 0.0, TextFormat::simple(fonts::bold(13.5), colour));
    }
    let is_old = if stage.is_before_set_up() { ", before your last change" } else { "" };
    let time = format!(" at {} s{is_old}", short(impact.time, 6));
    title.append(&time, 0.0, TextFormat::simple(FontId::proportional(13.5), theme.muted));
    title
}

/// Returns whether the working is to be folded or unfolded.
fn heading(
    ui: &mut Ui,
    stage: Stage,
    impact: &Impact,
    balance: &Balance,
    is_unfolded: bool,
    out: &mut Commands,
) -> bool {
    let count = stage.playback.impacts_on_show().len();
    let place = stage.view.impact % count;
    let from_the_right = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let close = widgets::icon_button(ui, icons::X, false, "Close");
        out.offer(close.clicked().then_some(Time::LeaveImpact));
        let toggles = !stage.view.conceals && {
            let button = ui.add(Button::new("Working").selected(is_unfolded));
            button.on_hover_text("The velocities, the sums and the formula").clicked()
        };
        if count > 1 {
            let next = ui.button(format!("{} of {count} {}", place + 1, icons::CARET_RIGHT));
            let next = next.on_hover_text("The next impact of this moment");
            out.offer(next.clicked().then_some(Look::Impact(place + 1)));
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            let mut title = title(stage, impact, balance);
            title.wrap.max_rows = if stage.is_small() { 2 } else { 1 };
            title.wrap.max_width = ui.available_width();
            ui.add(Label::new(ui.painter().layout_job(title)));
        });
        toggles
    };
    ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), from_the_right).inner)
        .inner
}

/// How long a soft hit lasted, and how hard it pressed.
fn softness(ui: &mut Ui, stage: Stage, impact: &Impact, out: &mut Commands) {
    let Some((duration, peak)) = impact.duration().zip(impact.peak_force()) else { return };
    ui.add_space(2.0);
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = GAP;
        ui.spacing_mut().interact_size.y = 16.0;
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        for text in [
            format!("duration Δt = {}", prefixed(duration, "s")),
            format!("mean force j/Δt = {}", prefixed(impact.impulse / duration, "N")),
            format!("peak force {}", prefixed(peak, "N")),
        ] {
            ui.label(RichText::new(text).font(fonts::bold(TEXT)).color(stage.theme.impulse));
        }
        let is_plotted = stage.view.shows(Aid::ForcePlot) && stage.view.shows_dock();
        let button = Button::new(RichText::new("plot the force").size(TEXT));
        let height = vec2(0.0, widgets::row_height(ui, 0.0));
        let link = (!is_plotted).then(|| ui.add(button.min_size(height)));
        out.offer(link.filter(|link| link.clicked()).map(|_| Look::Aid(Aid::ForcePlot, true)));
    });
}
