//! A case as a TOML file. Numbers are kept as typed, so they are written as strings.
//!
//! A key that the first release did not have is written only when it says something.

use std::fmt::Display;

use toml_edit::{Array, DocumentMut, value};

use super::{Case, Change};
use crate::document::{Fields, Refusal, Section};
use crate::formula::row::EPS;
use crate::formula::{Origin, Precision, Typed};
use crate::lab::pair::{CaseError, Field, INPUTS, Kind, Pair, TypedShape, check};
use crate::lab::question::Question;
use crate::lab::reader::{Anchor, Choices, Language, Sense};
use crate::lab::recipe::Recipe;
use crate::text::excerpt;

/// It leaves room for a log.
pub(crate) const LARGEST_CASE: u64 = 64 << 20;
const FORMAT: i64 = 1;
#[rustfmt::skip]
const KEYS: &[&str] = &[
    "format", "pair", "precision", "epsilon", "recipe", "formula", "asks", "tolerance", "origin",
    "anchor", "y_down", "language", "entry", "fused", "roles", "which_tolerance", "hit_when",
    "meant_to_touch", "frame", "log",
];
const VERTICES: [&str; 2] = ["vertices1", "vertices2"];
/// Says that a rectangle is one that turns, though its angle is zero.
const TURNS: [&str; 2] = ["turns1", "turns2"];
const ORIGINS: [(Origin, &str); 2] = [(Origin::Centre, "centre"), (Origin::Corner, "corner")];
const ANCHORS: [(Anchor, &str); 4] = [
    (Anchor::Centre, "centre"),
    (Anchor::Corner, "corner"),
    (Anchor::UpperCorner, "upper corner"),
    (Anchor::MinMax, "min and max"),
];

fn refuse(fields: &Fields, key: &str, cause: impl Display) -> Refusal {
    fields.fault(key, format!("is refused: {cause}"))
}

/// The value under a key, as `convert` reads its text.
fn read<T, E: Display>(
    fields: &Fields,
    key: &str,
    convert: impl FnOnce(&str) -> Result<T, E>,
) -> Result<Option<T>, Refusal> {
    fields.verbatim(key).map(convert).transpose().map_err(|cause| refuse(fields, key, cause))
}

/// A list of texts of the form `name = value`.
fn read_named<T: std::str::FromStr<Err: Display>>(
    fields: &Fields,
    key: &str,
) -> Result<Vec<(String, T)>, Refusal> {
    let named = |text: &str| {
        let (name, value) =
            text.rsplit_once('=').ok_or(format!("`{}` is not name = value", excerpt(text)))?;
        Ok::<_, String>((
            name.trim().into(),
            value.trim().parse().map_err(|fault: T::Err| fault.to_string())?,
        ))
    };
    fields
        .texts(key)?
        .into_iter()
        .map(|text| named(text).map_err(|cause| refuse(fields, key, cause)))
        .collect()
}

fn write_named(named: &[(String, impl Display)]) -> Array {
    named.iter().map(|(name, value)| format!("{name} = {value}")).collect()
}

fn read_pair(root: &Fields) -> Result<Pair, Refusal> {
    let table =
        root.table("pair", "[pair]", &[&INPUTS[..EPS], &VERTICES, &TURNS, &["inputs"]].concat())?;
    let table = table
        .ok_or_else(|| Refusal::new("a case needs a [pair] table, with x1, y1, r1 and so on"))?;
    let numbers = INPUTS[..EPS].iter().map(|key| read(&table, key, str::parse::<Typed>));
    let numbers = numbers.collect::<Result<Vec<_>, _>>()?;
    let origin = root.choice("origin", &ORIGINS)?.unwrap_or_default();
    let refusal = |fault| match fault {
        CaseError::Number { input, problem } if input < EPS => table.fault(INPUTS[input], problem),
        other => refuse(root, "pair", other),
    };
    let part = |shape: usize| {
        let list =
            |text: &str| text.split_whitespace().map(str::parse).collect::<Result<Vec<Typed>, _>>();
        let Some(list) = read(&table, VERTICES[shape], list)? else {
            return TypedShape::given(&numbers, shape, origin).map_err(refusal);
        };
        let mut others = Field::ALL.into_iter().filter(|&field| field != Field::Radius);
        if let Some(field) = others.find(|field| numbers[field.of(shape)].is_some()) {
            return Err(table.fault(INPUTS[field.of(shape)], "is given beside vertices; keep one"));
        }
        match list.as_chunks() {
            (vertices, []) => Ok(TypedShape::Hull {
                vertices: vertices.to_vec(),
                radius: numbers[Field::Radius.of(shape)].clone(),
            }),
            _ => Err(table.fault(VERTICES[shape], "needs an x and a y for each vertex")),
        }
    };
    let mut pair = Pair::of([part(0)?, part(1)?]).map_err(refusal)?;
    pair.set_origin(origin).map_err(refusal)?;
    for (shape, turns) in TURNS.into_iter().enumerate() {
        if table.flag(turns)? == Some(true) && pair.kinds()[shape] == Kind::Rect {
            pair.set_kind(shape, Kind::TurnedRect, 0).map_err(refusal)?;
        }
    }
    Ok(pair.with_extras(read_named(&table, "inputs")?))
}

