//! Each name that a function reads, and what it was taken for.

use egui::{CollapsingHeader, Grid, Label, RichText, Ui};

use super::panel::{Requests, View, pick, shape_colour};
use crate::app::ui::widgets;
use crate::lab::Change;
use crate::lab::reader::{Measure, Role};
use crate::text::counted;

/// What is shown for a name that has no role yet.
const UNCHOSEN: &str = "as its name says";

fn described(role: Role) -> String {
    match role {
        Role::Shape(shape, measure) => {
            format!("{} of {}", measure.to_string().replace('-', " "), shape + 1)
        }
        Role::Epsilon => "the tolerance".into(),
        Role::Extra => "another input".into(),
        Role::Zero => "always 0".into(),
        Role::One => "always 1".into(),
    }
}

fn table(ui: &mut Ui, view: View, names: &[(&String, Option<Role>)], requests: &mut Requests) {
    let width = (ui.available_width() - 6.0) / 2.0;
    // Only a polygon has use for more than two vertices.
    let fits = |role: &Role| match *role {
        Role::Shape(shape, Measure::Vertex(2.., _)) => {
            view.function().is_none_or(|function| function.forms[shape].has_vertices())
        }
        _ => true,
    };
    let grid = Grid::new("lab names").min_col_width(width).max_col_width(width);
    grid.spacing([6.0, 2.0]).show(ui, |ui| {
        for &(path, role) in names {
            let colour = match role {
                Some(Role::Shape(shape, _)) => shape_colour(view.theme, shape),
                _ => view.theme.text,
            };
            ui.add(Label::new(RichText::new(path).monospace().color(colour)).truncate());
            let roles = Role::all().filter(fits).map(|role| (Some(role), described(role), ""));
            let options = [(None, UNCHOSEN.into(), "")].into_iter().chain(roles);
            let shown = role.map_or(UNCHOSEN.into(), described);
            let chosen = pick(ui, path, shown.into(), width, options);
            requests.changes.extend(chosen.map(|role| Change::Role(path.clone(), role)));
            ui.end_row();
        }
    });
}

/// The table is folded away while the function runs, and is open when it is what keeps it from that.
pub(super) fn show(ui: &mut Ui, view: View, requests: &mut Requests) {
    if let Some(function) = view.function() {
        let mut names = Vec::from_iter(function.names.iter().map(|it| (&it.path, Some(it.role))));
        names.sort_by_cached_key(|name| Role::all().position(|role| Some(role) == name.1));
        let title = RichText::new(format!("{} matched", counted(names.len(), "name"))).weak();
        let header = CollapsingHeader::new(title).id_salt("lab names");
        header.show_unindented(ui, |ui| table(ui, view, &names, requests));
    } else if let Err(fault) = view.case.judge() {
        let chosen = &view.case.choices().roles;
        let others = chosen.iter().map(|(path, _)| path).filter(|path| !fault.names.contains(path));
        let role = |path| chosen.iter().find(|(known, _)| known == path).map(|(_, role)| *role);
        let names = Vec::from_iter(fault.names.iter().chain(others).map(|path| (path, role(path))));
        if !names.is_empty() {
            widgets::section(ui, "What the names mean");
            table(ui, view, &names, requests);
        }
    }
}
