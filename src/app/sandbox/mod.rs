//! The sandbox. Each frame, time moves on, panels and the pointer turn input into [`Command`]s,
//! the commands change the [`State`], and the canvas draws it.

mod balance;
mod canvas;
mod change;
mod chart;
mod charts;
mod classifier;
mod command;
mod contact;
mod document;
mod editing;
mod frame;
mod numbers;
mod painting;
mod panels;
mod parts;
mod playback;
mod pointer;
mod replica;
mod rules;
mod selection;
mod sight;
mod softness;
mod stage;
mod state;
mod symbols;
mod tips;
mod view;

pub use canvas::Thumbnail;
pub use chart::Chart;
pub use command::{Build, Command, Hand, Look, Request, Time};
pub use frame::Sandbox;
pub use panels::{fields, plot_picture};
pub use playback::{Export, export};
pub use replica::Replica;
pub use rules::Rules;
pub use selection::id_at;
pub use stage::Layout;
pub use state::State;
pub use view::{Instrument, Snapping, Tool};
#[cfg(test)]
pub use {
    change::{Change, Field},
    charts::all as charts,
    parts::{Part, PartChange, PartId, all as all_parts},
    view::{Tab, ToolChange},
};
