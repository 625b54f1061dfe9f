//! The well-known tests, as formulas.

use super::pair::Kind::{self, Circle, Rect};
use super::question::Question;
use crate::formula::Origin;
use crate::text::{excerpt, nearest_word};

#[derive(Debug, PartialEq)]
pub(crate) struct Recipe {
    pub name: &'static str,
    pub asks: Question,
    pub about: &'static str,
    kinds: [Kind; 2],
    test: &'static str,
}

/// The bindings that come before a test: for each pairing, with centres and then with corners.
const CIRCLES: &str = "dx = x1 - x2; dy = y1 - y2;\nd2 = dx*dx + dy*dy; r = r1 + r2;";
const CIRCLE_AND_BOX: [&str; 2] = [
    "cx = clamp(x1, x2 - w2/2, x2 + w2/2);\ncy = clamp(y1, y2 - h2/2, y2 + h2/2);\ndx = x1 - cx; dy = y1 - cy;",
    "cx = clamp(x1, x2, x2 + w2);\ncy = clamp(y1, y2, y2 + h2);\ndx = x1 - cx; dy = y1 - cy;",
];
const BOXES: [&str; 2] = [
    "gx = abs(x1 - x2) - (w1 + w2)/2;\ngy = abs(y1 - y2) - (h1 + h2)/2;",
    "gx = max(x1 - (x2 + w2), x2 - (x1 + w1));\ngy = max(y1 - (y2 + h2), y2 - (y1 + h1));",
];

pub(crate) static RECIPES: [Recipe; 20] = [
    Recipe {
        name: "distance",
        asks: Question::TouchingOutside,
        about: "The distance is within ε, commonly 1e-4, of the sum of the radii.",
        kinds: [Circle, Circle],
        test: "abs(sqrt(d2) - r) < eps",
    },
    Recipe {
        name: "equal",
        asks: Question::TouchingOutside,
        about: "The distance is exactly the sum of the radii.",
        kinds: [Circle, Circle],
        test: "sqrt(d2) == r",
    },
    Recipe {
        name: "squared-window",
        asks: Question::TouchingOutside,
        about: "The squared distance is just above the squared sum. ε is an area, commonly 1e-6.",
        kinds: [Circle, Circle],
        test: "d2 > r*r && d2 < r*r + eps",
    },
    Recipe {
        name: "squared-band",
        asks: Question::TouchingOutside,
        about: "A band of ε on both sides of tangency, with no square root.",
        kinds: [Circle, Circle],
        test: "lo = max(r - eps, 0); hi = r + eps;\nd2 >= lo*lo && d2 <= hi*hi",
    },
    Recipe {
        name: "relative",
        asks: Question::TouchingOutside,
        about: "ε is absolute up to a magnitude of 1, and relative to the largest number above it.",
        kinds: [Circle, Circle],
        test: "m = max(max(abs(x1), abs(y1)), r);\nabs(sqrt(d2) - r) <= eps * max(1, m)",
    },
    Recipe {
        name: "inner-distance",
        asks: Question::TouchingInside,
        about: "Touching from the inside: the distance is within ε of the difference of the radii.",
        kinds: [Circle, Circle],
        test: "abs(sqrt(d2) - abs(r1 - r2)) < eps",
    },
    Recipe {
        name: "intersects",
        asks: Question::NotSeparate,
        about: "The usual hit test for two circles.",
        kinds: [Circle, Circle],
        test: "d2 <= r*r",
    },
    Recipe {
        name: "inside",
        asks: Question::Contained,
        about: "One circle lies wholly inside the other.",
        kinds: [Circle, Circle],
        test: "d2 < (r1 - r2)*(r1 - r2)",
    },
    Recipe {
        name: "intersects-skin",
        asks: Question::NotSeparate,
        about: "The hit test with a skin of ε, so that a resting contact does not flicker.",
        kinds: [Circle, Circle],
        test: "d2 <= (r + eps)*(r + eps)",
    },
    Recipe {
        name: "penetrates",
        asks: Question::Penetrating,
        about: "The circles overlap by more than a slop of ε, so that a push-out ends the hit.",
        kinds: [Circle, Circle],
        test: "sqrt(d2) < r - eps",
    },
    Recipe {
        name: "encloses",
        asks: Question::Encloses,
        about: "Circle 2 lies in circle 1, and may stick out by ε.",
        kinds: [Circle, Circle],
        test: "sqrt(d2) + r2 <= r1 + eps",
    },
    Recipe {
        name: "enclosed",
        asks: Question::Inside,
        about: "Circle 1 lies in circle 2, and may stick out by ε.",
        kinds: [Circle, Circle],
        test: "sqrt(d2) + r1 <= r2 + eps",
    },
    Recipe {
        name: "circle-box-distance",
        asks: Question::TouchingOutside,
        about: "The box's nearest point is within ε of the circle. It ignores the box's angle.",
        kinds: [Circle, Rect],
        test: "abs(sqrt(dx*dx + dy*dy) - r1) < eps",
    },
    Recipe {
        name: "circle-box",
        asks: Question::NotSeparate,
        about: "The usual clamp test for a circle and a box. It ignores the box's angle.",
        kinds: [Circle, Rect],
        test: "dx*dx + dy*dy <= r1*r1",
    },
    Recipe {
        name: "circle-box-skin",
        asks: Question::NotSeparate,
        about: "The clamp test with a skin of ε. It ignores the box's angle.",
        kinds: [Circle, Rect],
        test: "dx*dx + dy*dy <= (r1 + eps)*(r1 + eps)",
    },
    Recipe {
        name: "circle-box-penetrates",
        asks: Question::Penetrating,
        about: "The circle is more than a slop of ε into the box. It ignores the box's angle.",
        kinds: [Circle, Rect],
        test: "sqrt(dx*dx + dy*dy) < r1 - eps",
    },
    Recipe {
        name: "box-box-distance",
        asks: Question::TouchingOutside,
        about: "The wider of the gaps along x and y is within ε of zero. It ignores angles.",
        kinds: [Rect, Rect],
        test: "abs(max(gx, gy)) < eps",
    },
    Recipe {
        name: "box-box",
        asks: Question::NotSeparate,
        about: "The usual test for two boxes: no gap along x or y. It ignores angles.",
        kinds: [Rect, Rect],
        test: "gx <= 0 && gy <= 0",
    },
    Recipe {
        name: "box-box-skin",
        asks: Question::NotSeparate,
        about: "No gap of more than ε along x or y. It ignores angles.",
        kinds: [Rect, Rect],
        test: "gx <= eps && gy <= eps",
    },
    Recipe {
        name: "box-box-penetrates",
        asks: Question::Penetrating,
        about: "An overlap of more than a slop of ε along both x and y. It ignores angles.",
        kinds: [Rect, Rect],
        test: "gx < -eps && gy < -eps",
    },
];

