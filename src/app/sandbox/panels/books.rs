//! Gains and losses: where the kinetic energy and the momentum came from.

use egui::Ui;

use super::columns::{Columns, cell, heading};
use crate::app::sandbox::numbers::without_rounding;
use crate::app::sandbox::stage::Stage;
use crate::sim::Account;
use crate::text::vector_without_rounding;

const ABOUT: &str = "What each source has added or taken since the start. Each column adds up to \
    what there is now. A source that has done nothing is left out.";

pub fn show(ui: &mut Ui, stage: Stage) {
    let (totals, accounts) = (stage.totals(), stage.world().accounts(&stage.world().totals()));
    // What the others leave unexplained is their difference, and so carries the rounding of them all.
    let largest = |size: fn(&Account) -> f64| {
        accounts.iter().map(|(_, account)| size(account)).fold(0.0, f64::max)
    };
    let most_energy = largest(|account| account.energy.abs());
    let most_momentum = largest(|account| account.momentum.length());
    let most_momentum = most_momentum.max(stage.rounding().whole.momentum);
    let values = |account: Account| {
        let [x, y] = vector_without_rounding(account.momentum, most_momentum).to_array();
        [without_rounding(account.energy, most_energy), x, y]
    };
    heading(ui, "Gains and losses since the start", ABOUT);
    let columns = Columns { theme: stage.theme, first: 120.0 };
    columns.titles(ui, &["kinetic\nJ", "px\nkg·m/s", "py\nkg·m/s"]);
    for (k, (source, account)) in accounts.into_iter().enumerate() {
        if k == 0 || values(account) != [0.0; 3] {
            columns.row(ui, source, stage.theme.text, &values(account).map(cell));
        }
    }
    columns.total(ui, "Now", &[totals.kinetic, totals.momentum.x, totals.momentum.y].map(cell));
}
