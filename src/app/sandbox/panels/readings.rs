//! The live table of each body's motion. Its masses, places and velocities can be typed in.

use egui::{Rect, RichText, Ui, UiBuilder};
use glam::DVec2;

use super::columns::{Columns, LINE, cell, heading};
use super::fields::Number;
use crate::app::sandbox::change::{Change, Field};
use crate::app::sandbox::command::{Build, Commands};
use crate::app::sandbox::numbers::without_rounding;
use crate::app::sandbox::selection::id_at;
use crate::app::sandbox::stage::Stage;
use crate::lesson::Aid;
use crate::measure::{Floor, Readings};
use crate::sim::{JointKind, Kind};
use crate::text::grouped;

/// Of more bodies than this, the selected ones have rows, and then the first.
const MOST_ROWS: usize = 10;

const ABOUT_MOTION: &str = "Mass, velocity, momentum and kinetic energy, spin included. Right and \
    up are positive. Select bodies to give them rows.";
const ABOUT_SPIN: &str = "The moment of inertia about the centre of mass, the spin, and the \
    angular momentum about the origin: r × mv + Iω. Anticlockwise is positive.";
const ABOUT_HEIGHT: &str = "The height of each centre of mass above the floor, its potential \
    energy mgh, and that plus its kinetic energy.";
const ABOUT_ELASTIC: &str =
    "Elastic energy is what springs hold, ½kx², and what squashed bodies will give back.";

/// Points: the width of the names, and the least of each other column.
const NAMES: f32 = 64.0;
const COLUMN: f32 = 62.0;

/// A column of the table of motion.
#[derive(Clone, Copy)]
enum Column {
    Mass,
    /// Each of these is along x or along y.
    Place(usize),
    Velocity(usize),
    Momentum(usize),
    Kinetic,
}

impl Column {
    fn title(self) -> &'static str {
        match self {
            Self::Mass => "mass\nkg",
            Self::Place(axis) => ["x\nm", "y\nm"][axis],
            Self::Velocity(axis) => ["vx\nm/s", "vy\nm/s"][axis],
            Self::Momentum(axis) => ["px\nkg·m/s", "py\nkg·m/s"][axis],
            Self::Kinetic => "kinetic\nJ",
        }
    }

    /// What is typed in it, and that number's name.
    fn field(self) -> Option<(Field, &'static str)> {
        match self {
            Self::Mass => Some((Field::Mass, "mass")),
            Self::Place(axis) => Some([(Field::X, "x"), (Field::Y, "y")][axis]),
            Self::Velocity(axis) => Some([(Field::Vx, "vx"), (Field::Vy, "vy")][axis]),
            Self::Momentum(_) | Self::Kinetic => None,
        }
    }

    fn value(self, stage: Stage, index: usize) -> f64 {
        let body = stage.readings(index);
        match self {
            Self::Mass => body.mass,
            Self::Place(axis) => {
                let position = stage.world().motions()[index].position;
                let size = stage.world().initial_bodies()[index].shape.outer_radius();
                let is_typed = stage.world().time() == 0.0;
                without_rounding(
                    position[axis],
                    if is_typed { 0.0 } else { size.max(position.length()) },
                )
            }
            Self::Velocity(axis) => body.velocity[axis],
            Self::Momentum(axis) => body.momentum()[axis],
            Self::Kinetic => body.kinetic(),
        }
    }

    fn total(self, stage: Stage) -> String {
        match self {
            Self::Mass => cell(stage.totals().mass),
            Self::Momentum(axis) => cell(stage.totals().momentum[axis]),
            Self::Kinetic => cell(stage.totals().kinetic),
            Self::Place(_) | Self::Velocity(_) => String::new(),
        }
    }
}

pub struct Table {
    /// The bodies that have rows, and how many more there are.
    indices: Vec<usize>,
    rest: usize,
    columns: Vec<Column>,
}

