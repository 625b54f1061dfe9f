//! Everything that can be done to a sandbox, as values. Panels and the pointer only make these.

use egui::{Id, Pos2, Vec2};
use glam::DVec2;

use super::change::{Change, Refusal};
use super::chart::Chart;
use super::parts::{Part, PartChange, PartId};
use super::selection::BodyId;
use super::tips::TipAction;
use super::view::{Instrument, Snapping, Tab, Tool, ToolChange};
use crate::geometry::Epsilon;
use crate::lesson::Aid;
use crate::scene::Shading;
use crate::scene::fill::Fill;
use crate::sim::{Body, Settings, Solver};

#[derive(Clone, Debug)]
pub enum Command {
    Build(Build),
    Hand(Hand),
    Time(Time),
    Look(Look),
    /// Something for the window around the sandbox to do.
    Ask(Request),
    /// Says why something that was typed or drawn was not taken.
    Refuse(Refusal),
}

/// Set-up, which becomes part of the start. Edits that share an [`Id`] are undone together.
#[derive(Clone, Debug)]
pub enum Build {
    /// Adds a body that a tool drew, and selects it.
    Draw(Body),
    /// Adds the pieces of a track.
    Track(Vec<Body>),
    /// Adds bodies at random. With `true`, they are made smaller if they do not fit.
    Scatter(Fill, bool),
    /// Adds the bodies of some scene text.
    Paste(String),
    Duplicate,
    Cut,
    /// Deletes the selected bodies with all that acts on them, or the selected part.
    Delete,
    /// Adds a joint, a push or a burst that a tool drew, and selects it.
    Attach(Part),
    Adjust(PartId, PartChange, Option<Id>),
    /// Changes each selected body.
    Change(Change, Option<Id>),
    /// Changes one body, whatever is selected.
    Retype(BodyId, Change),
    /// Puts bodies somewhere.
    Place(Vec<Placement>, Id),
    /// Replaces the bodies that have the same ids, as a lesson does.
    Replace(Vec<Body>, Option<Id>),
    Configure(Settings, Option<Id>),
    /// Makes this moment the start.
    StartHere,
    /// Takes the tables of a lesson out of the scene's file.
    DropLesson,
    /// Goes back to the start, and pauses there.
    Reset,
    Undo,
    Redo,
}

#[derive(Clone, Copy, Debug)]
pub struct Placement {
    pub id: BodyId,
    pub position: DVec2,
    pub angle: f64,
}

/// Moving bodies by hand. It is set-up while time is stopped, and play while it runs.
#[derive(Clone, Debug)]
pub enum Hand {
    /// Takes a body, and the rest of the selection with it. A solid one pushes others instead.
    Lift {
        id: BodyId,
        solid: bool,
    },
    Carry {
        to: DVec2,
        velocity: DVec2,
    },
    /// Lets go, at this velocity if time is running.
    Release(DVec2),
    /// Moves the selection a little.
    Nudge(DVec2),
}

#[derive(Clone, Copy, Debug)]
pub enum Time {
    Play(bool),
    Seek(f64),
    /// Steps a frame, forward or back.
    Step(i8),
    NextImpact,
    PreviousImpact,
    Speed(f64),
    /// The next speed up, or down.
    Faster(bool),
    PauseOnImpact(bool),
    /// Puts the impact card away.
    LeaveImpact,
    Compare(Option<Solver>),
}

/// What changes only the picture.
#[derive(Clone, Debug)]
pub enum Look {
    Select(Vec<BodyId>),
    SelectPart(PartId),
    SelectAll,
    /// Adds a body to the selection, or takes it out.
    Toggle(BodyId),
    /// Selects the next body, or the one before.
    Cycle(isize),
    Partner(Option<BodyId>),
    Copy,
    /// Where the next paste is to land.
    PasteAt(DVec2),
    Tool(Tool),
    SetTool(ToolChange),
    Snap(Snapping),
    Aid(Aid, bool),
    /// Puts an instrument's points here.
    Lay(Instrument, Vec<DVec2>),
    Shade(Shading),
    /// Shows this tab of the inspector, which on a small screen opens its sheet.
    Tab(Tab),
    CloseInspector,
    /// Opens or closes the tables and plots.
    Dock(bool),
    /// Moves on past so many of the scene's tips.
    PassTips(usize),
    /// Colours the bodies by another ε until Home, or by the scene's own again.
    TryEpsilon(Option<Epsilon>),
    /// Shows another of the impacts of one moment.
    Impact(usize),
    Pan(Vec2),
    Zoom(f64, Pos2),
    Fit,
    /// Flies to the selected pair's contact, or back.
    CloseUp,
}

/// What the sandbox asks of the window around it.
#[derive(Clone, Debug)]
pub enum Request {
    News(String),
    Fault(String),
    SendToLab,
    /// Puts this text on the clipboard.
    Copy(String),
    /// Reads the clipboard, which comes back as [`Build::Paste`].
    Paste,
    Gallery,
    SavePlotPicture(Chart),
    SavePlotNumbers(Chart),
}

/// The commands of one frame, which are carried out once it has been laid out.
#[derive(Default)]
pub struct Commands(pub Vec<Command>);

impl Commands {
    pub fn push(&mut self, command: impl Into<Command>) {
        self.0.push(command.into());
    }

    /// Adds a command if there is one.
    pub fn offer(&mut self, command: Option<impl Into<Command>>) {
        self.0.extend(command.map(Into::into));
    }
}

macro_rules! commands_from {
    ($($part:ident $variant:ident),*) => {$(
        impl From<$part> for Command {
            fn from(part: $part) -> Self {
                Self::$variant(part)
            }
        }
    )*};
}

commands_from!(Build Build, Hand Hand, Time Time, Look Look, Request Ask, Refusal Refuse);

impl Command {
    /// What this counts as for the tips, if it is carried out now.
    pub fn tip_action(&self, is_playing: bool) -> Option<TipAction> {
        Some(match self {
            Self::Hand(Hand::Release(velocity)) if is_playing && velocity.length() > 0.0 => {
                TipAction::Throw
            }
            Self::Hand(Hand::Lift { solid: true, .. }) => TipAction::Throw,
            Self::Hand(Hand::Release(_)) | Self::Build(Build::Change(_, Some(_))) => {
                TipAction::Drag
            }
            Self::Build(Build::Draw(_)) => TipAction::Add,
            Self::Build(Build::Track(_)) => TipAction::Track,
            Self::Build(Build::Scatter(..)) => TipAction::Scatter,
            Self::Build(Build::Delete) => TipAction::Delete,
            Self::Build(Build::Attach(_)) => TipAction::Join,
            Self::Build(Build::Reset) => TipAction::Home,
            Self::Time(Time::NextImpact) => TipAction::NextImpact,
            Self::Time(Time::Speed(_) | Time::Faster(_)) => TipAction::Speed,
            Self::Look(Look::Dock(true)) => TipAction::Measure,
            Self::Look(Look::CloseUp) => TipAction::CloseUp,
            Self::Look(Look::Zoom(..)) => TipAction::Zoom,
            _ => return None,
        })
    }
}
