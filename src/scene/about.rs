//! How a scene presents itself in the window. None of it changes how anything moves.

use crate::document::{Fields, Refusal};
use crate::sim::limits;

pub(super) const KEYS: &[&str] = &["title", "tips", "fill", "trails"];
const MOST_TIPS: usize = 20;
const LONGEST_TEXT: usize = 500;
/// Seconds.
const LONGEST_TRAIL: f64 = 3600.0;

/// What decides the colour that a body is filled with.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Shading {
    #[default]
    Relation,
    Colour,
    Speed,
    Mass,
}

impl Shading {
    pub const NAMED: [(Self, &str); 4] = [
        (Self::Relation, "relation"),
        (Self::Colour, "colour"),
        (Self::Speed, "speed"),
        (Self::Mass, "mass"),
    ];
}

/// The `[about]` table.
#[derive(Clone, Debug, Default)]
pub(crate) struct About {
    pub title: Option<String>,
    /// Things to try.
    pub tips: Vec<String>,
    pub shading: Option<Shading>,
    /// Turns trails on, this many seconds long.
    pub trails: Option<f64>,
}

impl About {
    pub(super) fn read(fields: &Fields) -> Result<Self, Refusal> {
        let tips = fields.texts("tips")?;
        if tips.len() > MOST_TIPS {
            return Err(fields.fault("tips", format!("is past the limit of {MOST_TIPS} tips")));
        }
        let trails = fields.number("trails")?;
        trails
            .map_or(Ok(()), |trails| limits::in_range(trails, &(0.0..=LONGEST_TRAIL)))
            .map_err(|problem| fields.fault("trails", problem))?;
        Ok(Self {
            title: short_text(fields, "title")?,
            tips: tips
                .into_iter()
                .map(|tip| short(fields, "tips", tip))
                .collect::<Result<_, _>>()?,
            shading: fields.choice("fill", &Shading::NAMED)?,
            trails: trails.filter(|&seconds| seconds > 0.0),
        })
    }
}

fn short(fields: &Fields, name: &str, text: &str) -> Result<String, Refusal> {
    match text.chars().nth(LONGEST_TEXT) {
        Some(_) => {
            Err(fields.fault(name, format!("is past the limit of {LONGEST_TEXT} characters")))
        }
        None => Ok(text.into()),
    }
}

/// A text that is short enough to show whole.
pub(super) fn short_text(fields: &Fields, name: &str) -> Result<Option<String>, Refusal> {
    fields.text(name)?.map(|text| short(fields, name, text)).transpose()
}
