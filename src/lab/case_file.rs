//! A case as a TOML file. Numbers are kept as typed, so they are written as strings.

use toml_edit::{Document, DocumentMut, Item, TableLike, value};

use super::{Case, Change, EPS, INPUTS, Pair, Precision, Question, Recipe, Typed};
use crate::text::{excerpt, nearest_word};

pub(crate) const LARGEST_CASE: u64 = 1 << 20;
const KEYS: [&str; 7] = ["format", "pair", "precision", "epsilon", "recipe", "formula", "asks"];

/// A value with its key and the line that it is on.
struct Entry<'a> {
    key: &'static str,
    line: usize,
    item: &'a Item,
    /// A string's content, or any other value as written.
    text: &'a str,
}

impl Entry<'_> {
    fn fault(&self, cause: impl std::fmt::Display) -> String {
        format!("line {}, {}: {cause}", self.line, self.key)
    }

    fn number(&self) -> Result<Typed, String> {
        self.text.parse().map_err(|fault| self.fault(fault))
    }
}

/// The entries of a table, in the order of `known`.
fn entries<'a>(
    source: &'a str,
    table: &'a dyn TableLike,
    known: &[&'static str],
) -> Result<Vec<Option<Entry<'a>>>, String> {
    let mut found: Vec<_> = known.iter().map(|_| None).collect();
    for (name, item) in table.iter() {
        let start = table.key(name).and_then(|key| key.span()).unwrap_or_default().start;
        let line = line_at(source, start);
        let Some(place) = known.iter().position(|key| key.eq_ignore_ascii_case(name.trim())) else {
            let nearest = nearest_word(name, known.iter().copied()).unwrap_or_default();
            return Err(format!(
                "line {line}: `{}` is not a key here; the nearest is `{nearest}`",
                excerpt(name)
            ));
        };
        let text = item.as_str().or_else(|| source.get(item.span()?)).unwrap_or_default();
        if found[place].replace(Entry { key: known[place], line, item, text }).is_some() {
            return Err(format!("line {line}: `{}` is given twice", known[place]));
        }
    }
    Ok(found)
}

fn line_at(source: &str, offset: usize) -> usize {
    1 + source.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

impl Case {
    /// Reads a case file. The message of a refusal names the line and the key.
    pub fn parse(source: &str) -> Result<Self, String> {
        if source.len() as u64 > LARGEST_CASE {
            return Err(format!("the case is larger than the limit of {} MiB", LARGEST_CASE >> 20));
        }
        let document = Document::parse(source).map_err(|fault| {
            format!(
                "line {}: {}",
                line_at(source, fault.span().unwrap_or_default().start),
                fault.message()
            )
        })?;
        if let Some(format) = document.get("format").and_then(Item::as_integer).filter(|&n| n != 1)
        {
            return Err(format!("format is {format}, and this release reads only format 1"));
        }
        let top = entries(source, document.as_table(), &KEYS)?;
        if top[0].as_ref().is_none_or(|format| format.text != "1") {
            return Err("a case starts with `format = 1`".into());
        }
        let pair =
            top[1].as_ref().ok_or("a case needs a [pair] table, with x1, y1, r1 and so on")?;
        let table = pair.item.as_table_like().ok_or_else(|| pair.fault("it must be a table"))?;
        let numbers = entries(source, table, &INPUTS[..EPS])?;
        let given = numbers.iter().map(|entry| entry.as_ref().map(Entry::number).transpose());
        let mut case = Self::new(
            Pair::new(&given.collect::<Result<Vec<_>, _>>()?).map_err(|fault| pair.fault(fault))?,
        );
        if let [Some(_), Some(formula)] = &top[4..6] {
            return Err(formula.fault("give a recipe or a formula, not both"));
        }
        for entry in top[2..].iter().flatten() {
            let change = match entry.key {
                "precision" => Precision::named(entry.text).map(Change::Precision),
                "epsilon" => Ok(Change::Epsilon(entry.number()?)),
                "recipe" => Recipe::named(entry.text).map(Change::Recipe),
                "asks" => Question::named(entry.text).map(Change::Asks),
                _ => Ok(Change::Formula(entry.text.replace("\r\n", "\n"))),
            };
            change.and_then(|change| case.apply(change)).map_err(|fault| entry.fault(fault))?;
        }
        Ok(case)
    }

    pub fn to_toml(&self) -> String {
        let mut file = DocumentMut::new();
        file["format"] = value(1);
        file["precision"] = value(self.precision().name());
        file["epsilon"] = value(self.epsilon().text());
        match self.recipe() {
            Some(recipe) => file["recipe"] = value(recipe.name),
            None => file["formula"] = value(self.formula_text()),
        }
        file["asks"] = value(self.asks().name());
        file["pair"] = toml_edit::table();
        for input in self.pair().used() {
            file["pair"][INPUTS[input]] = value(self.pair().number(input).text());
        }
        file.to_string()
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::lab::Field;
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
        assert_eq!((case.number(1, Field::X).value(), case.precision()), (0.25, Precision::F64));
    }

    #[test]
    fn a_bad_file_is_refused_with_its_cause() {
        for (from, to, says) in [
            (
                "Precision",
                "precison",
                "line 2: `precison` is not a key here; the nearest is `precision`",
            ),
            ("format = 1", "format = 9", "format is 9"),
            ("y2 = 0", "y2 = nan", "line 8, y2"),
            ("1_000", "-1", "r2 must be zero or more"),
            ("1_000", "1e31", "limit"),
            ("y1 = 0\n", "", "y1 is missing"),
            ("[pair]", "[pair", "line 3"),
        ] {
            let fault = Case::parse(&TYPED.replace(from, to)).unwrap_err();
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
        let text = include_str!("../../tests/fixtures/case-format-1.toml");
        let case = Case::parse(text).unwrap();
        assert_eq!(
            (case.precision(), case.epsilon().value(), case.verdict()),
            (Precision::F64, 1e-6, Some(true))
        );
        assert_eq!(case.to_toml(), text.split_once('\n').unwrap().1);
    }
}
