//! A parsed text: lists its collision tests, and reads one of them.

use std::collections::HashSet;

use super::engines::Libraries;
use super::entry::{EntryPoint, entries};
use super::reading::{self, Reading};
use super::syntax::{self, Program, ReadResult, Span};
use super::words::form_named;
use super::{Answer, Choices, Function, LONGEST_SOURCE, Language};
use crate::formula::{FormulaError, Precision};
use crate::text::excerpt;

/// How many more functions are tried when several look equally like the test.
const MOST_RIVALS: usize = 8;
/// A function whose name says nothing is a test if its answers fit a question this well.
const FIT_OF_A_TEST: f64 = 0.6;

pub struct ParsedSource<'a> {
    program: Program<'a>,
    libraries: Libraries,
    /// False when the text could as well be C as C++.
    is_language_certain: bool,
    /// Likeliest first, and never empty.
    entries: Vec<EntryPoint>,
}

impl<'a> ParsedSource<'a> {
    pub fn parse(text: &'a str, choices: &Choices) -> ReadResult<Self> {
        if let Some((past, _)) = text.char_indices().nth(LONGEST_SOURCE) {
            let message =
                format!("the text is longer than the limit of {LONGEST_SOURCE} characters");
            return Err(FormulaError::new(message, past..text.len()));
        }
        let none = || {
            Span::of(&(0..text.len())).beyond("no function is found here; paste one with its header, such as `bool hit(Circle a, Circle b) { … }`")
        };
        let detected = match choices.language {
            Some(language) => syntax::Detected { language, certain: true },
            None => syntax::detect(text)?.unwrap_or_else(|| syntax::detect_fragment(text)),
        };
        let mut program = syntax::parse(text, detected.language)?;
        let mut entries = entries(&program);
        if entries.is_empty() {
            program = syntax::parse_fragment(text, detected.language).ok_or_else(none)?;
            entries = super::entry::entries(&program);
        }
        let libraries = Libraries::of(text, detected.language);
        entries.sort_by_key(|entry| -entry.rank);
        Ok(Self { program, libraries, is_language_certain: detected.certain, entries })
    }

    /// The names of the collision tests, likeliest first.
    ///
    /// A helper is checked through the test that calls it. It is listed too only if its name is
    /// surely that of a test, since one such as `on_segment` may rely on what its caller found.
    pub fn tests(&self, choices: &Choices) -> Vec<String> {
        let candidates = self.entries.iter().filter(|entry| entry.may_be_test);
        let tried = candidates.filter_map(|entry| {
            let reading =
                reading::read(&self.program, &self.libraries, entry.routine, &[], choices);
            let is_test = match &reading {
                Ok(Reading { function, fit, .. }) => {
                    let is_plain = function.answer == Answer::Verdict
                        && function.signature.implied_miss.is_none();
                    entry.is_named || is_plain && *fit >= FIT_OF_A_TEST
                }
                Err(_) => {
                    let header = &self.program.routines[entry.routine].header;
                    let count = header.parameters.len();
                    entry.is_sure && count > 0 || entry.is_named && count > 1
                }
            };
            is_test.then_some((entry, reading.is_ok()))
        });
        let mut tests: Vec<_> = tried.collect();
        let routine = |entry: &EntryPoint| &self.program.routines[entry.routine];
        let running = tests.iter().filter(|(_, runs)| *runs);
        let helpers: HashSet<_> = running.flat_map(|(entry, _)| routine(entry).helpers()).collect();
        tests.retain(|&(entry, runs)| {
            !helpers.contains(routine(entry).header.name) || entry.is_sure && runs
        });
        if tests.is_empty() {
            tests.push((&self.entries[0], false));
        }
        tests.sort_by_key(|(_, runs)| !runs);
        tests.into_iter().flat_map(|(entry, _)| self.variants(entry, choices)).collect()
    }

