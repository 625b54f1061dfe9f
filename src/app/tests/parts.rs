//! Making, selecting, changing and keeping joints, pushes and bursts.

use egui::{Event, Key, Modifiers, PointerButton, vec2};
use glam::DVec2;

use super::bench::{Bench, CTRL, NONE};
use crate::app::sandbox::{
    Build, Field, Look, Part, PartChange, PartId, Rules, State, Time, Tool, all_parts,
};
use crate::scene::Scene;
use crate::sim::{Joint, JointKind, Mechanism};

/// Two bodies at rest, with nothing between them.
pub const PAIR: &str = "format = 2
[world]
walls = [-16, -10, 16, 10]
[[body]]
name = 'left'
shape = 'circle'
radius = 1
position = [-4, 0]
mass = 2
[[body]]
name = 'right'
shape = 'circle'
radius = 1
position = [4, 0]
mass = 6
";

/// With [`PAIR`]: `left` hangs from above, and a spring, a push and a burst act on the two.
const RIGGING: &str = "# The hanger.
[[joint]]
kind = 'rod'
bodies = ['left']
points = [[-4, 0], [-4, 5]]
[[joint]]
kind = 'spring'
bodies = ['left', 'right']
stiffness = 3
[[push]]
body = 'right'
force = [0, -6]
from = 2
until = 3
[[burst]]
bodies = ['left', 'right']
time = 4
energy = 12
";

pub fn rigged() -> Bench {
    Bench::with_file(&format!("{PAIR}{RIGGING}"))
}

impl Bench {
    pub fn mechanism(&mut self) -> Mechanism {
        Mechanism::clone(&self.state().document.start.mechanism)
    }

    /// Where the ends of each joint are at the start.
    fn joint_points(&mut self) -> Vec<[[f64; 2]; 2]> {
        let start = &self.state().document.start;
        let points = |joint: &Joint| joint.points(start.poses()).map(|point| point.to_array());
        start.mechanism.joints.iter().map(points).collect()
    }

    fn selected_part(&mut self) -> Option<&'static str> {
        self.state().look();
        self.state().sight().part.map(|part| part.noun())
    }

    pub fn enter(&mut self, label: &str, text: &str) {
        self.type_in(label, text);
        self.key(NONE, Key::Enter);
    }

    /// Clicks the control whose whole label this is.
    pub fn choose(&mut self, label: &str) {
        let found = self.texts.iter().rfind(|(shown, _)| shown == label).expect("it is on show").1;
        self.click_on_screen(PointerButton::Primary, found.center(), NONE);
    }
}

fn nouns(mechanism: &Mechanism) -> Vec<&'static str> {
    all_parts(mechanism).map(|part| part.noun()).collect()
}

#[test]
fn a_drag_joins_a_body_to_the_world_or_to_another_and_the_next_joint_is_of_the_same_kind() {
    let mut bench = Bench::with_file(PAIR);
    bench.key(NONE, Key::J);
    bench.key(NONE, Key::G);
    bench.drag([-3.9, 0.1], [-4.1, 6.1], NONE, 0.0);
    bench.idle(0.1);
    bench.assert_shows("Rope on left");
    bench.choose("spring");
    bench.drag([-4.0, 0.0], [4.1, 0.2], NONE, 0.0);
    bench.drag([8.1, 0.1], [4.0, 0.0], NONE, 0.0);
    assert_eq!(nouns(&bench.mechanism()), ["spring"; 3]);
    let points = [[[-4.0, 0.0], [-4.0, 6.0]], [[-4.0, 0.0], [4.0, 0.0]], [[4.0, 0.0], [8.0, 0.0]]];
    assert_eq!(bench.joint_points(), points);

    bench.click([4.0, 0.0], NONE);
    assert_eq!(bench.selected_part(), Some("pivot"));
    bench.drag([0.0, -5.0], [3.0, -5.0], NONE, 0.0);
    bench.idle(0.1);
    assert!(bench.errors().contains("a joint needs a body that can move"));
    (0..5).for_each(|_| bench.key(CTRL, Key::Z));
    assert!(!bench.is_edited() && bench.world().mechanism().is_empty());
    (0..5).for_each(|_| bench.key(CTRL | Modifiers::SHIFT, Key::Z));
    assert_eq!(nouns(bench.world().mechanism()), ["spring", "spring", "spring", "pivot"]);
}

#[test]
fn every_kind_of_joint_becomes_every_other() {
    for (joint, (first, _), (second, name)) in (0..2).flat_map(|joint| {
        JointKind::NAMED.into_iter().flat_map(move |a| JointKind::NAMED.map(|b| (joint, a, b)))
    }) {
        let mut state = State::new(Scene::parse(&format!("{PAIR}{RIGGING}")).unwrap(), None);
        let id = PartId::Joint(joint);
        for kind in [first, second] {
            state.run(Build::Adjust(id, PartChange::Kind(kind), None));
        }
        let saved = Scene::parse(&state.document.draft()().unwrap()).unwrap().world();
        assert_eq!(nouns(saved.mechanism())[joint as usize], name, "from {first:?}");
        assert!(state.requests.is_empty(), "{:?}", state.requests);
    }
}

