//! Finds a pair in a log line, a CSV row or a few lines of source code.

use super::{EPS, Field, INPUTS, Kind, Pair, Typed};
use crate::formula::LiteralError;
use crate::text::excerpt;

const LONGEST: usize = 20_000;
const HELP: &str =
    "paste x, y, r for a circle and x, y, w, h for a rectangle, or name them: x1=0 y1=0 r1=1.5 …";
const CIRCLE: &[Field] = &[Field::X, Field::Y, Field::Radius];
const BOX: &[Field] = &[Field::X, Field::Y, Field::Width, Field::Height];

#[derive(Debug, PartialEq)]
pub(crate) struct Pasted {
    pub pair: Pair,
    pub epsilon: Option<Typed>,
}

/// Numbers that stand together, and the words before them.
#[derive(Default)]
struct Run {
    words: Vec<String>,
    numbers: Vec<Typed>,
    bracketed: bool,
}

/// The numbers found so far, in the order of [`INPUTS`].
#[derive(Default)]
struct Found([Option<Typed>; INPUTS.len()]);

/// `kinds` settles a row of seven bare numbers, which is a circle and a box in either order.
pub(crate) fn read_pasted(text: &str, kinds: [Kind; 2]) -> Result<Pasted, String> {
    if text.len() > LONGEST {
        return Err(format!(
            "the text is longer than the limit of {LONGEST} bytes; paste one pair"
        ));
    }
    let text = text.replace('−', "-").replace('\u{feff}', "");
    let mut found = match under_header(&text)? {
        Some(found) => found,
        None => {
            let runs = runs(&with_decimal_points(&text))?;
            let named = by_name(&runs)?;
            if named.0[..EPS].iter().any(Option::is_some) {
                named
            } else {
                by_place(named, &runs, kinds)?
            }
        }
    };
    let pair = Pair::new(&found.0).map_err(|fault| format!("{fault}. To read a pair, {HELP}"))?;
    Ok(Pasted { pair, epsilon: found.0[EPS].take() })
}

/// Between semicolons or tabs, and with no point in sight, a comma is a decimal one.
fn with_decimal_points(text: &str) -> String {
    let mut cells = text.trim().split([';', '\t']);
    let commas = cells.clone().count() >= 6
        && !text.contains('.')
        && cells.all(|cell| cell.matches(',').count() < 2);
    if commas { text.replace(',', ".") } else { text.into() }
}

/// A header line, and the first row under it.
fn under_header(text: &str) -> Result<Option<Found>, String> {
    let mut lines = text.lines().filter(|line| !line.trim().is_empty());
    let (Some(header), Some(row)) = (lines.next(), lines.next()) else { return Ok(None) };
    let delimiter =
        [b'\t', b';'].into_iter().find(|byte| header.as_bytes().contains(byte)).unwrap_or(b',');
    let cells = |line: &str| {
        let mut reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .delimiter(delimiter)
            .from_reader(line.as_bytes());
        reader.records().next().and_then(Result::ok).unwrap_or_default()
    };
    let input = |name: &str| {
        INPUTS
            .iter()
            .position(|known| *known == name.trim().to_lowercase().replace("epsilon", "eps"))
    };
    let (names, row) = (cells(header), cells(row));
    if names.iter().filter_map(input).count() < 4 {
        return Ok(None);
    }
    if row.iter().skip(names.len()).any(|cell| !cell.trim().is_empty()) {
        return Err(format!("the row has {} cells and its header {}", row.len(), names.len()));
    }
    let mut found = Found::default();
    for (name, cell) in names.iter().zip(&row).filter(|(_, cell)| !cell.trim().is_empty()) {
        if let Some(input) = input(name) {
            let number = cell.replace(',', ".").parse();
            found.0[input] = Some(number.map_err(|fault| format!("{}: {fault}", INPUTS[input]))?);
        }
    }
    Ok(Some(found))
}

/// Whether something that starts with a digit is a time, a date, or a label such as `812:`.
fn is_stamp(token: &str) -> bool {
    let date = token.matches('-').count() >= 2 && token.find('-') == Some(4);
    date || token.contains([':', '/'])
}

