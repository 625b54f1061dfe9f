//! Carrying out the commands that change only the picture.

use super::State;
use crate::app::sandbox::change::Refusal;
use crate::app::sandbox::command::{Look, Request};
use crate::app::sandbox::selection::id_of;
use crate::app::sandbox::view::{Tab, Tool, ToolChange, everything};
use crate::lesson::Aid;

/// With so many particles, the tables and plots that first appear are those of a gas.
const GAS: usize = 100;

impl State {
    pub(super) fn change_view(&mut self, look: Look) -> Result<Option<Request>, Refusal> {
        let view = &mut self.view;
        let selects = matches!(
            look,
            Look::Select(_)
                | Look::SelectPart(_)
                | Look::SelectAll
                | Look::Toggle(_)
                | Look::Cycle(_)
                | Look::Partner(_)
                | Look::Tool(_)
        );
        // On a small screen, one thing at a time has the room under the bodies.
        let opens_a_pane = matches!(look, Look::Aid(aid, true) if aid.is_in_the_dock());
        if view.screen.is_small() && opens_a_pane {
            view.aids.retain(|aid| !aid.is_in_the_dock());
        }
        if view.screen.is_small()
            && (opens_a_pane || matches!(look, Look::Tab(_) | Look::Dock(true)))
        {
            self.playback.leave_impact();
        }
        let world = self.playback.world();
        match look {
            Look::Select(ids) => {
                view.is_inspector_open &= !ids.is_empty();
                view.selection.set(ids);
            }
            Look::SelectPart(id) => {
                view.selection.set_part(Some(id));
                view.open_inspector(Tab::Selection);
            }
            Look::SelectAll => {
                view.selection.set(world.initial_bodies().iter().map(id_of).collect());
                view.tools.active = Tool::Select;
            }
            Look::Toggle(id) => view.selection.toggle(id),
            Look::Cycle(by) => view.selection.cycle(world, by),
            Look::Partner(partner) => view.selection.partner = partner,
            Look::Copy => self.copy(),
            Look::PasteAt(point) => {
                view.paste_at = Some(point);
                return Ok(Some(Request::Paste));
            }
            Look::Tool(tool) => self.take_up(tool),
            Look::SetTool(change) => {
                view.tools.change(change.clone(), &view.rig.camera)?;
                if let ToolChange::Body(change) = change {
                    self.reveal_colour(&change);
                }
            }
            Look::Snap(snapping) => view.snapping = snapping,
            Look::Aid(aid, on) => view.show(aid, on),
            Look::Lay(instrument, points) => view.instruments[instrument as usize] = points,
            Look::Shade(shading) => view.shading = shading,
            Look::Tab(tab) => view.open_inspector(tab),
            Look::CloseInspector => view.is_inspector_open = false,
            Look::Dock(true) => self.open_dock(),
            Look::Dock(false) => view.is_dock_open = false,
            Look::PassTips(count) => view.tips.passed = count,
            Look::TryEpsilon(epsilon) => self.try_epsilon(epsilon),
            Look::Impact(impact) => view.impact = impact,
            Look::Pan(by) => view.rig.take_over().pan(by),
            Look::Zoom(factor, anchor) => view.rig.take_over().zoom(factor, anchor),
            Look::Fit => view.rig.fit(everything(world)),
            Look::CloseUp if view.rig.is_close_up() => view.rig.fly_back(),
            Look::CloseUp => self.close_up(),
        }
        if selects {
            self.sight.is_fresh = false;
            if !self.view.selection.ids().is_empty() {
                self.view.tab = Tab::Selection;
            }
        }
        Ok(None)
    }

    fn take_up(&mut self, tool: Tool) {
        let view = &mut self.view;
        view.tools.active = tool;
        if tool != Tool::Select {
            // What is drawn takes its size from the view, so it is never drawn close up.
            view.rig.snap_back();
            // The inspector then shows the tool's own settings. A sheet makes way for the drawing.
            (view.selection, view.tab) = (Default::default(), Tab::Selection);
            view.is_inspector_open = false;
        }
    }

    /// An empty dock is given what suits the scene, or on a small screen the first of that.
    fn open_dock(&mut self) {
        self.view.open_dock();
        if self.view.is_measuring() || self.playback.ghost().is_some() {
            return;
        }
        self.look();
        let first = match self.sight.gas(self.playback.world()).whole().count >= GAS {
            true => [Aid::Gas, Aid::EnergyPlot, Aid::SpeedsPlot],
            false => [Aid::Table, Aid::EnergyPlot, Aid::MomentumPlot],
        };
        let count = if self.view.screen.is_small() { 1 } else { first.len() };
        first.into_iter().take(count).for_each(|aid| self.view.show(aid, true));
    }

    /// Comes back from a close-up, and from anywhere that has no body in view.
    pub(super) fn bring_the_start_into_view(&mut self) {
        let (view, world) = (&mut self.view, self.playback.world());
        if view.rig.is_close_up() {
            view.rig.fly_back();
        }
        let seen = view.rig.destination().visible();
        let is_blank = world.compact_figures().all(|figure| !figure.bounds(0.0).meets(&seen));
        if is_blank && world.count() > 0 && !view.shows(Aid::CentreOfMassFrame) {
            view.rig.fit(everything(world));
        }
    }
}