fn read_choices(root: &Fields) -> Result<Choices, Refusal> {
    Ok(Choices {
        anchor: root.choice("anchor", &ANCHORS)?,
        y_down: root.flag("y_down")?,
        language: root.choice("language", &Language::ALL.map(|it| (it, it.name())))?,
        entry: root.text("entry")?.map(String::from),
        fused: root.flag("fused")?.unwrap_or(false),
        roles: read_named(root, "roles")?,
        tolerance: root.whole("which_tolerance")?.map(|index| index as usize),
        hit_when: root.choice("hit_when", &Sense::ALL.map(|it| (it, it.name())))?,
        ..Choices::default()
    })
}

impl Case {
    /// Reads a case file. Nothing in one is ever run as a program.
    pub fn parse(source: &str) -> Result<Self, Refusal> {
        if source.len() as u64 > LARGEST_CASE {
            let limit = crate::text::byte_size(LARGEST_CASE);
            return Err(Refusal::new(format!("the case is larger than the limit of {limit}")));
        }
        let section = Section::parse(source, 0..source.len())?;
        // Like any number of a case, the format may be in quotes.
        if section.peek("format").and_then(|format| format.as_str()?.parse().ok()) != Some(FORMAT) {
            section.check_format("a case", FORMAT, KEYS)?;
        }
        let root = section.root(KEYS)?;
        let mut case = Self::new(read_pair(&root)?);
        if root.has("recipe") && root.has("formula") {
            return Err(root.fault("formula", "is given beside a recipe; keep one"));
        }
        let changes = [
            ("precision", read(&root, "precision", Precision::named)?.map(Change::Precision)),
            ("epsilon", read(&root, "epsilon", str::parse)?.map(Change::Epsilon)),
            ("recipe", read(&root, "recipe", Recipe::named)?.map(Change::Recipe)),
            ("meant_to_touch", root.flag("meant_to_touch")?.map(Change::MeantToTouch)),
            ("log", root.text("log")?.map(|log| Change::Log(Some(log.into())))),
            ("frame", root.whole("frame")?.map(|frame| Change::Frame(frame as usize))),
        ];
        for (key, change) in changes.into_iter().filter_map(|(key, change)| Some((key, change?))) {
            case.apply(change).map_err(|fault| refuse(&root, key, fault))?;
        }
        // These are set as they stand: a change to the test may move the pair, and opening must not.
        if let Some(text) = root.verbatim("formula") {
            case.set_text(text.replace("\r\n", "\n"))
                .map_err(|fault| refuse(&root, "formula", fault))?;
        }
        (case.choices, case.asks) = (read_choices(&root)?, read(&root, "asks", Question::named)?);
        case.compile();
        if let Some(tuned) = read(&root, "tolerance", str::parse)? {
            check(EPS, &tuned).map_err(|fault| refuse(&root, "tolerance", fault))?;
            case.tune(tuned);
        }
        Ok(case)
    }

