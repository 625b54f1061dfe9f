//! The sandbox: input becomes [`Command`]s, commands change the state, and the state is drawn.

mod canvas;
mod command;
mod export;
mod panels;
mod playback;
mod recording;
mod sight;
mod undo;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub use canvas::Tool;
pub use command::Command;
pub use export::Export;
pub use panels::{Tab, aid_menu, crowded_out_plots, fields};

use super::ui::Theme;
use crate::geometry::nearest;
use crate::lesson::Aid;
use crate::scene::{Scene, catalogue};
use crate::sim::{DEFAULT_BOUND, Solver, Timeline, World};
use crate::text;
use canvas::Canvas;
use playback::Playback;
use recording::Recording;
use sight::Sight;
use undo::UndoStack;

/// Which panels stand around the canvas.
#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    Editing,
    /// Plots are shown if any is on, and nothing that edits.
    Watching,
}

/// What the sandbox asks of the window around it.
pub enum Request {
    News(String),
    Fault(String),
    SendToLab,
}

pub struct Sandbox {
    /// The file as it was opened, whose comments a save keeps.
    scene: Scene,
    pub path: Option<PathBuf>,
    pub title: String,
    timeline: Timeline,
    /// The same past under a second solver.
    ghost: Option<(Solver, Timeline)>,
    undo: UndoStack,
    saved_revision: u64,
    playback: Playback,
    recording: Recording,
    sight: Sight,
    selection: Option<usize>,
    /// The second body of a chosen pair. Without one, it is the selection's nearest neighbour.
    partner: Option<usize>,
    /// The overlays and plots that are on.
    pub aids: BTreeSet<Aid>,
    plots_lack_room: bool,
    pub tab: Tab,
    pub canvas: Canvas,
    pub requests: Vec<Request>,
}

impl Sandbox {
    pub fn new(scene: Scene, path: Option<PathBuf>) -> Self {
        let world = scene.world();
        let mut sandbox = Self {
            title: path.as_deref().map_or_else(|| built_in_name(&scene).into(), title_of),
            path,
            canvas: Canvas::new(&world, scene.view()),
            timeline: Timeline::new(world, DEFAULT_BOUND),
            scene,
            ghost: None,
            undo: UndoStack::default(),
            saved_revision: 0,
            playback: Playback::default(),
            recording: Recording::default(),
            sight: Sight::default(),
            selection: None,
            partner: None,
            aids: BTreeSet::new(),
            plots_lack_room: false,
            tab: Tab::Selection,
            requests: Vec::new(),
        };
        sandbox.take_sample();
        sandbox
    }

    pub fn world(&self) -> &World {
        self.timeline.world()
    }

    pub fn ghost(&self) -> Option<(Solver, &World)> {
        self.ghost.as_ref().map(|(solver, timeline)| (*solver, timeline.world()))
    }

    pub fn selection(&self) -> Option<usize> {
        self.selection.filter(|&index| index < self.world().count())
    }

    /// The selected body with its chosen partner, or else with its nearest neighbour.
    pub fn pair(&self) -> Option<[usize; 2]> {
        let (world, selected) = (self.world(), self.selection()?);
        if let Some(partner) =
            self.partner.filter(|&partner| partner < world.count() && partner != selected)
        {
            return Some([selected, partner]);
        }
        let mine = world.figure(selected);
        let others = world.figures().enumerate().filter(|&(index, _)| index != selected);
        let (nearest, _) = others.fold((None, f64::INFINITY), |best, (index, theirs)| {
            let at_least =
                mine.centre.distance(theirs.centre) - mine.outer_radius() - theirs.outer_radius();
            let gap = if at_least < best.1 { nearest(&mine, &theirs).gap } else { at_least };
            if gap < best.1 { (Some(index), gap) } else { best }
        });
        Some([selected, nearest?])
    }

    /// Changes with each edit, and changes back when it is undone.
    pub fn revision(&self) -> u64 {
        self.undo.revision
    }

    pub fn has_unsaved_edits(&self) -> bool {
        self.revision() != self.saved_revision
    }

    /// For work that was recovered, and so is in no file of the user's yet.
    pub fn mark_unsaved(&mut self) {
        self.saved_revision = u64::MAX;
    }

    /// Makes the scene as it is now the one that undo ends at.
    pub fn forget_edits(&mut self) {
        (self.undo, self.saved_revision) = (UndoStack::default(), 0);
    }

    /// Everything needed to write the scene's file, on any thread.
    pub fn draft(&self) -> impl FnOnce() -> Result<String, String> + Send + use<> {
        let (scene, world) = (self.scene.clone(), self.world().snapshot());
        move || scene.text_for(&world).map_err(|fault| fault.to_string())
    }

    /// Writes the scene as it is now. A failure leaves an existing file whole.
    pub fn save(&mut self, path: &Path) -> Result<(), String> {
        let written = self.draft()().and_then(|text| {
            text::write_file(path, text.as_bytes()).map_err(|fault| fault.to_string())
        });
        written.map_err(|fault| format!("{} was not saved: {fault}", path.display()))?;
        (self.path, self.title, self.saved_revision) =
            (Some(path.into()), title_of(path), self.revision());
        Ok(())
    }

    /// Moves time on, then fills what is left of the window.
    pub fn ui(&mut self, ui: &mut egui::Ui, theme: &Theme, layout: Layout) {
        self.tick(ui.input(|input| input.time));
        panels::show(ui, self, theme, layout);
        canvas::show(ui, self, theme);
        if self.is_busy() || self.recording.is_animating() || self.canvas.is_in_a_gesture() {
            ui.ctx().request_repaint();
        }
    }
}

fn title_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The title of a scene that has no file. A built-in one is known by its opening comment.
fn built_in_name(scene: &Scene) -> &'static str {
    let summary = scene.summary();
    catalogue::all()
        .find(|built_in| built_in.name != "empty" && built_in.summary() == summary)
        .map_or("Untitled", |built_in| built_in.name)
}
