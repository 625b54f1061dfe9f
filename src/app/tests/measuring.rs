//! The table, the plots, the instruments and the trails.

use egui::Key;
use glam::DVec2;

use super::bench::{Bench, HEAD_ON, NONE};
use crate::app::sandbox::{Build, Instrument, Layout, Look, Time};
use crate::app::ui::Theme;
use crate::lesson::Aid;

fn showing(mut bench: Bench, aids: &[Aid], time: f64) -> Bench {
    aids.iter().for_each(|&aid| bench.run(Look::Aid(aid, true)));
    bench.run(Time::Seek(time));
    bench
}

/// The texts on each line of the dock's first table that starts with this name, from left to right.
fn rows(bench: &Bench, name: &str) -> Vec<String> {
    let plots = bench.texts.iter().filter(|(text, _)| text == crate::app::ui::icons::DOWNLOAD);
    let top = bench.find("Position").unwrap().bottom();
    let right = if plots.count() > 0 { first_plot(bench, top) } else { bench.size.x };
    let table = || {
        let in_it = move |it: &egui::Rect| it.top() > top && it.left() < right;
        bench.texts.iter().filter(move |(text, rect)| !text.is_empty() && in_it(rect))
    };
    let line = |y: f32| {
        let mut cells: Vec<_> = table().filter(|it| (it.1.center().y - y).abs() < 3.0).collect();
        cells.sort_by(|a, b| a.1.left().total_cmp(&b.1.left()));
        cells[1..].iter().map(|(text, _)| text.as_str()).collect::<Vec<_>>().join(" ")
    };
    table().filter(|(text, _)| text == name).map(|(_, rect)| line(rect.center().y)).collect()
}

/// The left edge of the first plot, whose title follows the table's on the first line.
fn first_plot(bench: &Bench, top: f32) -> f32 {
    let titles = bench.texts.iter().filter(|(_, it)| (top..top + 20.0).contains(&it.top()));
    titles.map(|(_, it)| it.left()).filter(|&left| left > 100.0).fold(f32::MAX, f32::min) - 8.0
}

#[test]
fn the_table_has_each_body_and_the_totals_and_the_plots_a_line_for_each() {
    let mut bench = showing(Bench::with_file(HEAD_ON), &[Aid::Table, Aid::MomentumPlot], 3.0);
    assert_eq!(rows(&bench, "heavy"), ["2 −0.6667 0.3333 0.667 0.111"]);
    assert_eq!(rows(&bench, "light"), ["1 5.333 4.333 4.333 9.389"]);
    assert_eq!(rows(&bench, "total"), ["3 5 9.5"]);
    for text in ["heavy: 0.6667", "light: 4.333", "total: 5", "time, s", "px, kg·m/s"] {
        bench.assert_shows(text);
    }
    assert!(bench.find("Momentum along y").is_none());
    bench.run(Build::Reset);
    assert_eq!(rows(&bench, "light"), ["1 3 −1 −1 0.5"]);
}

#[test]
fn a_dropped_ball_has_energy_above_the_floor_and_a_bar_its_inertia() {
    let bench = showing(Bench::new("stacked-balls"), &[Aid::Table, Aid::EnergyPlot], 0.2);
    assert_eq!(rows(&bench, "large")[1], "1.2 120 140");
    let below =
        HEAD_ON.replace("[world]", "[world]\ngravity = [0, -10]").replace("7, 0]", "7, -4]");
    let bench = showing(Bench::with_file(&below), &[Aid::EnergyPlot], 0.0);
    bench.assert_shows("potential: 220");

    let bench = showing(Bench::new("off-centre"), &[Aid::Table, Aid::AngularMomentumPlot], 2.0);
    assert_eq!(rows(&bench, "bar")[1], "9.04 0.997 9.01 4.49");
    bench.assert_shows("total: 8");
}

