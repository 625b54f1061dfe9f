//! The whole window, driven by input events with no display.

use egui::{Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, pos2, vec2};
use glam::DVec2;
use rand::rngs::Xoshiro256PlusPlus as Rng;
use rand::{RngExt, SeedableRng};

use super::actions::GROUPS;
use super::platform::Program;
use super::sandbox::{Export, Tab};
use super::*;
use crate::geometry::Relation;
use crate::launch::Subject;
use crate::lesson::Aid;
use crate::sim::{Edit, Solver, World};

pub struct Bench {
    pub(super) app: App,
    context: egui::Context,
    time: f64,
    size: egui::Vec2,
}

impl Bench {
    /// A built-in scene or a file, paused.
    pub fn new(scene: impl AsRef<std::path::Path>) -> Self {
        let subject = Subject::open(scene.as_ref()).unwrap();
        let app =
            App::new(Launch { subject, size: [0, 0], light: false, paused: true, shot: None });
        let mut bench =
            Self { app, context: egui::Context::default(), time: 0.0, size: vec2(1280.0, 800.0) };
        bench.app.sandbox.lift_the_budget();
        ui::fonts::install(&bench.context);
        bench.idle(0.1);
        bench
    }

    /// Returns whether another frame is wanted at once.
    fn frame(&mut self, events: Vec<Event>) -> bool {
        self.time += 0.02;
        let input = RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, self.size)),
            time: Some(self.time),
            events,
            ..Default::default()
        };
        let mut output = self.context.run_ui(input, |ui| self.app.ui(ui));
        output.textures_delta.clear();
        output.viewport_output.values().any(|viewport| viewport.repaint_delay.is_zero())
    }

    pub fn idle(&mut self, seconds: f64) {
        for _ in 0..(seconds / 0.02) as usize {
            self.frame(Vec::new());
        }
    }

    fn key(&mut self, modifiers: Modifiers, key: Key) {
        self.frame(
            [true, false]
                .map(|pressed| Event::Key {
                    key,
                    physical_key: None,
                    pressed,
                    repeat: false,
                    modifiers,
                })
                .into(),
        );
        self.frame(Vec::new());
    }

    fn button(&mut self, pos: Pos2, pressed: bool, modifiers: Modifiers) {
        let button =
            Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers };
        self.frame(vec![Event::ModifiersChanged(modifiers), Event::PointerMoved(pos), button]);
    }

    /// Drags across the screen, and waits for `pause` seconds before letting go.
    fn drag_on_screen(&mut self, from: Pos2, to: Pos2, modifiers: Modifiers, pause: f64) {
        self.button(from, true, modifiers);
        for k in 1..=4 {
            self.frame(vec![Event::PointerMoved(from.lerp(to, k as f32 / 4.0))]);
        }
        self.idle(pause);
        self.button(to, false, modifiers);
    }

    fn drag(&mut self, from: [f64; 2], to: [f64; 2], modifiers: Modifiers, pause: f64) {
        let [from, to] =
            [from, to].map(|point| self.app.sandbox.canvas.camera.to_screen(point.into()));
        self.drag_on_screen(from, to, modifiers, pause);
    }

    fn world(&self) -> &World {
        self.app.sandbox.world()
    }
}

#[test]
fn a_drag_snaps_to_touching_unless_alt_is_held() {
    for (modifiers, want) in
        [(Modifiers::NONE, Relation::Touching), (Modifiers::ALT, Relation::Separate)]
    {
        let mut bench = Bench::new("relations");
        bench.drag([-7.0, 0.0], [-4.06, 0.3], modifiers, 0.3);
        assert_eq!(
            (bench.world().relations()[0], bench.world().body(0).velocity()),
            (want, DVec2::ZERO)
        );
        bench.key(Modifiers::COMMAND, Key::Z);
        assert_eq!(bench.world().body(0).position(), DVec2::new(-7.0, 0.0));
        assert!(!bench.app.sandbox.has_unsaved_edits());
    }
}

