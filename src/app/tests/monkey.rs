//! A careless user, who does everything in any order.

use egui::{Event, Modifiers, PointerButton, pos2, vec2};
use rand::rngs::Xoshiro256PlusPlus as Rng;
use rand::{RngExt, SeedableRng};

use super::bench::Bench;
use crate::app::actions::{Action, EDIT, TIME, TOOLS, VIEW};
use crate::app::sandbox::{
    Build, Change, Field, Look, PartChange, Tab, Time, Tool, ToolChange, all_parts, id_at,
};
use crate::app::workspace::Mode;
use crate::geometry::Epsilon;
use crate::lesson::Aid;
use crate::scene::{Scene, Shading};
use crate::sim::{Body, JointKind, Kind, Mechanism, Settings, Solver, WorldProperty};

/// Beyond this many bodies, the monkey deletes some, so that the test stays quick.
const CROWD: usize = 120;

/// A small window, and a phone that is held either way.
const SIZES: [egui::Vec2; 3] = [vec2(900.0, 600.0), vec2(360.0, 640.0), vec2(720.0, 360.0)];

fn pick<T: Clone>(rng: &mut Rng, options: &[T]) -> T {
    options[rng.random_range(0..options.len())].clone()
}

fn any_change(rng: &mut Rng, number: f64) -> Change {
    use Field::*;
    let field = pick(
        rng,
        &[
            X,
            Vy,
            Mass,
            Angle,
            Spin,
            Speed,
            Direction,
            Radius,
            Width,
            Length,
            Vertex(1, 0),
            Friction,
            Stiffness,
        ],
    );
    let (kind, colour) = (
        pick(rng, &[Kind::Dynamic, Kind::Fixed, Kind::Sensor]),
        rng.random::<bool>().then(|| rng.random()),
    );
    let number = Change::Number(field, Some(number));
    let switch =
        pick(rng, &[Change::Sticky, Change::Rotation])(pick(rng, &[None, Some(true), Some(false)]));
    pick(rng, &[number.clone(), number, Change::Kind(kind), Change::Colour(colour), switch])
}

fn any_part_change(rng: &mut Rng, number: f64) -> PartChange {
    use PartChange::*;
    let (vector, kind) = (glam::DVec2::new(number, 1.0), pick(rng, &JointKind::NAMED).0);
    let (end, aim) =
        (End(rng.random_range(0..2), vector), Aim(number, rng.random::<bool>().then_some(number)));
    let numbers = [Length(Some(number)), Length(None), Stiffness(number), Damping(number)];
    let others = [Kind(kind), Kind(kind), end, Force(vector), Times([number, 2.0]), aim];
    pick(rng, &[&numbers[..], &others].concat())
}

/// Each part's kind, bodies and times, which a save must keep as they are.
fn outline(mechanism: &Mechanism) -> Vec<impl PartialEq + std::fmt::Debug + use<>> {
    all_parts(mechanism).map(|part| (part.noun(), part.bodies(), part.times())).collect()
}

