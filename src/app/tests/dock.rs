//! The dock: typing in its table, one colour for each body, and the pressure on a piston.

use egui::{Color32, Event, Key, PointerButton, Shape, vec2};

use super::bench::{Bench, CTRL, HEAD_ON, NONE};
use crate::app::sandbox::{Build, Layout, Look, Time, charts};
use crate::app::ui::Theme;
use crate::geometry::Relation;
use crate::lesson::Aid;

#[test]
fn two_carts_are_set_up_run_and_read_with_no_change_of_tab() {
    for size in [vec2(1280.0, 800.0), vec2(1024.0, 768.0)] {
        let mut bench = Bench::new("empty").resized(size);
        bench.key(NONE, Key::R);
        [[-8.0, 0.0], [5.0, 0.0]].into_iter().for_each(|place| bench.click(place, NONE));
        bench.measure();
        bench.idle(0.1);
        let title = bench.find("mass\nkg").unwrap();
        bench.click_on_screen(
            PointerButton::Primary,
            title.center_bottom() + vec2(0.0, 20.0),
            NONE,
        );
        for typed in ["2", "-6", "3", "1", "4", "-1"] {
            bench.frame(vec![Event::Text(typed.into())]);
            bench.key(NONE, Key::Tab);
        }
        bench.frame(vec![Event::PointerGone]);
        let start = bench.start();
        let typed = start.iter().map(|it| [it.mass(), it.position().x, it.velocity().x]);
        assert_eq!(typed.collect::<Vec<_>>(), [[2.0, -6.0, 3.0], [1.0, 4.0, -1.0]]);
        bench.run(Time::Seek(3.0));
        ["0.3333", "4.333", "body 2: 4.333", "total: 9.5"]
            .iter()
            .for_each(|it| bench.assert_shows(it));
        let plots =
            [bench.find("Kinetic energy").unwrap(), bench.find("Momentum along x").unwrap()];
        assert!(plots[0].top() == plots[1].top() && plots[1].left() - plots[0].left() > 290.0);
        bench.key(CTRL, Key::Z);
        assert_eq!(bench.start()[1].velocity().x, 0.0);
    }
}

/// The colour of each place where this name is written.
fn colours_of(bench: &Bench, name: &str) -> Vec<Color32> {
    let texts = bench.shapes.iter().filter_map(|clipped| match &clipped.shape {
        Shape::Text(text) => Some(&text.galley.job),
        _ => None,
    });
    let sections = texts.flat_map(|job| job.sections.iter().map(move |it| (job, it)));
    let named = sections
        .filter(|(job, it)| job.text[it.byte_range.start.0..it.byte_range.end.0].contains(name));
    named.map(|(_, section)| section.format.color).collect()
}

#[test]
fn a_body_has_one_colour_on_the_canvas_the_card_the_table_and_the_plots() {
    let mut bench = Bench::with_file(HEAD_ON);
    bench.measure();
    bench.key(NONE, Key::N);
    bench.idle(0.5);
    let [heavy, light] = ["heavy", "light"].map(|name| colours_of(&bench, name));
    for (colours, own) in [&heavy, &light].into_iter().zip(Theme::DARK.bodies) {
        assert!(colours.len() >= 6 && colours.iter().all(|&it| it == own), "{colours:?}");
    }

    // In a crowd, the two that hit are told apart from each other and from the selection.
    let mut bench = Bench::new("billiards");
    bench.select(&[5, 6]);
    bench.key(NONE, Key::N);
    let stage = bench.state().stage(&Theme::DARK, Layout::Editing);
    let tints: std::collections::HashSet<_> = stage.tinted().map(|it| stage.tint(it)).collect();
    assert_eq!(tints.len(), 4);
    for theme in [&Theme::DARK, &Theme::LIGHT] {
        assert!(Relation::ALL.iter().all(|&it| !theme.bodies.contains(&theme.relation(it))));
    }
}

/// A thin gas on each side of a wall. The left one has three times the other's NkT/A.
const TWO_GASES: &str = "format = 2\n[world]\nwalls = [-10, -5, 10, 5]
    [[body]]\nname = 'wall'\nshape = 'rect'\nsize = [0.2, 12]\nposition = [0, 0]\nkind = 'fixed'
    [[fill]]\ncount = 300\narea = [-10, -5, -0.1, 5]\nshape = 'circle'\nradius = 0.03\nmass = 1\nspeed = 10
    [[fill]]\ncount = 400\narea = [0.1, -5, 10, 5]\nshape = 'circle'\nradius = 0.03\nmass = 1\nspeed = 5";

#[test]
fn the_pressure_on_each_side_of_a_wall_is_its_own_gas_s_however_the_run_is_replayed() {
    let mut bench = Bench::with_file(TWO_GASES);
    [Aid::Gas, Aid::PressurePlot].into_iter().for_each(|aid| bench.run(Look::Aid(aid, true)));
    let means = |bench: &mut Bench| {
        bench.run(Time::Seek(60.0));
        let chart = charts(bench.state().stage(&Theme::DARK, Layout::Editing)).remove(0);
        [0, 1].map(|side| {
            let points = &chart.series[side].points;
            let late: Vec<f64> = points.iter().filter(|it| it[0] > 10.0).map(|it| it[1]).collect();
            late.iter().sum::<f64>() / late.len() as f64
        })
    };
    let first = means(&mut bench);
    let area = 9.84 * 9.94;
    for (found, energy) in first.into_iter().zip([15_000.0, 5_000.0]) {
        assert!((found / (energy / area) - 1.0).abs() < 0.04, "{found} for {}", energy / area);
    }
    ["Pressure on wall", "from the left", "from the right"]
        .iter()
        .for_each(|it| bench.assert_shows(it));
    bench.run(Time::Seek(5.0));
    assert_eq!(means(&mut bench), first);
    bench.run(Build::Reset);
    assert_eq!(means(&mut bench), first);
}

#[test]
fn a_piston_is_held_up_by_the_gas_below_it_and_has_none_above() {
    let mut bench = Bench::new("piston");
    bench.run(Look::Aid(Aid::Gas, true));
    bench.run(Time::Seek(6.0));
    let reading = |side: &str| {
        let place = bench.texts.iter().position(|(text, _)| text == side).unwrap();
        bench.texts[place + 1].0.split(' ').next().unwrap().parse::<f64>().unwrap()
    };
    // It weighs 78 kg × 1.6 m/s², over 15.86 m.
    assert!((reading("from below") - 7.87).abs() < 1.0, "{}", reading("from below"));
    assert_eq!(reading("from above"), 0.0);
}

#[test]
fn a_button_leads_to_the_plots_that_do_not_fit() {
    let mut bench = Bench::with_file(super::bench::HEAD_ON);
    for aid in [Aid::Table, Aid::EnergyPlot, Aid::MomentumPlot, Aid::PositionPlot] {
        bench.run(Look::Aid(aid, true));
    }
    let top_of = |bench: &Bench, start: &str| {
        bench.texts.iter().find(|(text, _)| text.starts_with(start)).map(|it| it.1.top())
    };
    bench.idle(0.1);
    let last = ["Position along", "Momentum along"].map(|title| top_of(&bench, title).unwrap());
    bench.press("1 more below");
    bench.idle(1.0);
    let now = ["Position along", "Momentum along"].map(|title| top_of(&bench, title));
    let lowest = usize::from(last[1] > last[0]);
    assert!(now[lowest].unwrap() < last[lowest] - 100.0, "{last:?} and then {now:?}");
    assert_eq!(top_of(&bench, "1 more below"), None);
}
