//! Set-up: adding, changing and removing bodies.

use glam::DVec2;

use super::editor::{Editor, Revision};
use super::room::{Landing, find_room};
use crate::app::sandbox::change::Refusal;
use crate::app::sandbox::command::{Build, Request};
use crate::app::sandbox::selection::{id_of, index_of};
use crate::geometry::{Aabb, Relation, relate};
use crate::scene::Scene;
use crate::scene::fill::Fill;
use crate::sim::{Body, Kind, limits};
use crate::text::excerpt;

/// Bodies that do not fit are made this much smaller, so many times.
const SHRINK: f64 = 0.7;
const SHRINKS: usize = 3;

/// `view` is what is on the screen, and `paste_at` where a paste was asked to land.
pub fn build(
    editor: &mut Editor,
    command: Build,
    view: Aabb,
    paste_at: Option<DVec2>,
) -> Result<Option<Request>, Refusal> {
    if !matches!(command, Build::Undo | Build::Redo | Build::Reset) {
        editor.catch_up()?;
    }
    let selected = editor.selected();
    match command {
        Build::Draw(body) => {
            let news = overlap_at_the_start(editor, &body);
            add_and_select(editor, vec![body])?;
            return Ok(news);
        }
        Build::Scatter(fill, may_shrink) => scatter(editor, fill, may_shrink)?,
        Build::Paste(text) => {
            let bodies = Scene::parse_bodies(&text)?;
            if bodies.is_empty() {
                return Err(Refusal::NothingToPaste);
            }
            return add_copies(
                editor,
                bodies,
                view,
                paste_at.map_or(Landing::AsTyped, Landing::At),
            );
        }
        Build::Duplicate if selected.is_empty() => {}
        Build::Duplicate => {
            let bodies = selected.iter().map(|&index| editor.world().body(index)).collect();
            return add_copies(editor, bodies, view, Landing::Beside);
        }
        Build::Cut | Build::Delete => editor.remove(&selected)?,
        Build::Change(change, gesture) => {
            let revise = |index: usize| {
                let start = change.applied_to(editor.document.start.bodies[index].clone())?;
                let now = change.applied_to(editor.world().body(index))?;
                Ok::<_, Refusal>(Revision { index, start, now })
            };
            let revisions: Vec<_> = selected.into_iter().map(revise).collect::<Result<_, _>>()?;
            let stops = |new: &Revision| {
                new.start.kind != Kind::Dynamic
                    && editor.document.start.bodies[new.index].velocity() != DVec2::ZERO
            };
            let news =
                "Only a dynamic body has a velocity, so it was cleared. Undo brings it back.";
            let news = revisions.iter().any(stops).then(|| Request::News(news.into()));
            editor.revise(revisions, gesture)?;
            return Ok(news);
        }
        Build::Place(placements, gesture) => {
            let is_group = placements.len() > 1;
            let revisions = placements.into_iter().filter_map(|place| {
                let index = index_of(&editor.document.start.bodies, place.id)?;
                let now = editor.world().body(index).at(place.position).with_angle(place.angle);
                Some(editor.shifted(index, now, is_group))
            });
            editor.revise(revisions.collect(), Some(gesture))?;
        }
        Build::Replace(now, gesture) => {
            let bodies = &editor.document.start.bodies;
            let Some(index) = index_of(bodies, id_of(&now)) else { return Ok(None) };
            let has_run = editor.world().timestamp() > 0.0;
            let motion = if has_run { bodies[index].motion } else { now.motion };
            let start = Body { motion, ..now.clone() }.settled();
            editor.revise(vec![Revision { index, start, now }], gesture)?;
        }
        Build::Configure(settings, gesture) => editor.configure(settings, gesture)?,
        Build::StartHere => editor.start_here()?,
        Build::Reset => editor.reset(),
        Build::Undo => editor.undo_or_redo(false)?,
        Build::Redo => editor.undo_or_redo(true)?,
    }
    Ok(None)
}

/// A word for a solid body that is added in mid-run where another one starts, which cannot be seen.
fn overlap_at_the_start(editor: &Editor, new: &Body) -> Option<Request> {
    if editor.playback.is_playing() {
        return None;
    }
    let (start, world, figure) = (&editor.document.start, editor.world(), new.figure());
    let overlaps = |(body, now): (&Body, &_)| {
        let are_solid =
            body.kind != Kind::Sensor && new.kind != Kind::Sensor && start.settings.collide;
        are_solid
            && body.motion != *now
            && relate(&body.figure(), &figure, start.settings.epsilon).relation > Relation::Touching
    };
    let index = start.bodies.iter().zip(world.motions()).position(overlaps)?;
    Some(Request::News(format!(
        "At the start it will overlap {}. Home shows where.",
        excerpt(&world.label(index))
    )))
}

fn add_and_select(editor: &mut Editor, bodies: Vec<Body>) -> Result<(), Refusal> {
    let added = editor.add(bodies)?;
    editor.selection.set(added.iter().map(id_of).collect());
    Ok(())
}

fn add_copies(
    editor: &mut Editor,
    bodies: Vec<Body>,
    view: Aabb,
    landing: Landing,
) -> Result<Option<Request>, Refusal> {
    limits::check_count(editor.world().count() + bodies.len())?;
    let (bodies, is_clear) = find_room(bodies, editor.world(), view, landing);
    add_and_select(editor, bodies)?;
    let news = "There was no clear room, so the copies overlap other bodies.";
    Ok((!is_clear).then(|| Request::News(news.into())))
}

fn scatter(editor: &mut Editor, mut fill: Fill, may_shrink: bool) -> Result<(), Refusal> {
    let (world, start) = (editor.world(), &editor.document.start);
    limits::check_count(world.count() + fill.count)?;
    limits::check_body(&fill.model)?;
    // The new bodies are to be clear of the others now, and at the start too.
    let moved = start.bodies.iter().zip(world.motions()).filter(|(body, now)| body.motion != **now);
    let existing: Vec<Body> = world.bodies().chain(moved.map(|(body, _)| body.clone())).collect();
    let mut made = fill.make(&existing, world.settings());
    for _ in 0..if may_shrink { SHRINKS } else { 0 } {
        if made.is_err() {
            fill.model = fill.model.clone().with_shape(fill.model.shape().scaled(SHRINK));
            made = fill.make(&existing, world.settings());
        }
    }
    editor.add(made?).map(drop)
}
