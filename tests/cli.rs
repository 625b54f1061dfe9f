//! `run`, `scenes` and the commands that need a display, run as a user runs them.

use std::fs;
use std::io::Read;
use std::process::{Command, Output, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

/// Two equal balls. The first meets the second at t = 1, and stops.
const PAIR: &str = r#"format = 1

[[body]]
name = "=1+1"
shape = "circle"
radius = 1
position = [-4, 0]
velocity = [2, 0]
mass = 1

[[body]]
name = "目标, \"two\""
shape = "circle"
radius = 1
position = [0, 0]
mass = 1
"#;

/// A folder that holds `pair.toml`, in which the program runs with no display.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("pair.toml", PAIR);
        folder
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn file_count(&self) -> usize {
        fs::read_dir(self.0.path()).unwrap().count()
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tangency"));
        command.args(line.split_whitespace()).current_dir(self.0.path()).env_remove("DISPLAY");
        command
    }

    fn output(&self, line: &str) -> String {
        let done = self.command(line).output().unwrap();
        assert!(done.status.success(), "{line}: {}", String::from_utf8_lossy(&done.stderr));
        assert_eq!(done.stderr, b"");
        String::from_utf8(done.stdout).unwrap()
    }

    fn column(&self, file: &str, name: &str) -> Vec<String> {
        let mut reader = csv::Reader::from_path(self.0.path().join(file)).unwrap();
        let at = reader.headers().unwrap().iter().position(|header| header == name).unwrap();
        reader.records().map(|row| row.unwrap()[at].to_owned()).collect()
    }

    fn assert_fails(&self, line: &str, status: i32, words: &[&str]) {
        assert_failed(&self.command(line).output().unwrap(), status, words);
    }
}

fn assert_failed(done: &Output, status: i32, words: &[&str]) {
    let message = String::from_utf8_lossy(&done.stderr);
    assert_eq!((done.status.code(), &done.stdout[..]), (Some(status), &b""[..]), "{message}");
    assert!(words.iter().all(|word| message.contains(word)), "{words:?} in {message}");
}

#[test]
fn json_gives_the_end_state() {
    let report: Value =
        serde_json::from_str(&Folder::new().output("run pair.toml --time 2 --json")).unwrap();
    let body = |name, x, vx| {
        json!({"name": name, "mass": 1.0, "position": [x, 0.0], "velocity": [vx, 0.0],
               "angle": 0.0, "spin": 0.0, "relation": "separate"})
    };
    let expected = json!({
        "time": 2.0, "solver": "exact", "collisions": 1, "warnings": [],
        "energy": {"start": 2.0, "end": 2.0},
        "kinetic_energy": {"start": 2.0, "end": 2.0},
        "momentum": {"start": [2.0, 0.0], "end": [2.0, 0.0]},
        "angular_momentum": {"start": 0.0, "end": 0.0},
        "bodies": [body("=1+1", -2.0, 0.0), body("目标, \"two\"", 2.0, 2.0)],
    });
    assert_eq!(report, expected);
}

#[test]
fn potential_energy_is_measured_from_the_floor_as_in_the_window() {
    let folder = Folder::new();
    let world = "format = 2\n[world]\ngravity = [0, -10]\nwalls = [-9, -4, 9, 4]";
    let ball = "[[body]]\nshape = 'circle'\nradius = 1\nmass = 2\nposition = [0, -1]";
    folder.write("drop.toml", &format!("{world}\n{ball}"));
    let report: Value =
        serde_json::from_str(&folder.output("run drop.toml --time 0.5 --json")).unwrap();
    assert_eq!(report["energy"], json!({"start": 60.0, "end": 60.0}));
}

#[test]
fn writing_files_does_not_change_a_run() {
    let folder = Folder::new();
    for solver in ["exact", "stepped", "textbook"] {
        let line = format!("run welcome --time 3 --json --solver {solver}");
        let plain = folder.output(&line);
        assert!(plain.contains(&format!("\"solver\":\"{solver}\"")));
        assert_eq!(plain, folder.output(&format!("{line} --events e.csv --trace t.csv")));
    }
}

