//! Set-up: adding, changing and removing bodies.

use glam::DVec2;

use super::additions::{Addition, Additions, Order};
use super::editor::{Editor, Revision};
use super::rigging;
use super::room::Landing;
use crate::app::sandbox::change::{Change, Refusal};
use crate::app::sandbox::command::{Build, Request};
use crate::app::sandbox::parts;
use crate::app::sandbox::selection::{id_of, index_of};
use crate::geometry::{Aabb, Relation, relate};
use crate::sim::{Body, Kind, Mechanism};
use crate::text::excerpt;

/// `view` is what is on the screen, and `paste_at` where a paste was asked to land. A command
/// that has to find room for its bodies is only added to `additions`.
pub fn build(
    editor: &mut Editor,
    additions: &mut Additions,
    command: Build,
    view: Aabb,
    paste_at: Option<DVec2>,
) -> Result<Option<Request>, Refusal> {
    if !matches!(command, Build::Undo | Build::Redo | Build::Reset | Build::Attach(_)) {
        editor.catch_up()?;
    }
    let selected = editor.selected();
    match command {
        Build::Draw(body) => {
            let news = overlap_at_the_start(editor, &body);
            add_and_select(editor, vec![body], &Mechanism::default())?;
            return Ok(news);
        }
        Build::Track(pieces) => drop(editor.add(pieces, &Mechanism::default())?),
        Build::Scatter(fill, may_shrink) => additions.push(Order::Scatter(fill, may_shrink)),
        Build::Paste(text) => {
            let landing = paste_at.map_or(Landing::AsTyped, Landing::At);
            additions.push(Order::Paste(text.into(), view, landing));
        }
        Build::Duplicate if selected.is_empty() => {}
        Build::Duplicate => {
            let bodies = selected.iter().map(|&index| editor.world().body(index)).collect();
            let among = parts::among(editor.world(), &selected);
            additions.push(Order::Duplicate(bodies, among.into(), view));
        }
        Build::Delete if let Some(id) = editor.selection.part() => rigging::detach(editor, id)?,
        Build::Cut | Build::Delete => editor.remove(&selected)?,
        Build::Attach(part) => rigging::attach(editor, part)?,
        Build::Adjust(id, change, gesture) => return rigging::adjust(editor, id, change, gesture),
        Build::Change(change, gesture) => return change_each(editor, selected, &change, gesture),
        Build::Retype(id, change) => {
            let body = index_of(&editor.document.start.bodies, id);
            return change_each(editor, body.into_iter().collect(), &change, None);
        }
        Build::Place(placements, gesture) => {
            let is_group = placements.len() > 1;
            let revisions = placements.into_iter().filter_map(|place| {
                let index = index_of(&editor.document.start.bodies, place.id)?;
                let now = editor.world().body(index).at(place.position).with_angle(place.angle);
                Some(editor.shifted(index, now, is_group))
            });
            editor.rearrange(revisions.collect(), is_group, Some(gesture))?;
        }
        Build::Replace(all, gesture) => {
            let (bodies, has_run) =
                (&editor.document.start.bodies, editor.world().timestamp() > 0.0);
            let revise = |now: Body| {
                let index = index_of(bodies, id_of(&now))?;
                let motion = if has_run { bodies[index].motion } else { now.motion };
                Some(Revision { index, start: Body { motion, ..now.clone() }.settled(), now })
            };
            editor.revise(all.into_iter().filter_map(revise).collect(), gesture)?;
        }
        Build::Configure(settings, gesture) => editor.configure(settings, gesture)?,
        Build::StartHere => editor.start_here()?,
        Build::DropLesson => editor.drop_lesson()?,
        Build::Reset => editor.reset(),
        Build::Undo if additions.cancel_last() => {}
        Build::Undo => editor.undo_or_redo(false)?,
        Build::Redo => editor.undo_or_redo(true)?,
    }
    Ok(None)
}

fn change_each(
    editor: &mut Editor,
    bodies: Vec<usize>,
    change: &Change,
    gesture: Option<egui::Id>,
) -> Result<Option<Request>, Refusal> {
    // Welded bodies have one velocity between them.
    let bodies = match change.sets_velocity() {
        true => parts::with_welded(editor.world(), &bodies),
        false => bodies,
    };
    let revise = |index: usize| {
        let start = change.applied_to(editor.document.start.bodies[index].clone())?;
        let now = change.applied_to(editor.world().body(index))?;
        Ok::<_, Refusal>(Revision { index, start, now })
    };
    let revisions: Vec<_> = bodies.into_iter().map(revise).collect::<Result<_, _>>()?;
    let stops = |new: &Revision| {
        new.start.kind != Kind::Dynamic
            && editor.document.start.bodies[new.index].velocity() != DVec2::ZERO
    };
    let news = "Only a dynamic body has a velocity, so it was cleared. Undo brings it back.";
    let news = revisions.iter().any(stops).then(|| Request::News(news.into()));
    editor.revise(revisions, gesture)?;
    Ok(news)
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

fn add_and_select(
    editor: &mut Editor,
    bodies: Vec<Body>,
    among: &Mechanism,
) -> Result<(), Refusal> {
    let added = editor.add(bodies, among)?;
    editor.selection.set(added.iter().map(id_of).collect());
    Ok(())
}

/// Adds bodies that have found room.
pub fn add(editor: &mut Editor, addition: Addition) -> Result<Option<Request>, Refusal> {
    editor.catch_up()?;
    if addition.are_copies {
        add_and_select(editor, addition.bodies, &addition.mechanism)?;
    } else {
        editor.add(addition.bodies, &addition.mechanism)?;
    }
    let news = "There was no clear room, so the copies overlap other bodies.";
    Ok((!addition.are_clear).then(|| Request::News(news.into())))
}
