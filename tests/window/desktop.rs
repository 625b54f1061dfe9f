//! An X server with a folder of its own, and a user's hands for it.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use tangency::scene::Scene;
use tangency::sim::Body;

pub const SCENE: &str = r#"# Typed by hand.
format = 1

[world]
view = [-10, -10, 10, 10]

[[body]]
shape = "circle"
radius = 3 # large enough to hit
position = [0, 0]
"#;

/// A process that ends with the test, however that ends.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

pub struct Desktop {
    /// What the system under test has to clear away while there is still a display.
    pub system: crate::System,
    _server: Running,
    pub display: String,
    folder: tempfile::TempDir,
}

/// The program, and the number of its window.
pub struct Window {
    pub process: Running,
    pub id: String,
}

impl Desktop {
    pub fn new() -> Self {
        Self::of_size("1400x900")
    }

    pub fn of_size(screen: &str) -> Self {
        let mut server = Command::new("Xvfb");
        server.args(["-displayfd", "1", "-noreset", "-screen", "0", &format!("{screen}x24")]);
        let mut server = Running(server.stdout(Stdio::piped()).spawn().expect("Xvfb is installed"));
        let mut number = String::new();
        BufReader::new(server.0.stdout.take().unwrap()).read_line(&mut number).unwrap();
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("scene.toml"), SCENE).unwrap();
        let display = format!(":{}", number.trim());
        Self { system: crate::System::new(), _server: server, display, folder }
    }

    pub fn command(&self, program: &str, line: &str) -> Command {
        let mut command = Command::new(program);
        command.args(line.split_whitespace()).current_dir(self.folder.path());
        command.env("DISPLAY", &self.display).env("XDG_DATA_HOME", self.folder.path());
        command.env("LC_ALL", "C.UTF-8");
        command
    }

    /// What a command prints, or nothing if it fails.
    pub fn output(&self, program: &str, line: &str) -> String {
        let output = self.command(program, line).output();
        let output = output.unwrap_or_else(|fault| panic!("{program} is not installed: {fault}"));
        String::from_utf8_lossy(&output.stdout).trim().into()
    }

    /// Sets a layout of X11's, before a window is opened.
    pub fn set_layout(&mut self, layout: &str) {
        // The server gives xdotool's keyboard a layout of its own at its first key.
        self.act(&["key shift"]);
        assert!(self.command("setxkbmap", layout).status().unwrap().success());
        self.system.expect_layout(layout, self.folder.path());
    }

    pub fn tangency(&self, line: &str) -> Command {
        self.system.tangency(self, line)
    }

    /// Opens `scene.toml`, paused, and returns once the window is taking keys.
    pub fn open(&self, options: &str) -> Window {
        let process =
            Running(self.tangency(&format!("scene.toml --paused {options}")).spawn().unwrap());
        let mut id = String::new();
        wait_for("the window, with the file's name as its title", || {
            id = self.output("xdotool", "search --onlyvisible --name ^scene.toml.*Tangency");
            !id.is_empty()
        });
        let window = Window { process, id };
        self.act(&[&window.point(500, 200), &format!("windowfocus {}", window.id)]);
        window
    }

    /// Runs xdotool's commands one by one, with a pause after each as a hand would make.
    pub fn act(&self, lines: &[&str]) {
        for line in lines {
            assert!(
                self.command("xdotool", line).status().expect("xdotool is installed").success()
            );
            sleep(Duration::from_millis(250));
        }
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn save_expecting(&self, what: &str, wanted: impl Fn(&[Body]) -> bool) {
        self.expect_after("key ctrl+s", what, wanted);
    }

    /// Some edits end a few frames after their keys, so this saves again until the file is right.
    pub fn expect_after(&self, save: &str, what: &str, wanted: impl Fn(&[Body]) -> bool) {
        wait_for(what, || {
            self.act(&[save]);
            let scene = Scene::load(self.file("scene.toml"));
            scene.is_ok_and(|scene| wanted(&scene.world().bodies().collect::<Vec<_>>()))
        });
    }

    pub fn expect_title(&self, window: &Window, start: &str) {
        let title = || self.output("xdotool", &format!("getwindowname {}", window.id));
        wait_for(&format!("the title {start}"), || title().starts_with(start));
    }

    /// The window's place and size on the screen: x, y, width and height.
    pub fn geometry(&self, window: &Window) -> [i32; 4] {
        let facts = self.output("xdotool", &format!("getwindowgeometry --shell {}", window.id));
        ["X=", "Y=", "WIDTH=", "HEIGHT="].map(|name| {
            facts.lines().find_map(|line| line.strip_prefix(name)?.parse().ok()).unwrap()
        })
    }

    pub fn picture(&self, name: &str) -> ([u32; 2], Vec<u8>) {
        let file = fs::File::open(self.file(name)).unwrap();
        let mut reader = png::Decoder::new(file).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size()];
        let frame = reader.next_frame(&mut bytes).unwrap();
        ([frame.width, frame.height], bytes)
    }
}

impl Window {
    /// The command that moves the pointer to a place in the window, or beyond it.
    pub fn point(&self, x: i32, y: i32) -> String {
        format!("mousemove --window {} -- {x} {y}", self.id)
    }
}

/// The bound is there only so that a broken window fails instead of hanging.
pub fn wait_for(what: &str, mut has_happened: impl FnMut() -> bool) {
    let started = std::time::Instant::now();
    while !has_happened() {
        assert!(started.elapsed() < Duration::from_secs(120), "never saw {what}");
        sleep(Duration::from_millis(100));
    }
}