#[test]
fn the_table_has_totals_and_a_row_for_each_body() {
    let table = Folder::new().output("run pair.toml --time 2");
    let rows: Vec<Vec<&str>> = table.lines().map(|row| row.split_whitespace().collect()).collect();
    assert!(rows.contains(&vec!["collisions", "1"]), "{table}");
    assert!(
        rows.contains(&vec!["=1+1", "1", "-2", "0", "0", "0", "0", "0", "separate"]),
        "{table}"
    );
}

#[test]
fn events_has_a_row_for_the_impact_and_names_stay_text() {
    let folder = Folder::new();
    folder.output("run pair.toml --time 2 --events e.csv");
    for (name, value) in [
        ("time", "1"),
        ("name1", "'=1+1"),
        ("name2", "目标, \"two\""),
        ("x", "-1"),
        ("normal_x", "1"),
        ("impulse", "2"),
        ("vx1_before", "2"),
        ("vx1_after", "0"),
        ("vx2_after", "2"),
        ("energy_after", "2"),
    ] {
        assert_eq!(folder.column("e.csv", name), [value], "{name}");
    }
}

#[test]
fn a_trace_has_the_start_each_interval_and_the_end() {
    let folder = Folder::new();
    folder.output("run pair.toml --time 2 --trace t.csv --interval 0.75");
    assert_eq!(folder.column("t.csv", "time"), ["0", "0", "0.75", "0.75", "1.5", "1.5", "2", "2"]);
    assert_eq!(folder.column("t.csv", "x"), ["-4", "0", "-2.5", "0", "-2", "1", "-2", "2"]);
    assert_eq!(folder.column("t.csv", "name")[0], "'=1+1");
}

#[test]
fn an_output_that_cannot_be_made_leaves_the_other_whole() {
    let folder = Folder::new();
    folder.write("e.csv", "old");
    folder.assert_fails("run pair.toml --time 2 --events e.csv --trace no/t.csv", 1, &["t.csv"]);
    assert_eq!((folder.read("e.csv").as_str(), folder.file_count()), ("old", 2));
}

/// A limit on the size of files stands in for a full disk.
#[cfg(unix)]
#[test]
fn a_write_that_fails_midway_leaves_the_old_file_whole() {
    let folder = Folder::new();
    folder.write("t.csv", "old");
    let script = "trap '' XFSZ; ulimit -f 8; exec \"$0\" run welcome --time 10 --trace t.csv";
    let done = Command::new("sh")
        .args(["-c", script, env!("CARGO_BIN_EXE_tangency")])
        .current_dir(folder.0.path())
        .output()
        .unwrap();
    assert_failed(&done, 1, &["cannot write t.csv"]);
    assert_eq!((folder.read("t.csv").as_str(), folder.file_count()), ("old", 2));
}

#[test]
fn a_bad_file_is_refused_with_its_line_and_field() {
    let folder = Folder::new();
    for (from, to, words) in [
        ("radius = 1", "radius = -1", &["bad.toml", "line 6", "radius", "above zero"][..]),
        ("velocity", "velocty", &["line 8", "velocty", "`velocity`"]),
        ("[-4, 0]", "[nan, 0]", &["line 7", "position"]),
        ("format = 1", "format = 3", &["line 1", "newer"]),
    ] {
        folder.write("bad.toml", &PAIR.replacen(from, to, 1));
        for line in ["run bad.toml --time 1", "bad.toml", "shot bad.toml --output x.png"] {
            folder.assert_fails(line, 2, words);
        }
    }
}

