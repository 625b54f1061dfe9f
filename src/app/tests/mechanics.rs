//! What the window shows of things that burst, stick, swing, give way and slow.

use egui::Key;
use glam::DVec2;

use super::bench::{Bench, HEAD_ON, NONE};
use super::parts::PAIR;
use crate::app::sandbox::{Build, Chart, Field, Layout, Look, Tab, Time, charts};
use crate::app::ui::Theme;
use crate::lesson::Aid;
use crate::sim::JointKind;

/// 1,000 kg at 15 m/s. It reaches the wall at 0.5 s, and stops dead.
const CAR: &str = "format = 2
[world]
walls = [-16, -10, 16, 10]
restitution = 0
[[body]]
name = 'car'
shape = 'rect'
size = [4, 2]
position = [6.5, 0]
velocity = [15, 0]
mass = 1000
";

/// The plots of one aid.
fn plotted(bench: &mut Bench, aid: Aid) -> Vec<Chart> {
    bench.state().view.aids.clear();
    bench.run(Look::Aid(aid, true));
    charts(bench.state().stage(&Theme::DARK, Layout::Editing))
}

fn value_at(chart: &Chart, name: &str, time: f64) -> f64 {
    let series = chart.series.iter().find(|series| series.name == name).expect("it has that line");
    series.point_at(time).unwrap()[1]
}

#[track_caller]
fn assert_near(found: f64, wanted: f64, share: f64) {
    assert!((found - wanted).abs() <= share * wanted.abs(), "{found} for {wanted}");
}

pub fn with_a_hit_that_lasts(scene: &str, duration: &str) -> Bench {
    let mut bench = Bench::with_file(scene);
    bench.select(&[0]);
    bench.unfold("Bounce, grip and softness");
    bench.idle(0.3);
    bench.enter("a hit lasts", duration);
    bench.key(NONE, Key::N);
    bench
}

#[test]
fn a_hit_lasts_as_long_as_was_typed_and_the_card_gives_its_forces() {
    let mut bench = with_a_hit_that_lasts(CAR, "0.1");
    bench.idle(0.1);
    for text in ["duration Δt = 100 ms", "mean force j/Δt = 150 kN", "peak force 235.6 kN"] {
        bench.assert_shows(text);
    }
    assert!(bench.find("passed on").is_none());
    // Against another body it takes both masses, and the restitution.
    let bench = with_a_hit_that_lasts(HEAD_ON, "0.02");
    bench.assert_shows("duration Δt = 20 ms");
}

#[test]
fn a_hit_of_five_milliseconds_fills_its_plot_and_its_area_is_the_impulse() {
    let mut bench = with_a_hit_that_lasts(HEAD_ON, "0.005");
    bench.idle(0.1);
    bench.press("plot the force");
    // The reduced mass is ⅔ kg, and the two meet at 4 m/s.
    bench.assert_shows("shaded impulse 5.33 N·s");
    bench.assert_shows("time in the hit, ms");
    let force = plotted(&mut bench, Aid::ForcePlot).remove(0).series.remove(0);
    assert_near(force.points.last().unwrap()[0], 5.0, 1e-3);
    let peak = 16.0 / 3.0 / 0.005 * std::f64::consts::FRAC_PI_2;
    assert_near(force.point_at(2.5).unwrap()[1], peak, 1e-3);

    bench.run(Look::Aid(Aid::EnergyPlot, true));
    let all = charts(bench.state().stage(&Theme::DARK, Layout::Editing));
    assert_eq!((all.len(), &all[0].series[0].points), (2, &force.points), "it comes first");

    // Playing through it again changes nothing, and the other plots follow it too.
    bench.run(Time::Seek(1.0));
    bench.run(Time::Seek(3.0));
    assert_eq!(plotted(&mut bench, Aid::ForcePlot)[0].series[0].points, force.points);
    let acceleration = plotted(&mut bench, Aid::AccelerationPlot).remove(0);
    let strongest = acceleration.series[1].points.iter().fold(0.0, |most, it| it[1].max(most));
    assert_near(strongest, peak, 0.02);
    let energy = plotted(&mut bench, Aid::EnergyPlot).remove(0);
    assert!(value_at(&energy, "elastic", 2.0026) > 4.0);
    assert_near(value_at(&energy, "total", 2.0026), 9.5, 1e-3);
}

#[test]
fn a_push_has_its_impulse_as_an_area_and_shows_in_the_acceleration_and_the_books() {
    let push = "[[push]]\nbody = 'left'\nforce = [0, 3]\nfrom = 0.5\nuntil = 1.5";
    let mut bench = Bench::with_file(&format!("{PAIR}{push}"));
    bench.run(Time::Seek(2.0));
    let force = plotted(&mut bench, Aid::ForcePlot);
    assert_eq!(force.iter().map(|it| &*it.title).collect::<Vec<_>>(), ["Pushes along y"]);
    bench.assert_shows("left: 0 N, shaded impulse 3 N·s");
    let acceleration = plotted(&mut bench, Aid::AccelerationPlot).remove(0);
    for (time, wanted) in [(0.4, 0.0), (1.0, 1.5), (1.9, 0.0)] {
        assert_near(value_at(&acceleration, "left", time), wanted, 1e-12);
    }
    plotted(&mut bench, Aid::Books);
    bench.assert_shows("Pushes");
}

