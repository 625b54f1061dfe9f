//! The relation of the selected pair, and the inequality that decides it.

use egui::{RichText, Ui};

use crate::app::sandbox::{Command, Request, Sandbox};
use crate::app::ui::{Theme, icons, widgets};
use crate::geometry::{Classification, Figure, Inner, Relation, gap, reach, relate};
use crate::text::{brief, excerpt};

/// A chain of comparisons: each term in symbols and as a number, and the signs between them.
struct Inequality {
    terms: Vec<(&'static str, f64)>,
    sign: &'static str,
}

impl Inequality {
    /// In symbols, and in numbers with as many digits as it takes to tell the terms apart.
    fn lines(&self) -> [String; 2] {
        let distinct = |digits: &usize| {
            self.terms.windows(2).all(|pair| {
                pair[0].1 == pair[1].1 || brief(pair[0].1, *digits) != brief(pair[1].1, *digits)
            })
        };
        let digits = (4..17).find(distinct).unwrap_or(17);
        let join = |terms: Vec<String>| terms.join(&format!(" {} ", self.sign));
        [
            join(self.terms.iter().map(|term| term.0.into()).collect()),
            join(self.terms.iter().map(|term| brief(term.1, digits)).collect()),
        ]
    }
}

/// The line of the definition that holds, and for two circles the same line in squares.
fn deciding(
    [a, b]: [&Figure; 2],
    found: Classification,
    epsilon: f64,
) -> (Inequality, Option<Inequality>) {
    let (gap, d2) = (gap(a, b), ("d²", a.centre.distance_squared(b.centre)));
    let reach = || ("reach", reach(a, b).min(reach(b, a)));
    let (sum, difference, below) =
        (a.radius + b.radius, (a.radius - b.radius).abs(), ("−ε", -epsilon));
    let square = |name, length: f64| (name, length.max(0.0).powi(2));
    let (outer_high, outer_low) =
        (square("(r₁+r₂+ε)²", sum + epsilon), square("(r₁+r₂−ε)²", sum - epsilon));
    let (inner_high, inner_low) = (
        square("(|r₁−r₂|+ε)²", difference + epsilon),
        square("(|r₁−r₂|−ε)²", difference - epsilon),
    );
    let (sign, terms, squares) = match (found.relation, found.inner) {
        (Relation::Separate, _) => (">", vec![("gap", gap), ("ε", epsilon)], vec![d2, outer_high]),
        (Relation::Touching, None) => {
            ("≤", vec![below, ("gap", gap), ("ε", epsilon)], vec![outer_low, d2, outer_high])
        }
        (Relation::Touching, _) => {
            ("≤", vec![below, reach(), ("ε", epsilon)], vec![inner_low, d2, inner_high])
        }
        (Relation::Contained, _) => ("<", vec![reach(), below], vec![d2, inner_low]),
        (Relation::Overlapping, _) => (
            "<",
            vec![("gap", gap), below, ("ε", epsilon), reach()],
            vec![inner_high, d2, outer_low],
        ),
    };
    (
        Inequality { terms, sign },
        (a.is_round() && b.is_round()).then_some(Inequality { terms: squares, sign }),
    )
}

pub fn show(ui: &mut Ui, sandbox: &mut Sandbox, theme: &Theme) {
    let Some(pair) = sandbox.sight.pair else { return };
    let world = sandbox.world();
    let (figures, epsilon) =
        (pair.map(|index| &sandbox.sight.figures[index]), world.settings().epsilon);
    let (names, found) =
        (pair.map(|index| excerpt(&world.label(index))), relate(figures[0], figures[1], epsilon));
    let (lengths, squares) = deciding(figures, found, epsilon.get());
    let gap = gap(figures[0], figures[1]);
    let chosen = sandbox.partner.is_some();

    widgets::section(ui, if chosen { "Chosen pair" } else { "With its nearest neighbour" });
    theme.card().show(ui, |ui| {
        // The card keeps its size as the relation changes, so the fields below it keep still.
        ui.set_min_size(egui::vec2(ui.available_width(), 138.0));
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.horizontal(|ui| {
            widgets::chip(ui, found.relation.name(), theme.relation(found.relation));
            ui.label(format!("gap {} m", brief(gap, 6)));
        });
        let sentence = match found.inner {
            Some(Inner::First) => format!("{} is inside {}", names[0], names[1]),
            Some(Inner::Second) => format!("{} is inside {}", names[1], names[0]),
            Some(Inner::Both) => format!("{} and {} coincide", names[0], names[1]),
            None => format!("{} and {}", names[0], names[1]),
        };
        ui.add(egui::Label::new(RichText::new(sentence).weak()).truncate());
        let about = "The gap is the distance between the shapes, or minus the shortest move that parts them. \
                     The reach is how far one sticks out of the other. d is the distance between the centres.";
        for [symbols, numbers] in [Some(lengths), squares].iter().flatten().map(Inequality::lines) {
            ui.add_space(6.0);
            ui.label(RichText::new(symbols).color(theme.relation(found.relation))).on_hover_text(about);
            ui.label(RichText::new(numbers).size(12.0));
        }
    });
    ui.horizontal(|ui| {
        if ui
            .button(format!("{} Open in the lab", icons::FLASK))
            .on_hover_text("See how float tests judge this pair (L)")
            .clicked()
        {
            sandbox.requests.push(Request::SendToLab);
        }
        let mut keep = chosen;
        if ui
            .checkbox(&mut keep, "keep this pair")
            .on_hover_text("Ctrl-click any body to choose it as the partner.")
            .changed()
        {
            sandbox.run(Command::Partner(keep.then_some(pair[1])));
        }
    });
}
