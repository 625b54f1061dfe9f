//! A case as a TOML file. Numbers are kept as typed, so they are written as strings.

use toml_edit::{DocumentMut, value};

use super::{Case, CaseError, Change, EPS, INPUTS, Pair, Precision, Question, Recipe, Typed};
use crate::document::{Fields, Refusal, Section};

pub(crate) const LARGEST_CASE: u64 = 1 << 20;
const FORMAT: i64 = 1;
const KEYS: &[&str] = &["format", "pair", "precision", "epsilon", "recipe", "formula", "asks"];

fn refuse(fields: &Fields, key: &str, cause: impl std::fmt::Display) -> Refusal {
    fields.fault(key, format!("is refused: {cause}"))
}

/// The value under a key, as `convert` reads its text.
fn read<T, E: std::fmt::Display>(
    fields: &Fields,
    key: &str,
    convert: impl FnOnce(&str) -> Result<T, E>,
) -> Result<Option<T>, Refusal> {
    fields.verbatim(key).map(convert).transpose().map_err(|cause| refuse(fields, key, cause))
}

fn read_pair(root: &Fields) -> Result<Pair, Refusal> {
    let table = root.table("pair", "[pair]", &INPUTS[..EPS])?;
    let table = table
        .ok_or_else(|| Refusal::new("a case needs a [pair] table, with x1, y1, r1 and so on"))?;
    let numbers = INPUTS[..EPS].iter().map(|key| read(&table, key, str::parse::<Typed>));
    Pair::new(&numbers.collect::<Result<Vec<_>, _>>()?).map_err(|fault| match fault {
        CaseError::Number { input, problem } => table.fault(INPUTS[input], problem),
        other => refuse(root, "pair", other),
    })
}

impl Case {
    /// Reads a case file.
    pub fn parse(source: &str) -> Result<Self, Refusal> {
        if source.len() as u64 > LARGEST_CASE {
            let limit = LARGEST_CASE >> 20;
            return Err(Refusal::new(format!("the case is larger than the limit of {limit} MiB")));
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
        let formula = root.verbatim("formula").map(|text| text.replace("\r\n", "\n"));
        let changes = [
            ("precision", read(&root, "precision", Precision::named)?.map(Change::Precision)),
            ("epsilon", read(&root, "epsilon", str::parse)?.map(Change::Epsilon)),
            ("recipe", read(&root, "recipe", Recipe::named)?.map(Change::Recipe)),
            ("formula", formula.map(Change::Formula)),
            // Last, as a recipe brings a question of its own.
            ("asks", read(&root, "asks", Question::named)?.map(Change::Asks)),
        ];
        for (key, change) in changes.into_iter().filter_map(|(key, change)| Some((key, change?))) {
            case.apply(change).map_err(|fault| refuse(&root, key, fault))?;
        }
        Ok(case)
    }

    pub fn to_toml(&self) -> String {
        let mut file = DocumentMut::new();
        file["format"] = value(FORMAT);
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
        let text = include_str!("../../tests/fixtures/case-format-1.toml");
        let case = Case::parse(text).unwrap();
        assert_eq!(
            (case.precision(), case.epsilon().value(), case.verdict()),
            (Precision::F64, 1e-6, Some(true))
        );
        assert_eq!(case.to_toml(), text.split_once('\n').unwrap().1);
    }
}