#[test]
fn a_springs_energy_is_in_the_plot_and_the_table() {
    let spring = "[[joint]]\nkind = 'spring'\nbodies = [1, 2]\nlength = 6\nstiffness = 5";
    let mut bench = Bench::with_file(&format!("{PAIR}{spring}"));
    bench.run(Time::Seek(0.5));
    let energy = plotted(&mut bench, Aid::EnergyPlot).remove(0);
    assert_eq!(value_at(&energy, "elastic", 0.0), 10.0);
    assert!(value_at(&energy, "elastic", 0.5) < 5.0);
    assert_near(value_at(&energy, "total", 0.5), 10.0, 1e-4);
    plotted(&mut bench, Aid::Table);
    bench.assert_shows("All the energy");
}

#[test]
fn a_paused_drag_swings_a_bob_aside_and_starts_a_welded_part_where_it_ends_up() {
    let joints = "[[joint]]\nkind = 'rope'\nbodies = [1]\npoints = [[-4, 0], [-4, 5]]
        [[joint]]\nkind = 'weld'\nbodies = [1, 2]";
    let mut bench = Bench::with_file(&format!("{PAIR}{joints}"));
    bench.drag([-4.0, 0.0], [-12.0, -1.0], NONE, 0.0);
    let [bob, other] = [0, 1].map(|index| bench.start()[index].position());
    assert!(bob.x < -6.0 && bob.distance(DVec2::new(-4.0, 5.0)) < 5.0 + 1e-6, "{bob}");
    assert_near(bob.distance(other), 8.0, 1e-6);
    assert_near(bench.mechanism().joints[0].length.unwrap(), 5.0, 1e-6);
}

#[test]
fn a_pair_that_has_stuck_is_welded_in_a_new_start_and_takes_one_velocity() {
    let mut bench = Bench::with_file(HEAD_ON);
    bench.select(&[0]);
    bench.unfold("Bounce, grip and softness");
    bench.idle(0.3);
    bench.choose("sticky");
    bench.key(NONE, Key::N);
    bench.idle(0.1);
    bench.assert_shows("heavy sticks to light");
    bench.run(Time::Seek(3.0));
    bench.run(Build::StartHere);
    assert_eq!(
        bench.mechanism().joints.iter().map(|it| it.kind).collect::<Vec<_>>(),
        [JointKind::Weld]
    );
    bench.set(Field::Vy, 2.0);
    assert!(bench.start().iter().all(|body| body.velocity().y == 2.0));
    bench.choose("weld");
    bench.assert_shows("Weld between");
}

#[test]
fn a_throw_takes_all_that_is_welded_to_the_body() {
    let mut bench = Bench::with_file(&format!("{PAIR}[[joint]]\nkind = 'weld'\nbodies = [1, 2]"));
    bench.key(NONE, Key::Space);
    bench.drag([-4.0, 0.0], [-4.0, 0.8], NONE, 0.0);
    bench.idle(0.04);
    let [first, second] = [0, 1].map(|index| bench.world().body(index).velocity());
    assert!(first.y > 5.0 && first.distance(second) < 1e-9, "{first} {second}");
}

#[test]
fn the_tables_friction_is_typed_in_world_and_stops_a_ball() {
    let mut bench = Bench::with_file(&CAR.replace("[15, 0]", "[-4, 0]"));
    bench.run(Look::Tab(Tab::World));
    assert!(bench.texts.iter().all(|(text, _)| text != "table"));
    bench.press("Sticking and slowing");
    bench.idle(0.3);
    bench.enter("table", "2");
    bench.run(Time::Seek(3.0));
    assert_eq!(bench.world().body(0).velocity(), DVec2::ZERO);
    assert_near(bench.world().body(0).position().x, 2.5, 1e-6);
}

#[test]
fn the_gallerys_pool_balls_stop_its_cradle_passes_the_hit_on_and_its_shells_open() {
    let at = |scene: &str, time: f64| {
        let mut world = Bench::new(scene).world().clone();
        world.advance_to(time).unwrap();
        assert!(!world.warnings().iter().any(|it| it.kind().is_alarming()), "{scene}");
        world
    };
    assert!(at("pool", 15.0).bodies().all(|ball| ball.velocity() == DVec2::ZERO));
    let cradle = at("hanging-cradle", 2.3);
    assert!((0..4).all(|ball| cradle.body(ball).velocity().length() < 1e-2));
    assert_near(cradle.body(4).position().y, 1.0, 0.01);
    let firework = at("firework", 2.4);
    let speed = |piece| firework.body(piece).velocity().distance(firework.body(17).velocity());
    assert!(firework.joints().next().is_none() && speed(18) > 9.0);
    (18..34).step_by(2).for_each(|piece| assert_near(speed(piece), speed(18), 1e-3));
}
