//! What menus and keys ask for. One list drives the shortcuts, the menus' labels and the key sheet.

use egui::{Key, KeyboardShortcut, Modifiers, Vec2};

use super::platform::page;
use super::sandbox::{
    Build, Command, Hand, Instrument, Look, Request, Snapping, State, Time, Tool,
};
use super::workspace::Mode;
use crate::text::round_length;

/// Points that an arrow key moves the selection, and the view.
const NUDGE: f32 = 10.0;
const PAN: f32 = 40.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    New,
    Open,
    Save,
    SaveAs,
    SceneOfLesson,
    Gallery,
    ExportImpacts,
    ExportStates,
    ExportPicture,
    ExportAnimation,
    SaveAnswers,
    CopyLink,
    Quit,
    Undo,
    Redo,
    Cut,
    Copy,
    Paste,
    Duplicate,
    Delete,
    SelectAll,
    StartHere,
    Tool(Tool),
    SnapToGrid,
    SnapAngles,
    Measure(Instrument),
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
    CloseUp,
    Dock,
    Zoom(f64),
    Theme,
    Present,
    Mode(Mode),
    Keys,
    Turn(bool),
    Help,
    Predict(usize),
}

pub struct ActionEntry {
    pub action: Action,
    pub label: &'static str,
    pub shortcut: Option<KeyboardShortcut>,
}

const fn keyed(action: Action, label: &'static str, modifiers: Modifiers, key: Key) -> ActionEntry {
    ActionEntry { action, label, shortcut: Some(KeyboardShortcut::new(modifiers, key)) }
}

const fn plain(action: Action, label: &'static str, key: Key) -> ActionEntry {
    keyed(action, label, Modifiers::NONE, key)
}

const fn unkeyed(action: Action, label: &'static str) -> ActionEntry {
    ActionEntry { action, label, shortcut: None }
}

const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

/// A title, and its entries.
pub type Group = (&'static str, &'static [ActionEntry]);

pub const FILE: Group = (
    "File",
    &[
        keyed(Action::New, "New scene", CTRL, Key::N),
        keyed(Action::Gallery, "Built-in scenes…", CTRL, Key::G),
        keyed(Action::Open, "Open…", CTRL, Key::O),
        keyed(Action::Save, "Save", CTRL, Key::S),
        keyed(Action::SaveAs, "Save as…", CTRL_SHIFT, Key::S),
        unkeyed(Action::SceneOfLesson, "Copy the scene to the sandbox"),
        unkeyed(Action::ExportImpacts, "Impacts as CSV…"),
        unkeyed(Action::ExportStates, "States as CSV…"),
        keyed(Action::ExportPicture, "Picture as PNG…", CTRL, Key::P),
        unkeyed(Action::ExportAnimation, "Animation as GIF…"),
        unkeyed(Action::SaveAnswers, "Lesson answers as CSV…"),
        keyed(Action::CopyLink, "Copy link", CTRL, Key::K),
        keyed(Action::Quit, "Quit", CTRL, Key::Q),
    ],
);

pub const EDIT: Group = (
    "Edit",
    &[
        keyed(Action::Undo, "Undo", CTRL, Key::Z),
        keyed(Action::Redo, "Redo", CTRL_SHIFT, Key::Z),
        keyed(Action::Cut, "Cut", CTRL, Key::X),
        keyed(Action::Copy, "Copy", CTRL, Key::C),
        keyed(Action::Paste, "Paste", CTRL, Key::V),
        keyed(Action::Duplicate, "Duplicate", CTRL, Key::D),
        plain(Action::Delete, "Delete", Key::Delete),
        keyed(Action::SelectAll, "Select all", CTRL, Key::A),
        unkeyed(Action::StartHere, "Make this moment the start"),
        plain(Action::SendToLab, "Open the pair in the lab", Key::L),
    ],
);

