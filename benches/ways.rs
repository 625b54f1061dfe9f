//! The same work through each way in: `cargo bench --bench ways`. The browser's turn is
//! `tests/web/speed.js`.

mod support;

use std::fmt::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use rand::RngExt;
use support::{median, rng, seconds};
use tangency::scene::Scene;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const TURNS: usize = 3;

/// Built-in scenes, and the seconds that each is run for.
const RUNS: [(&str, f64); 6] = [
    ("billiards", 10_000.0),
    ("hanging-cradle", 100.0),
    ("pinball", 2_000.0),
    ("pile", 5.0),
    ("galton", 10.0),
    ("gas-100k", 5.0),
];

const COMMANDS: [&str; 7] = [
    "classify thousand.csv",
    "classify million.csv",
    "classify million.csv --as-typed",
    "check --recipe distance",
    "advise --extent 1000 --radius 10",
    "picture galton --output picture.png",
    "animate billiards --time 3 --output break.gif",
];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("thousand.csv"), pairs(1_000))?;
    std::fs::write(folder.path().join("million.csv"), pairs(1_000_000))?;
    let built = Command::new(env!("CARGO")).arg("build").current_dir(ROOT).status()?;
    assert!(built.success());
    let release = Path::new(env!("CARGO_BIN_EXE_tangency"));
    let plain = release.ancestors().nth(2).ok_or("no target folder")?.join("debug/tangency");

    let race = |arguments: &str| {
        let turn = |_| [release, &plain].map(|program| time(program, arguments, folder.path()));
        let turns: Vec<[f64; 2]> = (0..TURNS).map(turn).collect();
        let [release, plain] = [0, 1].map(|k| median(turns.iter().map(|it| it[k]).collect()));
        print!("{arguments:46} release {release:6.3} s; cargo run {:.2}×", plain / release);
        release
    };
    for (name, span) in RUNS {
        let release = race(&format!("run {name} --time {span}"));
        let scene = Scene::load(format!("{ROOT}/assets/scenes/{name}.toml"))?;
        let turn = |_| seconds(|| scene.world().advance_to(span).unwrap());
        println!("; library {:.2}×", median((0..TURNS).map(turn).collect()) / release);
    }
    for arguments in COMMANDS {
        race(arguments);
        println!();
    }
    Ok(())
}

fn time(program: &Path, arguments: &str, folder: &Path) -> f64 {
    let mut command = Command::new(program);
    command.args(arguments.split(' ')).current_dir(folder);
    command.stdout(Stdio::null()).stderr(Stdio::null());
    seconds(|| assert!(command.status().unwrap().success(), "{arguments}"))
}

/// A table of circles with all 17 digits, of which about half meet.
fn pairs(count: usize) -> String {
    let (mut table, mut rng) = (String::from("x1,y1,r1,x2,y2,r2\n"), rng());
    for _ in 0..count {
        let circle = [0.0..2.35, 0.0..2.35, 0.2..1.0_f64];
        let [[x1, y1, r1], [x2, y2, r2]] =
            [circle.clone(), circle].map(|circle| circle.map(|range| rng.random_range(range)));
        writeln!(table, "{x1},{y1},{r1},{x2},{y2},{r2}").unwrap();
    }
    table
}
