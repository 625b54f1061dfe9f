//! Cuts a log into records: a line, a value that is printed over several, or a line for each shape.

use std::borrow::Cow;

use super::assemble::{Shortfall, assemble, frame_number, verdict};
use super::commas::with_plain_numbers;
use super::doubt::{Answers, DIRECTIVE};
use super::facts::Dictionary;
use super::items::Items;
use super::names::Quantity;
use super::{Frame, LogError};
use crate::lab::input::decimal::Decimals;
use crate::lab::reader::words::is_among;
use crate::text::grouped;

/// A longer line is no record of one pair.
const LONGEST_RECORD: usize = 20_000;
/// A pair is looked for across this many records that each hold a part of one.
const MOST_PARTS: usize = 12;
/// In prose, these say that the test found a hit, unless `no` or `not` comes first.
const HITS: &str = "hit contact collision colliding overlap overlapping touching";

/// The text with plain line ends and minus signs, and without a terminal's colours.
pub(super) fn cleaned(text: &str) -> Cow<'_, str> {
    if !text.contains(['\r', '\u{1b}', '−', '\u{feff}', '\u{200b}']) {
        return text.into();
    }
    let text = text.replace("\r\n", "\n").replace('\r', "\n").replace('−', "-");
    let mut pieces = text.split('\u{1b}');
    let first = pieces.next().into_iter();
    let rest = pieces.map(|piece| {
        let end = piece.trim_start_matches(|c: char| c.is_ascii_digit() || "[;".contains(c));
        end.strip_prefix('m').unwrap_or(piece)
    });
    first.chain(rest).collect::<String>().replace(['\u{feff}', '\u{200b}'], "").into()
}

/// Each record with the number of its first line. A line that ends by opening a bracket, as
/// `dbg!` and indented JSON do, runs on until that closes. So do the rows of a NumPy array.
fn records(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let (mut rest, mut line) = (text, 1);
    std::iter::from_fn(move || {
        let first = rest.split_inclusive('\n').next()?;
        let (mut length, mut lines) = (first.len(), 1);
        // A list that holds the whole log is not one record.
        let opens = first.trim_end().ends_with(['{', '(', '[']) && first.trim() != "[";
        if opens || first.matches("[[").count() > first.matches("]]").count() {
            let (mut depth, mut end) = (0, 0);
            for (count, next) in rest.split_inclusive('\n').enumerate() {
                depth += next.matches(['{', '(', '[']).count() as isize;
                depth -= next.matches(['}', ')', ']']).count() as isize;
                end += next.len();
                if depth <= 0 {
                    (length, lines) = (end, count + 1);
                }
                if depth <= 0 || end > LONGEST_RECORD {
                    break;
                }
            }
        }
        let record = (line, &rest[..length]);
        (rest, line) = (&rest[length..], line + lines);
        Some(record)
    })
    .filter(|(_, record)| !record.trim().is_empty() && !record.trim().starts_with(DIRECTIVE))
}

fn words(record: &str) -> impl Iterator<Item = &str> {
    record.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty())
}

/// What a record says in words: `no contact`, `MISS`, `hit`.
fn in_prose(record: &str) -> Option<bool> {
    let (lower, mut before, mut said) = (record.to_lowercase(), "", None);
    for word in words(&lower) {
        let is_hit = is_among(word, HITS);
        if is_among(word, "miss missed") || is_hit && is_among(before, "no not") {
            return Some(false);
        }
        (before, said) = (word, said.or(is_hit.then_some(true)));
    }
    said
}

struct Reader<'a> {
    answers: &'a Answers,
    dictionary: Dictionary,
    decimals: &'a mut Decimals,
    /// Whether any record says in words that there was no hit. If none does, `collision` is only
    /// the topic.
    has_denials: bool,
}

