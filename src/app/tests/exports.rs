//! Pictures, animations and CSVs, saved as a user would save them.

use std::fs::{self, File};
use std::path::Path;

use egui::Key;

use super::bench::{Bench, CTRL, HEAD_ON, NONE};
use crate::app::actions::Action;
use crate::app::sandbox::{Look, Time};
use crate::app::ui::{Theme, icons};
use crate::lesson::Aid;

/// The heavy ball is pure red, and nothing else is.
fn scene() -> Bench {
    Bench::with_file(&HEAD_ON.replace("'heavy'", "'Größe'\ncolour = '#ff0000'"))
}

struct Image {
    width: usize,
    pixels: Vec<[u8; 3]>,
}

impl Image {
    fn of_png(path: &Path) -> Self {
        let mut reader = png::Decoder::new(File::open(path).unwrap()).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size()];
        let width = reader.next_frame(&mut bytes).unwrap().width as usize;
        Self { width, pixels: bytes.as_chunks().0.into() }
    }

    fn count(&self, colour: egui::Color32) -> usize {
        self.pixels.iter().filter(|pixel| pixel[..] == colour.to_array()[..3]).count()
    }

    /// The red ball's x in the world. The walls, 32 m apart, are in the middle, and it is 2 m wide.
    fn ball(&self) -> f64 {
        let red = self.pixels.iter().enumerate().filter(|(_, pixel)| **pixel == [255, 0, 0]);
        let xs: Vec<f64> = red.map(|(at, _)| (at % self.width) as f64 + 0.5).collect();
        let metre = (self.pixels.len() / self.width) as f64 / 21.6;
        (xs.iter().sum::<f64>() / xs.len() as f64 - self.width as f64 / 2.0) / metre
    }
}

#[test]
fn a_picture_is_the_scene_alone_at_the_chosen_size_and_at_the_moment_it_was_asked_for() {
    let mut bench = scene();
    let mut take = |name, size: &str, select: &[usize]| {
        bench.run(Time::Seek(1.0));
        bench.select(select);
        bench.key(CTRL, Key::P);
        bench.run(Time::Seek(1.5));
        bench.press(size);
        bench.press("Save…");
        let path = bench.path().with_file_name(name);
        bench.save_at(&path);
        Image::of_png(&path)
    };
    let [plain, selected, large] =
        [take("a.png", "720p", &[]), take("b.png", "720p", &[0]), take("c.png", "1080p", &[])];
    assert_eq!(
        [plain.width, plain.pixels.len(), large.pixels.len()],
        [1280, 1280 * 720, 1920 * 1080]
    );
    assert!((plain.ball() + 4.0).abs() < 0.02 && (large.ball() + 4.0).abs() < 0.02);
    assert!(plain.pixels == selected.pixels, "a selection leaves no mark");
    let corner = |image: &Image, left: usize| {
        (0..20)
            .all(|y| image.pixels[y * 1280 + left..][..100].iter().all(|it| *it == image.pixels[0]))
    };
    assert!(corner(&plain, 0) && corner(&plain, 1180), "there is no legend, and no button");
}

#[test]
fn a_picture_has_a_scale_and_a_clock_even_at_an_impact() {
    let mut bench = scene();
    bench.key(NONE, Key::N);
    let mut replica = crate::app::sandbox::Replica::of(bench.state());
    let output = bench.context.run_ui(Default::default(), |ui| replica.draw(ui, &Theme::DARK));
    let text = |clipped: &egui::epaint::ClippedShape| match &clipped.shape {
        egui::Shape::Text(text) => Some(text.galley.text().to_owned()),
        _ => None,
    };
    let texts: Vec<String> = output.shapes.iter().filter_map(text).collect();
    output.drop_without_applying_deltas();
    assert!(texts.iter().any(|it| it == "t = 2.00 s"), "{texts:?}");
    assert!(
        texts.iter().any(|it| it.strip_suffix(" m").is_some_and(|it| it.parse::<f64>().is_ok()))
    );
}

