//! The figures that are on show, and their relations. Colours, counts and labels all read this.

use std::cell::OnceCell;
use std::sync::Arc;
use std::time::Duration;

use glam::DVec2;

use super::classifier::Classifier;
use super::contact::{Contact, closest_body};
use super::painting::KeptPainting;
use super::parts::{self, Part};
use super::playback::{Playback, smooth};
use super::selection::{Selection, index_of};
use crate::geometry::{CompactFigure, Epsilon, Figure, Relation};
use crate::measure::{Gas, Rounding};
use crate::sim::{Kind, Settings, Survey, Totals, World};

/// How long from its start a survey is waited for.
const PATIENCE: Duration = Duration::from_millis(40);
/// The pairs that are looked through for a near miss.
const MOST_TRIALS: usize = 1_000_000;
/// The bodies whose pairs those are.
const MOST_TRIED: usize = 64;

/// The most bodies that a plot has lines for. The theme has a colour for each, and two more.
const MOST_MEASURED: usize = 6;

#[derive(Default)]
pub struct Sight {
    pub figures: Arc<Vec<CompactFigure>>,
    /// It has a relation for each figure. While [`Sight::is_classifying`], they are earlier ones.
    pub survey: Survey,
    classifier: Classifier,
    /// The fixed bodies that touch only each other and the walls. They are grey, and are not counted.
    pub scenery: Vec<usize>,
    pub counts: [usize; 4],
    /// The indices of the selected bodies, in rising order.
    pub selected: Vec<usize>,
    /// The selected joint, push or burst, as it is now.
    pub part: Option<Part>,
    /// The bodies that plots have lines for: all that move, or of many, those that are selected.
    pub measured: Vec<usize>,
    /// Two selected bodies, or one with its partner or its closest neighbour.
    pub pair: Option<[usize; 2]>,
    /// The pair's, or a wall's where that is what colours the selected body.
    pub contact: Option<Contact>,
    /// The world's, with the ε of the start, as ε is a way of looking and has no history.
    settings: Settings,
    /// Summed only when something asks.
    totals: OnceCell<Totals>,
    rounding: OnceCell<Rounding>,
    gas: OnceCell<Gas>,
    pub painting: KeptPainting,
    pub is_fresh: bool,
    /// The seconds that classifying and filling the draw buffer take, smoothed.
    pub cost: f64,
    pub draw_cost: f64,
}

impl Sight {
    pub fn epsilon(&self) -> Epsilon {
        self.settings.epsilon
    }

    pub fn figure(&self, index: usize) -> Figure {
        self.figures[index].expand()
    }

    /// The selected body, if there is just one.
    pub fn single(&self) -> Option<usize> {
        if let [index] = self.selected[..] { Some(index) } else { None }
    }

    /// Whether there is a pair to send to the lab.
    pub fn has_pair(&self) -> bool {
        self.pair.is_some()
    }

    pub fn totals(&self, world: &World) -> Totals {
        *self.totals.get_or_init(|| self.rounding(world).totals(world))
    }

    pub fn rounding(&self, world: &World) -> &Rounding {
        self.rounding.get_or_init(|| Rounding::of(world))
    }

    pub fn gas(&self, world: &World) -> &Gas {
        self.gas.get_or_init(|| Gas::of(world))
    }

    /// Takes the figures as they are now, and begins to classify them. With `keeps_wall`, the
    /// contact is with a wall, whatever is nearer.
    pub fn gather(
        &mut self,
        playback: &Playback,
        selection: &Selection,
        epsilon: Epsilon,
        keeps_wall: bool,
    ) {
        let world = playback.world();
        self.settings = world.settings().with_epsilon(epsilon);
        self.figures = playback.figures(Arc::into_inner(std::mem::take(&mut self.figures)));
        self.survey.relations.resize(self.figures.len(), Relation::Separate);
        self.classifier.ask(&self.figures, self.settings, playback.is_playing());
        (self.totals, self.rounding, self.gas, self.painting) = Default::default();
        self.is_fresh = true;
        self.selected = selection.indices(world);
        self.part = selection.part().and_then(|id| parts::find(world.mechanism(), id));
        let moves = |&index: &usize| world.initial_bodies()[index].kind == Kind::Dynamic;
        self.measured = (0..world.count()).filter(moves).take(MOST_MEASURED + 1).collect();
        if self.measured.len() > MOST_MEASURED {
            self.measured =
                self.selected.iter().copied().filter(moves).take(MOST_MEASURED).collect();
        }
        let partner = selection.partner.and_then(|id| index_of(world.initial_bodies(), id));
        let chosen = match self.selected[..] {
            [first, second] => Some([first, second]),
            [first] => partner.filter(|&partner| partner != first).map(|partner| [first, partner]),
            _ => None,
        };
        let single = self.single().filter(|_| chosen.is_none());
        let closest = |first| Some([first, closest_body(&self.figures, first, epsilon)?]);
        self.pair = chosen.or_else(|| closest(single?));
        let with_body = self.pair.map(|pair| Contact::between(&self.figures, pair, epsilon));
        let with_wall =
            single.and_then(|first| Contact::with_walls(&self.figures, first, &self.settings));
        let is_stronger = |wall: &Contact| {
            keeps_wall || with_body.is_none_or(|body| wall.relation > body.relation)
        };
        self.contact = with_wall.filter(is_stronger).or(with_body);
    }

