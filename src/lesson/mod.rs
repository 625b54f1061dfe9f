//! Lessons: a scene, and a few steps whose goals are checked against the simulation.

mod action;
mod error;
mod expression;
mod quantity;
mod read;

use std::path::Path;

pub(crate) use action::{Action, Effect, LabProperty, Property};
pub(crate) use error::LessonError;
pub(crate) use expression::{Expression, LiveText};
pub(crate) use quantity::{Quantity, Situation};

use crate::lab::Case;
use crate::scene::{Scene, SceneError, catalogue};
use crate::sim::Solver;

#[derive(Clone, Debug)]
pub(crate) struct Lesson {
    pub title: String,
    pub scene: Scene,
    /// A lesson with a case takes place in the lab.
    pub case: Option<Case>,
    /// A second solver to draw as ghosts.
    pub compare: Option<Solver>,
    /// Never empty.
    pub steps: Vec<Step>,
}

/// One idea: predict, try, explain. Each step starts from the lesson's scene as its file has it.
#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub text: LiveText,
    /// What a student may predict, and the index of what happens.
    pub choices: Vec<String>,
    pub answer: Option<usize>,
    pub goal: Expression,
    pub hint: Option<LiveText>,
    /// Shown once the goal is met.
    pub explain: Option<LiveText>,
    pub setup: Vec<Action>,
    pub solution: Vec<Action>,
    /// The values that the step offers fields for.
    pub controls: Vec<Quantity>,
    /// A body to select, and perhaps its partner.
    pub select: Vec<usize>,
    pub show: Vec<Aid>,
}

/// Something that helps to see: an overlay on the canvas, or a plot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Aid {
    Velocity,
    Momentum,
    Trails,
    CentreOfMass,
    Values,
    Boxes,
    BroadPhase,
    Contacts,
    Axes,
    MomentumDiagram,
    CentreOfMassFrame,
    Timings,
    EnergyPlot,
    MomentumPlot,
    PositionPlot,
    VelocityPlot,
    GapPlot,
    SpeedsPlot,
    Books,
}

impl Aid {
    pub const NAMED: [(Self, &str); 19] = [
        (Self::Velocity, "velocity"),
        (Self::Momentum, "momentum"),
        (Self::Trails, "trails"),
        (Self::CentreOfMass, "centre-of-mass"),
        (Self::Values, "values"),
        (Self::Boxes, "boxes"),
        (Self::BroadPhase, "broad-phase"),
        (Self::Contacts, "contacts"),
        (Self::Axes, "axes"),
        (Self::MomentumDiagram, "momentum-diagram"),
        (Self::CentreOfMassFrame, "centre-of-mass-frame"),
        (Self::Timings, "timings"),
        (Self::EnergyPlot, "energy-plot"),
        (Self::MomentumPlot, "momentum-plot"),
        (Self::PositionPlot, "position-plot"),
        (Self::VelocityPlot, "velocity-plot"),
        (Self::GapPlot, "gap-plot"),
        (Self::SpeedsPlot, "speeds-plot"),
        (Self::Books, "books"),
    ];
}

impl Lesson {
    pub fn parse(text: &str) -> Result<Self, SceneError> {
        Self::of(Scene::parse(text)?)
    }

    /// The lesson in a scene's file.
    pub fn of(scene: Scene) -> Result<Self, SceneError> {
        Ok(read::lesson(scene)?)
    }

    /// Opens a file, or else the built-in lesson of that name.
    pub fn open(name: &Path) -> Result<Self, SceneError> {
        Self::of(catalogue::open(name)?.0).map_err(|fault| fault.in_file(name))
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::Xoshiro256PlusPlus;

    use super::*;

    const LESSON: &str = include_str!("../../tests/fixtures/lesson-format-1.toml");

    #[test]
    fn a_lesson_of_format_1_opens_whole() {
        let lesson = Lesson::parse(LESSON).unwrap();
        assert_eq!(
            (lesson.title.as_str(), lesson.compare),
            ("Stoß und Ruhe: 碰撞, Δp", Some(Solver::Textbook))
        );
        let [step] = &lesson.steps[..] else { panic!("one step") };
        assert_eq!((step.choices.len(), step.answer, &step.select[..]), (2, Some(1), &[0, 1][..]));
        assert_eq!((step.setup.len(), step.solution.len(), step.controls.len()), (1, 3, 2));
        assert_eq!(step.show, [Aid::Velocity, Aid::EnergyPlot]);

        let world = lesson.scene.world();
        let situation = Situation { world: &world, ghost: None, case: None, tested: 0 };
        assert_eq!(
            step.text.fill(&situation),
            "The balls are separate, 2 m apart, with 6 kg·m/s {in all}."
        );
        assert!(!step.goal.holds(&situation) && step.hint.is_some() && step.explain.is_some());
    }

    #[test]
    fn a_mistake_is_named_with_its_line() {
        for (from, to, words) in [
            ("abs(cue.vx)", "abs(cue.vz)", "a body has no `vz`; it has x, y"),
            ("abs(cue.vx)", "abs(queue.vx)", "no body is named `queue`; did you mean `cue`?"),
            ("abs(cue.vx) <", "abs(cue.vx) < <", "line 29: goal"),
            ("{cue.target.gap}", "{cue.target.gap", "text"),
            ("answer = 2", "answer = 3", "answer must be the number of a choice, from 1 to 2"),
            ("\"play 2\"", "\"jump\"", "solution has `jump`"),
            ("target.mass = 2", "time = 2", "`time` cannot be set"),
            ("target.mass = 2", "target.mass = -2", "mass must be a number above zero"),
            ("energy-plot", "energy plot", "did you mean \"energy-plot\"?"),
            ("hint =", "hnit =", "did you mean `hint`?"),
        ] {
            let message = Lesson::parse(&LESSON.replace(from, to)).unwrap_err().to_string();
            assert!(message.contains(words), "{message}");
        }
    }

    #[test]
    fn a_mangled_lesson_is_read_or_refused_and_never_panics() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(8);
        let mut read = 0;
        for round in 0..6000 {
            let source = if round % 4 == 0 { catalogue::LESSONS[6].text } else { LESSON };
            let Ok(lesson) = Lesson::parse(&crate::text::mangled(source, &mut rng)) else {
                continue;
            };
            let world = lesson.scene.world();
            let situation = Situation {
                world: &world,
                ghost: Some(&world),
                case: lesson.case.as_ref(),
                tested: 0,
            };
            assert!(lesson.steps.iter().all(|step| !step.text.fill(&situation).contains("NaN")));
            read += 1;
        }
        assert!(read > 300);
    }
}
