//! The real window, driven by a pointer and keys. It needs Xvfb, xdotool and OpenGL:
//! `cargo test --test window -- --ignored`.
#![cfg(all(feature = "window", target_os = "linux"))]

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use tangency::DVec2;
use tangency::scene::Scene;
use tangency::sim::{Body, Kind};

const SCENE: &str = r#"# Typed by hand.
format = 1

[world]
view = [-10, -10, 10, 10]

[[body]]
shape = "circle"
radius = 3 # large enough to hit
position = [0, 0]
"#;

/// A process that ends with the test, however that ends.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

/// An X server and a folder of the test's own.
struct Desktop {
    _server: Running,
    display: String,
    folder: tempfile::TempDir,
}

impl Desktop {
    fn new() -> Self {
        let mut server = Command::new("Xvfb");
        server.args(["-displayfd", "1", "-noreset", "-screen", "0", "1280x800x24"]);
        let mut server = Running(server.stdout(Stdio::piped()).spawn().expect("Xvfb is installed"));
        let mut number = String::new();
        BufReader::new(server.0.stdout.take().unwrap()).read_line(&mut number).unwrap();
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("scene.toml"), SCENE).unwrap();
        Self { _server: server, display: format!(":{}", number.trim()), folder }
    }

    fn command(&self, program: &str, line: &str) -> Command {
        let mut command = Command::new(program);
        command.args(line.split_whitespace()).current_dir(self.folder.path());
        command.env("DISPLAY", &self.display).env("XDG_DATA_HOME", self.folder.path());
        command
    }

    fn tangency(&self, line: &str) -> Command {
        self.command(env!("CARGO_BIN_EXE_tangency"), line)
    }

    /// Runs xdotool's commands one by one, with a pause after each as a hand would make.
    fn act(&self, lines: &[&str]) {
        for line in lines {
            assert!(
                self.command("xdotool", line).status().expect("xdotool is installed").success()
            );
            sleep(Duration::from_millis(400));
        }
    }

    fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Saves, and waits for the file's bodies to be as wanted.
    fn save_expecting(&self, what: &str, wanted: impl Fn(&[Body]) -> bool) {
        self.act(&["key ctrl+s"]);
        wait_for(what, || {
            let world = Scene::load(self.file("scene.toml")).unwrap().world();
            wanted(&world.bodies().collect::<Vec<_>>())
        });
    }

    fn picture(&self, name: &str) -> ([u32; 2], Vec<u8>) {
        let file = fs::File::open(self.file(name)).unwrap();
        let mut reader = png::Decoder::new(file).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size()];
        let frame = reader.next_frame(&mut bytes).unwrap();
        ([frame.width, frame.height], bytes)
    }
}

/// The bound is there only so that a broken window fails instead of hanging.
fn wait_for(what: &str, mut has_happened: impl FnMut() -> bool) {
    let happened = (0..600).any(|_| {
        sleep(Duration::from_millis(100));
        has_happened()
    });
    assert!(happened, "never saw {what}");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn dragging_undoing_and_spawning_reach_the_file() {
    let desktop = Desktop::new();
    let mut window = Running(desktop.tangency("scene.toml --paused").spawn().unwrap());
    // The theme's note appears once the window is taking keys.
    wait_for("the window answer a key", || {
        desktop.act(&["mousemove 500 200", "key t"]);
        desktop.file("tangency/light-theme").exists()
    });

    desktop.act(&["mousemove 510 385", "mousedown 1", "mousemove 580 340", "mousemove 650 285"]);
    desktop.act(&["mouseup 1"]);
    desktop.save_expecting("the ball up and to the right", |bodies| {
        bodies[0].position().cmpgt(DVec2::splat(2.0)).all()
    });
    let text = fs::read_to_string(desktop.file("scene.toml")).unwrap();
    assert!(text.starts_with("# Typed by hand.") && text.contains("# large enough"), "{text}");

    desktop.act(&["key ctrl+z"]);
    desktop.save_expecting("the ball back", |bodies| bodies[0].position() == DVec2::ZERO);

    desktop.act(&["key r", "mousemove 250 600", "click 1"]);
    desktop.save_expecting("a new rectangle", |bodies| {
        matches!(bodies, [_, new] if new.shape().size().is_some() && new.position().max_element() < 0.0)
    });

    desktop.act(&["key ctrl+a", "key ctrl+c", "key ctrl+v"]);
    desktop.save_expecting("two copies through the clipboard", |bodies| bodies.len() == 4);

    // The window is idle and has no unsaved edits, so it takes up the new text by itself.
    fs::write(desktop.file("scene.toml"), SCENE.replace("radius = 3", "radius = 1")).unwrap();
    desktop.act(&["sleep 2", "key w", "mousemove 200 150", "mousedown 1", "mousemove 400 200"]);
    desktop.act(&["mouseup 1"]);
    desktop.save_expecting("a ramp in the reloaded scene", |bodies| {
        matches!(bodies, [ball, ramp] if ball.shape().radius() == Some(1.0) && ramp.kind() == Kind::Fixed)
    });

    desktop.act(&["key ctrl+q"]);
    wait_for("the window close", || window.0.try_wait().unwrap().is_some());
    assert!(window.0.wait().unwrap().success());
}

#[test]
#[ignore = "needs Xvfb"]
fn a_shot_shows_the_scene_at_its_time() {
    let desktop = Desktop::new();
    let shot = |time: &str| {
        let line = format!("shot welcome --time {time} --size 900x600 --output shot.png");
        assert!(desktop.tangency(&line).status().unwrap().success());
        desktop.picture("shot.png")
    };
    let (first, again, later) = (shot("0"), shot("0"), shot("2"));
    assert_eq!(first.0, [900, 600]);
    assert!(first == again, "the same moment gives the same picture");
    let changed = first.1.iter().zip(&later.1).filter(|(a, b)| a != b).count();
    assert!(changed > first.1.len() / 100, "only {changed} bytes changed as the bodies moved");
}

#[test]
#[ignore = "needs Xvfb"]
fn a_polygon_is_drawn_as_the_rectangle_with_the_same_corners_is() {
    let desktop = Desktop::new();
    let shot = |shape: &str| {
        let body = format!("shape = {shape}\nangle = 25");
        let scene = SCENE.replace("shape = \"circle\"\nradius = 3", &body);
        fs::write(desktop.file("scene.toml"), scene).unwrap();
        assert!(desktop.tangency("shot scene.toml --output shot.png").status().unwrap().success());
        desktop.picture("shot.png").1
    };
    let rect = shot("'rect'\nsize = [12, 6]");
    let differing =
        |other: Vec<u8>| rect.iter().zip(other).filter(|(a, b)| a.abs_diff(*b) > 24).count();
    assert!(differing(shot("'polygon'\nvertices = [[6, 3], [-6, 3], [-6, -3], [6, -3]]")) < 50);
    assert!(differing(shot("'polygon'\nvertices = [[6, 3], [-6, 3], [-6, -3]]")) > 10_000);
}
