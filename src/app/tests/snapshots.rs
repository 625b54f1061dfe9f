//! What is drawn, held to the pictures in `tests/snapshots`.
//!
//! After a change that is meant, run these with `UPDATE_SNAPSHOTS=1`, and look at the new pictures.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use egui::{Color32, ColorImage, Key, Rect, pos2};

use super::bench::{Bench, NONE};
use crate::app::sandbox::Time;
use crate::app::ui::{Theme, save_png};
use crate::lab::Case;
use crate::launch::Subject;

/// Systems round the edges of things differently. A pixel differs if a channel is off by more than
/// this, and a picture if more than so many pixels do. A changed digit is some 30.
const SHADE: u8 = 24;
const STRAY_PIXELS: usize = 8;

/// The dock, with the table and two plots.
const PLOTS: Rect = Rect::from_min_max(pos2(0.0, 472.0), pos2(1280.0, 738.0));

fn read_png(path: &Path) -> ColorImage {
    let file = File::open(path).unwrap_or_else(|fault| panic!("{}: {fault}", path.display()));
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size()];
    let frame = reader.next_frame(&mut bytes).unwrap();
    ColorImage::from_rgb([frame.width as usize, frame.height as usize], &bytes)
}

fn differs(a: Color32, b: Color32) -> bool {
    (0..3).any(|channel| a[channel].abs_diff(b[channel]) > SHADE)
}

#[track_caller]
fn assert_snapshot(name: &str, picture: &ColorImage) {
    let root = PathBuf::from(env!("CARGO_MANIFEST_DIR"));
    let kept = root.join(format!("tests/snapshots/{name}.png"));
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        return save_png(&kept, picture).unwrap();
    }
    let wanted = read_png(&kept);
    let pairs = wanted.pixels().iter().zip(picture.pixels());
    let strays = pairs.filter(|&(&a, &b)| differs(a, b)).count();
    if (wanted.width(), wanted.height()) != (picture.width(), picture.height())
        || strays > STRAY_PIXELS
    {
        let drawn = root.join(format!("target/snapshots/{name}.png"));
        fs::create_dir_all(root.join("target/snapshots")).unwrap();
        save_png(&drawn, picture).unwrap();
        panic!("{} differs from {} in {strays} pixels", drawn.display(), kept.display());
    }
}

impl Bench {
    /// A part of the window, once the pointer has gone and all that fades has.
    fn settled(&mut self, part: Rect) -> ColorImage {
        self.frame(vec![egui::Event::PointerGone]);
        self.idle(1.5);
        self.picture().region(&part, None)
    }
}

/// The most pixels of one colour that any column has, but for the few that hold a step.
fn thickest_line(picture: &ColorImage, colour: Color32) -> usize {
    let column = |x| (0..picture.height()).filter(|&y| !differs(picture[(x, y)], colour)).count();
    let mut counts: Vec<usize> = (0..picture.width()).map(column).collect();
    counts.sort_unstable();
    counts[counts.len() * 49 / 50]
}

fn with_plots() -> Bench {
    let mut bench = Bench::new("impulse");
    bench.measure();
    bench
}

#[test]
fn plots_step_at_the_impact_in_the_window_and_in_a_picture() {
    let (mut bench, folder) = (with_plots(), tempfile::tempdir().unwrap());
    bench.key(NONE, Key::N);
    assert_snapshot("plots-at-an-impact", &bench.settled(PLOTS));

    bench.run(Time::Seek(6.0));
    bench.press(crate::app::ui::icons::DOWNLOAD);
    bench.press("Save as a picture…");
    bench.press("4:3");
    bench.press("Save…");
    bench.save_at(&folder.path().join("plot.png"));
    let picture = read_png(&folder.path().join("plot.png"));
    assert_snapshot("plot-as-a-picture", &picture);
    // Whatever the snapshot holds, a line is no solid shape.
    let below_the_key = Rect::from_min_max(pos2(0.0, 120.0), pos2(1024.0, 768.0));
    let target = bench.state().stage(&Theme::DARK, crate::app::sandbox::Layout::Editing).tint(1);
    assert!((1..8).contains(&thickest_line(&picture.region(&below_the_key, None), target)));
}

#[test]
fn a_search_that_finds_no_impact_leaves_the_plots_as_they_were() {
    let mut bench = with_plots();
    bench.run(Time::Seek(6.0));
    let times = |bench: &mut Bench| -> Vec<f64> {
        bench.state().playback.recording().samples.iter().map(|sample| sample.time).collect()
    };
    let before = times(&mut bench);
    assert!(before.len() > 300);
    bench.key(NONE, Key::N);
    assert_eq!(bench.state().playback.playhead(), 6.0);
    assert_eq!(times(&mut bench), before);
}

#[test]
fn plots_keep_their_steps_through_a_long_run() {
    let mut bench = with_plots();
    bench.play(6.0);
    assert_snapshot("plots-after-six-seconds", &bench.settled(PLOTS));

    // Long enough for the oldest samples to be thinned many times over.
    bench.run(Time::Speed(10.0));
    bench.play(30.0);
    assert_snapshot("plots-after-five-minutes", &bench.settled(PLOTS));
    let samples = &bench.state().playback.recording().samples;
    let widest = samples.windows(2).map(|two| two[1].time - two[0].time).fold(0.0, f64::max);
    assert!(
        widest < 300.0 / 500.0,
        "{widest} s between two samples is over half a point of the plot"
    );
}

