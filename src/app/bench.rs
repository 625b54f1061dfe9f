//! The window's work, laid open for `benches/window.rs`.

use std::hint::black_box;
use std::path::Path;
use std::time::{Duration, Instant};

use egui::{Color32, Pos2, RawInput, Rect, Stroke, pos2, vec2};

use super::platform::{self, Paint, Pattern, Program, Sprite, paint_sprites};
use super::sandbox::{Build, Layout, Look, Sandbox, Time};
use super::ui::{Theme, fonts};
use crate::lab::{EXAMPLES, standard_map};
use crate::scene::catalogue;

const SIZE: [u32; 2] = [1280, 800];

/// A sandbox that is laid out, but never drawn.
pub struct Offscreen {
    sandbox: Sandbox,
    context: egui::Context,
    /// The wall clock, as the sandbox is told it.
    clock: f64,
}

impl Offscreen {
    /// Opens a file or a built-in scene, playing.
    pub fn open(scene: &Path) -> Result<Self, String> {
        let (scene, path) = catalogue::open(scene).map_err(|fault| fault.to_string())?;
        let (mut sandbox, context) = (Sandbox::new(scene, path), egui::Context::default());
        sandbox.state.playback.has_budget = false;
        sandbox.state.run(Time::Play(true));
        fonts::install(&context);
        Ok(Self { sandbox, context, clock: 0.0 })
    }

    /// Plays for some seconds of the wall clock at up to 60 frames a second, as the window does, and
    /// may pan all the while. Returns the seconds of work in each frame, and the share of real time.
    pub fn play(&mut self, seconds: f64, pans: bool) -> (Vec<f64>, f64) {
        self.sandbox.state.playback.has_budget = true;
        let (started, from, mut frames) = (Instant::now(), self.time(), Vec::new());
        let (clock, frame) = (self.clock, Duration::from_secs(1) / 60);
        while started.elapsed().as_secs_f64() < seconds {
            let began = Instant::now();
            self.clock = clock + started.elapsed().as_secs_f64();
            if pans {
                self.sandbox.state.run(Look::Pan(vec2(self.clock.sin() as f32, 0.0)));
            }
            self.show();
            frames.push(began.elapsed().as_secs_f64());
            let delay = if pans { frame } else { frame.max(self.sandbox.state.frame_delay()) };
            std::thread::sleep(delay.saturating_sub(began.elapsed()));
        }
        (frames, (self.time() - from) / (self.clock - clock))
    }

    fn time(&self) -> f64 {
        self.sandbox.state.playback.playhead()
    }

    /// Stops time.
    pub fn pause(&mut self) {
        self.sandbox.state.run(Time::Play(false));
    }

    /// Plays up to the clock, fills the draw buffer and lays out the panels.
    fn show(&mut self) {
        let screen_rect =
            Some(Rect::from_min_size(Pos2::ZERO, vec2(SIZE[0] as f32, SIZE[1] as f32)));
        let input = RawInput { screen_rect, time: Some(self.clock), ..Default::default() };
        self.context
            .run_ui(input, |ui| self.sandbox.ui(ui, &Theme::DARK, Layout::Editing))
            .textures_delta
            .clear();
    }

    /// Plays and shows one second, in as many frames as the window would ask for. Says whether it
    /// ended asleep.
    pub fn play_a_second(&mut self) -> bool {
        let frame = self.sandbox.state.frame_delay().as_secs_f64().max(1.0 / 60.0);
        for _ in 0..frame.recip().round() as usize {
            self.sandbox.state.advance(frame, None);
            self.show();
        }
        self.sandbox.state.world().is_asleep()
    }

    /// Selects a body, changes it, and undoes that.
    pub fn edit_and_undo(&mut self) {
        let state = &mut self.sandbox.state;
        state.run(Look::Cycle(1));
        state.run(Build::Replace(vec![state.world().body(0).with_mass(2.0)], None));
        state.run(Build::Undo);
    }

    /// Writes this moment as the start, which lists every body.
    pub fn save(&mut self, path: &Path) -> Result<(), String> {
        self.sandbox.state.run(Build::StartHere);
        let text = self.sandbox.state.document.draft()()?;
        crate::text::write_file(path, text.as_bytes()).map_err(|fault| fault.to_string())
    }
}

/// For each of the lab's examples, its title and the work of a 256×256 verdict map.
pub fn verdict_maps() -> impl Iterator<Item = (&'static str, impl Fn())> {
    EXAMPLES.iter().map(|example| {
        let case = example.case();
        (example.title, move || drop(black_box(standard_map(&case))))
    })
}

/// Draws the same circles in turn as sprites, with macroquad's `draw_circle`, and not at all.
struct Race {
    centres: Vec<Pos2>,
    last: Option<Instant>,
    frame: usize,
    seconds: [Vec<f64>; 3],
}

const RADIUS: f32 = 4.0;
const TURN: usize = 10;

impl Program for Race {
    fn ui(&mut self, ui: &mut egui::Ui) {
        let way = self.frame / TURN % 3;
        // The first frames of a turn still pay for the turn before.
        if let Some(last) = self.last.replace(Instant::now()).filter(|_| self.frame % TURN > 2) {
            self.seconds[way].push(last.elapsed().as_secs_f64());
        }
        if way == 0 {
            let look = Paint::new(
                Color32::from_rgba_unmultiplied(80, 160, 250, 90),
                Stroke::new(1.5, Color32::LIGHT_BLUE),
                Pattern::Plain,
            );
            let sprite = |&centre: &Pos2| Sprite::disc(centre, RADIUS, look);
            paint_sprites(ui.painter(), self.centres.iter().map(sprite).collect());
        } else if way == 1 {
            let colour = macroquad::color::Color::from_rgba(80, 160, 250, 90);
            self.centres.iter().for_each(|centre| {
                macroquad::shapes::draw_circle(centre.x, centre.y, RADIUS, colour)
            });
        }
        self.frame += 1;
        ui.ctx().request_repaint();
    }

    fn close_requested(&mut self) {}

    fn is_finished(&self) -> bool {
        self.frame >= 12 * TURN
    }

    fn wants_picture(&self) -> bool {
        false
    }

    fn take_picture(&mut self, _: &egui::ColorImage) {}
}

/// The seconds of whole frames with 10,000 circles: as sprites, by `draw_circle`, and with none.
pub fn drawing() -> Result<[Vec<f64>; 3], String> {
    platform::check_display()?;
    let centres = (0..10_000_u16)
        .map(|k| pos2(f32::from(k % 125) * 10.0 + 15.0, f32::from(k / 125) * 9.8 + 10.0))
        .collect();
    platform::run(Race { centres, last: None, frame: 0, seconds: Default::default() }, SIZE, false)
        .map(|race| race.map(|race| race.seconds).unwrap_or_default())
}