/// The recipes ignore angles.
fn upright(kind: Kind) -> Kind {
    if kind.is_rect() { Rect } else { kind }
}

fn names() -> Vec<&'static str> {
    RECIPES.iter().map(|recipe| recipe.name).collect()
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("`{name}` is not a recipe (the nearest is `{nearest}`); the recipes are {}", names().join(", "))]
pub(crate) struct UnknownRecipe {
    name: String,
    nearest: &'static str,
}

impl Recipe {
    pub fn named(name: &str) -> Result<&'static Self, UnknownRecipe> {
        let found = RECIPES.iter().find(|recipe| recipe.name.eq_ignore_ascii_case(name.trim()));
        found.ok_or_else(|| UnknownRecipe {
            name: excerpt(name),
            nearest: nearest_word(name, names()).unwrap_or_default(),
        })
    }

    /// The recipes for these shapes, the most usual test of tangency first.
    pub fn fitting(kinds: [Kind; 2]) -> impl Iterator<Item = &'static Self> {
        RECIPES.iter().filter(move |recipe| recipe.fits(kinds))
    }

    /// The shapes that it was written for.
    pub fn kinds(&self) -> [Kind; 2] {
        self.kinds
    }

    pub fn fits(&self, kinds: [Kind; 2]) -> bool {
        let [first, second] = kinds.map(upright);
        self.kinds == [first, second] || self.kinds == [second, first]
    }

    /// The formula, with its names swapped if these shapes come in the other order.
    pub fn text(&self, kinds: [Kind; 2], origin: Origin) -> String {
        let bindings = match self.kinds {
            [Circle, Circle] => CIRCLES,
            [Rect, Rect] => BOXES[origin as usize],
            _ => CIRCLE_AND_BOX[origin as usize],
        };
        let text = format!("{bindings}\n{}", self.test);
        if kinds.map(upright) == self.kinds || !self.fits(kinds) {
            return text;
        }
        let swap = |(before, c): (char, char)| match c {
            '1' if before.is_alphabetic() => '2',
            '2' if before.is_alphabetic() => '1',
            _ => c,
        };
        std::iter::once(' ').chain(text.chars()).zip(text.chars()).map(swap).collect()
    }
}