fn monkey_move(bench: &mut Bench, rng: &mut Rng) {
    let mut anywhere =
        || pos2(rng.random_range(0.0..bench.size.x), rng.random_range(40.0..bench.size.y));
    let (from, to) = (anywhere(), anywhere());
    let modifiers = pick(
        rng,
        &[Modifiers::NONE, Modifiers::NONE, Modifiers::SHIFT, Modifiers::ALT, Modifiers::COMMAND],
    );
    let button =
        pick(rng, &[PointerButton::Primary, PointerButton::Secondary, PointerButton::Middle]);
    let (settings, count, time) =
        (*bench.world().settings(), bench.world().count(), bench.world().time());
    let (solver, number) = (
        pick(rng, &Solver::NAMED).0,
        pick(rng, &[0.0, 0.3, 1.0, -7.0, 40.0, 1e-9, f64::NAN, 1e40]),
    );
    let state = bench.state();
    match rng.random_range(0..30) {
        _ if count > CROWD => {
            state.run(Look::Select(
                state.world().initial_bodies()[20..]
                    .iter()
                    .filter_map(|body| body.origin)
                    .collect(),
            ));
            state.run(Build::Delete);
        }
        0..=2 if count > 0 => {
            let camera = *state.view.camera();
            let figure = state.world().figure(rng.random_range(0..count));
            // Its middle, or a corner, where a handle may be.
            let body = camera.to_screen(pick(
                rng,
                &[figure.centroid(), figure.centroid(), figure.vertices()[0]],
            ));
            bench.drag_on_screen(
                if camera.rect.shrink(50.0).contains(body) { body } else { from },
                to,
                modifiers,
                0.0,
            );
        }
        3 | 4 => bench.drag_on_screen(
            from,
            from + (to - from) * rng.random_range(0.0..0.3),
            modifiers,
            0.0,
        ),
        5 => bench.button(button, from, rng.random(), modifiers),
        6 => {
            bench.click_on_screen(button, from, modifiers);
            // On an item of the context menu, if that opened.
            bench.click_on_screen(
                PointerButton::Primary,
                from + vec2(30.0, rng.random_range(5.0..250.0)),
                Modifiers::NONE,
            );
        }
        7 => state.run(Time::Seek(time * rng.random_range(0.0..1.1))),
        8 => state.run(Time::Compare(rng.random::<bool>().then_some(solver))),
        9 => state
            .run(Build::Configure(settings.with_solver(solver).with_rotation(rng.random()), None)),
        10 => {
            use WorldProperty::*;
            let changed = settings
                .with_property(pick(rng, &[Restitution, Friction, Gravity, Epsilon]), number);
            changed.into_iter().for_each(|settings| state.run(Build::Configure(settings, None)));
        }
        11 => state.run(Build::Change(any_change(rng, number), None)),
        12 => state.run(Look::SetTool(ToolChange::Body(any_change(rng, number)))),
        13 => {
            Aid::NAMED
                .into_iter()
                .for_each(|(aid, _)| state.run(Look::Aid(aid, rng.random_bool(0.3))));
            state.run(Look::Tab(pick(rng, &[Tab::Selection, Tab::World])));
            state.run(pick(rng, &[Look::Dock(true), Look::Dock(false), Look::CloseInspector]));
            state.run(Look::PassTips(rng.random_range(0..9)));
            state.run(Look::Shade(pick(rng, &Shading::NAMED).0));
            state.run(Look::SetTool(ToolChange::Count(10)));
            bench.app.desk.workspace.mode =
                if rng.random_bool(0.9) { Mode::Sandbox } else { Mode::Lab };
        }
        14 => drop(bench.app.desk.workspace.lab.apply(crate::lab::random_change(rng))),
        15 => drop(bench.frame(vec![Event::Paste(crate::text::mangled(&bench.clipboard, rng))])),
        16 => bench.app.pending.push(Action::Nudge(pick(rng, &[egui::Vec2::LEFT, egui::Vec2::UP]))),
        17 | 18 if count > 0 => {
            let camera = *state.view.camera();
            let mut body =
                || camera.to_screen(state.world().figure(rng.random_range(0..count)).centroid());
            let (first, second) = (body(), body());
            let ends = [first, pick(rng, &[second, second, first, to])];
            state.run(Look::SetTool(ToolChange::Joint(pick(rng, &JointKind::NAMED).0)));
            state.run(Look::Tool(pick(rng, &[Tool::Join, Tool::Join, Tool::Push])));
            if ends.iter().all(|&end| camera.rect.shrink(50.0).contains(end)) {
                bench.drag_on_screen(ends[0], ends[1], modifiers, 0.0);
            }
            bench.state().run(Look::Tool(Tool::Select));
        }
        19 => {
            let ids: Vec<_> = all_parts(state.world().mechanism()).map(|part| part.id()).collect();
            if let Some(id) = pick(rng, &[&ids[..], &[None]].concat()) {
                state.run(Look::SelectPart(id));
                state.run(Build::Adjust(id, any_part_change(rng, number), None));
            }
        }
        20 => {
            let slowing =
                pick(rng, &[Settings::with_table_friction, Settings::with_rolling_resistance]);
            let settings = slowing(settings, number).with_sticky(rng.random_bool(0.2));
            state.run(Build::Configure(settings, None));
        }
        21 if count > 0 => {
            let id = id_at(state.world(), rng.random_range(0..count));
            state.run(Build::Retype(id, any_change(rng, number)));
        }
        22 => state.run(Look::TryEpsilon(Epsilon::new(number).ok())),
        23 => {
            state.run(Look::Tool(Tool::Track));
            bench.stroke(&[from, from.lerp(to, 0.2) + vec2(9.0, 20.0), from.lerp(to, 0.3)]);
        }
        24 if rng.random_bool(0.2) => bench.size = pick(rng, &SIZES),
        _ => {
            let group = pick(rng, &[EDIT.1, EDIT.1, TOOLS.1, TIME.1, &VIEW.1[..5]]);
            bench.app.pending.push(group[rng.random_range(0..group.len())].action);
        }
    }
    bench.frame(Vec::new());
    // The gallery would swallow the rest of the moves.
    bench.app.gallery.is_open = false;
}

