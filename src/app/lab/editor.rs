//! The text of the test, coloured by what the lab made of it.

use std::collections::BTreeMap;
use std::ops::Range;

use egui::text::{CCursor, LayoutJob};
use egui::{Align, Color32, FontId, Id, ScrollArea, Stroke, TextBuffer, TextEdit, TextFormat, Ui};

use super::panel::{LabRequest, Requests, View, shape_colour};
use crate::lab::reader::{Name, Role};
use crate::lab::{Blame, Change, Hazard};

const KEYWORDS: &str = "and auto bool boolean class const def double elif else elseif end export \
    f32 f64 false final float fn for func function if impl inline int let local mut not or private \
    pub public return self static struct then this true typedef var void False True";

pub fn id() -> Id {
    Id::unique("lab test")
}

/// How a stretch of the text is set apart. Later marks lie over earlier ones.
#[derive(Clone, Copy)]
enum Highlight {
    Colour(Color32),
    Tint(Color32),
    Underline(Color32),
    Strike(Color32),
}

fn in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Comments and keywords recede, so that the arithmetic stands out.
fn syntax(text: &str, quiet: Color32) -> Vec<(Range<usize>, Highlight)> {
    let (mut marks, mut at) = (Vec::new(), 0);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let (length, is_quiet) = match first {
            _ if ["//", "# ", "-- "].iter().any(|start| rest.starts_with(start)) => {
                (rest.find('\n'), true)
            }
            _ if rest.starts_with("/*") => (rest.find("*/").map(|end| end + 2), true),
            _ if in_word(first) => {
                let word = rest.split(|c| !in_word(c)).next().unwrap_or(rest);
                (Some(word.len()), KEYWORDS.split(' ').any(|keyword| keyword == word))
            }
            _ => (Some(first.len_utf8()), false),
        };
        let end = at + length.unwrap_or(rest.len());
        marks.extend(is_quiet.then_some((at..end, Highlight::Colour(quiet))));
        at = end;
    }
    marks
}

/// Each variable that holds numbers of one shape alone, with the members that follow it.
fn owned<'a>(text: &'a str, names: &'a [Name]) -> impl Iterator<Item = (Range<usize>, usize)> + 'a {
    let mut owners = BTreeMap::new();
    for name in names {
        let Role::Shape(shape, _) = name.role else { continue };
        let mut words = name.path.split(|c| !in_word(c)).filter(|word| !word.is_empty());
        let root = words.next().unwrap_or_default();
        // A method's own members may stand without `this`.
        let member = words.next().filter(|_| ["this", "self"].contains(&root));
        for word in [root].into_iter().chain(member) {
            let owner = owners.entry(word).or_insert(Some(shape));
            *owner = owner.filter(|&owner| owner == shape);
        }
    }
    owners.into_iter().filter_map(|(word, shape)| Some((word, shape?))).flat_map(
        move |(word, shape)| {
            let is_start = move |&(at, _): &(usize, _)| {
                !text[..at].ends_with(|c| in_word(c) || c == '.' || c == '>')
                    && !text[at + word.len()..].starts_with(in_word)
            };
            text.match_indices(word).filter(is_start).map(move |(at, _)| {
                let mut rest = &text[at + word.len()..];
                while let Some(member) = rest.strip_prefix('.').or(rest.strip_prefix("->")) {
                    rest = member.trim_start_matches(in_word);
                }
                (at..text.len() - rest.len(), shape)
            })
        },
    )
}

/// The names in their shapes' colours, the tolerance, the step that lost the bits, and any fault.
fn meanings(view: View) -> Vec<(Range<usize>, Highlight)> {
    let View { case, findings, theme, .. } = view;
    let code = match case.judge() {
        Ok(judge) => &judge.code,
        Err(fault) => return vec![(fault.span.clone(), Highlight::Underline(theme.error))],
    };
    let (text, mut marks) = (case.formula_text(), Vec::new());
    let names = code.function().map_or(&[][..], |function| &function.names);
    marks.extend(
        owned(text, names)
            .map(|(span, shape)| (span, Highlight::Colour(shape_colour(theme, shape)))),
    );
    let tolerance = code.literal().into_iter().flat_map(|literal| &literal.spans);
    let is_replaced = code.literal().is_some_and(|it| it.value.value() != case.epsilon().value());
    let mark =
        if is_replaced { Highlight::Strike(theme.good) } else { Highlight::Colour(theme.good) };
    marks.extend(tolerance.map(|span| (span.clone(), mark)));
    let blame = findings.diagnosis.as_ref().and_then(|diagnosis| diagnosis.blame);
    if matches!(blame, Some(Blame::Storage | Blame::Arithmetic)) {
        let harm = |hazard| match hazard {
            Hazard::Cancellation(bits) => bits,
            _ => i32::MAX,
        };
        let hazards =
            findings.trace.iter().filter_map(|line| Some((harm(line.hazard?), &line.span)));
        let worst = hazards.rev().max_by_key(|(harm, _)| *harm);
        marks.extend(worst.map(|(_, span)| (span.clone(), Highlight::Tint(theme.warning))));
    }
    let doubts = code.function().into_iter().flat_map(|function| &function.doubts);
    marks.extend(doubts.map(|doubt| (doubt.span.clone(), Highlight::Underline(theme.warning))));
    marks
}

