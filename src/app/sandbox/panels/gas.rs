//! The live table of a gas: its temperature, and its pressure on the walls and on a piston.

use egui::{RichText, Ui};
use glam::DVec2;

use super::columns::{Columns, cell, heading};
use crate::app::sandbox::charts::{self, WallReading, species_name};
use crate::app::sandbox::numbers::{rounded_to, short};
use crate::app::sandbox::stage::Stage;
use crate::measure::{Container, Pressure, Species};
use crate::sim::Kind;
use crate::text::{grouped, shortened};

const ABOUT_GAS: &str = "kT is the mean of ½mv². A pressure is the impulse on a surface, for each \
    second and each metre. Lengths and the area A are those that the centres can reach.";

fn note(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).size(12.0).weak());
}

fn spelt(pressure: Pressure) -> [String; 1] {
    [match pressure.hits {
        0 => "0 N/m".into(),
        _ => format!("{} N/m", give_or_take(pressure.value, pressure.uncertainty())),
    }]
}

/// A value to the last place of its uncertainty, which has one digit.
fn give_or_take(value: f64, error: f64) -> String {
    let error = short(error, 1).parse().unwrap_or(error);
    let place = (error * 1.001).log10().floor();
    match (-4.0..0.0).contains(&place) {
        true => format!("{value:.0$} ± {error:.0$}", -place as usize),
        false => format!("{} ± {}", short(rounded_to(value, error * 1.001), 6), short(error, 1)),
    }
}

pub fn show(ui: &mut Ui, stage: Stage) {
    let (world, gas, theme) = (stage.world(), stage.gas(), stage.theme);
    heading(ui, "The gas", ABOUT_GAS);
    if gas.species.is_empty() {
        return note(ui, "Nothing can move.");
    }
    let columns = Columns { theme, first: 110.0 };
    let cells = |it: &Species| [grouped(it.count as u64), cell(it.temperature())];
    columns.titles(ui, &["bodies\nN", "temperature\nkT, J"]);
    for species in &gas.species {
        let (name, colour) = species_name(gas, species.colour, theme);
        columns.row(ui, &name, colour, &cells(species));
    }
    if gas.species.len() > 1 {
        columns.total(ui, "all", &cells(&gas.whole()));
    }
    ui.add_space(4.0);
    let piston = charts::piston(stage);
    if let Some(piston) = piston {
        let name = shortened(&stage.name(piston.index), 20);
        heading(ui, &format!("Pressure on {name}"), ABOUT_GAS);
        for (face, side) in piston.sides().into_iter().enumerate() {
            if let Some(pressure) = charts::on_a_face(charts::past(stage), piston.index, face) {
                columns.row(ui, side, theme.text, &spelt(pressure));
            }
        }
    }
    let WallReading { pressure, seconds, is_steady } = match WallReading::of(stage) {
        Ok(reading) => reading,
        Err(why) => return note(ui, why),
    };
    heading(ui, "Pressure on the walls", ABOUT_GAS);
    columns.row(ui, "P", theme.text, &spelt(pressure));
    // With anything else in the box, or with gravity, the gas does not fill the area evenly.
    let solids = world.initial_bodies().iter().filter(|body| body.kind != Kind::Sensor).count();
    let fills_it = solids == gas.whole().count && world.settings().gravity == DVec2::ZERO;
    if let Some(container) = Container::of(world, gas).filter(|_| fills_it && is_steady) {
        let ideal = gas.ideal_pressure(container);
        let [ratio, error] = [pressure.value, pressure.uncertainty()].map(|it| it / ideal);
        columns.row(ui, "area A", theme.text, &[format!("{} m²", short(container.area, 4))]);
        columns.row(ui, "PA/NkT", theme.text, &[give_or_take(ratio, error)]);
    }
    let (hits, seconds) = (grouped(pressure.hits), short(seconds, 3));
    note(ui, &format!("The walls took {hits} hits in the last {seconds} s."));
    if world.loads().next().is_some() {
        note(ui, "The weight of bodies that rest on a wall is not counted.");
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_value_has_the_places_of_its_uncertainty() {
        for (value, error, text) in [
            (4.29, 0.47, "4.3 ± 0.5"),
            (3.0, 0.096, "3.0 ± 0.1"),
            (1.0312, 0.02, "1.03 ± 0.02"),
            (153.2, 9.6, "150 ± 10"),
            (153.2, 7.6, "153 ± 8"),
        ] {
            assert_eq!(super::give_or_take(value, error), text);
        }
    }
}
