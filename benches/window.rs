//! The window's work: `cargo bench --features bench --bench window [-- large editing sleep map drawing]`.

mod support;

use std::path::Path;

use support::{median, seconds, wanted};
use tangency::bench::{Offscreen, drawing, verdict_maps};

fn main() -> Result<(), String> {
    if wanted("large") {
        large()?;
    }
    if wanted("editing") {
        editing()?;
    }
    if wanted("sleep") {
        sleep()?;
    }
    if wanted("map") {
        for (title, work) in verdict_maps() {
            println!(
                "256×256 verdict map, {:5.1} ms: {title}",
                median((0..21).map(|_| seconds(&work)).collect()) * 1e3
            );
        }
    }
    if wanted("drawing") {
        let [ours, theirs, empty] = drawing()?.map(|frames| median(frames) * 1e3);
        println!(
            "a frame of 10,000 circles: {ours:.1} ms as sprites, {theirs:.1} ms by draw_circle ({:.1}×); empty, {empty:.1} ms",
            theirs / ours
        );
    }
    Ok(())
}

/// The built-in gas, and one with ten times its bodies in ten times its room.
fn large() -> Result<(), String> {
    let folder = tempfile::tempdir().map_err(|fault| fault.to_string())?;
    let million = folder.path().join("million.toml");
    let text = include_str!("../assets/scenes/gas-100k.toml").replace("100000", "1000000");
    std::fs::write(&million, text.replace("324", "1025").replace("202", "639"))
        .map_err(|fault| fault.to_string())?;
    let spread = |mut frames: Vec<f64>| {
        frames.sort_by(f64::total_cmp);
        let [usual, slow] = [50, 95].map(|percent| frames[frames.len() * percent / 100] * 1e3);
        format!("{usual:.1} ms a frame, and {slow:.1} at the 95th percentile")
    };
    for (title, path) in [("100,000", Path::new("gas-100k")), ("1,000,000", &million)] {
        let mut sandbox = Offscreen::open(path)?;
        sandbox.play(6.0, false);
        for (doing, pans) in [("playing", false), ("playing and panning", true)] {
            let (frames, pace) = sandbox.play(6.0, pans);
            println!(
                "{title} discs, {doing}: {:.0}% of real time, {}",
                pace * 100.0,
                spread(frames)
            );
        }
        sandbox.pause();
        println!("{title} discs, paused and panning: {}", spread(sandbox.play(3.0, true).0));
    }
    Ok(())
}

fn editing() -> Result<(), String> {
    let mut sandbox = Offscreen::open(Path::new("gas-100k"))?;
    sandbox.play_a_second();
    println!("an edit and its undo: {:.0} ms", seconds(|| sandbox.edit_and_undo()) * 1e3);
    let folder = tempfile::tempdir().map_err(|fault| fault.to_string())?;
    let (path, mut outcome) = (folder.path().join("gas.toml"), Ok(()));
    let saving = seconds(|| outcome = sandbox.save(&path));
    outcome.clone()?;
    let loading = seconds(|| outcome = Offscreen::open(&path).map(drop));
    println!("saving every body: {saving:.2} s; loading them: {loading:.2} s");
    outcome
}

/// The work of a second of play, at its worst and once a scene has settled.
fn sleep() -> Result<(), String> {
    for title in ["pile", "galton"] {
        let (mut sandbox, mut costs, mut is_asleep) =
            (Offscreen::open(Path::new(title))?, Vec::new(), false);
        while !is_asleep && costs.len() < 30 {
            costs.push(seconds(|| is_asleep = sandbox.play_a_second()) * 1e3);
        }
        let later = median((0..9).map(|_| seconds(|| _ = sandbox.play_a_second())).collect()) * 1e3;
        let (after, worst) = (costs.len(), costs.into_iter().fold(0.0, f64::max));
        let state = if is_asleep { "at rest" } else { "still moving" };
        println!(
            "{title}: the worst second took {worst:.0} ms; {state} after {after} s, it takes {later:.1}"
        );
    }
    Ok(())
}
