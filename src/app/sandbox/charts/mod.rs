//! Works out the charts of a stage: of motion, of forces and of a gas.

mod force;
mod gas;
mod motion;

use egui::Color32;

pub use gas::{WallReading, on_a_face, past, piston, species_name};

use super::chart::{Chart, Look, MOST_IMPACTS, Series};
use super::parts;
use super::stage::Stage;
use crate::lesson::Aid;

/// The plots that are on.
pub fn all(stage: Stage) -> Vec<Chart> {
    let mut charts = motion::comparison(stage);
    for aid in &stage.view.aids {
        match aid {
            Aid::EnergyPlot => charts.push(motion::energy(stage)),
            Aid::MomentumPlot => charts.extend(motion::momentum(stage)),
            Aid::AngularMomentumPlot => charts.push(motion::angular_momentum(stage)),
            Aid::PositionPlot => charts.extend(motion::position(stage)),
            Aid::VelocityPlot => charts.extend(motion::velocity(stage)),
            Aid::AccelerationPlot => charts.extend(motion::acceleration(stage)),
            // It comes first, so that the impact card's link to it shows it.
            Aid::ForcePlot => drop(charts.splice(..0, force::all(stage))),
            Aid::GapPlot => charts.push(motion::gap(stage)),
            Aid::SpeedsPlot => charts.push(gas::speeds(stage)),
            Aid::TemperaturePlot => charts.push(gas::temperature(stage)),
            Aid::PressurePlot => charts.extend(gas::pressure(stage)),
            _ => {}
        }
    }
    let impacts = stage.playback.timeline().marks();
    if impacts.len() <= MOST_IMPACTS {
        let cues =
            parts::timed(stage.world().mechanism()).filter_map(|part| part.times()).flatten();
        let mut steps: Vec<f64> = impacts.iter().copied().chain(cues).collect();
        steps.sort_by(f64::total_cmp);
        steps.dedup();
        let against_time = charts.iter_mut().filter(|chart| chart.is_against_time());
        against_time.for_each(|chart| chart.impacts.clone_from(&steps));
    }
    charts
}

/// A value of each sample that has one, against time.
fn history(
    stage: Stage,
    (name, colour, look): (impl Into<String>, Color32, Look),
    value: impl Fn(&super::playback::Sample) -> Option<f64>,
) -> Series {
    let samples = stage.playback.recording().samples.iter();
    // The moment just after the start stands a float later than it, and is not worth a row.
    let samples = samples.filter(|sample| !sample.time.is_subnormal());
    let points = samples.filter_map(|sample| Some([sample.time, value(sample)?])).collect();
    Series { name: name.into(), colour, look, points }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_steps_or_bends_at_the_very_time_of_an_impact() {
        let outline = |values: [f64; 4]| {
            let points = (0..4).map(|k| [k as f64, values[k]]).collect();
            let series =
                Series { name: String::new(), colour: Color32::RED, look: Look::Line, points };
            series.outline(&[1.25])[1..].to_vec()
        };
        assert_eq!(
            outline([0.0, 0.0, 4.0, 4.0])[..4],
            [[1.0, 0.0], [1.25, 0.0], [1.25, 4.0], [2.0, 4.0]]
        );
        // A place that turns back has a corner, and a body that takes no part has none.
        assert_eq!(outline([0.0, 1.0, 0.5, -0.5])[..3], [[1.0, 1.0], [1.25, 1.25], [2.0, 0.5]]);
        assert_eq!(outline([0.0, 2.0, 4.0, 6.0])[..3], [[1.0, 2.0], [1.25, 2.5], [2.0, 4.0]]);
    }
}