fn runs(text: &str) -> Result<Vec<Run>, String> {
    let (mut runs, mut rest) = (vec![Run::default()], text);
    let in_word = |c: char| c.is_alphanumeric() || c == '_' || c == '.';
    while let Some(first) = rest.chars().next() {
        let numeric = rest
            .trim_start_matches(['-', '+'])
            .trim_start_matches('.')
            .starts_with(|c: char| c.is_ascii_digit());
        let length = match first {
            // Dates and times are taken whole, and then are no numbers.
            _ if numeric => rest.find(|c| !in_word(c) && !"+-:/".contains(c)),
            _ if in_word(first) => rest.find(|c| !in_word(c)),
            _ => Some(first.len_utf8()),
        };
        let token;
        (token, rest) = rest.split_at(length.unwrap_or(rest.len()));
        let (stamp, token) = (is_stamp(token), token.trim_end_matches('.'));
        let last = runs.len() - 1;
        if numeric && !stamp {
            match token.parse() {
                Ok(number) => runs[last].numbers.push(number),
                // A quantity such as 16ms is not part of a shape.
                Err(LiteralError::Malformed(_)) => runs.push(Run::default()),
                Err(fault) => return Err(fault.to_string()),
            }
            continue;
        }
        let (word, opens) = (!numeric && in_word(first), "([{<".contains(first));
        if ["nan", "inf", "infinity"].iter().any(|bad| token.eq_ignore_ascii_case(bad)) {
            return Err(format!("`{token}` is not a finite number"));
        }
        if !runs[last].numbers.is_empty() && (word || opens || ")]}>".contains(first)) {
            runs.push(Run::default());
        }
        let last = runs.len() - 1;
        runs[last].words.extend(word.then(|| token.to_string()));
        runs[last].bracketed |= opens;
    }
    runs.retain(|run| !run.numbers.is_empty());
    Ok(runs)
}

/// The lower-case parts of a name: `ballA.posX` is ball, a, pos, x, and `x_1` is x, 1.
fn parts(word: &str) -> Vec<String> {
    let (mut spaced, mut before) = (String::new(), ' ');
    for c in word.chars() {
        if (c.is_uppercase() && before.is_lowercase())
            || c.is_ascii_digit() != before.is_ascii_digit()
        {
            spaced.push('_');
        }
        spaced.push(c);
        before = c;
    }
    spaced.split(['_', '.']).filter(|part| !part.is_empty()).map(str::to_lowercase).collect()
}

