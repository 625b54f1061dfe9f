//! The books: where the kinetic energy and the momentum came from.

use egui::Ui;

use super::columns::{Columns, cell, heading};
use crate::app::sandbox::numbers::without_rounding;
use crate::app::sandbox::stage::Stage;
use crate::sim::Account;

const ABOUT: &str = "What each source has added or taken since the start. Each column adds up to \
    what there is now. A source that has done nothing is left out.";

pub fn show(ui: &mut Ui, stage: Stage) {
    let totals = stage.totals();
    let accounts = stage.world().accounts(&totals);
    let largest = |size: fn(&Account) -> f64| {
        accounts.iter().map(|(_, account)| size(account)).fold(0.0, f64::max)
    };
    let most_energy = largest(|account| account.energy.abs());
    let most_momentum = largest(|account| account.momentum.length()).max(totals.momentum_scale());
    let values = |account: Account| {
        let [x, y] = account.momentum.to_array().map(|part| without_rounding(part, most_momentum));
        [without_rounding(account.energy, most_energy), x, y]
    };
    heading(ui, "The books: what each added or took", ABOUT);
    let columns = Columns { theme: stage.theme, first: 0.38 };
    columns.titles(ui, &["kinetic\nJ", "px\nkg·m/s", "py\nkg·m/s"]);
    for (k, (source, account)) in accounts.into_iter().enumerate() {
        if k == 0 || values(account) != [0.0; 3] {
            columns.row(ui, source, stage.theme.text, &values(account).map(|it| cell(it, 0.0)));
        }
    }
    let now = Account { energy: totals.kinetic, momentum: totals.momentum };
    columns.total(ui, "Now", &values(now).map(|it| cell(it, 0.0)));
}
