//! What menus and keys ask for. One list drives the shortcuts, the menus' labels and the key sheet.

use egui::{Key, KeyboardShortcut, Modifiers, Vec2};

use super::Mode;
use super::sandbox::Tool;

#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    New,
    Open,
    Save,
    SaveAs,
    ExportImpacts,
    ExportStates,
    ExportPicture,
    Quit,
    Undo,
    Redo,
    Duplicate,
    Delete,
    Clear,
    StartHere,
    Tool(Tool),
    Cycle(isize),
    Nudge(Vec2),
    SendToLab,
    Cancel,
    Play,
    Reset,
    Step(i8),
    NextImpact,
    PreviousImpact,
    Faster(bool),
    Fit,
    Zoom(f64),
    Theme,
    Present,
    Mode(Mode),
    Keys,
    Turn(bool),
    Help,
    Predict(usize),
}

pub struct Entry {
    pub action: Action,
    pub label: &'static str,
    pub shortcut: Option<KeyboardShortcut>,
}

const fn keyed(action: Action, label: &'static str, modifiers: Modifiers, key: Key) -> Entry {
    Entry { action, label, shortcut: Some(KeyboardShortcut::new(modifiers, key)) }
}

const fn plain(action: Action, label: &'static str, key: Key) -> Entry {
    keyed(action, label, Modifiers::NONE, key)
}

const fn unkeyed(action: Action, label: &'static str) -> Entry {
    Entry { action, label, shortcut: None }
}

const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

pub const GROUPS: [(&str, &[Entry]); 6] = [
    (
        "File",
        &[
            keyed(Action::New, "New scene", CTRL, Key::N),
            keyed(Action::Open, "Open…", CTRL, Key::O),
            keyed(Action::Save, "Save", CTRL, Key::S),
            keyed(Action::SaveAs, "Save as…", CTRL_SHIFT, Key::S),
            unkeyed(Action::ExportImpacts, "Impacts as CSV…"),
            unkeyed(Action::ExportStates, "States as CSV…"),
            keyed(Action::ExportPicture, "Picture as PNG…", CTRL, Key::P),
            keyed(Action::Quit, "Quit", CTRL, Key::Q),
        ],
    ),
    (
        "Edit",
        &[
            keyed(Action::Undo, "Undo", CTRL, Key::Z),
            keyed(Action::Redo, "Redo", CTRL_SHIFT, Key::Z),
            keyed(Action::Duplicate, "Duplicate", CTRL, Key::D),
            plain(Action::Delete, "Delete", Key::Delete),
            unkeyed(Action::Clear, "Delete every body"),
            unkeyed(Action::StartHere, "Make this moment the start"),
            plain(Action::SendToLab, "Open the pair in the lab", Key::L),
        ],
    ),
    (
        "Tools",
        &[
            plain(Action::Tool(Tool::Select), "Select", Key::V),
            plain(Action::Tool(Tool::Circle), "Circle", Key::C),
            plain(Action::Tool(Tool::Rect), "Rectangle", Key::R),
            plain(Action::Tool(Tool::Scatter), "Scatter", Key::S),
            plain(Action::Cycle(1), "Select the next body", Key::CloseBracket),
            plain(Action::Cycle(-1), "Select the one before", Key::OpenBracket),
            plain(Action::Cancel, "Select nothing", Key::Escape),
        ],
    ),
    (
        "Time",
        &[
            plain(Action::Play, "Play or pause", Key::Space),
            plain(Action::Reset, "Reset", Key::Home),
            plain(Action::Step(1), "Forward a frame", Key::Period),
            plain(Action::Step(-1), "Back a frame", Key::Comma),
            plain(Action::NextImpact, "Next impact", Key::N),
            plain(Action::PreviousImpact, "Previous impact", Key::B),
            plain(Action::Faster(true), "Faster", Key::Equals),
            plain(Action::Faster(false), "Slower", Key::Minus),
        ],
    ),
    (
        "View",
        &[
            plain(Action::Fit, "Fit everything", Key::F),
            plain(Action::Zoom(1.25), "Zoom in", Key::Z),
            plain(Action::Zoom(0.8), "Zoom out", Key::X),
            plain(Action::Theme, "Dark or light theme", Key::T),
            plain(Action::Present, "Presentation mode", Key::F5),
            keyed(Action::Mode(Mode::Sandbox), "Sandbox", CTRL, Key::Num1),
            keyed(Action::Mode(Mode::Lab), "Epsilon lab", CTRL, Key::Num2),
            keyed(Action::Mode(Mode::Lessons), "Lessons", CTRL, Key::Num3),
            plain(Action::Keys, "Keys and gestures", Key::F1),
        ],
    ),
    (
        "Lessons",
        &[
            plain(Action::Turn(true), "Next step", Key::PageDown),
            plain(Action::Turn(false), "The step before", Key::PageUp),
            plain(Action::Help, "Hint, then solution", Key::H),
        ],
    ),
];

