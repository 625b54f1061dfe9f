//! Flying in to a contact, and trying other values of ε there.

use super::State;
use crate::app::sandbox::command::{Look, Request, Time};
use crate::app::sandbox::contact::Neighbour;
use crate::app::sandbox::playback::FRAME;
use crate::app::sandbox::selection::id_at;
use crate::app::sandbox::tips::TipAction;
use crate::app::sandbox::view::{Tab, Tool};
use crate::geometry::Epsilon;

impl State {
    /// Stops time, and flies to the impact on show, the selected pair, or the closest pair.
    pub(super) fn close_up(&mut self) {
        let impact = self.playback.impact_on_show(self.view.impact).copied();
        self.run(Time::Play(false));
        self.look();
        let Some(impact) = impact else {
            if self.sight.contact.is_none()
                && let Some(first) = self.sight.nearest_to_touching()
            {
                self.select_pair(first, None);
            }
            return self.fly_in();
        };
        // At the impact the gap is zero, which no ε can change. A moment earlier it is half of ε.
        let lead = self.sight.epsilon().get() / 2.0 / impact.approach().0.abs();
        self.select_pair(impact.first, impact.second.index());
        self.run(Time::Seek(impact.time - lead.min(FRAME)));
        self.at_wall = impact.second.index().is_none().then(|| self.view.selection.ids()[0]);
        (self.awaits_close_up, self.sight.is_fresh) = (true, false);
    }

    fn select_pair(&mut self, first: usize, second: Option<usize>) {
        let id = |index| id_at(self.playback.world(), index);
        let (first, second) = (id(first), second.map(id));
        self.run(Look::Select(vec![first]));
        self.run(Look::Partner(second));
    }

    pub(super) fn fly_in(&mut self) {
        self.look();
        self.awaits_close_up = false;
        let Some(contact) = self.sight.contact else {
            return self.requests.push(Request::News("There is no pair to look at.".into()));
        };
        let first = id_at(self.playback.world(), contact.first);
        self.at_wall = (contact.neighbour == Neighbour::Wall).then_some(first);
        let (point, band) = contact.close_up(self.sight.epsilon().get());
        self.view.tools.active = Tool::Select;
        self.view.open_inspector(Tab::Selection);
        self.view.rig.close_up(point, band);
    }

    pub(super) fn try_epsilon(&mut self, epsilon: Option<Epsilon>) {
        let relation = |state: &mut Self| {
            state.look();
            state.sight.contact.map(|contact| contact.relation)
        };
        let before = relation(self);
        self.view.trial_epsilon = epsilon.filter(|&it| it != self.document.start.settings.epsilon);
        self.sight.is_fresh = false;
        if relation(self) != before {
            self.view.tips.done.insert(TipAction::Slide);
        }
        self.follow_band();
    }

    /// Keeps the band of a new ε in sight.
    pub(super) fn follow_band(&mut self) {
        if self.view.rig.is_close_up() {
            self.look();
            let epsilon = self.sight.epsilon().get();
            if let Some(contact) = self.sight.contact {
                self.view.rig.follow_band(contact.close_up(epsilon).1, contact.deciding.gap.abs());
            }
        }
    }
}
