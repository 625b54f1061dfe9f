//! A window with no display, and a user's hands for it.

use std::path::{Path, PathBuf};

use egui::{Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, Vec2, vec2};
use glam::DVec2;

use crate::app::platform::Program;
use crate::app::sandbox::{Build, Change, Command, Field, Look, State, id_at};
use crate::app::shell::App;
use crate::app::studio::Raster;
use crate::launch::{Launch, Subject};
use crate::scene::Scene;
use crate::sim::{Body, World};

const FRAME: f64 = 0.02;
pub const NONE: Modifiers = Modifiers::NONE;
pub const CTRL: Modifiers = Modifiers::COMMAND;

/// 2 kg at 3 m/s, against 1 kg at −1 m/s. They hit at 2 s.
pub const HEAD_ON: &str = "format = 1
[world]
walls = [-16, -10, 16, 10]
[[body]]
name = 'heavy'
shape = 'circle'
radius = 1
position = [-7, 0]
velocity = [3, 0]
mass = 2
[[body]]
name = 'light'
shape = 'circle'
radius = 1
position = [3, 0]
velocity = [-1, 0]
mass = 1
";

pub struct Bench {
    pub app: App,
    pub size: Vec2,
    pub clipboard: String,
    /// Each text that the last frame drew, and where.
    pub texts: Vec<(String, Rect)>,
    /// All that the last frame drew, from the bottom up.
    pub shapes: Vec<egui::epaint::ClippedShape>,
    pub context: egui::Context,
    raster: Raster,
    time: f64,
    folder: Option<tempfile::TempDir>,
}

fn gather_texts(shape: &egui::Shape, texts: &mut Vec<(String, Rect)>) {
    match shape {
        egui::Shape::Text(text) => {
            texts.push((text.galley.text().into(), text.galley.rect.translate(text.pos.to_vec2())))
        }
        egui::Shape::Vec(shapes) => shapes.iter().for_each(|shape| gather_texts(shape, texts)),
        _ => {}
    }
}

impl Bench {
    /// A built-in scene or a file, paused.
    pub fn new(scene: impl AsRef<Path>) -> Self {
        Self::showing(Subject::open(scene.as_ref()).unwrap(), None)
    }

    pub fn showing(subject: Subject, data_folder: Option<PathBuf>) -> Self {
        let app = App::new(
            Launch { subject, size: [0, 0], light: false, paused: true, shot: None },
            data_folder,
        );
        let (context, size) = (egui::Context::default(), vec2(1280.0, 800.0));
        let mut bench = Self {
            app,
            size,
            clipboard: String::new(),
            texts: Vec::new(),
            shapes: Vec::new(),
            context,
            raster: Raster::default(),
            time: 0.0,
            folder: None,
        };
        bench.state().playback.has_budget = false;
        bench.app.prepare(&bench.context);
        bench.idle(0.1);
        bench
    }