/// Second keys for some actions, and the keys that the sheet sums up in a line.
const MORE: [Entry; 7] = [
    keyed(Action::Redo, "", CTRL, Key::Y),
    plain(Action::Delete, "", Key::Backspace),
    plain(Action::Faster(true), "", Key::Plus),
    plain(Action::Nudge(Vec2::LEFT), "", Key::ArrowLeft),
    plain(Action::Nudge(Vec2::RIGHT), "", Key::ArrowRight),
    plain(Action::Nudge(Vec2::UP), "", Key::ArrowUp),
    plain(Action::Nudge(Vec2::DOWN), "", Key::ArrowDown),
];

impl Action {
    pub fn entry(self) -> Option<&'static Entry> {
        GROUPS.iter().flat_map(|group| group.1).find(|entry| entry.action == self)
    }

    /// Whether it means something only where there is a canvas. Elsewhere its key is left alone.
    pub fn needs_a_canvas(self) -> bool {
        use Action::*;
        matches!(
            self,
            ExportImpacts
                | ExportStates
                | Duplicate
                | Delete
                | Clear
                | StartHere
                | Tool(_)
                | Cycle(_)
                | Nudge(_)
                | SendToLab
                | Play
                | Reset
                | Step(_)
                | NextImpact
                | PreviousImpact
                | Faster(_)
                | Fit
                | Zoom(_)
        )
    }

    /// Whether its key works while a text field is being typed in.
    pub fn interrupts_typing(self) -> bool {
        use Action::*;
        matches!(
            self,
            New | Open | Save | SaveAs | ExportPicture | Quit | Present | Mode(_) | Keys | Turn(_)
        )
    }
}

/// Takes the keys that stand for actions out of this frame's input, in order.
pub fn take_shortcuts(context: &egui::Context, has_canvas: bool) -> Vec<Action> {
    let (typing, focused) =
        (context.text_edit_focused(), context.memory(|memory| memory.focused().is_some()));
    let action_of = |key: Key, modifiers: Modifiers| {
        // Some layouts need Shift for a plus sign, so it counts only together with Ctrl.
        let matches = |shortcut: KeyboardShortcut| {
            let same = if modifiers.command {
                modifiers.matches_exact(shortcut.modifiers)
            } else {
                modifiers.matches_logically(shortcut.modifiers)
            };
            shortcut.logical_key == key && same
        };
        let listed = GROUPS
            .iter()
            .flat_map(|group| group.1)
            .chain(&MORE)
            .find(|entry| entry.shortcut.is_some_and(matches));
        let digit = || {
            key.name()
                .parse::<usize>()
                .ok()?
                .checked_sub(1)
                .filter(|_| modifiers.is_none())
                .map(Action::Predict)
        };
        listed.map(|entry| entry.action).or_else(digit).filter(|&action| {
            let left_to_the_widget = focused && matches!(action, Action::Nudge(_) | Action::Cancel);
            (has_canvas || !action.needs_a_canvas())
                && (!typing || action.interrupts_typing())
                && !left_to_the_widget
        })
    };
    let mut actions = Vec::new();
    context.input_mut(|input| {
        input.events.retain(|event| {
            let egui::Event::Key { key, pressed: true, modifiers, .. } = *event else {
                return true;
            };
            action_of(key, modifiers)
                .map(|action| actions.push(action))
                .is_none_or(|()| key == Key::Escape)
        });
    });
    actions
}