#[test]
fn an_animation_replays_the_timeline_with_its_throws_and_leaves_no_stain() {
    let mut bench = scene();
    bench.key(NONE, Key::Space);
    bench.drag([-7.0, 0.0], [-12.0, 5.0], NONE, 0.3);
    bench.run(Time::Seek(1.0));
    bench.app.pending.push(Action::ExportAnimation);
    bench.idle(0.1);
    bench.press("1/2×");
    bench.assert_shows("in 51 frames");
    bench.press("Save…");
    let path = bench.path().with_file_name("a.gif");
    bench.save_at(&path);

    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(File::open(path).unwrap()).unwrap();
    let (mut image, mut places) =
        (Image { width: 1280, pixels: vec![[0; 3]; 1280 * 720] }, Vec::new());
    let mut backgrounds = Vec::new();
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        assert_eq!(frame.delay, 4);
        let [left, top, width] = [frame.left, frame.top, frame.width].map(usize::from);
        for (k, &[r, g, b, alpha]) in frame.buffer.as_chunks().0.iter().enumerate() {
            if alpha > 0 {
                image.pixels[(top + k / width) * 1280 + left + k % width] = [r, g, b];
            }
        }
        places.push(image.ball());
        backgrounds.push(image.count(Theme::DARK.canvas));
    }
    assert_eq!(places.len(), 51);
    assert!(
        (places[0] + 7.0).abs() < 0.02
            && (places[50] - bench.world().body(0).position().x).abs() < 0.02
    );
    assert!(
        places[50] < -11.0 && backgrounds[0].abs_diff(backgrounds[50]) < 800,
        "{places:?} {backgrounds:?}"
    );
}

#[test]
fn a_long_animation_shows_its_progress_and_cancelling_it_leaves_no_file() {
    let mut bench = scene();
    bench.run(Time::Seek(500.0));
    bench.app.pending.push(Action::ExportAnimation);
    bench.idle(0.1);
    bench.press("1/2×");
    bench.assert_shows("past the limit of 15,000 frames");
    bench.press("2×");
    bench.press("Save…");
    bench.idle(0.1);
    bench.key(NONE, Key::Enter);
    while bench.find("Cancel").is_none() {
        bench.idle(0.1);
    }
    bench.assert_shows("Saving animation.gif…");
    bench.idle(0.1);
    bench.press("Cancel");
    assert!(bench.find("Saving").is_none());
    while fs::read_dir(bench.path().parent().unwrap()).unwrap().count() > 1 {
        assert!(!bench.path().with_file_name("animation.gif").exists());
        std::thread::yield_now();
    }
}

#[test]
fn a_plot_saves_as_a_picture_and_as_csv_and_each_csv_is_marked_for_excel() {
    let mut bench = scene();
    bench.run(Look::Aid(Aid::MomentumPlot, true));
    bench.run(Time::Seek(3.0));
    let [csv, png] = ["a.csv", "a.png"].map(|name| bench.path().with_file_name(name));
    bench.press(icons::DOWNLOAD);
    bench.press("Save as CSV…");
    bench.save_at(&csv);
    let text = fs::read_to_string(&csv).unwrap();
    let heading = "\u{feff}time (s),Größe: px (kg·m/s),light: px (kg·m/s),total: px (kg·m/s)";
    assert_eq!(text.lines().take(2).collect::<Vec<_>>(), [heading, "0,6,-1,5"]);
    assert!(text.lines().last().unwrap().starts_with("3,0.66666"));

    bench.press(icons::DOWNLOAD);
    bench.press("Save as a picture…");
    bench.press("Save…");
    bench.save_at(&png);
    let (image, theme) = (Image::of_png(&png), &Theme::DARK);
    for colour in [theme.ink(egui::Color32::RED), theme.bodies[1]] {
        assert!(image.count(colour) > 3000, "{colour:?} has {} pixels", image.count(colour));
    }

    for (action, name) in [(Action::ExportImpacts, "b.csv"), (Action::ExportStates, "c.csv")] {
        bench.app.pending.push(action);
        let path = bench.path().with_file_name(name);
        bench.save_at(&path);
        let text = fs::read_to_string(path).unwrap();
        assert!(
            text.starts_with("\u{feff}time,") && text.contains("Größe") && text.contains(",mass")
        );
    }
}
