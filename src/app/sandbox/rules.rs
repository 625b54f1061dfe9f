//! What a lesson lets a student do to the scene, so that a goal is met only as the step means.

use super::command::{Build, Command, Hand, Look, Time};
use super::selection::BodyId;
use super::view::Tool;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Rules {
    #[default]
    Free,
    /// Nothing moves until a prediction has been made.
    PredictFirst,
    /// Time runs, and these bodies can be dragged while it is stopped.
    OnlyMove(Vec<BodyId>),
}

/// What the rules need to know of the moment.
pub struct Moment<'a> {
    pub selection: &'a [BodyId],
    pub is_playing: bool,
    pub is_holding: bool,
}

impl Rules {
    pub fn are_free(&self) -> bool {
        *self == Self::Free
    }

    /// Why a command may not be carried out, if it may not.
    pub fn objection(&self, command: &Command, now: Moment) -> Option<&'static str> {
        let movable = match self {
            Self::Free => return None,
            Self::PredictFirst => None,
            Self::OnlyMove(bodies) => Some(bodies),
        };
        let (moved, pushes) = match command {
            Command::Hand(Hand::Lift { id, solid }) if !now.selection.contains(id) => {
                (std::slice::from_ref(id), *solid)
            }
            Command::Hand(Hand::Lift { solid, .. }) => (now.selection, *solid),
            Command::Hand(Hand::Nudge(_)) => (now.selection, false),
            Command::Time(Time::Play(true) | Time::Seek(_) | Time::Step(_) | Time::NextImpact) => {
                return match movable {
                    None => Some("Make your prediction first."),
                    Some(_) => now.is_holding.then_some("Put the body down first."),
                };
            }
            Command::Build(Build::Reset | Build::Undo | Build::Redo)
            | Command::Look(Look::Tool(Tool::Select)) => return None,
            Command::Build(_) | Command::Look(Look::Tool(_)) => {
                return Some("That would change the experiment. You can once the step is done.");
            }
            _ => return None,
        };
        match movable {
            None => Some("Make your prediction first."),
            Some(bodies) if bodies.is_empty() => {
                Some("Nothing is moved by hand in this step. You can once it is done.")
            }
            Some(bodies) if !moved.iter().all(|id| bodies.contains(id)) => {
                Some("That body stays where it is in this step.")
            }
            Some(_) if pushes => Some("Nothing is pushed in this step. Let go of Shift."),
            Some(_) => now.is_playing.then_some("Pause first, and then move it."),
        }
    }
}