enum Meaning {
    Fields(&'static [Field]),
    Epsilon,
    /// A velocity or the like, which may look like a position.
    Other,
}

/// What `count` numbers after this word are, and which shape it names, if any.
fn meaning(word: &str, count: usize) -> Option<(Meaning, Option<usize>)> {
    let mut parts = parts(word);
    if let [only] = &parts[..]
        && let [a, b] = only.as_bytes()
        && [(a, b), (b, a)]
            .iter()
            .any(|(shape, field)| b"ab".contains(shape) && b"xyrwh".contains(field))
    {
        parts = [a, b].map(|&byte| char::from(byte).to_string()).into();
    }
    let has = |names: &[&str]| parts.iter().any(|part| names.contains(&part.as_str()));
    let shape = [["1", "a"], ["2", "b"]]
        .iter()
        .position(|names| has(names))
        .filter(|_| !has(&["vec", "vector"]));
    let fields: &[Field] = match count {
        _ if has(&["v", "vel", "velocity", "normal", "delta", "force", "impulse"]) => {
            return Some((Meaning::Other, None));
        }
        _ if has(&["eps", "epsilon", "ε", "tolerance"]) => return Some((Meaning::Epsilon, None)),
        2 if has(&["size"]) => &[Field::Width, Field::Height],
        2 if has(&["c", "p", "pos", "position", "centre", "center", "at"]) => &[Field::X, Field::Y],
        3 if has(&["circle", "ball", "disc"]) => CIRCLE,
        4 if has(&["rect", "rectangle", "box"]) => BOX,
        5 if has(&["rect", "rectangle", "box"]) => Kind::Rect.fields(),
        _ if has(&["x", "cx", "px"]) => &[Field::X],
        _ if has(&["y", "cy", "py"]) => &[Field::Y],
        _ if has(&["r", "rad", "radius"]) => &[Field::Radius],
        _ if has(&["w", "width"]) => &[Field::Width],
        _ if has(&["h", "height"]) => &[Field::Height],
        _ if has(&["angle", "rot", "rotation"]) => &[Field::Angle],
        _ => return None,
    };
    Some((Meaning::Fields(fields), shape))
}

impl Found {
    /// Gives numbers to the shape that is named, or else to the first that lacks them.
    fn put(
        &mut self,
        fields: &[Field],
        numbers: &[Typed],
        shape: Option<usize>,
    ) -> Result<(), String> {
        let has = |shape, field: Field| self.0[field.of(shape)].is_some();
        let takes = |&shape: &usize| {
            fields.iter().all(|&field| match field {
                _ if has(shape, field) => false,
                Field::Radius => !has(shape, Field::Width),
                Field::Width | Field::Height => !has(shape, Field::Radius),
                Field::Angle => !has(shape, Field::Radius) && (shape == 1 || !has(1, Field::Width)),
                Field::X | Field::Y => true,
            })
        };
        let Some(shape) = shape.filter(takes).or_else(|| (0..2).find(takes)) else {
            let number = excerpt(numbers[0].text());
            return Err(format!(
                "from {number} on, there are more numbers than two shapes have; {HELP}"
            ));
        };
        for (field, number) in fields.iter().zip(numbers) {
            self.0[field.of(shape)] = Some(number.clone());
        }
        Ok(())
    }
}

fn by_name(runs: &[Run]) -> Result<Found, String> {
    let mut found = Found::default();
    for Run { words, numbers, bracketed } in runs {
        // In `position: Vec2(1, 2)` the name is not the last word.
        let looks_back = if *bracketed && numbers.len() > 1 { 3 } else { 1 };
        let named =
            words.iter().rev().take(looks_back).find_map(|word| meaning(word, numbers.len()));
        let (fields, shape) = match (named, numbers.len()) {
            (Some((Meaning::Fields(fields), shape)), _) => (fields, shape),
            (Some((Meaning::Epsilon, _)), _) => {
                found.0[EPS] = Some(numbers[0].clone());
                continue;
            }
            (None, 2..=4) if *bracketed => ([&CIRCLE[..2], CIRCLE, BOX][numbers.len() - 2], None),
            _ => continue,
        };
        found.put(fields, numbers, shape)?;
    }
    Ok(found)
}

fn by_place(mut found: Found, runs: &[Run], kinds: [Kind; 2]) -> Result<Found, String> {
    let longest = runs.iter().map(|run| &run.numbers[..]).max_by_key(|numbers| numbers.len());
    let mut numbers = longest.unwrap_or_default();
    let long: Vec<_> = runs.iter().filter(|run| run.numbers.len() >= 3).collect();
    if long.len() == 2 && numbers.len() <= 4 {
        for Run { numbers, .. } in long {
            found.put([CIRCLE, BOX][numbers.len() - 3], numbers, None)?;
        }
        return Ok(found);
    }
    let shapes = match numbers.len() {
        6 => [CIRCLE, CIRCLE],
        7 if kinds[0] != kinds[1] => kinds.map(|kind| if kind == Kind::Circle { CIRCLE } else { BOX }),
        7 => return Err("seven bare numbers can be read in more than one way; paste the header too, or first make one shape a circle and the other a rectangle".into()),
        8 => [BOX, BOX],
        10 => [Kind::Rect.fields(); 2],
        count => return Err(format!("the text has {count} numbers in a row, which is not a pair; {HELP}")),
    };
    for (shape, fields) in shapes.into_iter().enumerate() {
        for (field, number) in fields.iter().zip(numbers) {
            found.0[field.of(shape)] = Some(number.clone());
        }
        numbers = &numbers[fields.len()..];
    }
    Ok(found)
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::lab::Precision;

    fn numbers(text: &str) -> Result<Vec<f64>, String> {
        let pair = read_pasted(text, [Kind::Circle; 2])?.pair;
        Ok(pair.used().map(|input| pair.stored(Precision::F64)[input]).collect())
    }

    #[test]
    fn two_circles_are_found_however_they_were_logged() {
        for text in [
            "1, -2, 1.5, 4, 5, 0.25",
            "1 -2 1.5f 4 5 0x1p-2",
            "frame 812: 1 -2 1.5 4 5 0.25",
            "player: 1, -2, 1.5 enemy: 4, 5, 0.25",
            "1;-2;1,5;4;5;0,25",
            "1,-2,1.5,4,5,0.25,separate,,5.8",
            "id,r2,x1,y1,r1,x2,y2,w2\n\"a, b\",0.25,1,-2,1.5,4,5,\n",
            "2026-01-05 12:03:44.120 [WARN] frame 812 (16ms): a=(1, -2) r=1.5 b=(4, 5) r=.25 dist=7.6",
            "x2=4 y2=5 r2=0.25 x1=1 y1=-2 r1=1.5",
            "Circle { center: Vec2(1.0, -2.0), radius: 1.5 } Circle { center: Vec2(4.0, 5.0), radius: 0.25 }",
            r#"{"a": {"x": 1, "y": -2, "r": 1.5, "vel": [9, 9]}, "b": {"x": 4, "y": 5, "r": 0.25}}"#,
            "float ax = 1.f, ay = -2.f, bx = 4.f, by = 5.f;\nfloat rb = .25f, ra = 1.5f;",
            "miss: circle(1, -2, 1.5) vs circle(4, 5, 25e-2).",
            "ballA.posX: 1 ballA.posY: -2 ballA.radius: 1.5 ballB.posX: 4 ballB.posY: 5 ballB.radius: 0.25",
        ] {
            assert_eq!(numbers(text), Ok(vec![1.0, -2.0, 1.5, 4.0, 5.0, 0.25]), "{text}");
        }
    }

    #[test]
    fn boxes_and_epsilon_are_found_too() {
        let text = "pos=(1,2) size=(3,4) angle=30; ball at (5,6) radius 7, eps=1e-3";
        assert_eq!(numbers(text), Ok(vec![1.0, 2.0, 3.0, 4.0, 30.0, 5.0, 6.0, 7.0]));
        assert_eq!(read_pasted(text, [Kind::Circle; 2]).unwrap().epsilon.unwrap().value(), 1e-3);
        assert_eq!(numbers("1 2 3 4 5 6 7 8").unwrap().len(), 10);
    }

    #[test]
    fn what_is_not_one_pair_is_refused() {
        for (text, says) in [
            ("hello", "0 numbers"),
            ("1 2 3 4 5 6 7", "more than one way"),
            ("(1,2,3) (4,5,6) (7,8,9)", "more numbers"),
            ("x1=1 y1=2 r1=3 x2=4 y2=5", "r2 is missing"),
            ("0 0 1 NaN 0 1", "NaN"),
            ("0 0 -1 3 0 1", "zero or more"),
            ("0 0 1 1e-999999999 0 1", "limit"),
        ] {
            let fault = numbers(text).unwrap_err();
            assert!(fault.contains(says), "{text}: {fault}");
        }
    }

    #[test]
    fn random_text_gives_a_sound_pair_or_a_refusal() {
        let pieces = [
            "1 ", "2.5,", "3;", "-4 ", "0x", "e", "(", ")", "\n", "x1", "r=", "é", ".", ":", "\"",
            "7 8 9 ",
        ];
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let read = (0..50_000).filter_map(|_| {
            let length = rng.random_range(0..14);
            numbers(
                &(0..length).map(|_| pieces[rng.random_range(0..pieces.len())]).collect::<String>(),
            )
            .ok()
        });
        assert!(read.inspect(|pair| assert!(pair.iter().all(|n| n.is_finite()))).count() > 100);
    }
}
