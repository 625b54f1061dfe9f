//! What the window is asked to show. It is read before a window opens, so that bad input is
//! refused with or without a display.

use std::path::{Path, PathBuf};

use crate::lab::{Case, LARGEST_CASE};
use crate::lesson::Lesson;
use crate::scene::{Scene, SceneError, catalogue};
use crate::{document, text};

pub(crate) struct Launch {
    pub subject: Subject,
    pub size: [u32; 2],
    pub light: bool,
    pub paused: bool,
    /// Saves a picture at this time to this file, and ends.
    pub shot: Option<(f64, PathBuf)>,
}

pub(crate) enum Subject {
    /// A scene, with its file unless it is built in.
    Scene(Box<Scene>, Option<PathBuf>),
    Case(Box<Case>, PathBuf),
    Lesson(Box<Lesson>),
    Lab,
    Lessons,
}

impl Subject {
    /// Opens a built-in scene, or a file of any kind: a scene, a lesson or a case of the lab.
    pub fn open(name: &Path) -> Result<Self, SceneError> {
        let small_file = name.is_file().then(|| text::read_file(name, LARGEST_CASE).ok()).flatten();
        // Looking for a key takes a parse, which a large scene should not pay for twice.
        let may_be_a_case = |text: &String| text.to_ascii_lowercase().contains("pair");
        if small_file.filter(may_be_a_case).is_some_and(|text| document::mentions(&text, "pair")) {
            return Self::open_case(name);
        }
        Ok(match catalogue::open(name)? {
            (scene, Some(_)) if scene.has_lesson() => {
                Self::Lesson(Lesson::of(scene).map_err(|fault| fault.in_file(name))?.into())
            }
            (scene, path) => Self::Scene(scene.into(), path),
        })
    }

    pub fn open_case(path: &Path) -> Result<Self, SceneError> {
        let text = text::read_file(path, LARGEST_CASE).map_err(SceneError::new);
        let case = text.and_then(|text| Ok(Case::parse(&text)?));
        Ok(Self::Case(case.map_err(|fault| fault.in_file(path))?.into(), path.into()))
    }

    pub fn open_lesson(name: &Path) -> Result<Self, SceneError> {
        Ok(Self::Lesson(Lesson::open(name)?.into()))
    }
}
