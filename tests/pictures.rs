//! `picture` and `animate`. The one test that needs Xvfb is run by
//! `cargo test --test pictures -- --ignored`.
#![cfg(feature = "window")]

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Output};

fn run(program: &str, line: &str, folder: &Path) -> Output {
    let mut command = Command::new(program);
    command.args(line.split_whitespace()).current_dir(folder).env_remove("DISPLAY");
    command.output().expect("the program is installed")
}

const TANGENCY: &str = env!("CARGO_BIN_EXE_tangency");

/// The width, and each pixel.
fn png(path: &Path) -> (usize, Vec<[u8; 3]>) {
    let mut reader = png::Decoder::new(File::open(path).unwrap()).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size()];
    let width = reader.next_frame(&mut bytes).unwrap().width as usize;
    (width, bytes.as_chunks().0.into())
}

#[test]
fn an_animation_starts_as_the_picture_of_that_moment_and_neither_needs_a_display() {
    let folder = tempfile::tempdir().unwrap();
    let look = "--size 320x200 --light --show velocity,lasting-trails";
    for line in [
        "picture right-angle --time 1 --output a.png",
        "animate right-angle --from 1 --time 2 --speed 2 --fps 10 --output a.gif",
    ] {
        let output = run(TANGENCY, &format!("{line} {look}"), folder.path());
        assert!(output.status.success() && output.stdout.is_empty(), "{output:?}");
    }
    let (width, picture) = png(&folder.path().join("a.png"));
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let file = File::open(folder.path().join("a.gif")).unwrap();
    let frames: Vec<_> = options.read_info(file).unwrap().into_iter().map(Result::unwrap).collect();
    assert_eq!((width, picture.len(), frames.len(), frames[0].delay), (320, 64_000, 6, 10));
    let pixels = frames[0].buffer.as_chunks::<4>().0.iter().zip(&picture);
    let worst = pixels.flat_map(|(a, b)| (0..3).map(|k| a[k].abs_diff(b[k]))).max();
    assert!(worst < Some(16) && frames[1..].iter().all(|frame| frame.width > 20), "{worst:?}");
}

#[test]
fn bad_input_is_refused_and_a_failure_writes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("scene"), "format = 1").unwrap();
    for (line, status, words) in [
        ("animate pi --from 2 --time 1 --output a.gif", 2, "must end later than it starts"),
        ("animate pi --time 1e9 --output a.gif", 2, "the limit of 15,000 frames"),
        ("animate pi --time 1e-3 --output a.gif", 2, "shorter than one frame"),
        ("animate pi --time 1 --speed 0 --output a.gif", 2, "--speed"),
        ("animate pi --time 1 --fps 30 --output a.gif", 2, "10, 20, 25 or 50"),
        ("animate pi --time 1 --output a.mp4", 2, "must be a .gif file"),
        ("picture pi --show table --output a.png", 2, "one of velocity, momentum"),
        ("picture scene --output scene", 2, "a file of its own"),
        ("picture pie --output a.png", 2, "The nearest is `pi"),
        ("animate pi --time 1 --output missing/a.gif", 1, "cannot write missing/a.gif"),
    ] {
        let output = run(TANGENCY, line, folder.path());
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(status) && message.contains(words),
            "{line}: {message}"
        );
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
#[ignore = "needs Xvfb"]
fn the_processor_draws_bodies_as_the_shaders_do() {
    // Each pattern and the dashes of a sensor, on a circle, a box and a polygon, inside walls that
    // mark out the scene in both pictures.
    let bodies = [
        "'rect'\nsize = [12, 7]\nangle = 20\nposition = [-5, 2]",
        "'polygon'\nvertices = [[0, 0], [9, 1], [3, 7]]\nposition = [-3, -7]\nkind = 'sensor'",
        "'circle'\nradius = 4\nposition = [9, 3]\nkind = 'sensor'",
        "'circle'\nradius = 2\nposition = [9, 3]",
    ];
    let bodies = bodies.map(|body| format!("[[body]]\nshape = {body}\n")).concat();
    let folder = tempfile::tempdir().unwrap();
    // A picture adds 4% of the view's height all round. The window's canvas is 840 points wide
    // here, of which it keeps 40 clear. So both have 25 pixels to the metre, at one pixel a point.
    for (name, view) in [("window", "-16, -9, 16, 9"), ("picture", "-15.2, -10, 15.2, 10")] {
        let text =
            format!("format = 1\n[world]\nwalls = [-14, -9, 14, 9]\nview = [{view}]\n{bodies}");
        fs::write(folder.path().join(name), text).unwrap();
    }
    let shot = format!("-a {TANGENCY} shot window --size 1188x800 --output a.png");
    assert!(run("xvfb-run", &shot, folder.path()).status.success());
    assert!(
        run(TANGENCY, "picture picture --size 800x560 --output b.png", folder.path())
            .status
            .success()
    );

    let [(wide, window), (narrow, picture)] =
        ["a.png", "b.png"].map(|name| png(&folder.path().join(name)));
    let differing = |(left, top): (usize, usize)| {
        let inside = (60..500).flat_map(|y| (55..745).map(move |x| (x, y)));
        let differs = |&(x, y): &(usize, usize)| {
            let (a, b) = (window[(top + y) * wide + left + x], picture[y * narrow + x]);
            (0..3).any(|k| a[k].abs_diff(b[k]) > 40)
        };
        inside.filter(differs).count()
    };
    // How far down the scene stands depends on the heights of the window's bars.
    let counts: Vec<usize> = (90..140).map(|top| differing((64, top))).collect();
    let (best, worst) = (counts.iter().min().unwrap(), counts.iter().max().unwrap());
    assert!(*best < 300 && *worst > 10_000, "{counts:?}");
}