pub const TOOLS: Group = (
    "Tools",
    &[
        plain(Action::Tool(Tool::Select), "Select", Key::V),
        plain(Action::Tool(Tool::Circle), "Circle", Key::C),
        plain(Action::Tool(Tool::Rect), "Rectangle", Key::R),
        plain(Action::Tool(Tool::Track), "Track", Key::D),
        plain(Action::Tool(Tool::Segment), "Segment", Key::W),
        plain(Action::Tool(Tool::Capsule), "Capsule", Key::U),
        plain(Action::Tool(Tool::Polygon), "Polygon", Key::P),
        plain(Action::Tool(Tool::Scatter), "Scatter", Key::S),
        plain(Action::Tool(Tool::Join), "Join", Key::J),
        plain(Action::Tool(Tool::Push), "Push or burst", Key::K),
        plain(Action::Measure(Instrument::Ruler), "Ruler", Key::M),
        plain(Action::Measure(Instrument::Protractor), "Protractor", Key::O),
        plain(Action::SnapToGrid, "Snap to the grid", Key::G),
        plain(Action::SnapAngles, "Snap angles to 15°", Key::A),
        plain(Action::Cycle(1), "Select the next body", Key::CloseBracket),
        plain(Action::Cycle(-1), "Select the one before", Key::OpenBracket),
        plain(Action::Cancel, "Select nothing", Key::Escape),
    ],
);

pub const TIME: Group = (
    "Time",
    &[
        plain(Action::Play, "Play or pause", Key::Space),
        plain(Action::Reset, "Back to the start", Key::Home),
        plain(Action::Step(1), "Forward a frame", Key::Period),
        plain(Action::Step(-1), "Back a frame", Key::Comma),
        plain(Action::NextImpact, "Next impact", Key::N),
        plain(Action::PreviousImpact, "Previous impact", Key::B),
        plain(Action::Faster(true), "Faster", Key::Equals),
        plain(Action::Faster(false), "Slower", Key::Minus),
    ],
);

pub const VIEW: Group = (
    "View",
    &[
        plain(Action::Fit, "Fit everything", Key::F),
        plain(Action::CloseUp, "Zoom to ε, and back", Key::E),
        plain(Action::Dock, "Tables and plots", Key::I),
        plain(Action::Zoom(1.25), "Zoom in", Key::Z),
        plain(Action::Zoom(0.8), "Zoom out", Key::X),
        plain(Action::Theme, "Dark or light theme", Key::T),
        plain(Action::Present, "Presentation mode", Key::F5),
        keyed(Action::Mode(Mode::Sandbox), "Sandbox", CTRL, Key::Num1),
        keyed(Action::Mode(Mode::Lab), "Epsilon lab", CTRL, Key::Num2),
        keyed(Action::Mode(Mode::Lessons), "Lessons", CTRL, Key::Num3),
        plain(Action::Keys, "Keys and gestures", Key::F1),
    ],
);

pub const LESSONS: Group = (
    "Lessons",
    &[
        plain(Action::Turn(true), "Next step", Key::PageDown),
        plain(Action::Turn(false), "The step before", Key::PageUp),
        plain(Action::Help, "Hint, then solution", Key::H),
    ],
);

const GROUPS: [Group; 6] = [FILE, EDIT, TOOLS, TIME, VIEW, LESSONS];

/// Second keys for some actions, and the keys that the sheet sums up in a line.
const MORE: [ActionEntry; 7] = [
    keyed(Action::Redo, "", CTRL, Key::Y),
    plain(Action::Delete, "", Key::Backspace),
    plain(Action::Faster(true), "", Key::Plus),
    plain(Action::Nudge(Vec2::LEFT), "", Key::ArrowLeft),
    plain(Action::Nudge(Vec2::RIGHT), "", Key::ArrowRight),
    plain(Action::Nudge(Vec2::UP), "", Key::ArrowUp),
    plain(Action::Nudge(Vec2::DOWN), "", Key::ArrowDown),
];

impl ActionEntry {
    /// Its keys, as a menu spells them. A browser keeps some for itself, and only it has links.
    pub fn keys(&self, context: &egui::Context) -> Option<String> {
        let shortcut = self.shortcut.filter(|_| match self.action {
            Action::New | Action::Quit => page::address().is_none(),
            Action::CopyLink => page::address().is_some(),
            _ => true,
        })?;
        let symbol = match shortcut.logical_key.symbol_or_name() {
            "=" => "+",
            symbol => symbol,
        };
        Some(context.format_shortcut(&shortcut).replace(shortcut.logical_key.name(), symbol))
    }
}

