//! The camera, and its excursions: in to a contact, aside for an impact, and back again.

use egui::{Pos2, Rect, Vec2};
use glam::DVec2;

use super::camera::Camera;
use crate::geometry::Aabb;

/// Seconds of a flight: the least, and so much more for each factor of ten in scale.
const SHORTEST_FLIGHT: f64 = 0.25;
const FLIGHT_PER_DECADE: f64 = 0.16;
/// The share of the view that the ε band takes on arrival, and the shares that it is kept between.
const BAND_SHARE: f64 = 0.4;
const BAND_SHARES: std::ops::RangeInclusive<f64> = 0.1..=0.7;
/// Points. An impact of bodies that look smaller than this is zoomed in on.
const SMALLEST_IMPACT: f64 = 30.0;

/// The scale changes by the same factor in each instant, while one point of the world glides across
/// the screen. So that point is never lost from sight.
#[derive(Clone)]
struct Flight {
    anchor: DVec2,
    from: Camera,
    to: Camera,
    /// From 0 to 1.
    progress: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum Excursion {
    /// To this point.
    CloseUp(DVec2),
    Impact,
}

#[derive(Clone)]
pub struct CameraRig {
    pub camera: Camera,
    flight: Option<Flight>,
    /// Why the camera is away, and where it came from.
    excursion: Option<(Excursion, Camera)>,
}

impl CameraRig {
    pub fn new(region: Aabb) -> Self {
        Self { camera: Camera::fitting(region), flight: None, excursion: None }
    }

    pub fn is_flying(&self) -> bool {
        self.flight.is_some()
    }

    pub fn is_close_up(&self) -> bool {
        matches!(self.excursion, Some((Excursion::CloseUp(_), _)))
    }

    pub fn fit(&mut self, region: Aabb) {
        self.camera.fit(region);
        (self.flight, self.excursion) = (None, None);
    }

    /// The camera, for the user to move. The way back from a close-up is kept.
    pub fn take_over(&mut self) -> &mut Camera {
        self.flight = None;
        self.excursion.take_if(|(excursion, _)| *excursion == Excursion::Impact);
        &mut self.camera
    }

    fn fly(&mut self, anchor: DVec2, to: Camera) {
        self.flight = Some(Flight { anchor, from: self.camera, to, progress: 0.0 });
    }

    /// Moves on by some seconds, in a canvas of this size.
    pub fn advance(&mut self, rect: Rect, elapsed: f64) {
        self.camera.resize(rect);
        let Some(Flight { anchor, from, to, progress }) = &mut self.flight else { return };
        to.resize(rect);
        let factor = to.scale / from.scale;
        *progress += elapsed / (SHORTEST_FLIGHT + FLIGHT_PER_DECADE * factor.log10().abs());
        if *progress >= 1.0 {
            (self.camera, self.flight) = (*to, None);
            return;
        }
        let eased = *progress * *progress * (3.0 - 2.0 * *progress);
        let place: Pos2 = from.to_screen(*anchor).lerp(to.to_screen(*anchor), eased as f32);
        self.camera = self.camera.showing(*anchor, place, from.scale * factor.powf(eased));
    }

    fn band_scale(&self, share: f64, band: f64) -> f64 {
        share * f64::from(self.camera.rect.size().min_elem()) / band
    }

    /// Flies in until a band of this width about a point fills a good part of the view.
    pub fn close_up(&mut self, point: DVec2, band: f64) {
        let home = self.excursion.map_or(self.destination(), |(_, home)| home);
        self.excursion = Some((Excursion::CloseUp(point), home));
        let scale = self.band_scale(BAND_SHARE, band);
        self.fly(point, self.camera.showing(point, self.camera.rect.center(), scale));
    }

    /// In a close-up, zooms only as much as keeps a band of a new width in sight. Within those
    /// limits the band is seen to grow, and past them the bodies are seen to close in. Once both
    /// sides of the `gap` are in view, they stay there.
    pub fn follow_band(&mut self, band: f64, gap: f64) {
        let Some((Excursion::CloseUp(point), _)) = self.excursion else { return };
        let [least, most] =
            [*BAND_SHARES.start(), *BAND_SHARES.end()].map(|share| self.band_scale(share, band));
        let camera = self.destination();
        let shows_both = camera.scale <= self.band_scale(1.0, gap);
        let least = if shows_both { least.min(self.band_scale(BAND_SHARE, gap)) } else { least };
        if !(least..=most).contains(&camera.scale) {
            let scale = camera.scale.max(least).min(most);
            (self.camera, self.flight) =
                (camera.showing(point, camera.to_screen(point), scale), None);
        }
    }

    /// The camera, once any flight is over.
    pub fn destination(&self) -> Camera {
        self.flight.as_ref().map_or(self.camera, |flight| flight.to)
    }

    /// What a picture is to hold. It has no card, so a step aside for one is not kept.
    pub fn subject(&self) -> Aabb {
        match self.excursion {
            Some((Excursion::Impact, home)) if home.scale >= self.camera.scale => home.subject(),
            _ => self.camera.subject(),
        }
    }

    pub fn fly_back(&mut self) {
        if let Some((_, home)) = self.excursion.take() {
            self.fly(self.camera.centre, home);
        }
    }

    /// Comes back from a close-up at once, for something that needs the usual scale.
    pub fn snap_back(&mut self) {
        if self.is_close_up() {
            self.fly_back();
        }
        if self.excursion.is_none() {
            let rect = self.camera.rect;
            (self.camera, self.flight) = (self.destination(), None);
            self.camera.resize(rect);
        }
    }

    /// Brings the bodies of an impact into a clear part of the canvas, unless they are there.
    pub fn reveal(&mut self, bodies: Aabb, clear: Rect) {
        if self.is_close_up() {
            return;
        }
        let clear = Rect::from_center_size(clear.center(), clear.size().max(Vec2::splat(40.0)));
        let shows = |camera: &Camera| {
            let corners = [bodies.min, bodies.max].map(|corner| camera.to_screen(corner));
            clear.expand(0.5).contains_rect(Rect::from_two_pos(corners[0], corners[1]))
                && bodies.size().max_element() * camera.scale >= SMALLEST_IMPACT
        };
        let home = self.excursion.map_or(self.destination(), |(_, home)| home);
        if shows(&self.destination()) {
            return;
        }
        let room = DVec2::new(clear.width().into(), clear.height().into());
        let scale = (home.scale.max(1.5 * SMALLEST_IMPACT / bodies.size().max_element()))
            .min((room / bodies.size()).min_element());
        // The camera moves no further than it has to.
        let half = self
            .camera
            .showing(DVec2::ZERO, Pos2::ZERO, scale)
            .screen_vector(bodies.size() / 2.0)
            .abs();
        let slack =
            Rect::from_center_size(clear.center(), (clear.size() - 2.0 * half).max(Vec2::ZERO));
        let place = slack.clamp(home.to_screen(bodies.centre()));
        self.excursion = Some((Excursion::Impact, home));
        self.fly(bodies.centre(), self.camera.showing(bodies.centre(), place, scale));
    }

    /// Undoes [`CameraRig::reveal`].
    pub fn leave_impact(&mut self) {
        if !self.is_close_up() {
            self.fly_back();
        }
    }
}