#[test]
fn letting_go_while_moving_throws() {
    let mut bench = Bench::new("relations");
    bench.drag([-7.0, 0.0], [-7.0, 3.0], Modifiers::NONE, 0.0);
    let velocity = bench.world().body(0).velocity();
    assert!(velocity.y > 10.0 && velocity.x.abs() < 0.1, "{velocity}");
}

#[test]
fn the_tools_spawn_scatter_and_resize() {
    let mut bench = Bench::new("empty");
    bench.key(Modifiers::NONE, Key::C);
    bench.drag([0.0, 0.0], [2.0, 0.0], Modifiers::NONE, 0.0);
    bench.key(Modifiers::NONE, Key::V);
    bench.drag([1.414, -1.414], [3.0, 0.0], Modifiers::NONE, 0.0);
    assert!((bench.world().body(0).shape().radius().unwrap() - 3.0).abs() < 0.05);
    bench.key(Modifiers::NONE, Key::S);
    bench.drag([4.0, -8.0], [14.0, 5.0], Modifiers::NONE, 0.0);
    assert_eq!(bench.world().count(), 51);
    assert!(bench.world().relations().iter().all(|&relation| relation == Relation::Separate));
}

#[test]
fn impacts_can_be_walked_forward_and_back() {
    let mut bench = Bench::new("pi");
    let mut walk = |key| {
        bench.key(Modifiers::NONE, key);
        bench.app.sandbox.advance(0.0, None);
        (bench.world().collisions(), bench.world().time())
    };
    let forward = [Key::N; 3].map(&mut walk);
    assert_eq!(forward.map(|stop| stop.0), [1, 2, 3]);
    assert_eq!(walk(Key::N), forward[2]);
    assert_eq!([Key::B; 2].map(walk), [forward[1], forward[0]]);
}

#[test]
fn unsaved_edits_are_asked_about_and_a_bad_file_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let bad = folder.path().join("bad.toml");
    std::fs::write(&bad, "format = 1\n[world]\ndt = 0").unwrap();
    let mut bench = Bench::new("relations");
    bench.app.sandbox.run(Command::Edit(Edit::Remove(0)));
    bench.app.open_file(&bad);
    assert!(bench.app.notices.errors().any(|error| error.contains("line 3: dt")));
    bench.app.close_requested();
    bench.idle(0.1);
    assert!(!bench.app.is_finished() && bench.app.files.is_asking());
    bench.key(Modifiers::NONE, Key::Escape);
    assert!(!bench.app.files.is_asking() && bench.world().count() == 1);
}

#[test]
fn an_export_covers_the_run_across_edits() {
    let folder = tempfile::tempdir().unwrap();
    let sandbox = &mut Bench::new("pi").app.sandbox;
    sandbox.run(Command::Seek(2.0));
    sandbox.advance(0.0, None);
    sandbox.run(Command::Edit(Edit::Set(0, sandbox.world().body(0).with_name("=1+1"))));
    sandbox.run(Command::Seek(9.0));
    sandbox.advance(0.0, None);
    let path = folder.path().join("impacts.csv");
    sandbox.export(Export::Impacts, path.clone())().unwrap();
    let text = std::fs::read_to_string(path).unwrap();
    assert_eq!(text.lines().count() as u64, 1 + sandbox.world().collisions());
    assert!(text.contains(",small,") && text.contains(",'=1+1,"), "{text}");
}

#[test]
fn a_paused_window_asks_for_no_frames() {
    let mut bench = Bench::new("welcome");
    bench.key(Modifiers::NONE, Key::CloseBracket);
    bench.idle(1.0);
    assert!(!bench.frame(Vec::new()));
}

