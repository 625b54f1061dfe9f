//! Lessons: a scene, and a few steps whose goals are checked against the simulation.

mod action;
mod aid;
mod error;
mod expression;
mod number;
mod quantity;
mod read;
mod readings;
mod step;

use std::path::{Path, PathBuf};

pub(crate) use action::{Action, Effect, LabProperty, Property};
pub(crate) use aid::Aid;
pub(crate) use error::LessonError;
pub(crate) use expression::{Expression, LiveText};
pub(crate) use number::{NumberQuestion, read_number};
pub(crate) use quantity::{Quantity, body_named};
pub(crate) use readings::Situation;
pub(crate) use step::Step;

use crate::lab::Case;
use crate::scene::{Scene, SceneError, catalogue};
use crate::sim::Solver;

#[derive(Clone, Debug)]
pub(crate) struct Lesson {
    /// A built-in name, or the stem of the file's.
    pub name: String,
    pub path: Option<PathBuf>,
    pub title: String,
    pub scene: Scene,
    /// A lesson with a case takes place in the lab.
    pub case: Option<Case>,
    /// A second solver to draw as ghosts.
    pub compare: Option<Solver>,
    /// Never empty.
    pub steps: Vec<Step>,
}

impl Lesson {
    pub fn parse(text: &str) -> Result<Self, SceneError> {
        Self::of(Scene::parse(text)?)
    }

    /// The lesson in a scene's file.
    pub fn of(scene: Scene) -> Result<Self, SceneError> {
        Ok(read::lesson(scene)?)
    }

    pub fn built_in(lesson: &catalogue::BuiltIn) -> Result<Self, SceneError> {
        Ok(Self { name: lesson.name.into(), ..Self::parse(lesson.text)? })
    }

    /// The lesson in a scene that was read from `path`.
    pub fn of_file(scene: Scene, path: &Path) -> Result<Self, SceneError> {
        let lesson = Self::of(scene).map_err(|fault| fault.in_file(path))?;
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into();
        // The list of lessons keeps the path, and may be opened from any folder.
        let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
        Ok(Self { name, path: Some(path), ..lesson })
    }

    /// Opens a file, or else the built-in lesson of that name.
    pub fn open(name: &Path) -> Result<Self, SceneError> {
        match catalogue::open(name)? {
            (scene, Some(path)) => Self::of_file(scene, &path),
            (scene, None) => {
                let lesson = Self::of(scene).map_err(|fault| fault.in_file(name))?;
                Ok(Self { name: name.to_string_lossy().to_lowercase(), ..lesson })
            }
        }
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
        let situation = Situation::at_the_start(&world);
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
            ("hint =", "unit = 'm'\nhint =", "unit belongs to a `number`"),
            ("hint =", "number = 1\ntolerance = -1\nhint =", "such as 0.05 or \"2%\""),
            ("hint =", "number = 'cue.vz'\nhint =", "a body has no `vz`"),
            ("hint =", "number = nan\nhint =", "number"),
            ("hint =", "number = 1\npredict = true\nhint =", "has one prediction"),
            ("hint =", "misses = [{ when = 'time > 1' }]\nhint =", "say is missing"),
            ("hint =", "drag = ['queue']\nhint =", "did you mean `cue`?"),
            ("hint =", "without = ['cue']\nhint =", "no body is named `cue`"),
            ("hint =", "view = [1, 1, 0, 2]\nhint =", "view"),
            ("target.mass = 2", "temperature = -1", "a temperature must be above zero"),
        ] {
            let message = Lesson::parse(&LESSON.replace(from, to)).unwrap_err().to_string();
            assert!(message.contains(words), "{message}");
        }
    }

    #[test]
    fn a_mangled_lesson_is_read_or_refused_and_never_panics() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(8);
        let built_in = |name| catalogue::all().find(|it| it.name == name).unwrap().text;
        let mut read = 0;
        for round in 0..6000 {
            let source = match round % 4 {
                0 => built_in("equality"),
                1 => built_in("impulse"),
                _ => LESSON,
            };
            let Ok(lesson) = Lesson::parse(&crate::text::mangled(source, &mut rng)) else {
                continue;
            };
            let world = lesson.scene.world();
            let (ghost, case) = (Some(&world), lesson.case.as_ref());
            let situation = Situation { ghost, case, ..Situation::at_the_start(&world) };
            assert!(lesson.steps.iter().all(|step| !step.text.fill(&situation).contains("NaN")));
            read += 1;
        }
        assert!(read > 300);
    }
}
