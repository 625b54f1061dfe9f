//! How the scene is looked at. Nothing here is saved, or changes how anything moves.

mod camera;
mod instruments;
mod rig;
mod tools;

use std::collections::BTreeSet;

use glam::DVec2;

pub use camera::{Camera, HUGE, flipped};
pub use instruments::Instrument;
pub use tools::{Tool, ToolChange};

use super::document::Start;
use super::parts::impulse_of;
use super::selection::Selection;
use super::tips::TipProgress;
use crate::app::ui::{FINGER, Screen};
use crate::geometry::{Aabb, Epsilon};
use crate::lesson::Aid;
use crate::scene::Shading;
use crate::sim::{Body, Kind, World};
use rig::CameraRig;
use tools::Tools;

/// Seconds.
const USUAL_TRAIL: f64 = 4.0;
/// Points: the arrow of the fastest body, if it is alone. Arrows are shorter in a crowd.
const LONGEST_ARROW: f64 = 140.0;
/// Points: the range that the arrow of the strongest push is kept in, and that of the strongest burst.
const STRONGEST_ARROW: [f64; 2] = [56.0, 260.0];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tab {
    Selection,
    World,
}

/// What drags snap to, besides other bodies.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Snapping {
    pub grid: bool,
    pub angles: bool,
}

/// What arrows and fills are measured against. It comes from the start, so it is steady in a run.
#[derive(Clone, Copy, PartialEq)]
pub struct Scales {
    /// The points of an arrow for each unit of speed.
    pub arrow: f64,
    /// The same for each newton of a push, and for each newton second of a burst.
    pub force: f64,
    pub impulse: f64,
    /// The mass whose momentum arrow is as long as its velocity arrow.
    pub usual_mass: f64,
    /// The speed at the top of the range of colours.
    pub top_speed: f64,
    /// The lightest and the heaviest moving body.
    pub masses: [f64; 2],
}

impl Scales {
    pub fn of(start: &Start, region: Aabb) -> Self {
        let moving = || start.bodies.iter().filter(|body| body.kind == Kind::Dynamic);
        let count = moving().count().max(1) as f64;
        let speeds = || moving().map(|body| body.velocity().length());
        let span = region.size().max_element();
        // What falling a part of the view gives, or else a speed that crosses it in a few seconds.
        let falling = (start.settings.gravity.length() * span / 2.0).sqrt();
        let fastest = Some(speeds().fold(falling, f64::max)).filter(|&speed| speed > 0.0);
        let fastest = fastest.unwrap_or(span / 6.0);
        let typical = (speeds().map(|speed| speed * speed).sum::<f64>() / count).sqrt();
        let mean_mass = moving().map(Body::mass).sum::<f64>() / count;
        let under_way = moving().filter(|body| body.velocity() != DVec2::ZERO);
        let heaviest_under_way = under_way.map(Body::mass).fold(0.0, f64::max);
        let usual_mass =
            [heaviest_under_way.min(mean_mass), mean_mass].into_iter().find(|&m| m > 0.0);
        let masses = moving().map(|body| [body.mass(); 2]);
        let arrow = (LONGEST_ARROW * 6.0 / (5.0 + count.sqrt()) / fastest).min(1e30);
        let usual_mass = usual_mass.unwrap_or(1.0);
        // An impulse, or a force for a second, is drawn as its momentum would be, if that is legible.
        let scale_for = |strongest: f64| {
            let [least, most] = STRONGEST_ARROW.map(|points| points / strongest);
            if strongest > 0.0 {
                (arrow / usual_mass).max(least).min(most)
            } else {
                arrow / usual_mass
            }
        };
        let forces = start.mechanism.pushes.iter().map(|push| push.force.length());
        let impulses = start.mechanism.bursts.iter().map(|burst| impulse_of(burst, &start.bodies));
        Self {
            arrow,
            force: scale_for(forces.fold(0.0, f64::max)),
            impulse: scale_for(impulses.fold(0.0, f64::max)),
            usual_mass,
            top_speed: fastest.max(2.0 * typical),
            masses: masses.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or([1.0; 2]),
        }
    }
}

#[derive(Clone)]
pub struct View {
    pub rig: CameraRig,
    pub selection: Selection,
    pub tools: Tools,
    pub snapping: Snapping,
    /// The overlays and plots that are on.
    pub aids: BTreeSet<Aid>,
    /// The points of each instrument, which count while its aid is on.
    pub instruments: [Vec<DVec2>; 2],
    pub shading: Shading,
    pub trail_seconds: f64,
    pub scales: Scales,
    pub tab: Tab,
    /// On a small screen the inspector is a sheet, which covers the dock while it is open.
    pub is_inspector_open: bool,
    pub is_dock_open: bool,
    pub screen: Screen,
    /// Whether the pointer is likely to be a finger.
    pub is_touched: bool,
    pub tips: TipProgress,
    /// An ε that is being tried in place of the scene's own.
    pub trial_epsilon: Option<Epsilon>,
    /// Whether the impact card holds its working back, as that would give a lesson's answer away.
    pub conceals: bool,
    /// Which of a moment's impacts the card is about.
    pub impact: usize,
    /// Where the next paste lands.
    pub paste_at: Option<DVec2>,
    /// The position and the velocity of the frame of reference, when it is the centre of mass.
    frame: Option<(DVec2, DVec2)>,
    /// What was first shown.
    pub region: Aabb,
}

