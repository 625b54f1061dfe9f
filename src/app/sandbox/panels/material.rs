//! How the selected bodies bounce, grip, stick, turn and give way. It is folded until one of them differs.

use egui::{ComboBox, Ui};

use super::body_rows::BodyRows;
use super::fields::{self, Number, row};
use crate::app::sandbox::change::{Change, Field};
use crate::app::sandbox::command::Commands;
use crate::app::sandbox::selection::{BodyId, id_at, index_of};
use crate::app::sandbox::softness::HeadOn;
use crate::app::sandbox::stage::Stage;
use crate::app::ui::widgets;
use crate::sim::{Body, Kind};

const ABOUT_STIFFNESS: &str = "A hit squashes it as it would a spring of this stiffness, and so \
    takes time. Left empty, the body is rigid.";
const ABOUT_DURATION: &str = "How long a head-on hit lasts. Typing it sets the stiffness, for the \
    masses and the restitution as they are now.";
/// So many of the first bodies can be chosen as what a hit is against.
const MOST_OPPONENTS: usize = 24;

pub fn show(ui: &mut Ui, rows: &BodyRows, out: &mut Commands) {
    if rows.bodies.iter().all(|body| body.kind == Kind::Sensor) {
        return;
    }
    let differs = |body: &Body| {
        let number = body.stiffness().or(body.restitution).or(body.friction);
        body.sticky.or(body.rotation).is_some() || number.is_some()
    };
    widgets::fold(ui, "Bounce, grip and softness", rows.bodies.iter().any(differs), |ui| {
        rows.surface(ui, out);
        switches(ui, rows, out);
        let (label, field) =
            (["stiffness", ABOUT_STIFFNESS], (Field::Stiffness, "stiffness", "N/m"));
        rows.numbers(ui, label, &[field], &["rigid".into()], out);
        rows.stage.sight.single().inspect(|&index| duration(ui, rows, index, out));
    });
}

/// A switch that is set as the world's is goes back to following the world.
fn switches(ui: &mut Ui, rows: &BodyRows, out: &mut Commands) {
    let settings = &rows.stage.document.start.settings;
    let moving = || rows.bodies.iter().filter(|body| body.kind == Kind::Dynamic);
    if moving().next().is_none() {
        return;
    }
    let own = |is_on: bool, worlds: bool| (is_on != worlds).then_some(is_on);
    ui.horizontal(|ui| {
        let about = "A moving body that hits it stays joined to it.";
        let sticky =
            widgets::tick(ui, moving().all(|it| it.is_sticky_in(settings)), "sticky", about);
        out.offer(sticky.map(|on| Change::Sticky(own(on, settings.sticky))).map(rows.send));
        let about = "Off, nothing can turn it, as with a piston or a cart.";
        let turns = widgets::tick(ui, moving().all(|it| it.turns_in(settings)), "may turn", about);
        out.offer(turns.map(|on| Change::Rotation(own(on, settings.rotation))).map(rows.send));
    });
}

/// What a body is most likely to hit: the only other moving body, or else a wall.
fn likely_opponent(stage: Stage, index: usize) -> Option<usize> {
    let bodies = stage.world().initial_bodies();
    let mut others = (0..bodies.len()).filter(|&k| k != index && bodies[k].kind == Kind::Dynamic);
    others.next().filter(|_| others.next().is_none())
}

fn duration(ui: &mut Ui, rows: &BodyRows, index: usize, out: &mut Commands) {
    let (stage, world, memory) = (rows.stage, rows.stage.world(), ui.scope_id().with("against"));
    let remembered = ui.data(|data| data.get_temp::<Option<BodyId>>(memory));
    let opponent = remembered
        .map_or_else(|| likely_opponent(stage, index), |id| index_of(world.initial_bodies(), id?));
    if let Some(hit) = HeadOn::of(world, index, opponent) {
        let duration = rows.bodies[0].stiffness().map(|stiffness| hit.duration(stiffness));
        let number = [Number::new("duration", duration, "s").or_else("no time")];
        if let Some((_, entry)) = fields::numbers(ui, "a hit lasts", ABOUT_DURATION, &number) {
            out.push(entry.command(|duration, _| {
                let stiffness = duration.map(|duration| hit.stiffness(duration)).transpose()?;
                Ok((rows.send)(Change::Number(Field::Stiffness, stiffness)))
            }));
        }
    }
    let is_solid =
        |&other: &usize| other != index && world.initial_bodies()[other].kind != Kind::Sensor;
    let others: Vec<usize> = (0..world.count()).filter(is_solid).take(MOST_OPPONENTS).collect();
    if others.is_empty() {
        return;
    }
    let (name, mut chosen) =
        (|it: Option<usize>| it.map_or("a wall".into(), |k| stage.name(k)), opponent);
    row(ui, "against", "What that duration is for", |ui| {
        ComboBox::from_id_salt("against").selected_text(name(opponent)).show_ui(ui, |ui| {
            for option in [None].into_iter().chain(others.into_iter().map(Some)) {
                ui.selectable_value(&mut chosen, option, name(option));
            }
        });
    });
    if chosen != opponent {
        ui.data_mut(|data| data.insert_temp(memory, chosen.map(|other| id_at(world, other))));
    }
}
