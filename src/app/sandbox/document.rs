//! The user's work: a scene's start, the file that it belongs in, and the steps of undo.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::parts::{self, Part};
use super::selection::BodyId;
use crate::app::undo::{UndoStack, UndoStep};
use crate::scene::Scene;
use crate::scene::catalogue::SCENES;
use crate::sim::{Body, Mechanism, Poses, Settings, World};
use crate::text;

/// The text of a file, or why there can be none.
type Text = Result<Arc<str>, String>;

/// What Home returns to, and what a save writes.
#[derive(Clone)]
pub struct Start {
    /// The file as it was opened, whose comments a save keeps.
    pub scene: Scene,
    pub settings: Settings,
    pub bodies: Arc<Vec<Body>>,
    /// Fitted to the bodies.
    pub mechanism: Arc<Mechanism>,
    /// Changes with each edit, and changes back when it is undone.
    revision: u64,
    /// When the run on the timeline was last set up. Its moments before that lack some of the start.
    pub set_up_at: f64,
    /// Whether this is the welcome scene, with nothing done to it but what its tips invite.
    pub is_only_played_with: bool,
}

impl Start {
    fn of(scene: Scene, revision: u64) -> Self {
        let world = scene.world();
        let (settings, bodies) = (*world.settings(), Arc::clone(world.initial_bodies()));
        let mechanism = Arc::new(world.mechanism().clone());
        let is_only_played_with = scene.text() == SCENES[0].text;
        Self { scene, settings, bodies, mechanism, revision, set_up_at: 0.0, is_only_played_with }
    }

    pub fn world(&self) -> World {
        World::starting(self.settings, Arc::clone(&self.bodies)).rigged(&self.mechanism)
    }

    pub fn poses(&self) -> Poses<'_> {
        Poses::at_start(&self.bodies)
    }

    /// The first id that no part of its file has.
    fn unused_part_id(&self) -> u32 {
        parts::all(&self.mechanism).count() as u32
    }

    fn text_of(&self, world: &World) -> Text {
        self.scene.text_for(world).map(Arc::from).map_err(|fault| fault.to_string())
    }
}

/// A step of undo: the start, and the moment that was on show.
pub struct Snapshot {
    pub start: Start,
    pub world: World,
}

impl UndoStep for Snapshot {
    fn bytes(&self, before: Option<&Self>) -> usize {
        let [start, now] = self.lists();
        let is_new = |list| {
            !before.into_iter().flat_map(Self::lists).any(|earlier| Arc::ptr_eq(earlier, list))
        };
        let lists =
            usize::from(is_new(start)) + usize::from(is_new(now) && !Arc::ptr_eq(start, now));
        // The start and the world each have a mechanism of their own.
        let mechanisms = 2 * self.start.mechanism.bytes();
        self.world.bytes() + mechanisms + lists * self.world.initial_bodies_bytes()
    }
}

impl Snapshot {
    fn lists(&self) -> [&Arc<Vec<Body>>; 2] {
        [&self.start.bodies, self.world.initial_bodies()]
    }
}

pub struct Document {
    pub path: Option<PathBuf>,
    pub start: Start,
    pub undo: UndoStack<Snapshot>,
    /// The world as it stood when the hand took the body that it holds.
    pub lifted_from: Option<World>,
    saved_revision: Option<u64>,
    revisions_made: u64,
    next_id: BodyId,
    next_part_id: u32,
    /// The text of one revision. It is made once, for the draft, the link and a save alike.
    text: RefCell<(u64, Arc<OnceLock<Text>>)>,
}

impl Document {
    pub fn new(scene: Scene, path: Option<PathBuf>) -> Self {
        Self::of(Start::of(scene, 0), path)
    }

    pub fn of(start: Start, path: Option<PathBuf>) -> Self {
        Self {
            path,
            next_id: start.bodies.len() as BodyId,
            next_part_id: start.unused_part_id(),
            start,
            undo: UndoStack::default(),
            lifted_from: None,
            saved_revision: Some(0),
            revisions_made: 0,
            text: RefCell::default(),
        }
    }

    /// The file's name, or else the scene's own title.
    pub fn title(&self) -> String {
        let name =
            self.path.as_deref().and_then(Path::file_name).map(|name| name.to_string_lossy());
        let title = name.as_deref().or(self.start.scene.about().title.as_deref());
        text::excerpt(title.unwrap_or("Untitled"))
    }

    pub fn revision(&self) -> u64 {
        self.start.revision
    }

    pub fn has_unsaved_edits(&self) -> bool {
        let is_only_play =
            self.start.is_only_played_with && self.path.is_none() && self.saved_revision.is_some();
        self.saved_revision != Some(self.revision()) && !is_only_play
    }

    /// For work that was recovered, and so is in no file of the user's yet.
    pub fn mark_unsaved(&mut self) {
        self.saved_revision = None;
    }

    /// Makes the scene as it is now the one that undo ends at.
    pub fn forget_edits(&mut self) {
        (self.undo, self.saved_revision) = (UndoStack::default(), Some(self.revision()));
    }

    /// The start, for an edit that is being made at `time`.
    pub fn revise(&mut self, time: f64) -> &mut Start {
        self.revisions_made += 1;
        (self.start.revision, self.start.set_up_at) = (self.revisions_made, time);
        self.start.is_only_played_with = false;
        &mut self.start
    }

    /// Takes a newer text of the document's own file.
    pub fn reload(&mut self, scene: Scene) {
        self.revisions_made += 1;
        self.start = Start::of(scene, self.revisions_made);
        self.saved_revision = Some(self.revisions_made);
        self.next_id = self.next_id.max(self.start.bodies.len() as BodyId);
        self.next_part_id = self.next_part_id.max(self.start.unused_part_id());
    }

    /// Gives a new body an id.
    pub fn enrol(&mut self, body: Body) -> Body {
        self.next_id += 1;
        Body { origin: Some(self.next_id - 1), ..body }
    }

    /// Gives a new joint, push or burst an id.
    pub fn enrol_part(&mut self, part: Part) -> Part {
        self.next_part_id += 1;
        part.with_origin(Some(self.next_part_id - 1))
    }

    /// The work of making the file's text, to be done on any thread.
    pub fn draft(&self) -> impl FnOnce() -> Text + Send + use<> {
        let (start, mut cache) = (self.start.clone(), self.text.borrow_mut());
        if cache.0 != start.revision {
            *cache = (start.revision, Arc::default());
        }
        let text = Arc::clone(&cache.1);
        let make = move || match start.scene.text() {
            as_opened if start.revision == 0 && !as_opened.is_empty() => Ok(as_opened.into()),
            _ => start.text_of(&start.world()),
        };
        move || text.get_or_init(make).clone()
    }

    /// The start is in this file now.
    pub fn mark_saved(&mut self, path: &Path) {
        (self.path, self.saved_revision) = (Some(path.into()), Some(self.revision()));
    }
}
