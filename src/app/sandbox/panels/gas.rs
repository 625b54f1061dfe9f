//! The live table of a gas: its temperature, and its pressure on the walls and on a piston.

use egui::{RichText, Ui};
use glam::DVec2;

use super::columns::{Columns, cell, heading};
use crate::app::sandbox::charts::{self, WallReading, species_name};
use crate::app::sandbox::numbers::short;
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
        _ => format!("{} ± {} N/m", short(pressure.value, 3), short(pressure.uncertainty(), 1)),
    }]
}

pub fn show(ui: &mut Ui, stage: Stage) {
    let (world, gas, theme) = (stage.world(), stage.gas(), stage.theme);
    heading(ui, "The gas", ABOUT_GAS);
    if gas.species.is_empty() {
        return note(ui, "Nothing can move.");
    }
    let columns = Columns { theme, first: 130.0 };
    let cells = |it: &Species| [grouped(it.count as u64), cell(it.temperature())];
    columns.titles(ui, &["N", "kT, J"]);
    for species in &gas.species {
        let (name, colour) = species_name(gas, species.colour, theme);
        columns.row(ui, &name, colour, &cells(species));
    }
    if gas.species.len() > 1 {
        columns.total(ui, "all", &cells(&gas.whole()));
    }
    let piston = charts::piston(stage);
    for (face, piston) in [0, 1].into_iter().filter_map(|face| Some((face, piston?))) {
        if let Some(pressure) = charts::on_a_face(charts::past(stage), piston.index, face) {
            let name = shortened(&stage.name(piston.index), 10);
            columns.total(ui, &format!("P {} {name}", piston.sides()[face]), &spelt(pressure));
        }
    }
    let WallReading { pressure, seconds, is_steady } = match WallReading::of(stage) {
        Ok(reading) => reading,
        Err(why) => return note(ui, why),
    };
    columns.total(
        ui,
        if piston.is_some() { "P on all the walls" } else { "pressure" },
        &spelt(pressure),
    );
    // With anything else in the box, or with gravity, the gas does not fill the area evenly.
    let solids = world.initial_bodies().iter().filter(|body| body.kind != Kind::Sensor).count();
    let fills_it = solids == gas.whole().count && world.settings().gravity == DVec2::ZERO;
    if let Some(container) = Container::of(world, gas).filter(|_| fills_it && is_steady) {
        let ideal = gas.ideal_pressure(container);
        let [ratio, error] = [pressure.value, pressure.uncertainty()].map(|it| it / ideal);
        columns.row(ui, "area A", theme.text, &[format!("{} m²", short(container.area, 4))]);
        let text = format!("{} ± {}", short(ratio, 3), short(error, 1));
        columns.row(ui, "PA/NkT", theme.text, &[text]);
    }
    let (hits, seconds) = (grouped(pressure.hits), short(seconds, 3));
    note(ui, &format!("The walls took {hits} hits in the last {seconds} s."));
    if world.loads().next().is_some() {
        note(ui, "The weight of bodies that rest on a wall is not counted.");
    }
}
