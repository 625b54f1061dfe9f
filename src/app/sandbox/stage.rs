//! All that a panel or the canvas may read. They change none of it, and ask by command.

use std::collections::BTreeMap;

use egui::Color32;
use glam::DVec2;

use super::contact::Neighbour;
use super::document::Document;
use super::parts::Part;
use super::playback::Playback;
use super::rules::Rules;
use super::sight::Sight;
use super::symbols::Symbols;
use super::view::{Camera, View};
use crate::app::ui::Theme;
use crate::lesson::Aid;
use crate::measure::{Gas, Readings, Rounding};
use crate::sim::{Impact, Kind, Totals, World};
use crate::text::{excerpt, vector_without_rounding};

/// Among more bodies than this, only the selected one has a trail.
const CROWD: usize = 200;
/// Of more bursts than this, only the selected one has arrows.
const FEW_BURSTS: usize = 3;

/// Which panels stand around the canvas.
#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    Editing,
    /// The dock, and nothing that edits.
    Watching,
    /// The same, beside a lesson's panel, which leaves a small screen no room for another sheet.
    Lesson,
    /// The scene alone, with no mark of the selection.
    Picture,
}

#[derive(Clone, Copy)]
pub struct Stage<'a> {
    pub document: &'a Document,
    pub playback: &'a Playback,
    pub view: &'a View,
    pub sight: &'a Sight,
    pub rules: &'a Rules,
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

    pub fn rounding(self) -> &'a Rounding {
        self.sight.rounding(self.world())
    }

    /// A body's numbers, with none that is only rounding.
    pub fn readings(self, index: usize) -> Readings {
        self.rounding().readings(self.world(), index)
    }

    /// The same for its velocity in the frame of reference on show.
    pub fn velocity_in_frame(self, index: usize) -> DVec2 {
        let (own, frame) = (self.readings(index).velocity, self.view.frame_velocity());
        vector_without_rounding(own - frame, frame.length() * self.rounding().unit)
    }

    pub fn gas(self) -> &'a Gas {
        self.sight.gas(self.world())
    }

    /// The bodies that are told apart by colour: those that plots follow, and those of the impact.
    pub fn tinted(self) -> impl Iterator<Item = usize> + 'a {
        let (measured, bodies) = (&self.sight.measured, self.world().initial_bodies());
        let hit = self.impact().into_iter().flat_map(|it| [Some(it.first), it.second.index()]);
        let is_new = move |k: &usize| !measured.contains(k) && bodies[*k].kind == Kind::Dynamic;
        measured.iter().copied().chain(hit.flatten().filter(is_new))
    }

    /// The one colour of a body's name, arrows, trail, bars, row and lines: its own if it has one.
    /// In a crowd, only the [tinted](Self::tinted) bodies are lent one, and the rest are plain.
    pub fn tint(self, index: usize) -> Color32 {
        let own = self.world().initial_bodies()[index].colour;
        let lent = || Some(self.theme.bodies[self.tinted().position(|other| other == index)?]);
        own.map(|own| self.theme.ink(Theme::own(own))).or_else(lent).unwrap_or(self.theme.muted)
    }

    pub fn is_small(self) -> bool {
        self.view.screen.is_small()
    }

    /// Whether values can be typed in.
    pub fn can_edit(self) -> bool {
        self.layout == Layout::Editing && self.rules.are_free()
    }

    /// The time on show, with more decimals at a slow speed.
    pub fn clock(self) -> String {
        let decimals = if self.playback.speed < 0.05 { 5 } else { 2 };
        format!("{:.decimals$} s", self.playback.playhead())
    }

    /// Its count of pairs would give a lesson's prediction away.
    pub fn shows_broad_phase(self) -> bool {
        self.view.shows(Aid::BroadPhase) && *self.rules != Rules::PredictFirst
    }

    pub fn symbols(self) -> Symbols<'a> {
        Symbols { world: self.world(), camera: self.camera(), scales: self.view.scales, size: 1.0 }
    }

    /// A push has its arrow while it acts. What is yet to come has arrows while time is stopped.
    pub fn shows_arrows_of(self, part: &Part) -> bool {
        let (world, is_still) =
            (self.world(), !self.playback.is_playing() && self.impact().is_none());
        let is_selected = self.sight.part == Some(*part) && self.layout != Layout::Picture;
        match part {
            Part::Push(push) => is_selected || is_still || push.acts_at(world.time()),
            _ => is_selected || (is_still && world.mechanism().bursts.len() <= FEW_BURSTS),
        }
    }

    pub fn has_trail(self, index: usize) -> bool {
        let only = self.sight.single().filter(|_| self.world().count() > CROWD);
        only.is_none_or(|only| only == index)
    }

    /// Each body's path from the start until now, while lasting trails are on.
    pub fn lasting_trails(self) -> BTreeMap<usize, Vec<DVec2>> {
        let (mut trails, recording) = (BTreeMap::<_, Vec<_>>::new(), self.playback.recording());
        if !self.view.shows(Aid::LastingTrails) {
            return trails;
        }
        // In the frame of the centre of mass, each point keeps its place relative to that centre.
        let centre =
            self.view.shows(Aid::CentreOfMassFrame).then(|| self.totals().centre_of_mass());
        let now = self.playback.playhead();
        for point in recording.paths.waypoints().filter(|point| point.time <= now) {
            let drift = centre.flatten().map_or(DVec2::ZERO, |(centre, _)| centre - point.centre);
            trails.entry(point.index).or_default().push(point.place + drift);
        }
        let is_followed =
            |index| recording.samples.last().is_some_and(|it| it.body(index).is_some());
        trails.retain(|&index, _| {
            index < self.sight.figures.len() && is_followed(index) && self.has_trail(index)
        });
        trails
            .iter_mut()
            .for_each(|(&index, trail)| trail.push(self.sight.figure(index).centroid()));
        trails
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
