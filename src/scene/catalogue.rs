//! The built-in scenes. One list drives the menu, the command line and the tests.

use std::path::{Path, PathBuf};

use super::{Scene, SceneError};
use crate::text::nearest_word;

pub(crate) struct BuiltIn {
    pub name: &'static str,
    pub text: &'static str,
}

macro_rules! embed {
    ($folder:literal: $($name:literal)*) => {
        &[$(BuiltIn { name: $name, text: include_str!(concat!("../../assets/", $folder, "/", $name, ".toml")) }),*]
    };
}

/// The first is the default, and the last is what a new scene starts as.
pub(crate) const SCENES: &[BuiltIn] = embed!("scenes":
    "welcome" "billiards" "pool" "hanging-cradle" "firework" "pinball" "dominoes" "pyramid" "galton"
    "ramp" "bowl" "pile" "caustics" "mixing" "brownian" "gas-1k" "gas-100k" "empty"
);

/// A lesson's file is a scene's too. They are in the order in which they are best taken.
pub(crate) const LESSONS: &[BuiltIn] = embed!("lessons":
    "impulse" "sticking" "explosions" "crumple-zone" "restitution" "cradle" "stacked-balls"
    "ballistic-pendulum" "right-angle" "off-centre"
    "pi" "gas" "piston"
    "relations" "squared-distance" "nearest-point" "separating-axes" "polygon-axes" "push-out"
    "broad-phase" "shield" "tunnelling" "swept-test" "equality" "scale"
);

/// Each track's title, and how many of the lessons in turn belong to it.
pub(crate) const TRACKS: [(&str, usize); 3] =
    [("Physics", 10), ("More physics", 3), ("Game programming", 12)];

pub(crate) fn all() -> impl Iterator<Item = &'static BuiltIn> {
    SCENES.iter().chain(LESSONS)
}

impl BuiltIn {
    /// What the scene shows, from the comment that its file opens with.
    pub fn summary(&self) -> String {
        opening_comment(self.text)
    }
}

pub(super) fn opening_comment(text: &str) -> String {
    text.lines()
        .map_while(|line| line.strip_prefix('#'))
        .map(str::trim)
        .collect::<Vec<_>>()
        .join(" ")
}

/// Opens the file at `name`, or else the built-in scene of that name. Gives the path for a file.
pub(crate) fn open(name: &Path) -> Result<(Scene, Option<PathBuf>), SceneError> {
    let built_in = all().find(|scene| name.as_os_str().eq_ignore_ascii_case(scene.name));
    match built_in {
        Some(scene) if !name.is_file() => Ok((Scene::parse(scene.text)?, None)),
        None if !name.exists() => {
            let nearest = nearest_word(&name.to_string_lossy(), all().map(|scene| scene.name))
                .unwrap_or_default();
            let message = format!(
                "there is no such file, and no built-in scene of that name. The nearest is `{nearest}`; `tangency scenes` lists them all"
            );
            Err(SceneError::new(message).in_file(name))
        }
        _ => Ok((Scene::load(name)?, Some(name.into()))),
    }
}