/// One thing that a careless user might do.
fn monkey_move(bench: &mut Bench, rng: &mut Rng) {
    let mut anywhere =
        || pos2(rng.random_range(0.0..bench.size.x), rng.random_range(40.0..bench.size.y));
    let (from, to) = (anywhere(), anywhere());
    let modifiers =
        [Modifiers::NONE, Modifiers::NONE, Modifiers::SHIFT, Modifiers::ALT, Modifiers::COMMAND]
            [rng.random_range(0..5)];
    let sandbox = &mut bench.app.sandbox;
    let (settings, count) = (*sandbox.world().settings(), sandbox.world().count());
    let (solver, number) = (
        Solver::NAMED[rng.random_range(0..3)].0,
        [0.0, 0.3, 1.0, -7.0, 40.0, 1e-9, f64::NAN, 1e40][rng.random_range(0..8)],
    );
    match rng.random_range(0..16) {
        0..=2 if count > 0 => {
            let body = sandbox
                .canvas
                .camera
                .to_screen(sandbox.world().body(rng.random_range(0..count)).position());
            let from =
                if sandbox.canvas.camera.rect.shrink(50.0).contains(body) { body } else { from };
            bench.drag_on_screen(from, to, modifiers, 0.0);
        }
        3 => bench.drag_on_screen(
            from,
            from + (to - from) * rng.random_range(0.0..0.3),
            modifiers,
            0.0,
        ),
        4 => bench.button(from, rng.random(), modifiers),
        5 => sandbox.run(Command::Seek(sandbox.world().time() * rng.random_range(0.0..1.1))),
        6 => sandbox.run(Command::Compare(rng.random::<bool>().then_some(solver))),
        7 => sandbox.run(Command::Edit(Edit::Configure(
            settings.with_solver(solver).with_rotation(rng.random()),
        ))),
        8 => {
            let field = ["restitution", "friction", "gravity", "epsilon"][rng.random_range(0..4)];
            settings
                .with_field(field, number)
                .into_iter()
                .for_each(|settings| sandbox.run(Command::Edit(Edit::Configure(settings))));
        }
        9 if count > 0 => {
            let (index, field) = (
                rng.random_range(0..count),
                ["x", "vy", "mass", "angle", "spin"][rng.random_range(0..5)],
            );
            sandbox
                .world()
                .body(index)
                .with_field(field, number)
                .into_iter()
                .for_each(|body| sandbox.run(Command::Edit(Edit::Set(index, body))));
        }
        10 => {
            sandbox.aids = Aid::NAMED
                .map(|(aid, _)| aid)
                .into_iter()
                .filter(|_| rng.random_bool(0.3))
                .collect();
            sandbox.tab = [Tab::Selection, Tab::World, Tab::Plots][rng.random_range(0..3)];
            bench.app.mode = if rng.random_bool(0.9) { Mode::Sandbox } else { Mode::Lab };
        }
        11 => drop(bench.app.lab.apply(crate::lab::random_change(rng))),
        _ => {
            let group = GROUPS[rng.random_range(1..4)].1;
            bench.app.pending.push(group[rng.random_range(0..group.len())].action);
        }
    }
    bench.frame(Vec::new());
}

#[test]
fn a_monkey_breaks_nothing_and_undoing_everything_restores_the_start() {
    for (seed, scene) in (0..).zip(["welcome", "cradle", "ramp", "billiards"]) {
        let (mut rng, mut bench) = (Rng::seed_from_u64(seed), Bench::new(scene));
        bench.size = vec2(900.0, 600.0);
        let (start, case) = (bench.world().clone(), bench.app.lab.case().clone());
        for _ in 0..750 {
            monkey_move(&mut bench, &mut rng);
            let is_finite = |motion: &crate::sim::Motion| {
                (motion.position + motion.velocity + motion.angle + motion.spin).is_finite()
            };
            assert!(
                bench.world().motions().iter().all(is_finite) && bench.world().energy().is_finite(),
                "{scene}"
            );
        }
        let App { sandbox, lab, .. } = &mut bench.app;
        while sandbox.can_undo() || lab.can_undo() {
            sandbox.run(Command::Undo);
            lab.undo();
        }
        assert!(!sandbox.has_unsaved_edits() && *lab.case() == case);
        sandbox.run(Command::Reset);
        assert!(
            sandbox.world().bodies().eq(start.bodies())
                && sandbox.world().settings() == start.settings(),
            "{scene}"
        );
    }
}