fn marked(text: &str, marks: &[(Range<usize>, Highlight)], colour: Color32) -> LayoutJob {
    // For each byte: its colour, its background, its underline and the line through it.
    let none = Color32::TRANSPARENT;
    let mut looks = vec![[colour, none, none, none]; text.len()];
    for (span, mark) in marks {
        for look in looks.get_mut(span.clone()).unwrap_or_default() {
            match *mark {
                Highlight::Colour(colour) => look[0] = colour,
                Highlight::Tint(colour) => look[1] = colour.gamma_multiply(0.22),
                Highlight::Underline(colour) => (look[0], look[2]) = (colour, colour),
                Highlight::Strike(colour) => (look[0], look[3]) = (colour, colour),
            }
        }
    }
    let (mut job, mut at) = (LayoutJob::default(), 0);
    for run in looks.chunk_by(|a, b| a == b) {
        let [color, background, underline, strike] = run[0];
        let span = text.ceil_char_boundary(at)..text.ceil_char_boundary(at + run.len());
        let format = TextFormat {
            line_height: Some(16.0),
            background,
            underline: Stroke::new(1.5, underline),
            strikethrough: Stroke::new(1.0, strike),
            ..TextFormat::simple(FontId::monospace(11.5), color)
        };
        job.append(&text[span], 0.0, format);
        at += run.len();
    }
    job
}

#[derive(Default)]
pub(super) struct Editor {
    /// The text as it was last drawn. When another arrives from outside, its fault is scrolled to.
    seen: String,
}

impl Editor {
    pub fn show(&mut self, ui: &mut Ui, view: View, height: f32, requests: &mut Requests) {
        let View { case, theme, .. } = view;
        let (mut text, meanings) = (case.formula_text().to_owned(), meanings(view));
        let is_code = view.findings.is_function;
        let mut layouter = |ui: &Ui, buffer: &dyn TextBuffer, width: f32| {
            let is_read = buffer.as_str() == case.formula_text();
            let marks = [
                if is_read { meanings.clone() } else { Vec::new() },
                syntax(buffer.as_str(), theme.muted),
            ]
            .concat();
            let mut job = marked(buffer.as_str(), &marks, theme.text);
            // Code keeps its lines, and scrolls.
            job.wrap.max_width = if is_code { f32::INFINITY } else { width };
            ui.painter().layout_job(job)
        };
        let pasted = ui.input(|input| {
            input.events.iter().find_map(|event| match event {
                egui::Event::Paste(text) => Some(text.clone()),
                _ => None,
            })
        });
        let has_focus = ui.memory(|memory| memory.has_focus(id()));
        let border = if has_focus { theme.accent } else { theme.border };
        let card = theme.card().fill(theme.field).stroke((1.0, border)).inner_margin(8);
        let area = ScrollArea::new([is_code, true])
            .id_salt("lab test")
            .max_height(height)
            .auto_shrink([false, true]);
        let edit = |ui: &mut Ui| {
            let editor = TextEdit::multiline(&mut text).id(id()).font(egui::TextStyle::Monospace);
            let editor =
                editor.frame(egui::Frame::NONE).desired_rows(4).desired_width(f32::INFINITY);
            let output = editor.hint_text("Paste your function").layouter(&mut layouter).show(ui);
            if self.seen != case.formula_text() {
                let start = case.judge().err().map_or(0, |fault| fault.span.start);
                let cursor =
                    CCursor::new(case.formula_text().get(..start).unwrap_or("").chars().count());
                let place =
                    output.galley.pos_from_cursor(cursor).translate(output.galley_pos.to_vec2());
                ui.scroll_to_rect(place, (start > 0).then_some(Align::Center));
            }
            output.response.changed()
        };
        let is_changed = card.show(ui, |ui| area.show(ui, edit).inner).inner;
        self.seen.clone_from(&text);
        match pasted {
            // What replaces the whole text is a new test, and the old one's choices do not apply.
            Some(pasted) if is_changed && pasted.trim() == text.trim() => {
                requests.push(LabRequest::Paste(text))
            }
            _ if is_changed => requests.continue_with(id(), Change::Formula(text)),
            _ => {}
        }
    }
}