impl Action {
    pub fn entry(self) -> Option<&'static ActionEntry> {
        GROUPS.iter().flat_map(|group| group.1).find(|entry| entry.action == self)
    }

    /// Whether it means something only where there is a canvas. Elsewhere its key is left alone.
    pub fn needs_a_canvas(self) -> bool {
        use Action::*;
        matches!(
            self,
            ExportImpacts
                | ExportStates
                | ExportAnimation
                | Measure(_)
                | Duplicate
                | Delete
                | Cut
                | Copy
                | Paste
                | SelectAll
                | SnapToGrid
                | SnapAngles
                | CloseUp
                | Dock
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

    /// What it asks of a sandbox.
    pub fn command(self, state: &State) -> Option<Command> {
        let (view, camera) = (&state.view, state.view.camera());
        let Snapping { grid, angles } = view.snapping;
        Some(match self {
            Self::Undo => Build::Undo.into(),
            Self::Redo => Build::Redo.into(),
            Self::Cut => Build::Cut.into(),
            Self::Copy => Look::Copy.into(),
            Self::Paste => Request::Paste.into(),
            Self::Duplicate => Build::Duplicate.into(),
            Self::Delete => Build::Delete.into(),
            Self::SelectAll => Look::SelectAll.into(),
            Self::StartHere => Build::StartHere.into(),
            Self::SendToLab => Request::SendToLab.into(),
            Self::Tool(tool) => Look::Tool(tool).into(),
            Self::SnapToGrid => Look::Snap(Snapping { grid: !grid, angles }).into(),
            Self::SnapAngles => Look::Snap(Snapping { grid, angles: !angles }).into(),
            Self::Measure(it) => Look::Aid(it.aid(), !view.shows(it.aid())).into(),
            Self::Cycle(by) => Look::Cycle(by).into(),
            Self::Nudge(toward) if view.selection.ids().is_empty() => {
                Look::Pan(toward * -PAN).into()
            }
            Self::Nudge(toward) => {
                let step =
                    if grid { camera.grid_spacing() } else { round_length(camera.length(NUDGE)) };
                Hand::Nudge(glam::DVec2::new(toward.x.into(), (-toward.y).into()) * step + 0.0)
                    .into()
            }
            Self::Cancel if view.rig.is_close_up() => Look::CloseUp.into(),
            Self::Cancel if view.tools.active != Tool::Select => Look::Tool(Tool::Select).into(),
            Self::Cancel => Look::Select(Vec::new()).into(),
            Self::Play => Time::Play(!state.playback.is_playing()).into(),
            Self::Reset => Build::Reset.into(),
            Self::Step(frames) => Time::Step(frames).into(),
            Self::NextImpact => Time::NextImpact.into(),
            Self::PreviousImpact => Time::PreviousImpact.into(),
            Self::Faster(faster) => Time::Faster(faster).into(),
            Self::Fit => Look::Fit.into(),
            Self::CloseUp => Look::CloseUp.into(),
            Self::Dock => Look::Dock(!view.shows_dock()).into(),
            Self::Zoom(factor) => Look::Zoom(factor, camera.rect.center()).into(),
            _ => return None,
        })
    }

    /// Whether its key works while a text field is being typed in.
    pub fn interrupts_typing(self) -> bool {
        use Action::*;
        matches!(
            self,
            New | Gallery
                | Open
                | Save
                | SaveAs
                | ExportPicture
                | Quit
                | Present
                | Mode(_)
                | Keys
                | Turn(_)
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
                && (!typing || action.interrupts_typing() || action == Action::CopyLink)
                && !left_to_the_widget
        })
    };
    let mut actions = Vec::new();
    context.input_mut(|input| {
        input.events.retain(|event| {
            let (key, modifiers) = match *event {
                egui::Event::Key { key, pressed: true, modifiers, .. } => (key, modifiers),
                egui::Event::Cut => (Key::X, CTRL),
                egui::Event::Copy => (Key::C, CTRL),
                _ => return true,
            };
            // egui's fields take these for Emacs's keys that delete, as only a Mac's Control does.
            let would_delete =
                modifiers.command && matches!(key, Key::H | Key::K | Key::U | Key::W);
            action_of(key, modifiers)
                .map(|action| actions.push(action))
                .map_or(!would_delete, |()| key == Key::Escape)
        });
    });
    actions
}