#[test]
fn the_impact_card_is_drawn_clear_of_any_notice() {
    for (scene, name) in [("impulse", "card-head-on"), ("off-centre", "card-with-spin")] {
        let mut bench = Bench::new(scene);
        bench.key(NONE, Key::N);
        bench.app.desk.notices.error("Something to say.");
        let canvas = Rect::from_min_max(pos2(44.0, 36.0), pos2(976.0, 738.0));
        assert_snapshot(name, &bench.settled(canvas));
        let area = |name| bench.context.memory(|it| it.area_rect(egui::Id::unique(name))).unwrap();
        assert!(!area("notices").intersects(area("impact card")));
    }
}

#[test]
fn the_welcome_scene_is_drawn() {
    let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1280.0, 800.0));
    assert_snapshot("welcome", &Bench::new("welcome").settled(whole));
}

#[test]
fn a_phone_has_the_canvas_first_and_then_a_sheet_or_the_card() {
    let mut bench = Bench::new("impulse").resized(egui::vec2(390.0, 720.0));
    let whole = Rect::from_min_size(pos2(0.0, 0.0), bench.size);
    bench.press(crate::app::ui::icons::CHART_LINE);
    assert_snapshot("phone-table", &bench.settled(whole));
    bench.key(NONE, Key::N);
    assert_snapshot("phone-card", &bench.settled(whole));
}

#[test]
fn each_kind_of_part_is_drawn() {
    let mut text = String::from("format = 2\n[world]\nwalls = [-16, -10, 16, 10]\n");
    for (x, y) in (0..12).map(|k| (k % 6 * 5 - 13, 2 - k / 6 * 8)) {
        text += &format!("[[body]]\nshape = 'circle'\nradius = 1\nposition = [{x}, {y}]\n");
    }
    for (table, keys) in [
        ("joint", "kind = 'rod'\nbodies = [1]\npoints = [[-13, 2], [-13, 8]]"),
        ("joint", "kind = 'rope'\nbodies = [2]\npoints = [[-8, 2], [-8, 8]]"),
        ("joint", "kind = 'rope'\nbodies = [2, 3]\nlength = 6.5"),
        ("joint", "kind = 'spring'\nbodies = [4]\npoints = [[2, 2], [2, 8]]\nstiffness = 9"),
        ("joint", "kind = 'pivot'\nbodies = [5]\npoints = [[7, 2.6]]"),
        ("joint", "kind = 'pivot'\nbodies = [6, 12]\npoints = [[14, -2]]"),
        ("joint", "kind = 'weld'\nbodies = [7, 8]"),
        ("joint", "kind = 'weld'\nbodies = [11]"),
        ("push", "body = 7\nforce = [0, 9]\nuntil = 2"),
        ("burst", "bodies = [9, 10]\ntime = 3\nenergy = 24"),
    ] {
        text += &format!("[[{table}]]\n{keys}\n");
    }
    let canvas_and_timeline = Rect::from_min_max(pos2(44.0, 80.0), pos2(976.0, 780.0));
    assert_snapshot("parts", &Bench::with_file(&text).settled(canvas_and_timeline));
}

#[test]
fn a_soft_hit_has_its_card_and_its_force_plot() {
    let mut bench = super::mechanics::with_a_hit_that_lasts(super::bench::HEAD_ON, "0.005");
    bench.idle(0.1);
    bench.press("plot the force");
    assert_snapshot(
        "soft-hit",
        &bench.settled(Rect::from_min_max(pos2(0.0, 36.0), pos2(1280.0, 738.0))),
    );
}

#[test]
fn the_lab_draws_each_shape() {
    for (name, [x, y], second) in [
        ("circle", ["x2", "y2"], "x2 = 3\ny2 = 1\nr2 = 1.5"),
        ("rectangle", ["x2", "y2"], "x2 = 3\ny2 = 1\nw2 = 3\nh2 = 2\nangle2 = 30"),
        ("point", ["x2", "y2"], "vertices2 = '2 1'"),
        ("segment", ["ax2", "ay2"], "vertices2 = '1 0 4 2'"),
        ("capsule", ["ax2", "ay2"], "vertices2 = '2 0 4 2'\nr2 = 0.5"),
        ("polygon", ["ax2", "ay2"], "vertices2 = '1 1 4 -0.5 4.5 1.5 3 3'"),
    ] {
        // The test takes every shape for a circle, so its map is wrong all around the others.
        let test = format!("formula = 'hypot({x} - x1, {y} - y1) <= 3.5'\nasks = 'not-separate'");
        let pair = format!("[pair]\nx1 = 0\ny1 = 0\nr1 = 2\n{second}");
        let case = Case::parse(&format!("format = 1\n{test}\n{pair}")).unwrap();
        let mut bench = Bench::new("empty");
        bench.app.desk.workspace.lab.wait_for_results();
        bench.app.desk.workspace.show(Subject::Case(case.into(), None));
        bench.idle(0.1);
        bench.key(NONE, Key::Home);
        let view = bench.context.read_response(crate::app::lab::canvas_id()).unwrap().rect;
        assert_snapshot(&format!("lab-{name}"), &bench.settled(view));
    }
}
