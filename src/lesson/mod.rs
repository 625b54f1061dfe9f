//! Lessons: a scene, and a few steps whose goals are checked against the simulation.

mod action;
mod aid;
mod error;
mod expression;
mod number;
mod property;
mod quantity;
mod read;
mod readings;
mod step;
#[cfg(test)]
mod tests;
mod unit;

use std::path::{Path, PathBuf};

pub(crate) use action::{Action, Effect};
pub(crate) use aid::Aid;
pub(crate) use error::LessonError;
pub(crate) use expression::{Expression, LiveText};
pub(crate) use number::{NumberQuestion, read_number};
pub(crate) use property::{LabProperty, Property};
pub(crate) use quantity::{Quantity, body_named};
pub(crate) use readings::{Situation, SoftHit, SoftHits};
pub(crate) use step::LessonStep;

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
    pub steps: Vec<LessonStep>,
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