#[test]
fn bad_flags_are_refused() {
    let folder = Folder::new();
    folder.assert_fails("run pair.toml", 2, &["--time"]);
    folder.assert_fails("run pair.toml --time -1", 2, &["--time", "limits"]);
    folder.assert_fails("run pair.toml --time 1 --solver fast", 2, &["exact, stepped or textbook"]);
    folder.assert_fails("run pair.toml --time 1e11 --solver textbook", 2, &["limit"]);
    folder.assert_fails("run biliards --time 1", 2, &["`billiards`"]);
    folder.assert_fails("welcome --size big", 2, &["1280x800"]);
    folder.assert_fails("run pair.toml --time 1 --events pair.toml", 2, &["a file of its own"]);
    assert_eq!(folder.read("pair.toml"), PAIR);
}

#[cfg(target_os = "linux")]
#[test]
fn without_a_display_the_message_offers_another_way() {
    let folder = Folder::new();
    for line in ["", "lab", "lesson pi", "shot welcome --output x.png"] {
        folder.assert_fails(line, 1, &["display", "run"]);
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = Folder::new();
    // The output is larger than a pipe holds, so the program is still writing when it closes.
    let mut command = folder.command("run brownian --time 0 --json");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 1]).unwrap();
    let done = child.wait_with_output().unwrap();
    assert_eq!((done.status.code(), &done.stderr[..]), (Some(0), &b""[..]));
}

#[test]
fn each_listed_scene_runs_by_its_name() {
    let folder = Folder::new();
    let list = folder.output("scenes");
    let names: Vec<&str> = list.lines().filter_map(|line| line.split(' ').next()).collect();
    assert!(names[0] == "welcome" && names.contains(&"cradle"), "{list}");
    for name in names {
        assert!(folder.output(&format!("run {name} --time 0.05")).starts_with("time"), "{name}");
    }
}

#[test]
fn two_spellings_of_one_output_are_refused() {
    let folder = Folder::new();
    fs::create_dir(folder.0.path().join("sub")).unwrap();
    folder.assert_fails(
        "run pair.toml --time 1 --events sub/../a.csv --trace ./a.csv",
        2,
        &["are both"],
    );
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("a.csv", folder.0.path().join("link.csv")).unwrap();
        folder.assert_fails(
            "run pair.toml --time 1 --events link.csv --trace a.csv",
            2,
            &["are both"],
        );
        std::os::unix::fs::symlink(".", folder.0.path().join("here")).unwrap();
        folder.assert_fails(
            "run pair.toml --time 1 --events here/a.csv --trace a.csv",
            2,
            &["are both"],
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn an_interrupted_run_leaves_no_draft() {
    for signal in ["-INT", "-TERM"] {
        let folder = Folder::new();
        // A test that runs in the background inherits an order to ignore Ctrl+C.
        let mut command = Command::new("env");
        command.args(["--default-signal", env!("CARGO_BIN_EXE_tangency")]).current_dir(&folder.0);
        let line = "run gas-1k --time 30000 --interval 10 --trace trace.csv";
        let mut run = command.args(line.split(' ')).spawn().unwrap();
        while folder.file_count() == 1 && run.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        let kill = format!("kill {signal} {}", run.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        assert_eq!((run.wait().unwrap().code(), folder.file_count()), (Some(130), 1));
    }
}

#[test]
fn files_in_a_code_page_of_windows_are_read() {
    let folder = Folder::new();
    let write = |name: &str, bytes: &[u8]| fs::write(folder.0.path().join(name), bytes).unwrap();
    write(
        "pairs.csv",
        b"name;x1;y1;r1;x2;y2;r2\r\nGr\xf6\xdfe der B\xe4lle, ber\xfchrend;0;0;1,5;3;0;1,5\r\n",
    );
    write(
        "hit.c",
        b"// distance au carr\xe9\nbool hit(Circle a, Circle b) { return hypot(a.x - b.x, a.y - b.y) <= a.r + b.r; }",
    );
    let judged = folder.output("classify pairs.csv --source hit.c");
    assert!(
        judged.ends_with("\"Größe der Bälle, berührend\",0,0,1.5,3,0,1.5,touching,,0,true\n"),
        "{judged}"
    );

    write("long.c", &vec![b' '; 1 << 20]);
    folder.assert_fails("classify pairs.csv --source long.c", 2, &["the limit of", "000 bytes"]);
}