impl Table {
    pub fn of(stage: Stage) -> Self {
        let (world, bodies) = (stage.world(), stage.world().initial_bodies());
        let moves = |&index: &usize| bodies[index].kind == Kind::Dynamic;
        let all = || (0..bodies.len()).filter(moves);
        let count = all().count();
        let selected = stage.sight.selected.iter().copied().filter(moves);
        let chosen: Vec<usize> = selected.filter(|_| count > MOST_ROWS).take(MOST_ROWS).collect();
        let indices = if chosen.is_empty() { all().take(MOST_ROWS).collect() } else { chosen };
        let rest = count - indices.len();

        // Motion along one axis has only that axis's columns, as a textbook would have it.
        let is_used = |&axis: &usize| {
            let moves = |&index: &usize| {
                stage.readings(index).velocity[axis] != 0.0 || bodies[index].velocity()[axis] != 0.0
            };
            indices.iter().any(moves) || rest > 0 || world.settings().gravity[axis] != 0.0
        };
        let axes = Some((0..2).filter(is_used).collect::<Vec<_>>()).filter(|it| !it.is_empty());
        let axes = axes.unwrap_or(vec![0]);
        let along = |column: fn(usize) -> Column| axes.iter().copied().map(column);
        // A place is there to be typed, where there is room for it.
        let has_places = stage.can_edit() && !stage.is_small();
        let columns = [Column::Mass].into_iter().chain(along(Column::Place).filter(|_| has_places));
        let columns = columns.chain(along(Column::Velocity)).chain(along(Column::Momentum));
        Self { columns: columns.chain([Column::Kinetic]).collect(), indices, rest }
    }

    /// The least that it needs.
    pub fn width(&self) -> f32 {
        NAMES + COLUMN * self.columns.len() as f32
    }

    pub fn show(&self, ui: &mut Ui, stage: Stage, out: &mut Commands) {
        if self.indices.is_empty() {
            return drop(ui.weak("Each body that can move will have a row here."));
        }
        let (world, bodies) = (stage.world(), stage.world().initial_bodies());
        self.motion(ui, stage, out);
        let spins = |&index: &usize| {
            let body = &bodies[index];
            let is_asked_about = stage.view.shows(Aid::AngularMomentumPlot) || body.spin() != 0.0;
            body.turns_in(world.settings()) && (is_asked_about || stage.readings(index).spin != 0.0)
        };
        if self.indices.iter().any(spins) {
            self.turning(ui, stage);
        }
        if world.settings().gravity != DVec2::ZERO {
            self.heights(ui, stage);
        }
        let has_spring = world.joints().any(|(_, joint)| joint.kind == JointKind::Spring);
        if has_spring || self.indices.iter().any(|&k| bodies[k].stiffness().is_some()) {
            energy(ui, stage);
        }
    }

    fn motion(&self, ui: &mut Ui, stage: Stage, out: &mut Commands) {
        let (columns, can_edit) = (Columns { theme: stage.theme, first: NAMES }, stage.can_edit());
        let height = if can_edit { ui.spacing().interact_size.y } else { LINE };
        if !stage.is_small() {
            heading(ui, "Motion", ABOUT_MOTION);
        }
        columns.titles(ui, &self.columns.iter().map(|it| it.title()).collect::<Vec<_>>());
        for &index in &self.indices {
            let text = |column: &Column| match column.field().filter(|_| can_edit) {
                Some(_) => String::new(),
                None => cell(column.value(stage, index)),
            };
            let cells: Vec<String> = self.columns.iter().map(text).collect();
            let places =
                columns.row_of_height(ui, height, &stage.name(index), stage.tint(index), &cells);
            for (&column, place) in self.columns.iter().zip(places).filter(|_| can_edit) {
                field(ui, stage, (index, column), place, out);
            }
        }
        self.foot(ui, stage, &self.columns.iter().map(|it| it.total(stage)).collect::<Vec<_>>());
    }