/// The walls, every body and every joint, or some room about the origin if there is nothing.
pub fn everything(world: &World) -> Aabb {
    let ends = world.joints().flat_map(|(_, joint)| joint.points(world.poses()));
    let boxes = world.figures().map(|figure| figure.bounds(0.0));
    let bodies = boxes.chain(ends.map(|end| Aabb::spanning(end, end))).reduce(Aabb::union);
    match (world.settings().enclosure(), bodies) {
        (Some(walls), bodies) => bodies.map_or(walls, |bodies| bodies.union(walls)),
        (None, Some(bodies)) => bodies.grown(DVec2::splat(bodies.size().max_element() * 0.35)),
        (None, None) => Aabb::from_array([-16.0, -10.0, 16.0, 10.0]),
    }
}

/// What a scene first shows.
pub fn opening_region(start: &Start) -> Aabb {
    start.scene.view().unwrap_or_else(|| everything(&start.world()))
}

/// How a scene is first filled.
pub fn opening_shading(start: &Start) -> Shading {
    let has_colours = start.bodies.iter().any(|body| body.colour.is_some());
    let fitting = if has_colours { Shading::Colour } else { Shading::Relation };
    start.scene.about().shading.unwrap_or(fitting)
}

impl View {
    pub fn new(start: &Start) -> Self {
        let (region, trails) = (opening_region(start), start.scene.about().trails);
        let rig = CameraRig::new(region);
        Self {
            tools: Tools::new(&rig.camera),
            rig,
            selection: Selection::default(),
            snapping: Snapping::default(),
            aids: trails.map(|_| Aid::Trails).into_iter().chain([Aid::Legend]).collect(),
            instruments: Default::default(),
            shading: opening_shading(start),
            trail_seconds: trails.unwrap_or(USUAL_TRAIL),
            scales: Scales::of(start, region),
            tab: Tab::Selection,
            is_inspector_open: false,
            is_dock_open: false,
            screen: Screen::Large,
            is_touched: false,
            tips: TipProgress::default(),
            trial_epsilon: None,
            conceals: false,
            impact: 0,
            paste_at: None,
            frame: None,
            region,
        }
    }

    /// Takes up what a newer text of the scene's file has changed about how it is shown.
    pub fn reload(&mut self, old: &Start, new: &Start) {
        let fresh = Self::new(new);
        if self.rig.camera.is_fitted() || old.scene.view() != new.scene.view() {
            self.rig.fit(fresh.region);
        }
        if opening_shading(old) != fresh.shading {
            self.shading = fresh.shading;
        }
        if old.scene.about().trails != new.scene.about().trails {
            self.show(Aid::Trails, fresh.shows(Aid::Trails));
        }
        (self.region, self.scales, self.trail_seconds) =
            (fresh.region, fresh.scales, fresh.trail_seconds);
    }

    pub fn camera(&self) -> &Camera {
        &self.rig.camera
    }

    /// A close-up is about relations, whatever the fill is elsewhere.
    pub fn shown_shading(&self) -> Shading {
        if self.rig.is_close_up() { Shading::Relation } else { self.shading }
    }

    pub fn shows(&self, aid: Aid) -> bool {
        self.aids.contains(&aid)
    }

    /// Takes note of the screen, and of what that makes the legend cover.
    pub fn suit(&mut self, screen: Screen, is_touched: bool) {
        (self.screen, self.is_touched) = (screen, is_touched);
        self.rig.camera.headroom = match screen.is_small() {
            true if self.shows(Aid::Legend) => FINGER + 12.0,
            true => FINGER / 2.0,
            false => camera::LEGEND_HEIGHT,
        };
    }

    pub fn shows_dock(&self) -> bool {
        self.is_dock_open && !(self.screen.is_small() && self.is_inspector_open)
    }

    /// Whether any table or plot is on show.
    pub fn is_measuring(&self) -> bool {
        self.is_dock_open && self.aids.iter().any(|aid| aid.is_in_the_dock())
    }

    pub fn open_dock(&mut self) {
        (self.is_dock_open, self.is_inspector_open) = (true, false);
    }

    pub fn open_inspector(&mut self, tab: Tab) {
        (self.tab, self.is_inspector_open) = (tab, true);
    }

    pub fn show(&mut self, aid: Aid, on: bool) {
        if on && aid.is_in_the_dock() {
            self.open_dock();
        }
        if !on {
            self.aids.remove(&aid);
        } else if self.aids.insert(aid)
            && let Some(instrument) = Instrument::ALL.into_iter().find(|it| it.aid() == aid)
        {
            self.instruments[instrument as usize] = instrument.laid_out(self.camera());
        }
    }

    /// Those that are out, with their points.
    pub fn instruments(&self) -> impl Iterator<Item = (Instrument, &[DVec2])> {
        let out = Instrument::ALL.into_iter().filter(|it| self.shows(it.aid()));
        out.map(|instrument| (instrument, &self.instruments[instrument as usize][..]))
    }

    /// Makes this the region that is first shown, and shows it.
    pub fn open_on(&mut self, region: Aabb, start: &Start) {
        (self.region, self.scales) = (region, Scales::of(start, region));
        self.rig.fit(region);
    }

    pub fn frame_velocity(&self) -> DVec2 {
        self.frame.map_or(DVec2::ZERO, |(_, velocity)| velocity)
    }

    /// Sets the frame of reference. With `follow`, the camera goes along with it.
    pub fn set_frame(&mut self, frame: Option<(DVec2, DVec2)>, follow: bool) {
        if let Some((now, _)) = frame.filter(|_| follow) {
            let camera = &mut self.rig.camera;
            camera.follow(now - self.frame.map_or(camera.centre, |(then, _)| then));
        }
        self.frame = frame;
    }

    /// The world's vector that draws as the arrow of a velocity.
    pub fn arrow(&self, velocity: DVec2) -> DVec2 {
        velocity * (self.scales.arrow / self.camera().scale)
    }
}
