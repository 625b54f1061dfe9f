//! What the canvas and the inspector say.

use egui::{Key, Rect, vec2};

use super::bench::{Bench, CTRL, HEAD_ON, NONE};
use crate::app::sandbox::{Build, Field, Time};
use crate::geometry::{Epsilon, Relation};
use crate::sim::Solver;

#[test]
fn impacts_can_be_walked_forward_and_back() {
    let mut bench = Bench::new("pi");
    let mut walk = |key| {
        bench.key(NONE, key);
        (bench.world().collisions(), bench.world().time())
    };
    let forward = [Key::N; 3].map(&mut walk);
    assert_eq!(forward.map(|stop| stop.0), [1, 2, 3]);
    assert_eq!(walk(Key::N), forward[2]);
    assert_eq!([Key::B; 2].map(walk), [forward[1], forward[0]]);
}

#[test]
fn a_paused_window_asks_for_no_frames() {
    let mut bench = Bench::new("welcome");
    bench.key(NONE, Key::CloseBracket);
    bench.idle(1.0);
    assert!(!bench.frame(Vec::new()));
}

#[test]
fn a_hit_glows_and_fades_without_changing_the_counts() {
    let mut bench = Bench::with_file(HEAD_ON);
    bench.key(NONE, Key::Space);
    let mut glows = Vec::new();
    for wait in [1.8, 0.3, 0.2, 0.6] {
        bench.idle(wait);
        glows.push(bench.state().playback.recording().glow(1));
        assert_eq!(bench.state().sight().counts, [2, 0, 0, 0]);
    }
    assert!(
        glows[0] == 0.0 && glows[1] > glows[2] && glows[2] > 0.0 && glows[3] == 0.0,
        "{glows:?}"
    );
}

#[test]
fn each_body_has_its_own_signed_velocities() {
    let mut bench = Bench::with_file(HEAD_ON);
    bench.key(NONE, Key::N);
    bench.idle(1.0);
    let heavy = bench.find("heavy, 2 kg\nbefore +3 m/s\nafter +0.333 m/s").unwrap();
    let light = bench.find("light, 1 kg\nbefore −1 m/s\nafter +4.33 m/s").unwrap();
    let point = bench.on_screen([0.0, 0.0]);
    assert!(heavy.center().x < point.x && point.x < light.center().x);
}

#[test]
fn no_text_covers_the_bodies_that_hit_on_a_small_projector() {
    let mut scenes: Vec<Bench> =
        ["welcome", "billiards", "impulse", "pinball"].map(Bench::new).into();
    scenes.extend([-8, 0, 8].map(|y| {
        Bench::with_file(
            &HEAD_ON
                .replace("7, 0]", &format!("7, {y}]"))
                .replace("[3, 0]\nv", &format!("[3, {y}]\nv")),
        )
    }));
    for mut bench in scenes {
        bench.size = vec2(1024.0, 768.0);
        bench.key(NONE, Key::F5);
        for _ in 0..3 {
            bench.key(NONE, Key::N);
            bench.idle(1.0);
            let Some(&impact) = bench.state().playback.impacts_on_show().first() else { continue };
            let card = bench
                .context
                .memory(|memory| memory.area_rect(egui::Id::unique("impact card")))
                .unwrap();
            let camera = *bench.state().view.camera();
            let bodies = [Some(impact.first), impact.second.index()]
                .into_iter()
                .zip(impact.inverse_masses());
            let moving: Vec<usize> =
                bodies.filter_map(|(index, inverse)| index.filter(|_| inverse > 0.0)).collect();
            for figure in moving.iter().map(|&index| bench.world().figure(index)) {
                let rect = camera.screen_rect(&figure.bounds(0.0));
                assert!(
                    camera.rect.contains_rect(rect) && !card.intersects(rect),
                    "{rect} and {card}"
                );
                let covers = |text: &Rect| {
                    figure.distance_to(camera.to_world(text.clamp(rect.center()))) < 0.0
                };
                assert_eq!(bench.texts.iter().find(|(_, text)| covers(text)), None);
            }
            assert_eq!(
                bench.texts.iter().filter(|(text, _)| text.contains("\nafter ")).count(),
                moving.len()
            );
        }
    }
}

#[test]
fn the_inspector_agrees_with_the_canvas() {
    let mut bench = Bench::with_file(HEAD_ON);
    bench.select(&[1]);
    bench.set(Field::X, 15.0);
    bench.assert_shows("light touches the wall");

    let mut bench = Bench::new("welcome");
    bench.run(Time::Seek(1.3));
    for index in 0..bench.world().count() {
        bench.select(&[index]);
        let sight = bench.state().sight();
        assert_eq!(sight.contact.unwrap().relation, sight.survey.relations[index]);
    }
}

#[test]
fn numbers_are_short_until_they_are_entered() {
    let mut bench = Bench::with_file(&HEAD_ON.replace("[-1, 0]", "[-0.0, 0]"));
    bench.select(&[1]);
    assert!(bench.find("-0").is_none() && bench.find("−0").is_none());
    bench.press("World");
    bench.unfold("Advanced");
    assert!(bench.find("0.01666").is_none());
    bench.press("0.01667 s");
    bench.assert_shows("0.016666666666666666");
}

