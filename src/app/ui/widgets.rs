//! Small widgets that several panels use.

use egui::{Button, Color32, Key, Popup, Response, RichText, ScrollArea, TextEdit, Ui, Vec2, vec2};

use super::fonts::bold;
use super::icons;
use super::screen::{FINGER, Screen, is_touched};
use super::theme::Theme;

/// The words that suit a keyboard and a mouse, or those that suit a finger.
pub fn by_hand<T>(context: &egui::Context, with_keys: T, by_touch: T) -> T {
    if is_touched(context) { by_touch } else { with_keys }
}

/// The height of a control that is only `usual` points high where a mouse can be counted on.
pub fn row_height(ui: &Ui, usual: f32) -> f32 {
    if Screen::of(ui.ctx()).is_small() { FINGER } else { usual }
}

/// A quiet heading above a group of controls.
pub fn section(ui: &mut Ui, title: &str) {
    ui.add_space(8.0);
    ui.label(section_title(title));
}

/// A dialog's title, with the button that closes it.
pub fn closable_heading(ui: &mut Ui, title: &str) {
    ui.horizontal(|ui| {
        ui.heading(title);
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            if ui.button("Close").clicked() {
                ui.close();
            }
        });
    });
}

pub fn section_title(title: &str) -> RichText {
    RichText::new(title.to_uppercase()).font(bold(10.5)).extra_letter_spacing(0.7).weak()
}

/// A line that unfolds to show more. It stays as it was left, whatever is selected, and until it
/// is first clicked it is open if what it holds `is_in_use`.
pub fn fold(ui: &mut Ui, title: &str, is_in_use: bool, contents: impl FnOnce(&mut Ui)) {
    let id = egui::Id::unique(("fold", title));
    let is_open = ui.data(|data| data.get_temp(id)).unwrap_or(is_in_use);
    let icon = if is_open { icons::CARET_DOWN } else { icons::CARET_RIGHT };
    let line = Button::selectable(false, format!("{icon} {title}"));
    let is_clicked = ui
        .scope(|ui| {
            ui.spacing_mut().button_padding.x = 0.0;
            ui.add(line.right_text("").min_size(vec2(ui.available_width(), 0.0))).clicked()
        })
        .inner;
    if is_clicked {
        ui.data_mut(|data| data.insert_temp(id, !is_open));
        ui.ctx().request_repaint();
    }
    if is_open {
        contents(ui);
    }
}

/// Shows some contents in as much height as they need, and scrolls them past `most` points.
pub fn scrolled_past<T>(ui: &mut Ui, most: f32, contents: impl FnOnce(&mut Ui) -> T) -> T {
    ui.spacing_mut().scroll = egui::style::ScrollStyle::thin();
    ScrollArea::vertical().max_height(most).min_scrolled_height(most).show(ui, contents).inner
}

/// The contents of a menu, which scroll where the screen is too low for them.
pub fn menu_items(ui: &mut Ui, width: f32, contents: impl FnOnce(&mut Ui)) {
    ui.set_width(width);
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.spacing_mut().button_padding.x = 6.0;
    scrolled_past(ui, ui.ctx().content_rect().height() - 3.0 * FINGER, contents);
}

/// The menu of a button. It stays open until a click elsewhere, or until its contents close it.
pub fn lasting_menu(button: &Response, width: f32, contents: impl FnOnce(&mut Ui)) {
    let menu = Popup::menu(button).close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
    menu.show(|ui| menu_items(ui, width, contents));
}

pub fn icon_size(ui: &Ui) -> Vec2 {
    vec2(row_height(ui, 30.0), row_height(ui, 28.0))
}

/// A square button that shows only an icon.
pub fn icon_button(ui: &mut Ui, icon: &str, selected: bool, tooltip: &str) -> Response {
    let response = ui.add(Button::selectable(selected, "").min_size(icon_size(ui)));
    let colour = ui.style().interact_selectable(&response, selected).text_color();
    centre_icon(ui, &response, icon, colour);
    response.on_hover_text(tooltip).on_disabled_hover_text(tooltip)
}

/// Draws an icon in the middle of a button. As the button's text, it would sit on a baseline.
pub fn centre_icon(ui: &Ui, button: &Response, icon: &str, colour: Color32) {
    let font = super::fonts::icon(17.0);
    ui.painter().text(button.rect.center(), egui::Align2::CENTER_CENTER, icon, font, colour);
}

/// Digits in cells of one width, so that a running number keeps still.
pub fn counter(ui: &mut Ui, text: &str) -> Response {
    const CELL: f32 = 8.2;
    let width = |c: char| if c == '.' || c == ' ' { CELL / 2.0 } else { CELL };
    let (rect, response) =
        ui.allocate_exact_size(vec2(text.chars().map(width).sum(), 18.0), egui::Sense::hover());
    let mut x = rect.left();
    for c in text.chars() {
        let (at, font) =
            (egui::pos2(x + width(c) / 2.0, rect.center().y), egui::FontId::proportional(13.0));
        ui.painter().text(at, egui::Align2::CENTER_CENTER, c, font, ui.visuals().text_color());
        x += width(c);
    }
    response
}

/// The button that most people want next.
pub fn primary_button(ui: &mut Ui, theme: &Theme, text: &str) -> Response {
    ui.add(
        Button::new(RichText::new(text).font(bold(13.0)).color(theme.on_accent)).fill(theme.accent),
    )
}

/// A word on a tint of its own colour.
pub fn chip(ui: &mut Ui, text: &str, colour: Color32) -> Response {
    let galley = ui.painter().layout_no_wrap(text.into(), bold(13.0), colour);
    let (rect, response) =
        ui.allocate_exact_size(galley.size() + vec2(18.0, 8.0), egui::Sense::hover());
    ui.painter().rect_filled(rect, rect.height() / 2.0, colour.gamma_multiply(0.1));
    ui.painter().galley(rect.center() - galley.size() / 2.0, galley, colour);
    response
}