#[test]
fn the_ruler_and_the_protractor_cling_to_centres_and_bends() {
    let mut bench = showing(Bench::new("right-angle"), &[Aid::LastingTrails], 2.3);
    let [cue, target] = [0, 1].map(|index| bench.world().body(index).position());
    let mut lay = |instrument: Instrument, key, places: &[DVec2]| {
        bench.key(NONE, key);
        for (k, &place) in places.iter().enumerate() {
            let from = bench.state().view.instruments[instrument as usize][k];
            bench.drag(from.into(), (place + DVec2::new(0.05, -0.04)).into(), NONE, 0.0);
        }
    };
    // The balls met with the cue ball at (−0.8, 0), 1 s ago. Since then it has gone 2.4 m.
    let bend = DVec2::new(-0.8, 0.0);
    lay(Instrument::Protractor, Key::O, &[bend, cue, target]);
    lay(Instrument::Ruler, Key::M, &[bend, cue]);
    ["90.0°", "2.4 m"].into_iter().for_each(|text| bench.assert_shows(text));
    assert!(!bench.is_edited());
}

#[test]
fn the_card_has_the_angle_between_the_paths_and_the_diagram_names_its_arrows() {
    let mut bench = showing(Bench::new("right-angle"), &[Aid::MomentumDiagram], 2.0);
    ["cue 2.4", "target 3.2", "total 4"].into_iter().for_each(|text| bench.assert_shows(text));
    bench.key(NONE, Key::B);
    bench.idle(0.5);
    bench.press("Working");
    ["between the paths", "90.0°"].into_iter().for_each(|text| bench.assert_shows(text));
}

#[test]
fn a_lasting_trail_keeps_every_bounce_and_follows_a_rewind() {
    let scene = "format = 1\n[world]\nwalls = [-6, -4, 6, 4]
        [[body]]\nshape = 'circle'\nradius = 1\nposition = [0, 0]\nvelocity = [3, 1.3]";
    let mut bench = showing(Bench::with_file(scene), &[Aid::LastingTrails], 0.0);
    let trail = |bench: &mut Bench| {
        bench.state().stage(&Theme::DARK, Layout::Editing).lasting_trails()[&0].clone()
    };
    // Played, it is long enough for the plots' samples to be thinned. A jump takes longer strides.
    bench.state().run(Time::Play(true));
    (0..2400).for_each(|_| bench.state().advance(0.05, None));
    for time in [120.0, 31.0, 400.0] {
        bench.run(Time::Seek(time));
        let trail = trail(&mut bench);
        assert_eq!(trail.len() as u64, bench.world().collisions() + 2);
        for bend in &trail[1..trail.len() - 1] {
            assert!((bend.abs() - DVec2::new(5.0, 3.0)).abs().min_element() < 1e-9, "{bend}");
        }
    }
}

#[test]
fn a_gas_has_a_temperature_and_a_histogram_for_each_colour_and_a_pressure() {
    let bench = showing(Bench::new("mixing"), &[Aid::Gas, Aid::SpeedsPlot], 0.0);
    // Discs of radius 0.25 have a mass of π/16, and start at 7 and 3 m/s.
    assert_eq!([&rows(&bench, "orange")[0], &rows(&bench, "teal")[0]], ["250 4.811", "250 0.884"]);
    ["orange expected", "teal expected", "once the walls have"]
        .iter()
        .for_each(|it| bench.assert_shows(it));
    // The dividing wall takes up room, so there is no honest PA/NkT.
    let bench = showing(bench, &[], 10.0);
    assert!(bench.find(" N/m").is_some() && bench.find("PA/NkT").is_none());

    let scene = "format = 1\n[world]\nwalls = [0, 0, 20, 10]\ncollide = false
        [[fill]]\ncount = 500\narea = [0, 0, 20, 10]\nshape = 'circle'\nradius = 0.1\nspeed = 10";
    let bench = showing(Bench::with_file(scene), &[Aid::Gas], 20.0);
    let reading = rows(&bench, "PA/NkT").concat();
    let [ratio, error] = [0, 2].map(|k| reading.split(' ').nth(k).unwrap().parse::<f64>().unwrap());
    assert!((ratio - 1.0).abs() <= error && error <= 0.01, "{reading}");
    let bench = showing(Bench::new("impulse"), &[Aid::Gas], 1.0);
    bench.assert_shows("Pressure needs walls");
}
