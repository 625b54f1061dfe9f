use crate::scene::*;
use std::path::{Path, PathBuf};
pub enum Subject {
    Scene(Scene, Option<PathBuf>),
    Lab,
    Lessons,
}
impl Subject {
    pub fn open(_: &Path) -> Result<Self, SceneError> {
        Ok(Self::Lab)
    }
    pub fn open_case(_: &Path) -> Result<Self, SceneError> {
        Ok(Self::Lab)
    }
    pub fn open_lesson(_: &Path) -> Result<Self, SceneError> {
        Ok(Self::Lab)
    }
}
pub struct Launch {
    pub subject: Subject,
    pub size: [u32; 2],
    pub light: bool,
    pub paused: bool,
    pub shot: Option<(f64, PathBuf)>,
}