#[test]
fn an_arrow_is_a_push_in_empty_space_and_a_burst_on_another_body() {
    let mut bench = Bench::with_file(PAIR);
    bench.key(NONE, Key::K);
    bench.drag([-4.0, 0.0], [-4.0, 4.0], NONE, 0.0);
    bench.drag([4.0, 0.0], [4.0, -2.0], NONE, 0.0);
    bench.drag([-4.0, 0.0], [4.0, 0.0], NONE, 0.0);
    let Mechanism { pushes, bursts, .. } = bench.mechanism();
    let [up, down] = [0, 1].map(|k| pushes[k].force);
    assert!(up.x == 0.0 && down.x == 0.0 && (up.y / down.y + 2.0).abs() < 0.2, "{up} {down}");
    bench.drag([-4.0, 0.0], [4.0, 0.0], Modifiers::ALT, 0.0);
    assert_eq!(nouns(&bench.mechanism()), ["push", "push", "push", "burst"]);
    bench.key(CTRL, Key::Z);
    bench.click([0.0, 0.0], NONE);
    assert!(bench.errors().contains("drag from a body that can move"));
    bench.key(NONE, Key::V);
    bench.click([0.0, 0.0], NONE);
    assert_eq!((bursts[0].bodies, bursts[0].time), ([0, 1], 0.0));

    bench.idle(0.1);
    bench.enter("energy", "12");
    bench.assert_shows("From rest, 6 N·s sends left off at 3 m/s, and right off at 1 m/s.");
    // Twice the arrow is twice the impulse, and so four times the energy.
    let (tail, scale) = (bench.on_screen([4.0, 0.0]), bench.state().view.scales.impulse);
    let arrow = vec2((6.0 * scale) as f32, 0.0);
    bench.drag_on_screen(tail + arrow, tail + arrow * 2.0, NONE, 0.0);
    let burst = bench.mechanism().bursts[0];
    assert_eq!((burst.energy, burst.direction), (48.0, None));
}

#[test]
fn a_part_is_clicked_changed_and_deleted_and_a_save_keeps_its_comment() {
    let mut bench = rigged();
    bench.click([-4.0, 0.0], NONE);
    assert_eq!(bench.selected_part(), None);
    bench.choose("spring");
    bench.enter("length", "6");
    bench.assert_shows("Stretched by 2 m, it pulls with 6 N and holds 6 J.");
    bench.click([-4.0, 3.0], NONE);
    bench.enter("length", "7");
    assert_eq!(bench.joint_points()[0], [[-4.0, 0.0], [-4.0, 7.0]]);
    bench.key(NONE, Key::G);
    bench.drag([-4.0, 7.0], [-8.1, 6.1], NONE, 0.0);
    assert_eq!(bench.joint_points()[0], [[-4.0, 0.0], [-8.0, 6.0]]);

    bench.click([2.0, 0.0], NONE);
    bench.choose("rod");
    bench.enter("length", "3");
    assert!(bench.errors().contains("does not fit between its two bodies"));
    bench.key(NONE, Key::Delete);
    bench.saved();
    let text = std::fs::read_to_string(bench.path()).unwrap();
    assert!(text.contains("# The hanger.\n[[joint]]") && text.contains("[-8, 6]"), "{text}");
    assert_eq!(nouns(Scene::parse(&text).unwrap().world().mechanism()), ["rod", "push", "burst"]);
    assert_eq!(bench.world().count(), 2);
}

#[test]
fn a_mark_on_the_timeline_selects_its_part_and_drags_it_to_another_time() {
    let mut bench = rigged();
    let diamond = |shape: &egui::epaint::ClippedShape| match &shape.shape {
        egui::Shape::Path(path) if path.points.len() == 4 && path.points[0].y > 740.0 => {
            (path.points[0].x == path.points[2].x).then(|| path.points[0].lerp(path.points[2], 0.5))
        }
        _ => None,
    };
    let at = bench.shapes.iter().find_map(diamond).expect("the burst has a mark");
    bench.frame(vec![Event::PointerMoved(at)]);
    bench.drag_on_screen(at, at + vec2(186.0, 0.0), NONE, 0.0);
    assert_eq!((bench.selected_part(), bench.world().time()), (Some("burst"), 0.0));
    assert_eq!(bench.mechanism().bursts[0].time, 6.0);
    bench.key(CTRL, Key::Z);
    assert!(!bench.is_edited());
}