    fn foot(&self, ui: &mut Ui, stage: Stage, totals: &[String]) {
        if self.rest > 0 {
            let more = format!("and {} more", grouped(self.rest as u64));
            ui.label(RichText::new(more).size(12.0).weak());
        }
        Columns { theme: stage.theme, first: NAMES }.total(ui, "total", totals);
        ui.add_space(6.0);
    }

    /// A row of plain numbers for each body.
    fn rows(
        &self,
        ui: &mut Ui,
        stage: Stage,
        titles: &[&str],
        cells: impl Fn(&Readings) -> Vec<f64>,
    ) {
        let columns = Columns { theme: stage.theme, first: NAMES };
        columns.titles(ui, titles);
        for &index in &self.indices {
            let cells: Vec<String> = cells(&stage.readings(index)).into_iter().map(cell).collect();
            columns.row(ui, &stage.name(index), stage.tint(index), &cells);
        }
    }

    fn turning(&self, ui: &mut Ui, stage: Stage) {
        heading(ui, "Turning", ABOUT_SPIN);
        self.rows(ui, stage, &["I\nkg·m²", "ω\nrad/s", "L\nkg·m²/s", "½Iω²\nJ"], |body| {
            vec![
                body.inertia,
                body.spin,
                stage.rounding().angular_momentum(body),
                body.spin_energy(),
            ]
        });
        let total = cell(stage.totals().angular_momentum);
        self.foot(ui, stage, &[String::new(), String::new(), total, String::new()]);
    }

    fn heights(&self, ui: &mut Ui, stage: Stage) {
        let (floor, totals) = (Floor::of(stage.world()), stage.totals());
        let sum = |potential: f64, kinetic: f64| without_rounding(potential + kinetic, kinetic);
        heading(ui, "Above the floor", ABOUT_HEIGHT);
        self.rows(ui, stage, &["height\nm", "potential\nJ", "energy\nJ"], |body| {
            let potential = floor.potential(body);
            vec![floor.height(body.centroid), potential, sum(potential, body.kinetic())]
        });
        let potential = floor.total_potential(&totals);
        self.foot(
            ui,
            stage,
            &[String::new(), cell(potential), cell(sum(potential, totals.kinetic))],
        );
    }
}

/// The field of a cell that can be typed in.
fn field(
    ui: &mut Ui,
    stage: Stage,
    (index, column): (usize, Column),
    place: Rect,
    out: &mut Commands,
) {
    let Some((field, name)) = column.field() else { return };
    let (id, shown) = (id_at(stage.world(), index), column.value(stage, index));
    let number = Number::new(name, field.of(&stage.world().body(index)).unwrap_or(shown), "");
    let number =
        if field == Field::Mass { number.or_else("") } else { number.rounding(shown == 0.0) };
    let mut cell = ui.new_child(UiBuilder::new().id_salt((id, name)).max_rect(place));
    let entry = number.field(&mut cell, place.width() - 3.0);
    let retype = |value, _| Ok(Build::Retype(id, Change::Number(field, value)));
    out.offer(entry.map(|entry| entry.command(retype)));
}

/// The whole energy by its kinds, for a scene in which some of it can be elastic.
fn energy(ui: &mut Ui, stage: Stage) {
    let (totals, floor) = (stage.totals(), Floor::of(stage.world()));
    let (columns, potential) =
        (Columns { theme: stage.theme, first: 0.0 }, floor.total_potential(&totals));
    let scale = totals.kinetic.max(potential.abs()).max(totals.elastic) * stage.rounding().unit;
    let parts = [totals.kinetic, potential, totals.elastic, floor.energy(&totals)];
    heading(ui, "All the energy", ABOUT_ELASTIC);
    columns.titles(ui, &["kinetic\nJ", "potential\nJ", "elastic\nJ", "total\nJ"]);
    columns.row(ui, "", stage.theme.text, &parts.map(|part| cell(without_rounding(part, scale))));
}
