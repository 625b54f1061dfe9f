//! A newcomer's first minute: the welcome tips, and how much there is to take in.

use egui::{Key, PointerButton, Pos2, vec2};
use glam::DVec2;

use super::bench::{Bench, CTRL, HEAD_ON, NONE};
use crate::app::sandbox::{Field, Look, Time};
use crate::app::ui::icons;
use crate::geometry::Relation;

/// The tip to try next.
fn tip(bench: &mut Bench) -> String {
    let state = bench.state();
    let tips = state.view.tips.tips(&state.document, state.view.is_touched);
    let current = state.view.tips.current(&tips).map(|place| tips[place].text.replace('*', ""));
    current.inspect(|text| bench.assert_shows(text)).unwrap_or_default()
}

fn relation(bench: &mut Bench) -> Relation {
    bench.state().look();
    bench.state().sight().contact.unwrap().relation
}

/// A place inside the walls with no body near it.
fn empty_place(bench: &mut Bench) -> Pos2 {
    let places = (0..280).map(|k| DVec2::new(f64::from(k % 28 - 14), f64::from(k / 28 - 8)));
    let sight = bench.state().sight();
    let room = |place: &DVec2| sight.near(*place, 9.0).map(|it| it.1).fold(9.0, f64::min);
    let place = places.max_by(|a, b| room(a).total_cmp(&room(b))).unwrap();
    bench.on_screen(place)
}

/// Does what each tip says, with the control that it names, after `wait` seconds of watching.
fn follow_the_tips(mut bench: Bench, by_touch: bool, wait: f64) {
    let press = |bench: &mut Bench, key: Key, button: &str| {
        let named = if by_touch { button } else { key.name() };
        assert!(tip(bench).starts_with(&format!("Press {named}")), "{}", tip(bench));
        if !by_touch {
            return bench.key(NONE, key);
        }
        // The tip has the same sign in it, and ε stands in the inspector too.
        let controls = bench.controls();
        let is_it = |(text, rect): &&(String, egui::Rect)| {
            text == button && controls.iter().any(|it| it.contains_rect(*rect))
        };
        let at = bench.texts.iter().find(is_it).unwrap().1.center();
        bench.click_on_screen(PointerButton::Primary, at, NONE);
    };
    let (start, view) = (bench.start(), *bench.state().view.camera());
    bench.run(Time::Play(true));
    bench.idle(wait);

    assert!(tip(&mut bench).starts_with("Grab anything and throw it"));
    let ball = bench.world().body(11).position();
    bench.drag(ball.into(), (ball + DVec2::new(-2.5, 0.5)).into(), NONE, 0.0);
    assert!(bench.world().body(11).velocity().length() > 10.0);
    bench.idle(0.3);

    assert!(tip(&mut bench).starts_with("Drag a body slowly"));
    bench.drag([-13.25, 7.75], [-10.8, 7.75], NONE, 0.3);
    bench.idle(0.1);

    press(&mut bench, Key::N, icons::SKIP_FORWARD);
    bench.idle(1.0);
    bench.assert_shows("Equal and opposite impulses");

    press(&mut bench, Key::E, "ε");
    bench.idle(2.0);
    assert_eq!(relation(&mut bench), Relation::Touching);
    let field = bench.texts.iter().find(|(text, _)| text == "1e-4 m").unwrap().1;
    let [from, to] = [230.0, 150.0].map(|right| field.left_center() + vec2(right, 0.0));
    bench.drag_on_screen(from, to, NONE, 0.1);
    assert_eq!(relation(&mut bench), Relation::Separate);

    press(&mut bench, Key::C, icons::CIRCLE);
    let place = empty_place(&mut bench);
    bench.click_on_screen(PointerButton::Primary, place, NONE);
    let radius = bench.start()[start.len()].shape().radius().unwrap();
    assert!((0.5..=2.0).contains(&radius), "{radius}");

    press(&mut bench, Key::Home, icons::ARROW_COUNTER_CLOCKWISE);
    bench.idle(2.0);
    assert_eq!(tip(&mut bench), "");
    assert!(bench.world().bodies().take(start.len()).eq(start));
    assert_eq!(bench.world().relations()[3], Relation::Touching);
    assert_eq!(bench.state().sight().survey.relations[3], Relation::Touching, "ε is as it was");
    assert_eq!(bench.state().view.camera().scale, view.scale);

    bench.key(CTRL, Key::Q);
    assert!(bench.app.desk.is_closing, "nothing is asked");
}

#[test]
fn each_welcome_tip_does_what_it_says_with_keys() {
    for wait in [0.0, 0.7, 3.1, 8.0] {
        follow_the_tips(Bench::new("welcome"), false, wait);
    }
}

#[test]
fn each_welcome_tip_does_what_it_says_on_a_phone() {
    for wait in [0.0, 1.9] {
        follow_the_tips(Bench::new("welcome").resized(vec2(390.0, 720.0)), true, wait);
    }
}

