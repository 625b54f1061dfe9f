//! Files of past releases, which every later one must open.

use tangency::DVec2;
use tangency::geometry::{Epsilon, Shape};
use tangency::scene::Scene;
use tangency::sim::{Body, Kind, Settings, Solver};

const SCENE: &str = include_str!("fixtures/scene-format-1.toml");

fn load(bytes: &[u8]) -> Scene {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    Scene::load(&file).unwrap()
}

fn assert_whole(scene: &Scene) {
    let world = scene.world();
    let settings = Settings::default()
        .with_solver(Solver::Stepped)
        .with_epsilon(Epsilon::new(0.001).unwrap())
        .with_gravity(DVec2::new(0.5, -9.81))
        .with_restitution(0.75)
        .with_friction(0.25)
        .with_rotation(true)
        .with_dt(0.01)
        .with_walls(DVec2::new(-16.0, -9.0), DVec2::new(16.0, 9.0));
    assert_eq!(*world.settings(), settings);

    let bodies: Vec<Body> = world.bodies().collect();
    let [ball, block, sensor, filled @ ..] = &bodies[..] else { panic!("too few bodies") };
    let circle = |radius| Shape::circle(radius).unwrap();
    let placed =
        |body: &Body| (body.shape(), body.kind(), body.position().to_array(), body.angle());
    assert_eq!(placed(ball), (circle(1.5), Kind::Dynamic, [0.1, -2e-300], 0.0));
    assert_eq!(
        (ball.name(), ball.velocity(), ball.mass(), ball.spin()),
        (Some("Größe 圆"), DVec2::new(3.0, 4.0), 2.0, 45.0)
    );
    assert_eq!(placed(block), (Shape::rect(2.0, 1.0).unwrap(), Kind::Fixed, [4.0, 0.0], 30.0));
    assert_eq!(placed(sensor), (circle(2.0), Kind::Sensor, [9.0, 0.0], 0.0));

    assert_eq!(filled.len(), 20);
    for body in filled {
        assert_eq!((body.shape(), body.mass()), (Shape::rect(0.5, 0.25).unwrap(), 3.0));
        assert!((body.velocity().length() - 5.0).abs() < 1e-12);
        assert!((body.position().x + 10.0).abs() < 5.0 && body.position().y.abs() < 8.0);
    }
}

#[test]
fn a_scene_of_format_1_opens_whole() {
    assert_whole(&Scene::parse(SCENE).unwrap());
}

#[test]
fn it_opens_the_same_however_an_editor_saved_it() {
    let crlf = SCENE.lines().collect::<Vec<_>>().join("\r\n");
    let marked = format!("\u{feff}{crlf}");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect();
    let expected: Vec<Body> = Scene::parse(SCENE).unwrap().world().bodies().collect();
    for bytes in [
        format!("\u{feff}{SCENE}").into_bytes(),
        crlf.into_bytes(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ] {
        let scene = load(&bytes);
        assert_whole(&scene);
        assert_eq!(scene.world().bodies().collect::<Vec<_>>(), expected);
    }
}

#[test]
fn a_lesson_of_format_1_is_a_scene_too() {
    let world = load(include_bytes!("fixtures/lesson-format-1.toml")).world();
    let names: Vec<_> = world.bodies().map(|body| body.name().unwrap().to_owned()).collect();
    assert_eq!(names, ["cue", "target"]);
}

#[test]
fn a_scene_with_vertices_and_an_arena_opens_whole() {
    let world = load(include_bytes!("fixtures/scene-format-1-shapes.toml")).world();
    assert_eq!(
        *world.settings(),
        Settings::default().with_rotation(false).with_arena(DVec2::new(1.0, -0.5), 20.0)
    );

    let at = DVec2::new;
    let triangle = Shape::polygon(&[at(0.0, 3.0), at(1.5, 1.5), at(3.0, -0.0), at(0.0, 0.0)]);
    let capsule = Shape::capsule(at(-1.0, 0.0), at(1.0, 0.1), 0.5);
    let floor = Shape::segment(at(0.0, 0.0), at(-6.0, 1e-300));
    let gate = Shape::segment(at(0.0, -1.0), at(0.0, 1.0));
    let listed = [
        Body::new(triangle.unwrap(), at(8.0, 0.0)).with_angle(30.0).with_velocity(at(-1.0, 0.5)),
        Body::new(capsule.unwrap(), at(0.0, 4.0)),
        Body::new(floor.unwrap(), at(0.0, -4.0)).with_kind(Kind::Fixed),
        Body::new(gate.unwrap(), at(4.0, 4.0)).with_kind(Kind::Sensor),
    ];
    let bodies: Vec<Body> = world.bodies().collect();
    assert_eq!((&bodies[..4], bodies.len(), bodies[0].mass()), (&listed[..], 44, 4.5));
    assert_eq!(
        (bodies[43].position(), bodies[43].mass()),
        (at(-9.780805127832451, -11.546178257369508), 0.5)
    );
}

const RAMP: &str = include_str!("fixtures/scene-format-2.toml");

/// A disc that rolls gains two thirds of the speed of one that slides freely. With rotation off,
/// friction holds it back by μ·g·cos θ.
#[test]
fn a_ball_rolls_in_format_2_and_slides_in_format_1() {
    let old = RAMP.replace("format = 2", "format = 1");
    for (text, speed) in [(RAMP, 4.0), (&old, 2.0)] {
        let mut world = Scene::parse(text).unwrap().world().clone();
        world.advance_to(1.0).unwrap();
        let got = world.bodies().next().unwrap().velocity().length();
        assert!((got - speed).abs() < 1e-6, "{got}");
    }
}

#[test]
fn format_1_has_rotation_off_however_its_world_is_written_and_a_fault_keeps_its_line() {
    let worlds = [
        ("", false),
        ("[world]\n", false),
        ("[world] # rotation = true\nfriction = 0.5\n", false),
        ("world = { friction = 0.5 }\n", false),
        ("world.friction = 0.5\n", false),
        ("[world]\nrotation = true\n", true),
        ("[World]\nRotation = true\n", true),
    ];
    for ((world, turns), ending) in worlds.into_iter().flat_map(|it| [(it, "\n"), (it, "\r\n")]) {
        let text = |radius: i32| {
            let body = format!("[[body]]\nshape = 'circle'\nposition = [0, 0]\nradius = {radius}");
            format!("format = 1\n{world}{body}").replace('\n', ending)
        };
        assert_eq!(Scene::parse(&text(1)).unwrap().world().settings().rotation(), turns, "{world}");
        let refusal = Scene::parse(&text(-1)).unwrap_err().to_string();
        assert!(
            refusal.contains(&format!("line {}:", text(-1).lines().count())),
            "{world}{refusal}"
        );
    }
}