    /// A file of its own with this text, paused.
    pub fn with_file(text: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("scene.toml"), text).unwrap();
        let bench = Self::new(folder.path().join("scene.toml"));
        Self { folder: Some(folder), ..bench }
    }

    pub fn path(&self) -> PathBuf {
        self.folder.as_ref().unwrap().path().join("scene.toml")
    }

    pub fn state(&mut self) -> &mut State {
        &mut self.app.desk.workspace.sandbox.state
    }

    pub fn world(&self) -> &World {
        self.app.desk.workspace.sandbox.state.world()
    }

    pub fn start(&mut self) -> Vec<Body> {
        self.state().document.start.bodies.to_vec()
    }

    pub fn is_edited(&mut self) -> bool {
        self.state().document.has_unsaved_edits()
    }

    /// Presses Ctrl+S, and reads the file.
    pub fn saved(&mut self) -> Vec<Body> {
        self.key(CTRL, Key::S);
        Scene::load(self.path()).unwrap().world().bodies().collect()
    }

    pub fn errors(&self) -> String {
        self.app.desk.notices.errors().collect()
    }

    pub fn run(&mut self, command: impl Into<Command>) {
        self.state().run(command);
        self.idle(0.04);
    }

    pub fn select(&mut self, indices: &[usize]) {
        let ids = indices.iter().map(|&index| id_at(self.world(), index)).collect();
        self.run(Look::Select(ids));
    }

    pub fn set(&mut self, field: Field, value: f64) {
        self.run(Build::Change(Change::Number(field, Some(value)), None));
    }

    /// Returns whether another frame is wanted at once.
    pub fn frame(&mut self, events: Vec<Event>) -> bool {
        self.time += FRAME;
        let screen_rect =
            Some(Rect::from_min_size(Pos2::ZERO, self.size / self.context.zoom_factor()));
        let input = RawInput { screen_rect, time: Some(self.time), events, ..Default::default() };
        let mut output = self.context.run_ui(input, |ui| self.app.ui(ui));
        self.raster.update_textures(&mut output.textures_delta);
        self.texts.clear();
        output.shapes.iter().for_each(|clipped| gather_texts(&clipped.shape, &mut self.texts));
        self.shapes = output.shapes;
        for command in output.platform_output.commands {
            if let egui::OutputCommand::CopyText(text) = command {
                self.clipboard = text;
            }
        }
        let viewports = || output.viewport_output.values();
        if viewports()
            .any(|viewport| viewport.commands.contains(&egui::ViewportCommand::RequestPaste))
        {
            self.paste();
        }
        viewports().any(|viewport| viewport.repaint_delay.is_zero())
    }

    /// The last frame, as the window would show it.
    pub fn picture(&self) -> egui::ColorImage {
        let primitives = self.context.tessellate(self.shapes.clone(), 1.0);
        let size = [self.size.x as u32, self.size.y as u32];
        self.raster.draw(&primitives, size, 1.0, crate::app::ui::Theme::DARK.canvas)
    }

    pub fn idle(&mut self, seconds: f64) {
        for _ in 0..(seconds / FRAME).round() as usize {
            self.frame(Vec::new());
        }
    }

    pub fn paste(&mut self) {
        self.frame(vec![Event::Paste(self.clipboard.clone())]);
    }

    pub fn key(&mut self, modifiers: Modifiers, key: Key) {
        let event =
            |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
        self.frame([true, false].map(event).into());
        self.idle(0.04);
    }

    /// Answers the file picker with a path, and lets what is being exported finish.
    pub fn save_at(&mut self, path: &Path) {
        self.idle(0.1);
        self.frame(vec![Event::Text(path.to_string_lossy().into())]);
        self.key(NONE, Key::Enter);
        self.app.files.exports.finish();
    }

    /// Plays for a while, and pauses.
    pub fn play(&mut self, seconds: f64) {
        self.key(NONE, Key::Space);
        self.idle(seconds);
        self.key(NONE, Key::Space);
    }

    pub fn button(
        &mut self,
        button: PointerButton,
        pos: Pos2,
        pressed: bool,
        modifiers: Modifiers,
    ) {
        let button = Event::PointerButton { pos, button, pressed, modifiers };
        self.frame(vec![Event::ModifiersChanged(modifiers), Event::PointerMoved(pos), button]);
    }

    pub fn click_on_screen(&mut self, button: PointerButton, at: Pos2, modifiers: Modifiers) {
        self.frame(vec![Event::PointerMoved(at)]);
        [true, false].into_iter().for_each(|pressed| self.button(button, at, pressed, modifiers));
        self.idle(0.06);
    }

    pub fn on_screen(&mut self, point: impl Into<DVec2>) -> Pos2 {
        self.state().view.camera().to_screen(point.into())
    }

    pub fn click(&mut self, point: [f64; 2], modifiers: Modifiers) {
        let at = self.on_screen(point);
        self.click_on_screen(PointerButton::Primary, at, modifiers);
    }

    /// Each button, field, switch and slider that is in view.
    pub fn controls(&self) -> Vec<Rect> {
        let is_control = |widget: &&egui::WidgetRect| {
            let is_a_backdrop = widget.id == widget.layer_id.id.with("move")
                || widget.rect.size().min_elem() > 60.0;
            let is_a_scroll_bar = widget.rect.size().min_elem() < 12.0;
            widget.sense.interactive()
                && widget.interact_rect.is_positive()
                && !(is_a_backdrop || is_a_scroll_bar)
        };
        self.context.viewport(|viewport| {
            let widgets = viewport.prev_pass.widgets.layers().flat_map(|(_, widgets)| widgets);
            widgets.filter(is_control).map(|widget| widget.rect).collect()
        })
    }

    /// Where some text stands on the screen.
    pub fn find(&self, text: &str) -> Option<Rect> {
        self.texts.iter().rev().find(|(shown, _)| shown.contains(text)).map(|&(_, rect)| rect)
    }

    #[track_caller]
    pub fn assert_shows(&self, text: &str) {
        assert!(
            self.find(text).is_some(),
            "no “{text}” among {:?}",
            self.texts.iter().map(|text| &text.0).collect::<Vec<_>>()
        );
    }

    /// Clicks the control that has this label.
    #[track_caller]
    pub fn press(&mut self, label: &str) {
        self.assert_shows(label);
        self.click_on_screen(PointerButton::Primary, self.find(label).unwrap().center(), NONE);
    }

    /// Clicks the first field of the row with this label, and types in it without pressing Enter.
    #[track_caller]
    pub fn type_in(&mut self, label: &str, text: &str) {
        let row =
            self.texts.iter().find(|(shown, _)| shown == label).expect("the row is on show").1;
        self.click_on_screen(PointerButton::Primary, row.left_center() + vec2(100.0, 0.0), NONE);
        self.frame(vec![Event::Text(text.into())]);
    }

    /// Drags across the screen, and waits for `pause` seconds before letting go.
    pub fn drag_on_screen(&mut self, from: Pos2, to: Pos2, modifiers: Modifiers, pause: f64) {
        self.button(PointerButton::Primary, from, true, modifiers);
        for k in 1..=4 {
            self.frame(vec![Event::PointerMoved(from.lerp(to, k as f32 / 4.0))]);
        }
        self.idle(pause);
        self.button(PointerButton::Primary, to, false, modifiers);
    }

    /// Drags through some places, one in each frame.
    pub fn stroke(&mut self, places: &[Pos2]) {
        self.button(PointerButton::Primary, places[0], true, NONE);
        for &at in places {
            self.frame(vec![Event::PointerMoved(at)]);
        }
        self.button(PointerButton::Primary, places[places.len() - 1], false, NONE);
    }

    pub fn resized(mut self, size: Vec2) -> Self {
        self.size = size;
        self.idle(0.1);
        self
    }

    /// Opens the dock with its button.
    pub fn measure(&mut self) {
        self.press(&format!("{} Measure", crate::app::ui::icons::CHART_LINE));
        self.idle(0.1);
    }

    /// Opens a fold of the inspector.
    #[track_caller]
    pub fn unfold(&mut self, title: &str) {
        self.press(&format!("{} {title}", crate::app::ui::icons::CARET_RIGHT));
    }

    pub fn drag(&mut self, from: [f64; 2], to: [f64; 2], modifiers: Modifiers, pause: f64) {
        let [from, to] = [from, to].map(|point| self.on_screen(point));
        self.drag_on_screen(from, to, modifiers, pause);
    }
}
