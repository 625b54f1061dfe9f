//! Scene files, and the built-in scenes.
//!
//! ```
//! use tangency::scene::Scene;
//!
//! let scene = Scene::parse(
//!     r#"
//!     format = 2
//!
//!     [[body]]
//!     shape = "circle"
//!     radius = 1
//!     position = [0, 0]
//!     velocity = [2, 0]
//!     "#,
//! )?;
//! let mut world = scene.world();
//! world.advance_to(1.5)?;
//! assert_eq!(world.bodies().next().unwrap().position().x, 3.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod about;
pub(crate) mod catalogue;
pub(crate) mod colour;
pub(crate) mod fill;
mod keys;
mod mechanism;
mod read;
mod refusals;
mod shape;
#[cfg(test)]
mod tests;
mod upgrade;
mod write;

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use crate::document::{Fields, Refusal, Section};
use crate::geometry::Aabb;
use crate::sim::{Body, Mechanism, Settings, World};
use crate::text;
pub(crate) use about::{About, Shading};
pub(crate) use read::read_view;
pub(crate) use upgrade::StepIds;
pub(crate) use write::{bodies_as_text, without_lesson};

/// The newest format that this release reads, and the one that it writes.
pub(crate) const FORMAT: i64 = 2;
pub(crate) const FILE_BYTES: u64 = 512 << 20;
const LESSON_TABLES: [&str; 2] = ["lesson", "step"];

/// A scene as its file describes it, with its fills made.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    settings: Settings,
    view: Option<Aabb>,
    about: Arc<About>,
    /// The caption of each body that has one, by its `origin`.
    captions: Arc<BTreeMap<u32, String>>,
    /// The listed bodies, then those of each fill. Each one's `origin` is its index here.
    bodies: Arc<Vec<Body>>,
    /// Fitted to the bodies. Each part's `origin` is its index in its list.
    mechanism: Arc<Mechanism>,
    /// The text, and what each part of it describes.
    converted: Arc<str>,
    parts: Arc<[TextPart]>,
    /// The text as it was given, before any conversion. Drafts and progress know a file by this.
    text: Arc<str>,
    added_lines: upgrade::AddedLines,
}

#[derive(Clone, Debug)]
struct TextPart {
    span: Range<usize>,
    content: Content,
}

#[derive(Clone, Debug)]
enum Content {
    /// Whatever stands before the first table.
    Head,
    World,
    Body(usize),
    Fill,
    /// A joint, a push or a burst: the name of its table, and its index in its list.
    Mechanism(&'static str, usize),
    /// `[about]`, or a table of a lesson.
    Other,
}

/// Why a file was refused. The message names the file, the line, the field and what would do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SceneError {
    file: Option<String>,
    refusal: Refusal,
}

impl SceneError {
    pub(crate) fn new(message: impl fmt::Display) -> Self {
        Refusal::new(message).into()
    }

    pub(crate) fn in_file(self, path: &Path) -> Self {
        Self { file: Some(text::printable(&path.to_string_lossy())), ..self }
    }
}

impl fmt::Display for SceneError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.file.iter().try_for_each(|file| write!(f, "{file}: "))?;
        self.refusal.fmt(f)
    }
}

impl From<Refusal> for SceneError {
    fn from(refusal: Refusal) -> Self {
        Self { file: None, refusal }
    }
}

impl std::error::Error for SceneError {}

impl Scene {
    /// Reads the text of a scene file. A lesson's file is a scene file too.
    pub fn parse(text: &str) -> Result<Self, SceneError> {
        Ok(read::scene(text.trim_start_matches('\u{feff}').into())?)
    }

    /// Reads a scene file in UTF-8, UTF-16 or a code page of Windows.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, SceneError> {
        let path = path.as_ref();
        let text = text::read_file(path, FILE_BYTES).map_err(SceneError::new);
        text.and_then(|text| Ok(read::scene(text.into())?)).map_err(|fault| fault.in_file(path))
    }

    /// The scene at time zero.
    pub fn world(&self) -> World {
        World::starting(self.settings, Arc::clone(&self.bodies)).rigged(&self.mechanism)
    }

    /// The bodies and their mechanism in a piece of a scene file, which need not have the `format` line.
    pub(crate) fn parse_bodies(text: &str) -> Result<(Vec<Body>, Mechanism), SceneError> {
        let scene = read::fragment(text.trim_start_matches('\u{feff}').into())?;
        Ok((Arc::unwrap_or_clone(scene.bodies), Arc::unwrap_or_clone(scene.mechanism)))
    }

    pub(crate) fn about(&self) -> &About {
        &self.about
    }

    /// What is written beside a body instead of its name.
    pub(crate) fn caption(&self, body: &Body) -> Option<&str> {
        self.captions.get(&body.origin?).map(String::as_str)
    }

    /// The file as it was read.
    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// What the window first shows.
    pub(crate) fn view(&self) -> Option<Aabb> {
        self.view
    }

    /// The text of this scene's file, changed to hold `world` as it is now. Comments, layout and
    /// every value that has not changed stay as they were typed.
    pub(crate) fn text_for(&self, world: &World) -> Result<String, SceneError> {
        write::text(self, world)
    }

    pub(crate) fn has_lesson(&self) -> bool {
        let mut found = false;
        let read = self.visit_lesson_tables(|root| {
            found |= LESSON_TABLES.iter().any(|name| root.has(name));
            Ok(())
        });
        found && read.is_ok()
    }

    /// The scene alone, so that what is saved of it is no lesson.
    pub(crate) fn without_lesson(self) -> Result<Self, SceneError> {
        if self.has_lesson() { Self::parse(&without_lesson(&self.converted)?) } else { Ok(self) }
    }

    /// Parses again each section that may hold a lesson's tables.
    pub(crate) fn visit_lesson_tables(
        &self,
        mut visit: impl FnMut(&Fields) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let mut parts =
            self.parts.iter().filter(|part| matches!(part.content, Content::Head | Content::Other));
        let visited = parts.try_for_each(|part| {
            visit(&Section::parse(&self.converted, part.span.clone())?.root(read::ROOT_KEYS)?)
        });
        visited.map_err(|refusal| self.added_lines.discount(refusal))
    }

    /// The comment that the file opens with, as one paragraph.
    pub(crate) fn summary(&self) -> String {
        catalogue::opening_comment(&self.converted)
    }
}