#[test]
fn a_close_up_at_a_wall_stays_with_the_wall_as_epsilon_slides() {
    let ball = "[[body]]\nshape = \"circle\"\nradius = 1\n";
    let mut bench = Bench::with_file(&format!(
        "format = 2\n[world]\nwalls = [-9, -9, 9, 9]\n{ball}position = [0, 0]\nvelocity = [-4, 0]\n\
         {ball}position = [0, 5]\n"
    ));
    for key in [Key::N, Key::E] {
        bench.key(NONE, key);
        bench.idle(2.0);
    }
    bench.assert_shows("body 1 touches the wall");
    bench.run(Look::TryEpsilon(crate::geometry::Epsilon::new(1e-6).ok()));
    bench.idle(0.1);
    bench.assert_shows("body 1 is clear of the wall");
}

#[test]
fn a_body_that_is_dragged_out_nearly_level_with_another_is_level() {
    for (key, from, to) in [(Key::C, [-2.0, 0.1], [-1.0, 0.1]), (Key::R, [-3.0, -0.9], [-1.0, 1.1])]
    {
        let mut bench = Bench::new("empty");
        bench.key(NONE, key);
        bench.click([6.0, 0.0], NONE);
        bench.drag(from, to, NONE, 0.0);
        assert_eq!(bench.start()[1].position().y, bench.start()[0].position().y);
    }
}

#[test]
fn anything_but_play_in_welcome_is_asked_about_and_so_is_play_s_like_elsewhere() {
    let mut bench = Bench::new("welcome");
    bench.drag([-13.25, 7.75], [-13.0, 9.0], NONE, 0.0);
    assert!(!bench.is_edited());
    bench.set(Field::Mass, 7.0);
    bench.drag([-13.0, 9.0], [-13.25, 7.75], NONE, 0.0);
    assert!(bench.is_edited());
    [Key::Z; 2].into_iter().for_each(|key| bench.key(CTRL, key));
    assert!(!bench.is_edited());
    bench.key(CTRL, Key::Y);
    assert!(bench.is_edited());

    for mut bench in
        [Bench::new("empty"), Bench::with_file(crate::scene::catalogue::SCENES[0].text)]
    {
        bench.key(NONE, Key::C);
        bench.click([8.0, 9.5], NONE);
        assert!(bench.is_edited());
    }
}

#[test]
fn with_any_drawing_tool_a_drag_on_a_body_takes_it_and_alt_draws() {
    for key in [Key::C, Key::R, Key::D, Key::W, Key::U, Key::P, Key::S] {
        let mut bench = Bench::with_file(HEAD_ON);
        bench.key(NONE, key);
        bench.drag([-7.0, 0.0], [-7.0, 5.0], NONE, 0.0);
        bench.click([3.0, 0.0], NONE);
        assert!(bench.start().len() == 2 && bench.start()[0].position().y > 4.9, "{key:?}");
        bench.drag([3.0, 0.0], [8.0, -6.0], egui::Modifiers::ALT, 0.0);
        assert!(bench.start().len() > 2, "{key:?}");
    }
}

#[test]
fn a_click_in_a_sensor_still_adds_and_a_near_miss_of_a_moving_body_catches_it() {
    let mut bench = Bench::new("welcome");
    let count = bench.world().count();
    bench.key(NONE, Key::C);
    bench.click([1.5, 0.0], NONE);
    assert_eq!(bench.world().count(), count + 1);

    let mut bench = Bench::with_file(HEAD_ON);
    [Key::C, Key::Space].into_iter().for_each(|key| bench.key(NONE, key));
    let beside = bench.world().body(1).position() + DVec2::Y * 1.3;
    bench.drag(beside.into(), [3.0, 6.0], NONE, 0.0);
    assert!(bench.world().count() == 2 && bench.world().body(1).velocity().y > 5.0);
}

#[test]
fn home_never_leaves_a_blank_canvas_and_an_exact_touch_says_that_it_is_one() {
    let mut bench =
        Bench::with_file(&HEAD_ON.replace("[3, 0]\nvelocity = [-1", "[-5, 0]\nvelocity = [4"));
    let scale = bench.state().view.camera().scale;
    bench.key(NONE, Key::E);
    bench.idle(2.0);
    bench.assert_shows("no ε can part them");
    for away in [Look::Zoom(1.0, Pos2::ZERO), Look::Pan(vec2(5e3, 0.0))] {
        bench.run(away);
        bench.key(NONE, Key::Home);
        bench.idle(2.0);
        let camera = *bench.state().view.camera();
        assert!(camera.scale == scale && camera.rect.contains(bench.on_screen([-7.0, 0.0])));
    }
}

#[test]
fn a_slid_epsilon_is_said_and_can_be_kept() {
    let mut bench = Bench::with_file(HEAD_ON);
    bench.run(Look::TryEpsilon(crate::geometry::Epsilon::new(0.5).ok()));
    bench.idle(0.1);
    bench.assert_shows("ε is 0.5 m until");
    assert!(!bench.is_edited());
    bench.press("Keep it");
    bench.key(NONE, Key::Home);
    assert!(bench.is_edited() && bench.state().sight().epsilon().get() == 0.5);
}

#[test]
fn few_controls_are_in_view_at_the_start_and_after_the_first_click() {
    let mut bench = Bench::new("welcome");
    let at_the_start = bench.controls().len();
    bench.click([-9.0, -1.0], NONE);
    bench.idle(0.2);
    let after_a_click = bench.controls().len();
    bench.press("Show");
    assert_eq!([at_the_start, after_a_click, bench.controls().len()], [25, 32, 47]);
    assert!(bench.find("gap").is_none_or(|it| it.left() < 976.0), "ε waits for a contact");
}