    /// Takes the relations, if they are ready.
    pub fn classify(&mut self, playback: &Playback) {
        let patience = if playback.runs_ahead() { Duration::ZERO } else { PATIENCE };
        if let Some((survey, cost)) = self.classifier.take(playback.has_budget.then_some(patience))
        {
            let bodies = playback.world().initial_bodies();
            self.scenery =
                survey.scenery(|k| bodies.get(k).is_some_and(|it| it.kind == Kind::Fixed));
            // Someone who is placing one fixed body against another wants to see them touch.
            let placed = self.single().and(self.contact).map(|contact| contact.bodies());
            self.scenery.retain(|&index| !placed.is_some_and(|it| it.contains(&Some(index))));
            (self.counts, self.painting) = (survey.counts(), KeptPainting::default());
            self.classifier.spare = std::mem::replace(&mut self.survey, survey);
            self.counts[Relation::Touching as usize] -= self.scenery.len();
            smooth(&mut self.cost, cost);
        }
    }

    pub fn is_classifying(&self) -> bool {
        self.classifier.is_behind()
    }

    /// Whether the relations are so far out of date that the user has to be told.
    pub fn is_overdue(&self) -> bool {
        self.classifier.is_overdue()
    }

    /// The body whose relation ε comes nearest to deciding, among the first few that touch and the
    /// first few of all. One that touches exactly is a last resort.
    pub fn nearest_to_touching(&self) -> Option<usize> {
        let count = self.figures.len();
        let tried = MOST_TRIED.min(1 + MOST_TRIALS / count.max(1));
        let touching = (0..count).filter(|&k| self.survey.relations[k] == Relation::Touching);
        let miss = |first: usize| {
            let second = closest_body(&self.figures, first, self.epsilon());
            let contact = second
                .map(|second| Contact::between(&self.figures, [first, second], self.epsilon()));
            let gap =
                contact.map(|it| if it.is_exact() { f64::MAX } else { it.deciding.gap.abs() });
            (gap.unwrap_or(f64::INFINITY), first)
        };
        let misses = touching.take(tried).chain(0..tried.min(count)).map(miss);
        Some(misses.min_by(|a, b| a.0.total_cmp(&b.0))?.1)
    }

    /// Each body that comes within `slack` of a point, with the signed distance from its outline.
    pub fn near(&self, point: DVec2, slack: f64) -> impl Iterator<Item = (usize, f64)> {
        let in_reach = move |(_, figure): &(usize, &CompactFigure)| {
            (figure.position - point).abs().max_element() <= figure.outer_radius() + slack
        };
        let close = self.figures.iter().enumerate().filter(in_reach);
        close
            .map(move |(index, figure)| (index, figure.expand().distance_to(point)))
            .filter(move |&(_, distance)| distance <= slack)
    }

    /// The smallest body under a point, or within `slack` of it. Of equals, a selected one.
    pub fn pick(&self, point: DVec2, slack: f64) -> Option<usize> {
        let ranked = self.near(point, slack).map(|(index, distance)| {
            let figure = self.figure(index);
            // Just missing a body that is easy to hit counts for less than being on another.
            let is_miss = distance > 0.0 && figure.inner_radius() > slack;
            let is_unselected = self.selected.binary_search(&index).is_err();
            (is_miss, figure.inner_radius() * figure.outer_radius(), is_unselected, index)
        });
        let best =
            ranked.min_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)).then(a.2.cmp(&b.2)));
        best.map(|(.., index)| index)
    }
}