/// A row of choices, of which one is current. Returns a new choice.
pub fn choice<T: Copy + PartialEq>(ui: &mut Ui, current: T, options: &[(T, &str)]) -> Option<T> {
    pressed(ui, current, options).filter(|&option| option != current)
}

/// A [`choice`] that also tells of a press on the current option.
pub fn pressed<T: Copy + PartialEq>(ui: &mut Ui, current: T, options: &[(T, &str)]) -> Option<T> {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let mut chosen = None;
        for &(option, label) in options {
            let button = Button::selectable(option == current, label);
            if ui.add(button.min_size(vec2(row_height(ui, 0.0), 0.0))).clicked() {
                chosen = Some(option);
            }
        }
        chosen
    })
    .inner
}

/// A [`choice`] whose options share the width, so that none moves as a label changes.
pub fn tabs<T: Copy + PartialEq>(ui: &mut Ui, current: T, options: &[(T, &str)]) -> Option<T> {
    let width = (ui.available_width() + 2.0) / options.len() as f32 - 2.0;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let mut chosen = None;
        for &(option, label) in options {
            let size = [width, ui.spacing().interact_size.y];
            let tab = ui.add_sized(size, Button::selectable(option == current, label));
            chosen = chosen.or((tab.clicked() && option != current).then_some(option));
        }
        chosen
    })
    .inner
}

/// A number that can be dragged, or typed as in any other field.
pub fn drag_value(value: &mut impl egui::emath::Numeric) -> egui::DragValue<'_> {
    let parse = |typed: &str| crate::text::with_decimal_point(typed).ok()?.parse().ok();
    egui::DragValue::new(value).custom_parser(parse).update_while_editing(false)
}

/// A checkbox. Returns its new state.
pub fn tick(ui: &mut Ui, mut is_on: bool, label: &str, tooltip: &str) -> Option<bool> {
    ui.checkbox(&mut is_on, label).on_hover_text(tooltip).changed().then_some(is_on)
}

/// A one-line field that shows `current` until someone types in it. Returns what they typed when
/// they press Enter or leave; Escape discards it.
pub fn text_field(
    ui: &mut Ui,
    id: egui::Id,
    current: &str,
    width: f32,
    hint: &str,
) -> Option<String> {
    brief_field(ui, id, [current; 2], width, hint)
}

/// A [`text_field`] that shows a brief text until it is entered, and then the full one.
pub fn brief_field(
    ui: &mut Ui,
    id: egui::Id,
    [brief, full]: [&str; 2],
    width: f32,
    hint: &str,
) -> Option<String> {
    let draft: Option<String> = ui.data_mut(|data| data.remove_temp(id.with("draft")));
    // A value that is changing keeps still once its field is entered, so all of it stays selected.
    let frozen: Option<String> = ui.data_mut(|data| data.remove_temp(id.with("frozen")));
    let full = frozen.as_deref().unwrap_or(full);
    let is_entered = ui.memory(|memory| memory.has_focus(id));
    let mut text = draft.clone().unwrap_or_else(|| if is_entered { full } else { brief }.into());
    // Not the monospaced face, whose barred zero looks like an 8 from across a room.
    let font = fitting_font(ui, brief, width).filter(|_| !is_entered);
    let font = font.unwrap_or_else(|| egui::TextStyle::Body.resolve(ui.style()));
    let field = TextEdit::singleline(&mut text).id(id).hint_text(hint).font(font);
    let line = ui.text_style_height(&egui::TextStyle::Body);
    let field = field.min_size(vec2(0.0, row_height(ui, line + 8.0)));
    let mut output =
        field.align(egui::Align2::LEFT_CENTER).margin(vec2(6.0, 4.0)).desired_width(width).show(ui);
    if output.response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id.with("frozen"), full.to_owned()));
    }
    // The press that enters a field also places the cursor, for as long as it lasts.
    let is_entering = id.with("entering");
    let entering = output.response.gained_focus()
        || ui.data_mut(|data| data.remove_temp::<bool>(is_entering)).is_some();
    if entering && !output.response.changed() {
        select_all(ui, &mut output, full);
        if ui.input(|input| input.pointer.any_down()) {
            ui.data_mut(|data| data.insert_temp(is_entering, true));
        }
        ui.ctx().request_repaint();
    }
    if draft.is_none() && !output.response.changed() {
        return None;
    }
    if output.response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id.with("draft"), text));
        return None;
    }
    (!ui.input(|input| input.key_pressed(Key::Escape))).then_some(text)
}

/// The font in which a text fits a field of this width, if it is at most a fifth smaller than usual.
pub fn fitting_font(ui: &Ui, text: &str, width: f32) -> Option<egui::FontId> {
    let usual = egui::TextStyle::Body.resolve(ui.style());
    let needed = ui.painter().layout_no_wrap(text.into(), usual.clone(), Default::default()).size();
    let share = ((width - 12.0) / needed.x).min(1.0);
    let size = if share < 1.0 { (usual.size * share * 2.0).floor() / 2.0 } else { usual.size };
    (share >= 0.8).then_some(egui::FontId { size, ..usual })
}

/// Selects a field's text, so that typing replaces it.
pub fn select_all(ui: &Ui, field: &mut egui::text_edit::TextEditOutput, text: &str) {
    let [start, end] = [0, text.chars().count()].map(egui::text::CCursor::new);
    field.state.cursor.set_char_range(Some(egui::text::CCursorRange::two(start, end)));
    field.state.clone().store(ui.ctx(), field.response.id);
}