    pub fn to_toml(&self) -> String {
        let (mut file, layout, choices) = (DocumentMut::new(), self.pair.layout(), &self.choices);
        let recipe = self.recipe().map(|recipe| recipe.name);
        let entries = [
            ("format", Some(value(FORMAT))),
            ("precision", Some(value(self.precision.name()))),
            ("epsilon", Some(value(self.epsilon.text()))),
            ("recipe", recipe.map(value)),
            ("formula", recipe.is_none().then(|| value(&*self.text))),
            ("asks", self.asks.map(|asks| value(asks.name()))),
            ("tolerance", self.tuned.as_ref().map(|tuned| value(tuned.value.text()))),
            (
                "origin",
                (layout.origin != Origin::Centre).then(|| value(ORIGINS[layout.origin as usize].1)),
            ),
            ("anchor", choices.anchor.map(|anchor| value(ANCHORS[anchor as usize].1))),
            ("y_down", choices.y_down.map(value)),
            ("language", choices.language.map(|language| value(language.name()))),
            ("entry", choices.entry.as_deref().map(value)),
            ("fused", choices.fused.then(|| value(true))),
            ("roles", (!choices.roles.is_empty()).then(|| value(write_named(&choices.roles)))),
            ("which_tolerance", choices.tolerance.map(|index| value(index as i64))),
            ("hit_when", choices.hit_when.map(|sense| value(sense.name()))),
            ("meant_to_touch", self.meant_to_touch.then(|| value(true))),
            ("frame", (self.frame > 0).then(|| value(self.frame as i64))),
            ("log", self.log.as_deref().map(value)),
            ("pair", Some(toml_edit::table())),
        ];
        file.extend(entries.into_iter().filter_map(|(key, item)| Some((key, item?))));
        for (shape, kind) in layout.kinds.into_iter().enumerate() {
            let text = |field: Field| self.number(shape, field).text();
            let is_listed =
                |field: &Field| kind == Kind::Point || matches!(field, Field::Vertex(..));
            let (listed, named): (Vec<_>, Vec<_>) = layout.fields(shape).partition(is_listed);
            if !listed.is_empty() {
                file["pair"][VERTICES[shape]] =
                    value(listed.into_iter().map(text).collect::<Vec<_>>().join(" "));
            }
            named
                .into_iter()
                .for_each(|field| file["pair"][INPUTS[field.of(shape)]] = value(text(field)));
            if kind == Kind::TurnedRect && self.number(shape, Field::Angle).exact().is_zero() {
                file["pair"][TURNS[shape]] = value(true);
            }
        }
        if !self.pair.extras().is_empty() {
            file["pair"]["inputs"] = value(write_named(self.pair.extras()));
        }
        file.to_string()
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::lab::case::random_cases;

    const TYPED: &str = "format = 1\nPrecision = \"F64\"\n[pair]\nx1 = 0\ny1 = 0\nr1 = 0.10000000000000000001\nx2 = \"0x1p-2f\"\ny2 = 0\nr2 = 1_000\n";

    #[test]
    fn a_saved_case_reopens_the_same() {
        for case in random_cases(1).take(1000) {
            assert_eq!(Case::parse(&case.to_toml()), Ok(case));
        }
    }

    #[test]
    fn a_typed_file_loses_no_digit() {
        let case = Case::parse(TYPED).unwrap();
        assert_eq!(case.number(0, Field::Radius).text(), "0.10000000000000000001");
        assert_eq!(Case::parse(&TYPED.replace("format = 1", "format = '1'")).as_ref(), Ok(&case));
        assert_eq!((case.number(1, Field::X).value(), case.precision()), (0.25, Precision::F64));
    }

    #[test]
    fn a_bad_file_is_refused_with_its_cause() {
        for (from, to, says) in [
            (
                "Precision",
                "precison",
                "line 2: the file has no key `precison`; did you mean `precision`?",
            ),
            ("format = 1", "format = 9", "line 1: format 9 is newer"),
            ("y2 = 0", "y2 = nan", "line 8: y2"),
            ("1_000", "-1", "line 9: r2 must be zero or more"),
            ("1_000", "1e31", "limit"),
            ("y1 = 0\n", "", "y1 is missing"),
            ("[pair]", "[pair", "line 3"),
        ] {
            let fault = Case::parse(&TYPED.replace(from, to)).unwrap_err().to_string();
            assert!(fault.contains(says), "{fault}");
        }
        assert!(Case::parse(&format!("a = {}", "[".repeat(100_000))).is_err());
    }

    #[test]
    fn damaged_files_are_read_or_refused() {
        let pieces = ["", "\n", "\"", "[", "{", "=", ".", "-", "e99", "é", "#", "w1", "7", " "];
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let damaged = (0..10_000).filter_map(|_| {
            let (mut text, at) = (TYPED.to_string(), rng.random_range(0..TYPED.len() - 2));
            text.replace_range(
                at..at + rng.random_range(0..3),
                pieces[rng.random_range(0..pieces.len())],
            );
            Case::parse(&text).ok()
        });
        let read =
            damaged.inspect(|case| assert_eq!(Case::parse(&case.to_toml()).as_ref(), Ok(case)));
        assert!(read.count() > 100);
    }

    #[test]
    fn a_case_of_format_1_opens_whole() {
        let text = include_str!("../../../tests/fixtures/case-format-1.toml");
        let case = Case::parse(text).unwrap();
        assert_eq!(
            (case.precision(), case.epsilon().value(), case.verdict()),
            (Precision::F64, 1e-6, Some(true))
        );
        assert_eq!(case.to_toml(), text.split_once('\n').unwrap().1);
    }
}