#[test]
fn parts_go_with_their_bodies_through_deletion_the_clipboard_and_duplication() {
    let mut bench = rigged();
    bench.select(&[0]);
    bench.key(CTRL, Key::D);
    let [own, copy] = [0, 2].map(|joint| bench.joint_points()[joint].map(DVec2::from));
    assert_eq!((copy[0], copy[1] - copy[0]), (bench.start()[2].position(), own[1] - own[0]));
    bench.select(&[0]);
    bench.key(NONE, Key::Delete);
    assert_eq!(nouns(&bench.mechanism()), ["rod", "push"]);
    assert_eq!(bench.mechanism().pushes[0].body, 0);

    let mut bench = rigged();
    let points = bench.joint_points();
    bench.key(CTRL, Key::A);
    bench.frame(vec![Event::Cut]);
    assert!(bench.mechanism().is_empty());
    bench.paste();
    assert_eq!(nouns(&bench.mechanism()), ["rod", "spring", "push", "burst"]);
    assert_eq!((bench.joint_points(), bench.mechanism().bursts[0].time), (points, 4.0));
}

#[test]
fn a_group_takes_its_fixed_ends_along() {
    let mut bench = rigged();
    bench.key(CTRL, Key::A);
    bench.key(NONE, Key::G);
    bench.drag([4.0, 0.0], [6.1, -2.1], NONE, 0.0);
    let points = [[[-2.0, -2.0], [-2.0, 3.0]], [[-2.0, -2.0], [6.0, -2.0]]];
    assert_eq!(bench.joint_points(), points);
    bench.key(NONE, Key::ArrowRight);
    let [near, far] = bench.joint_points()[0];
    assert!(near[0] > -2.0 && far == [near[0], 3.0], "{near:?} {far:?}");
}

#[test]
fn a_part_that_is_added_in_mid_run_is_in_the_start_too_and_outlasts_an_edit_in_the_past() {
    let mut bench = rigged();
    bench.run(Time::Seek(1.0));
    bench.key(NONE, Key::K);
    bench.drag([4.0, 0.0], [8.0, 0.0], NONE, 0.0);
    assert_eq!((bench.mechanism().pushes[1].from, bench.mechanism().pushes[1].until), (1.01, 2.01));
    bench.run(Time::Seek(0.5));
    assert_eq!(bench.world().mechanism().pushes.len(), 1);
    bench.select(&[0]);
    bench.set(Field::Mass, 3.0);
    assert_eq!(bench.world().mechanism().pushes.len(), 2);
    assert_eq!(bench.world().mechanism().joints.len(), 2);
}

#[test]
fn a_moment_as_the_start_counts_its_times_from_there() {
    let mut bench = rigged();
    bench.run(Time::Seek(2.5));
    bench.run(Build::StartHere);
    let saved = Scene::parse(&bench.state().document.draft()().unwrap()).unwrap().world();
    for mechanism in [saved.mechanism().clone(), bench.mechanism()] {
        let times: Vec<_> = all_parts(&mechanism).filter_map(|part| part.times()).collect();
        assert_eq!((mechanism.joints.len(), times), (2, vec![[0.0, 0.5], [1.5, 1.5]]));
    }
}

#[test]
fn fitting_the_view_takes_in_a_fixed_end() {
    let text = format!("{PAIR}{RIGGING}").replace("walls = [-16, -10, 16, 10]", "");
    let mut bench = Bench::with_file(&text.replace("[-4, 5]", "[-4, 60]"));
    let end = bench.on_screen([-4.0, 60.0]);
    assert!(bench.state().view.camera().rect.contains(end));
}

#[test]
fn a_student_cannot_change_a_part_while_a_step_has_rules() {
    let mut bench = rigged();
    let (before, part) = (bench.mechanism(), Part::Joint(Joint::weld(0, Some(1))));
    let id = all_parts(&before).next().and_then(|part| part.id()).unwrap();
    let state = bench.state();
    state.rules = Rules::OnlyMove(vec![0]);
    state.run(Look::SelectPart(id));
    state.run(Build::Delete);
    state.run(Build::Attach(part));
    state.run(Build::Adjust(id, PartChange::Length(Some(9.0)), None));
    state.run(Look::Tool(Tool::Join));
    assert_eq!(state.view.tools.active, Tool::Select);
    assert_eq!(bench.mechanism(), before);
}

#[test]
fn a_lesson_keeps_the_parts_of_the_bodies_that_its_step_has() {
    let step = "[lesson]\ntitle = 'Pushed'\n[[step]]\nid = 1\ntext = 'Play.'\ngoal = 'elastic > 1'\nwithout = ['left']";
    let mut bench = Bench::with_file(&format!("{PAIR}{RIGGING}{step}"));
    let lesson = bench.app.desk.workspace.sandbox().expect("the lesson has a canvas");
    assert_eq!(nouns(lesson.state.world().mechanism()), ["push"]);
}
