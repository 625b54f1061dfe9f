//! The window's work: `cargo bench --features bench --bench window [-- frame sleep map drawing]`.

mod support;

use std::path::Path;

use support::{median, seconds, wanted};
use tangency::bench::{Offscreen, drawing, verdict_maps};

fn main() -> Result<(), String> {
    if wanted("frame") {
        frame()?;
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

fn frame() -> Result<(), String> {
    let mut sandbox = Offscreen::open(Path::new("gas-100k"))?;
    let frames: Vec<[f64; 2]> =
        (0..240).map(|_| [seconds(|| sandbox.simulate()), seconds(|| sandbox.show())]).collect();
    let of = |part: fn(&[f64; 2]) -> f64| median(frames[60..].iter().map(part).collect()) * 1e3;
    let (simulating, showing, whole) =
        (of(|frame| frame[0]), of(|frame| frame[1]), of(|frame| frame[0] + frame[1]));
    println!(
        "a frame of 100,000 discs: {whole:.1} ms; {simulating:.1} to simulate and classify, {showing:.1} to fill the draw buffer"
    );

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