fn let_loose(seed: u64, scene: &str) {
    let_loose_on(Bench::new(scene), seed, scene);
}

/// Nothing breaks, a save holds the start, and undoing everything restores the scene.
fn let_loose_on(mut bench: Bench, seed: u64, scene: &str) {
    let mut rng = Rng::seed_from_u64(seed);
    bench.size = SIZES[0];
    let (start, case) = (bench.world().clone(), bench.app.desk.workspace.lab.case().clone());
    for round in 0..750 {
        monkey_move(&mut bench, &mut rng);
        let is_finite = |motion: &crate::sim::Motion| {
            (motion.position + motion.velocity + motion.angle + motion.spin).is_finite()
        };
        assert!(
            bench.world().motions().iter().all(is_finite) && bench.world().energy().is_finite(),
            "{scene}"
        );
        if round % 25 == 0 {
            let text = bench.state().document.draft()().unwrap();
            let world = Scene::parse(&text).unwrap().world();
            assert_eq!(outline(world.mechanism()), outline(&bench.mechanism()), "{scene}");
            let saved: Vec<Body> = world.bodies().collect();
            assert_eq!(saved, bench.start(), "{scene}: a save holds the start");
        }
    }
    let workspace = &mut bench.app.desk.workspace;
    let (state, lab) = (&mut workspace.sandbox.state, &mut workspace.lab);
    while state.document.undo.can_undo() || lab.can_undo() {
        state.run(Build::Undo);
        lab.undo();
    }
    assert!(!state.document.has_unsaved_edits() && *lab.case() == case);
    state.run(Build::Reset);
    assert_eq!(state.world().mechanism(), start.mechanism(), "{scene}");
    assert!(
        state.world().bodies().eq(start.bodies()) && state.world().settings() == start.settings(),
        "{scene}"
    );
}

#[test]
#[ignore = "a long run"]
fn a_monkey_breaks_nothing_in_welcome() {
    let_loose(0, "welcome");
}

#[test]
#[ignore = "a long run"]
fn a_monkey_breaks_nothing_in_cradle() {
    let_loose(1, "cradle");
}

#[test]
#[ignore = "a long run"]
fn a_monkey_breaks_nothing_in_ramp() {
    let_loose(2, "ramp");
}

#[test]
#[ignore = "a long run"]
fn a_monkey_breaks_nothing_in_billiards() {
    let_loose(3, "billiards");
}

#[test]
#[ignore = "a long run"]
fn a_monkey_breaks_nothing_in_pinball() {
    let_loose(4, "pinball");
}

#[test]
#[ignore = "a long run"]
fn a_monkey_breaks_nothing_in_bowl() {
    let_loose(4, "bowl");
}

#[test]
#[ignore = "a long run"]
fn a_monkey_breaks_nothing_in_the_hanging_cradle() {
    let_loose(5, "hanging-cradle");
}

#[test]
#[ignore = "a long run"]
fn a_monkey_breaks_nothing_among_joints_a_push_and_a_burst() {
    let_loose_on(super::parts::rigged(), 6, "rigged");
}
