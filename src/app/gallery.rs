//! The gallery of built-in scenes.

use egui::{FontId, Rect, Sense, StrokeKind, Ui, Vec2, vec2};

use super::sandbox::Thumbnail;
use super::ui::{Theme, dialog, fonts, widgets};
use crate::scene::Scene;
use crate::scene::catalogue::{BuiltIn, SCENES};

/// Points.
const WIDEST: f32 = 1190.0;
const NARROWEST_CARD: f32 = 145.0;
const MOST_COLUMNS: f32 = 5.0;
const GAP: f32 = 10.0;
/// A picture's height as a share of its width, and the points under it for words.
const PICTURE: f32 = 0.6;
const WORDS: f32 = 70.0;

struct Card {
    built_in: &'static BuiltIn,
    title: String,
    summary: String,
    picture: Thumbnail,
}

impl Card {
    fn of(built_in: &'static BuiltIn) -> Option<Self> {
        let scene = Scene::parse(built_in.text).ok()?;
        let title = scene.about().title.clone()?;
        Some(Self { built_in, title, summary: built_in.summary(), picture: Thumbnail::of(scene) })
    }
}

#[derive(Default)]
pub struct Gallery {
    pub is_open: bool,
    /// They are made when the gallery is first opened.
    cards: Option<Vec<Card>>,
}

impl Gallery {
    /// Returns the scene that was chosen.
    pub fn show(&mut self, context: &egui::Context, theme: &Theme) -> Option<&'static BuiltIn> {
        if !self.is_open {
            return None;
        }
        let cards = self.cards.get_or_insert_with(|| SCENES.iter().filter_map(Card::of).collect());
        let mut chosen = None;
        let modal = dialog(context, theme, ("gallery", WIDEST), |ui| {
            widgets::closable_heading(ui, "Scenes");
            // The scroll bar takes the last gap.
            let room = ui.available_width();
            let columns = (room / (NARROWEST_CARD + GAP)).floor().clamp(1.0, MOST_COLUMNS);
            let width = (room / columns - GAP).floor();
            widgets::scrolled_past(ui, context.content_rect().height() - 120.0, |ui| {
                ui.spacing_mut().item_spacing = Vec2::splat(GAP);
                ui.horizontal_wrapped(|ui| {
                    for card in cards.iter() {
                        chosen =
                            chosen.or(show_card(ui, theme, card, width).then_some(card.built_in));
                    }
                });
            });
        });
        self.is_open = chosen.is_none() && !modal.should_close();
        chosen
    }
}

/// Returns whether it was chosen.
fn show_card(ui: &mut Ui, theme: &Theme, card: &Card, width: f32) -> bool {
    let picture = vec2(width, (width * PICTURE).round());
    let (rect, response) = ui.allocate_exact_size(picture + vec2(0.0, WORDS), Sense::click());
    if response.gained_focus() {
        response.scroll_to_me(None);
    }
    if ui.is_rect_visible(rect) {
        let (painter, is_lit) = (ui.painter(), response.hovered() || response.has_focus());
        let edge = if is_lit { (1.5, theme.accent) } else { (1.0, theme.border) };
        painter.rect(rect, 8, theme.raised, edge, StrokeKind::Inside);
        card.picture.paint(painter, Rect::from_min_size(rect.min, picture).shrink(5.0), theme);
        let corner = rect.left_top() + vec2(10.0, picture.y + 1.0);
        for (text, font, colour, rows, down) in [
            (&card.title, fonts::bold(13.5), theme.text, 1, 0.0),
            (&card.summary, FontId::proportional(12.0), theme.muted, 3, 20.0),
        ] {
            let mut job = egui::text::LayoutJob::simple(text.clone(), font, colour, width - 20.0);
            job.wrap.max_rows = rows;
            painter.galley(corner + vec2(0.0, down), painter.layout_job(job), colour);
        }
    }
    response.on_hover_cursor(egui::CursorIcon::PointingHand).clicked()
}