#[test]
fn one_key_flies_to_the_band_and_back() {
    let mut bench = Bench::new("welcome");
    let home = *bench.state().view.camera();
    bench.key(NONE, Key::E);
    bench.idle(2.0);
    let band_share = |bench: &mut Bench| {
        let (state, camera) =
            (&*bench.state(), |state: &crate::app::sandbox::State| *state.view.camera());
        let (camera, contact) = (camera(state), state.sight().contact.unwrap());
        assert!(camera.rect.contains(camera.to_screen(contact.near.on_first)));
        (
            2.0 * state.sight().epsilon().get() * camera.scale / f64::from(camera.rect.height()),
            contact.relation,
        )
    };
    let (share, relation) = band_share(&mut bench);
    assert!((0.3..0.5).contains(&share) && relation == Relation::Touching, "{share}");

    let settings = bench.world().settings().with_epsilon(Epsilon::new(1e-5).unwrap());
    bench.run(Build::Configure(settings, None));
    let (share, relation) = band_share(&mut bench);
    assert!(share > 0.09 && relation == Relation::Separate, "{share}");

    bench.run(Build::Configure(settings.with_epsilon(Epsilon::new(1e-12).unwrap()), None));
    assert_eq!(band_share(&mut bench).1, Relation::Separate);

    bench.key(NONE, Key::E);
    bench.idle(2.0);
    assert!(*bench.state().view.camera() == home);
}

#[test]
fn captions_are_not_names_and_tips_outlast_a_drag() {
    let mut bench = Bench::new("welcome");
    bench.drag([-13.25, 7.75], [-10.5, 7.75], NONE, 0.0);
    bench.idle(0.1);
    bench.assert_shows("body 2 overlaps body 3");
    bench.assert_shows("Grab anything and throw it.");
}

#[test]
fn the_tip_to_stir_the_pile_gives_way_once_that_is_done() {
    let mut bench = Bench::new("pile");
    bench.idle(0.1);
    bench.assert_shows("to stir the pile");
    let from = bench.world().body(0).position();
    bench.drag(from.into(), (from + 1.0).into(), egui::Modifiers::SHIFT, 0.3);
    bench.idle(0.1);
    bench.assert_shows("to watch restitution and friction");
}

#[test]
fn a_ball_that_sticks_on_a_slope_gets_a_hint_and_one_on_the_floor_does_not() {
    for (angle, is_stuck) in [(-15, true), (0, false)] {
        let mut bench = Bench::with_file(&format!(
            "format = 1\n[world]\ngravity = [0, -10]\nfriction = 0.6\nrestitution = 0
            [[body]]\nshape = 'rect'\nsize = [30, 1]\nposition = [0, 0]\nangle = {angle}\nkind = 'fixed'
            [[body]]\nshape = 'circle'\nradius = 1\nposition = [0, 1.6]"
        ));
        bench.play(1.5);
        assert_eq!(bench.find("cannot roll while rotation is off").is_some(), is_stuck);
        if is_stuck {
            bench.press("Turn it on");
            bench.play(1.0);
            assert!(bench.world().body(1).velocity().x > 1.0);
        }
    }
}

#[test]
fn rotation_is_on_in_welcome_and_in_a_new_scene_but_off_in_a_file() {
    let mut bench = Bench::new("welcome");
    bench.run(Time::Seek(20.0));
    let world = bench.world();
    assert_eq!((world.solver(), world.warnings()), (Solver::Exact, &[][..]));
    // Its hits are smooth, so they turn boxes and no circles.
    let spinning: Vec<_> = world.bodies().filter(|body| body.spin().abs() > 1e-6).collect();
    assert!(spinning.len() > 3 && spinning.iter().all(|body| body.shape().size().is_some()));

    let mut bench = Bench::with_file(HEAD_ON);
    assert!(!bench.world().settings().rotation);
    bench.key(CTRL, Key::N);
    assert!(bench.world().count() == 0 && bench.world().settings().rotation);
}

#[test]
fn the_status_line_has_every_warning_of_a_run_and_a_click_gives_their_full_text() {
    let ball = "[[body]]\nshape = 'circle'\nradius = 1\nposition = [0, 0]";
    let falling = "gravity = [0, -10]\nfriction = 0.3\nwalls = [-9, -1, 9, 9]";
    for (scene, headlines) in [
        (format!("{ball}\nspin = 9\n{ball}"), &["spin needs rotation on", "moved apart"][..]),
        (format!("walls = [-1, -1, 2, 1]\n{ball}\n{ball}"), &["no room to part"]),
        (format!("walls = [-1, -5, 1, 5]\n{ball}\nvelocity = [1, 1]"), &["a wedged body"]),
        (
            format!("solver = 'textbook'\ndt = 0.2\ngravity = [0, -10]\nfriction = 0.3\n{ball}"),
            &["friction and rotation are ignored", "the energy is off by over 1%"],
        ),
    ] {
        let mut bench = Bench::with_file(&format!("format = 1\n[world]\n{scene}"));
        bench.run(Time::Seek(0.5));
        headlines.iter().for_each(|headline| bench.assert_shows(headline));
        bench.press(headlines[0]);
        for warning in bench.world().warnings() {
            assert_eq!(bench.find(&warning.to_string()).is_none(), warning.kind().hands_over());
        }
    }

    // That lasting contact is stepped is no fault, so it is said only among the solver's settings.
    let mut bench =
        Bench::with_file(&format!("format = 1\n[world]\n{falling}\n{ball}\nvelocity = [3, 0]"));
    bench.run(Time::Seek(0.5));
    bench.press("World");
    assert!(bench.find("slides, rolls or tips").is_none());
    bench.unfold("Advanced");
    bench.assert_shows(
        "in small steps, because a body rests on something and slides, rolls or tips",
    );
}
