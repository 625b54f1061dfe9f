//! Cases that each show one way to go wrong, and bugs as a game's programmer would bring them.

use std::sync::OnceLock;

use super::timeline::Timeline;
use super::{Case, Change};
use crate::lab::CaseError;
use crate::lab::input::log::Log;

pub(crate) struct Example {
    /// What a link calls it.
    pub name: &'static str,
    pub title: &'static str,
    settings: &'static str,
    pair: &'static str,
}

pub(crate) static EXAMPLES: [Example; 7] = [
    Example {
        name: "far",
        title: "Far from the origin, 1e-4 is too small",
        settings: "recipe = 'distance'",
        pair: "x1 = 10000.1, y1 = 10000.3, r1 = 20.3, x2 = 10032.26, y2 = 10024.42, r2 = 19.9",
    },
    Example {
        name: "tenths",
        title: "0.1 + 0.2 against 0.3: three truths",
        settings: "recipe = 'equal'\nprecision = 'f64'",
        pair: "x1 = 0, y1 = 0, r1 = 0.1, x2 = 0.3, y2 = 0, r2 = 0.2",
    },
    Example {
        name: "squared-window",
        title: "A squared window that holds no float",
        settings: "recipe = 'squared-window'\nepsilon = 1e-6",
        pair: "x1 = 0, y1 = 0, r1 = 1.75, x2 = 2.8000001, y2 = 2.10, r2 = 1.75",
    },
    Example {
        name: "large",
        title: "Exact inputs, wrong arithmetic",
        settings: "recipe = 'intersects'",
        pair: "x1 = 0, y1 = 0, r1 = 2048, x2 = 4096, y2 = 1, r2 = 2048",
    },
    Example {
        name: "tiny",
        title: "Among tiny shapes, 1e-4 is too large",
        settings: "recipe = 'distance'",
        pair: "x1 = 0, y1 = 0, r1 = 0.0001, x2 = 0.00024, y2 = 0.00016, r2 = 0.0001",
    },
    Example {
        name: "corner",
        title: "A ball on the corner of a box",
        settings: "recipe = 'circle-box'",
        pair: "x1 = 500.1, y1 = 300.3, w1 = 6.4, h1 = 3.2, x2 = 504.2, y2 = 303.1, r2 = 1.5",
    },
    Example {
        name: "seam",
        title: "A seam between two tiles",
        settings: "recipe = 'box-box'",
        pair: "x1 = 70.2, y1 = 40, w1 = 0.6, h1 = 0.6, x2 = 70.8, y2 = 40.2, w2 = 0.6, h2 = 0.6",
    },
];

/// A function and its log, ready to be pasted.
pub(crate) struct Bug {
    pub title: &'static str,
    pub source: &'static str,
    pub log: Option<&'static str>,
}

pub(crate) static BUGS: [Bug; 9] = [
    Bug {
        title: "A contact that flickers (C)",
        source: include_str!("../../../assets/bugs/flicker.c"),
        log: Some(include_str!("../../../assets/bugs/flicker.log")),
    },
    Bug {
        title: "A ball in a large arena (C#)",
        source: include_str!("../../../assets/bugs/arena.cs"),
        log: Some(include_str!("../../../assets/bugs/arena.log")),
    },
    Bug {
        title: "A player stuck on a tile (C++)",
        source: include_str!("../../../assets/bugs/tile.cpp"),
        log: Some(include_str!("../../../assets/bugs/tile.log")),
    },
    Bug {
        title: "Sticky balls (JavaScript)",
        source: include_str!("../../../assets/bugs/sticky.js"),
        log: Some(include_str!("../../../assets/bugs/sticky.log")),
    },
    Bug {
        title: "A grazing shot (Rust)",
        source: include_str!("../../../assets/bugs/graze.rs"),
        log: Some(include_str!("../../../assets/bugs/graze.log")),
    },
    Bug {
        title: "Forgotten corners (Python)",
        source: include_str!("../../../assets/bugs/corner.py"),
        log: None,
    },
    Bug {
        title: "A shot that lands too late (GDScript)",
        source: include_str!("../../../assets/bugs/late.gd"),
        log: None,
    },
    Bug {
        title: "A push that pulls (Lua)",
        source: include_str!("../../../assets/bugs/pull.lua"),
        log: None,
    },
    Bug {
        title: "A bounce that gains energy (Java)",
        source: include_str!("../../../assets/bugs/bounce.java"),
        log: None,
    },
];

impl Example {
    pub fn case(&self) -> Case {
        Case::parse(&format!("format = 1\n{}\npair = {{ {} }}", self.settings, self.pair))
            .expect("every example is read by a test")
    }
}

impl Bug {
    /// The case as pasting the function and the log leaves it.
    pub fn case(&self) -> Case {
        let pasted = || {
            let mut case = Case::default();
            case.paste(self.source).ok()?;
            if let Some(text) = self.log {
                let log = Log::read(text).ok()?;
                case.take_log(text.into(), &log).ok()?;
                let frame = Timeline::new(&case, &log, &|| false)?.most_telling(0);
                case.show_frame(&log, frame.unwrap_or(0)).ok()?;
            }
            Some(case)
        };
        pasted().expect("every bug is opened by a test")
    }
}

impl Case {
    /// Takes a pasted test. The lab's first example is a hard pair, and someone's function is not
    /// to be blamed for it.
    pub fn paste(&mut self, text: &str) -> Result<(), CaseError> {
        if crate::lab::reader::is_function(text)
            && self.log().is_none()
            && self.pair() == Self::default().pair()
        {
            self.apply(Change::Pair(Self::plain().pair().clone().into()))?;
        }
        let text = text.replace("\r\n", "\n");
        self.apply(Change::Paste(text.trim_matches(['\n', '\u{feff}']).trim_end().into()))
    }

    /// The example that the case is, with nothing changed.
    pub fn example(&self) -> Option<&'static Example> {
        static CASES: OnceLock<Vec<Case>> = OnceLock::new();
        self.recipe()?;
        let cases = CASES.get_or_init(|| EXAMPLES.iter().map(Example::case).collect());
        Some(&EXAMPLES[cases.iter().position(|case| case == self)?])
    }

    /// The example bug whose function and log the case has.
    pub fn bug(&self) -> Option<&'static Bug> {
        let (text, log) = (self.formula_text().lines(), self.log().map(|log| &**log));
        BUGS.iter().find(|bug| bug.source.lines().eq(text.clone()) && bug.log == log)
    }

    /// Whether the test is one that somebody wrote, and so could not be had again from a menu.
    pub fn has_own_test(&self) -> bool {
        let text = self.formula_text();
        let is_a_bug = BUGS.iter().any(|bug| bug.source.lines().eq(text.lines()));
        self.recipe().is_none() && !is_a_bug && !text.trim().is_empty()
    }

    pub(super) fn is_plain(&self) -> bool {
        self.pair().figures(self.precision()) == Self::plain().pair().figures(self.precision())
    }

    /// Two circles that touch, in numbers that every float holds.
    fn plain() -> Self {
        Example {
            name: "",
            title: "",
            settings: "",
            pair: "x1 = 0, y1 = 0, r1 = 3, x2 = 4, y2 = 3, r2 = 2",
        }
        .case()
    }
}

impl Default for Case {
    fn default() -> Self {
        EXAMPLES[0].case()
    }
}
