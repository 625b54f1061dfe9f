//! Messages that appear over a view without blocking it.
//!
//! None outlasts its cause. News fades. The fault of an attempt goes when the user has moved on, and
//! a standing fault as soon as it no longer holds.

use egui::{Align2, Rect, RichText};

use super::icons;
use super::theme::Theme;

const INFO_SECONDS: f64 = 3.5;
/// Characters a second. Long news stays until it can have been read.
const READING_SPEED: f64 = 15.0;
const REFUSAL_SECONDS: f64 = 8.0;
const MOST_SHOWN: usize = 3;

struct Notice {
    text: String,
    is_error: bool,
    seconds: f64,
    first_shown: Option<f64>,
    is_standing: bool,
}

#[derive(Default)]
pub struct Notices {
    shown: Vec<Notice>,
    /// The standing faults, even those that were dismissed.
    standing: Vec<String>,
}

impl Notices {
    /// News that fades by itself. It supersedes what is on show, but for standing faults.
    pub fn info(&mut self, text: impl Into<String>) {
        self.shown.retain(|notice| notice.first_shown.is_none() || notice.is_standing);
        let text = text.into();
        let seconds = INFO_SECONDS.max(text.chars().count() as f64 / READING_SPEED);
        self.push(text, false, seconds);
    }

    /// Why an attempt failed. It stays until it is dismissed, or until [`Notices::move_on`].
    pub fn error(&mut self, text: impl Into<String>) {
        self.push(text.into(), true, f64::INFINITY);
    }

    /// Why something that was just tried did nothing. Nothing is amiss afterwards, so it fades.
    pub fn refusal(&mut self, text: impl Into<String>) {
        self.push(text.into(), true, REFUSAL_SECONDS);
    }

    /// A refusal that comes a moment late, and takes back the news that all had gone well.
    pub fn correct(&mut self, text: impl Into<String>) {
        self.take_back_news();
        self.refusal(text);
    }

    pub fn take_back_news(&mut self) {
        self.shown.retain(|notice| notice.is_error);
    }

    /// The user has done something else, so the faults of earlier attempts are past.
    pub fn move_on(&mut self) {
        self.shown.retain(|it| !it.is_error || it.first_shown.is_none() || it.is_standing);
    }

    /// Takes all the faults that hold just now. Each is shown from when it begins.
    pub fn set_standing(&mut self, faults: Vec<String>) {
        self.shown.retain(|notice| !notice.is_standing || faults.contains(&notice.text));
        for text in faults.iter().filter(|fault| !self.standing.contains(fault)).cloned() {
            let seconds = f64::INFINITY;
            self.shown.push(Notice {
                text,
                is_error: true,
                seconds,
                first_shown: None,
                is_standing: true,
            });
        }
        self.standing = faults;
    }

    /// Shows, or takes away, a note that something is under way.
    pub fn set_waiting(&mut self, text: &str, is_waiting: bool) {
        self.withdraw(text);
        if is_waiting {
            self.push(text.into(), false, f64::INFINITY);
        }
    }

    pub fn withdraw(&mut self, text: &str) {
        self.shown.retain(|notice| notice.text != text);
    }

    fn push(&mut self, text: String, is_error: bool, seconds: f64) {
        self.withdraw(&text);
        self.shown.push(Notice { text, is_error, seconds, first_shown: None, is_standing: false });
        if self.shown.len() > MOST_SHOWN {
            let oldest = self.shown.iter().position(|notice| !notice.is_standing);
            self.shown.remove(oldest.unwrap_or_default());
        }
    }

    /// Removes every message, and says whether one was a fault.
    pub fn dismiss_errors(&mut self) -> bool {
        std::mem::take(&mut self.shown).iter().any(|notice| notice.is_error)
    }

    #[cfg(test)]
    pub fn errors(&self) -> impl Iterator<Item = &str> {
        self.shown.iter().filter(|notice| notice.is_error).map(|notice| notice.text.as_str())
    }

    /// Draws the messages at the top or the foot of `over`.
    pub fn show(&mut self, context: &egui::Context, theme: &Theme, over: Rect, side: Align2) {
        if self.shown.is_empty() {
            return;
        }
        let now = context.input(|input| input.time);
        let area = egui::Area::new(egui::Id::unique("notices")).order(egui::Order::Foreground);
        area.pivot(side).fixed_pos(side.pos_in_rect(&over)).show(context, |ui| {
            ui.set_max_width((over.width() - 40.0).clamp(200.0, 560.0));
            self.shown.retain_mut(|notice| {
                let left = notice.seconds - (now - *notice.first_shown.get_or_insert(now));
                if left.is_finite() {
                    context.request_repaint_after_secs(left.max(0.0) as f32);
                }
                notice.show(ui, theme) && left > 0.0
            });
        });
    }
}

impl Notice {
    /// Returns whether to keep it.
    fn show(&self, ui: &mut egui::Ui, theme: &Theme) -> bool {
        let (icon, colour) =
            if self.is_error { (icons::WARNING, theme.error) } else { (icons::INFO, theme.accent) };
        let row = |ui: &mut egui::Ui| {
            ui.label(RichText::new(icon).size(17.0).color(colour));
            let text = ui.painter().layout(
                self.text.clone(),
                egui::FontId::proportional(13.0),
                theme.text,
                ui.available_width() - 44.0,
            );
            ui.label(text);
            !(self.is_error && ui.button(icons::X).on_hover_text("Dismiss (Esc)").clicked())
        };
        theme.card().stroke((1.0, colour)).show(ui, |ui| ui.horizontal(row).inner).inner
    }
}