    /// A function that tests the types of its shapes is one test for each kind that it handles. The
    /// first has its plain name, and the others one such as `hits(Circle, Box)`.
    fn variants(&self, entry: &EntryPoint, choices: &Choices) -> Vec<String> {
        let (kinds, mut names) =
            (&self.program.routines[entry.routine].kinds, vec![entry.name.clone()]);
        if kinds.len() < 2 {
            return names;
        }
        let read = |kinds: &[&str]| {
            reading::read(&self.program, &self.libraries, entry.routine, kinds, choices)
        };
        let forms =
            |kinds: &[String]| kinds.iter().map(|kind| form_named(kind)).collect::<Vec<_>>();
        let first = read(&[]);
        let mut seen: Vec<_> = first.iter().map(|reading| forms(&reading.kinds)).collect();
        if seen == [[]] {
            return names;
        }
        let mut faults: Vec<_> = first.err().into_iter().collect();
        for pair in kinds.iter().flat_map(|&a| kinds.iter().map(move |&b| [a, b])) {
            let chosen = match read(&pair) {
                Ok(Reading { kinds, .. }) if !seen.contains(&forms(&kinds)) => {
                    seen.push(forms(&kinds));
                    kinds.join(", ")
                }
                // A pair that it does not handle fails at its header, and is no test.
                Err(fault)
                    if Span::of(&fault.span)
                        != self.program.routines[entry.routine].header.span
                        && !faults.contains(&fault) =>
                {
                    faults.push(fault);
                    pair.join(", ")
                }
                _ => continue,
            };
            names.push(format!("{}({chosen})", entry.name));
        }
        names
    }

    fn names(&self) -> Vec<String> {
        let mut all: Vec<_> = self.entries.iter().collect();
        all.sort_by_key(|entry| entry.routine);
        all.into_iter().map(|entry| entry.name.clone()).collect()
    }

    pub fn read(&self, choices: &Choices) -> ReadResult<Function> {
        let (program, names) = (&self.program, self.names());
        let listed =
            || names.iter().take(12).map(|name| excerpt(name)).collect::<Vec<_>>().join(", ");
        let mut chosen =
            choices.entry.iter().flat_map(|it| it.split(['(', ',', ')'])).map(str::trim);
        let (name, kinds): (_, Vec<_>) =
            (chosen.next(), chosen.filter(|it| !it.is_empty()).collect());
        let mut likely = self.entries.iter().filter(|entry| match name {
            Some(name) => name == entry.name,
            None => entry.rank == self.entries[0].rank,
        });
        let Some(first) = likely.next() else {
            let name = excerpt(choices.entry.as_deref().unwrap_or_default());
            let message = format!("there is no function `{name}` here; there are {}", listed());
            return Err(FormulaError::new(message, 0..program.text.len()));
        };
        let rivals: Vec<_> = likely.take(MOST_RIVALS).collect();
        let read = |entry: &EntryPoint| {
            reading::read(program, &self.libraries, entry.routine, &kinds, choices)
        };
        let Reading { mut function, .. } = read(first).or_else(|fault| {
            // Of several tests, the one for the shapes that are asked about is meant.
            let mut fitting = rivals.iter().filter(|_| choices.forms.is_some());
            fitting.find_map(|entry| read(entry).ok()).ok_or(fault)
        })?;
        let chosen = (!rivals.is_empty()).then(|| {
            format!("`{}` is the function that is tested, of {}", excerpt(&function.name), listed())
        });
        let guesses = chosen.into_iter().chain(self.guessed_language(&function).map(String::from));
        let span = program.routines[first.routine].header.span;
        function.doubts.extend(guesses.map(|message| span.doubt(message)));
        Ok(Function { entries: names, ..function })
    }

    /// What hangs on the choice between C and C++, where the text leaves that open.
    fn guessed_language(&self, function: &Function) -> Option<&'static str> {
        let is_single = function.suggested_precision == Some(Precision::F32);
        match self.program.language {
            _ if self.is_language_certain => None,
            Language::C if is_single && self.program.calls_double_maths() => Some(
                "this is read as C, where `sqrt` and `fabs` work in double; in C++ they would work in float",
            ),
            // Only a call of `abs` makes an uncertain text C++.
            Language::Cpp if !function.whole_numbers => {
                Some("this is read as C++; in C, `abs` takes an integer, and drops the fraction")
            }
            _ => None,
        }
    }
}
