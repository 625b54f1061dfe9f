//! What can be turned on to help someone see: an overlay, an instrument, a table or a plot.

use super::LessonError;
use crate::document::same_word;
use crate::text::nearest_word;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Aid {
    Velocity,
    Momentum,
    Trails,
    LastingTrails,
    CentreOfMass,
    Values,
    Boxes,
    BroadPhase,
    Contacts,
    Axes,
    MomentumDiagram,
    CentreOfMassFrame,
    Timings,
    Ruler,
    Protractor,
    Legend,
    Table,
    Gas,
    Books,
    EnergyPlot,
    MomentumPlot,
    AngularMomentumPlot,
    PositionPlot,
    VelocityPlot,
    AccelerationPlot,
    ForcePlot,
    GapPlot,
    SpeedsPlot,
    TemperaturePlot,
    PressurePlot,
}

impl Aid {
    pub const NAMED: [(Self, &str); 30] = [
        (Self::Velocity, "velocity"),
        (Self::Momentum, "momentum"),
        (Self::Trails, "trails"),
        (Self::LastingTrails, "lasting-trails"),
        (Self::CentreOfMass, "centre-of-mass"),
        (Self::Values, "values"),
        (Self::Boxes, "boxes"),
        (Self::BroadPhase, "broad-phase"),
        (Self::Contacts, "contacts"),
        (Self::Axes, "axes"),
        (Self::MomentumDiagram, "momentum-diagram"),
        (Self::CentreOfMassFrame, "centre-of-mass-frame"),
        (Self::Timings, "timings"),
        (Self::Ruler, "ruler"),
        (Self::Protractor, "protractor"),
        (Self::Legend, "legend"),
        (Self::Table, "table"),
        (Self::Gas, "gas"),
        (Self::Books, "books"),
        (Self::EnergyPlot, "energy-plot"),
        (Self::MomentumPlot, "momentum-plot"),
        (Self::AngularMomentumPlot, "angular-momentum-plot"),
        (Self::PositionPlot, "position-plot"),
        (Self::VelocityPlot, "velocity-plot"),
        (Self::AccelerationPlot, "acceleration-plot"),
        (Self::ForcePlot, "force-plot"),
        (Self::GapPlot, "gap-plot"),
        (Self::SpeedsPlot, "speeds-plot"),
        (Self::TemperaturePlot, "temperature-plot"),
        (Self::PressurePlot, "pressure-plot"),
    ];

    pub fn named(name: &str) -> Result<Self, LessonError> {
        let found = Self::NAMED.iter().find(|(_, known)| same_word(name, known));
        found.map(|&(aid, _)| aid).ok_or_else(|| LessonError::NoSuchAid {
            nearest: nearest_word(name, Self::NAMED.map(|(_, known)| known)).unwrap_or_default(),
        })
    }

    /// Whether it stands in the dock, and not on the canvas.
    pub fn is_in_the_dock(self) -> bool {
        self >= Self::Table
    }
}
