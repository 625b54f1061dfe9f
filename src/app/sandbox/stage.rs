//! All that a panel or the canvas may read. They change none of it, and ask by command.

use super::contact::Neighbour;
use super::document::Document;
use super::playback::Playback;
use super::sight::Sight;
use super::view::{Camera, View};
use crate::app::ui::Theme;
use crate::sim::{Impact, Totals, World};
use crate::text::excerpt;

/// Which panels stand around the canvas.
#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    Editing,
    /// Plots are shown if any is on, and nothing that edits.
    Watching,
}

#[derive(Clone, Copy)]
pub struct Stage<'a> {
    pub document: &'a Document,
    pub playback: &'a Playback,
    pub view: &'a View,
    pub sight: &'a Sight,
    /// Whether room is being found for new bodies.
    pub is_adding: bool,
    pub theme: &'a Theme,
    pub layout: Layout,
}

impl<'a> Stage<'a> {
    pub fn world(self) -> &'a World {
        self.playback.world()
    }

    pub fn camera(self) -> &'a Camera {
        self.view.camera()
    }

    pub fn totals(self) -> Totals {
        self.sight.totals(self.world())
    }

    /// A body's name, short enough for a sentence.
    pub fn name(self, index: usize) -> String {
        excerpt(&self.world().label(index))
    }

    pub fn name_of(self, neighbour: Neighbour) -> String {
        match neighbour {
            Neighbour::Body(index) => self.name(index),
            Neighbour::Wall => "the wall".into(),
        }
    }

    /// Whether what is on show happened before some of the start was set up.
    pub fn is_before_set_up(self) -> bool {
        let (now, set_up_at) = (self.world().timestamp(), self.document.start.set_up_at);
        // A moment has its impacts first, and then its edits.
        now < set_up_at || (now == set_up_at && self.impact().is_some())
    }

    /// The impact that the card is about.
    pub fn impact(self) -> Option<&'a Impact> {
        self.playback.impact_on_show(self.view.impact)
    }
}