impl Reader<'_> {
    fn frame(&mut self, line: usize, record: &str) -> Result<Frame, Shortfall> {
        if record.len() > LONGEST_RECORD {
            let problem =
                format!("it is longer than the limit of {LONGEST_RECORD} bytes for a pair");
            return Err(Shortfall::Part(LogError::new(problem)));
        }
        let record = with_plain_numbers(record, line, self.decimals);
        let mut frame = assemble(self.dictionary.facts(&Items::of(&record))?, line, self.answers)?;
        if self.has_denials && frame.verdict.is_none() {
            frame.verdict = in_prose(&record);
        }
        Ok(frame)
    }

    /// The frame number and the verdict of a record that has no shapes.
    fn aside(&mut self, record: &str) -> (Option<u64>, Option<bool>) {
        let facts = self.dictionary.facts(&Items::of(record)).unwrap_or_default();
        let is_counted = facts.iter().any(|fact| fact.is(&[Quantity::Frame]));
        (frame_number(&facts).filter(|_| is_counted), verdict(&facts))
    }

    /// Reads a log in which no line holds a whole pair.
    fn across_lines(
        &mut self,
        text: &str,
        take: &mut dyn FnMut(Frame) -> Result<(), LogError>,
    ) -> Result<bool, LogError> {
        let (mut parts, mut pattern) = (Vec::<(usize, &str)>::new(), None);
        let (mut last, mut number, mut fault) = (None::<Frame>, None, None);
        for (line, record) in records(text) {
            if matches!(self.frame(line, record), Err(Shortfall::Nothing)) {
                let (counted, said) = self.aside(record);
                number = counted.or(number);
                if let Some(frame) = last.as_mut().filter(|_| parts.is_empty() && number.is_none())
                {
                    frame.verdict = frame.verdict.or(said);
                }
                continue;
            }
            parts.push((line, record));
            let joined = parts.iter().map(|part| part.1).collect::<Vec<_>>().join(" ; ");
            match self.frame(parts[0].0, &joined) {
                Ok(mut frame) => {
                    // With a third shape in the log, or a line lost, the pairs would slip.
                    let is_name = |word: &&str| !is_among(&word.to_lowercase(), "true false e no");
                    let names = words(parts[0].1).filter(is_name).take(2).collect::<Vec<_>>();
                    if *pattern.get_or_insert((names.clone(), parts.len())) != (names, parts.len())
                    {
                        let problem = "the lines from here are not laid out like the first pair's; log both shapes on one line";
                        return Err(LogError::new(problem).on(parts[0].0));
                    }
                    frame.number = frame.number.or(number.take());
                    (parts, fault, number) = (Vec::new(), None, None);
                    last.replace(frame).map_or(Ok(()), &mut *take)?;
                }
                Err(Shortfall::Fault(new) | Shortfall::Part(new)) => {
                    // The first attempt that had two shapes to go on tells the most.
                    if fault.as_ref().is_none_or(|old: &LogError| old.choices.is_empty()) {
                        fault = Some(new.on(parts[0].0));
                    }
                    if parts.len() == MOST_PARTS {
                        break;
                    }
                }
                Err(Shortfall::Nothing) => {}
            }
        }
        match (last, fault) {
            (Some(_), Some(fault)) => Err(fault),
            (last, _) => Ok(last.map(take).transpose()?.is_some()),
        }
    }
}

pub(super) fn read(
    text: &str,
    answers: &Answers,
    decimals: &mut Decimals,
    take: &mut dyn FnMut(Frame) -> Result<(), LogError>,
) -> Result<Vec<String>, LogError> {
    let has_denials = records(text).any(|(_, record)| in_prose(record) == Some(false));
    let mut reader = Reader { answers, dictionary: Dictionary::default(), decimals, has_denials };
    let (mut frames, mut parts, mut first_part) = (0, 0, None);
    for (line, record) in records(text) {
        match reader.frame(line, record) {
            Ok(frame) => {
                frames += 1;
                take(frame)?;
            }
            Err(Shortfall::Nothing) => {}
            Err(Shortfall::Part(fault)) => {
                parts += 1;
                first_part.get_or_insert(fault.on(line));
            }
            Err(Shortfall::Fault(fault)) => return Err(fault.on(line)),
        }
    }
    match first_part {
        None if frames == 0 => Err(LogError::new(
            "no line holds a pair of shapes; log each one's position and its radius or size, as in a=(0, 0) r=1 b=(3, 0) r=2",
        )),
        None => Ok(Vec::new()),
        Some(fault) if frames == 0 => reader.across_lines(text, take)?.then(Vec::new).ok_or(fault),
        Some(fault) => Ok(vec![format!(
            "Lines with only part of a pair are passed over: {}, from line {}.",
            grouped(parts),
            fault.line.unwrap_or_default()
        )]),
    }
}
