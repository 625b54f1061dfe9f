//! The flags that name a test, for `classify`, `check` and `advise`.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use super::{Failure, values};
use crate::formula::row::EXTRAS;
use crate::formula::{FormulaError, Origin, Precision, Typed};
use crate::lab::reader::{Anchor, Choices, Doubt, Function, LONGEST_SOURCE, Language, Role, Sense};
use crate::lab::{
    Code, Exchange, Halt, Kind, PairLayout, Program, Question, Recipe, Shapes, Source, Subject,
    Text, usual_epsilon,
};
use crate::text::{self, excerpt, printable};

/// A test that can be read.
#[derive(clap::Args)]
#[command(next_help_heading = "The test")]
pub(super) struct Readable {
    /// A C-like formula over x1, y1, r1, w1, h1, the same with 2, and eps
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, group = "test")]
    pub formula: Option<String>,
    /// A built-in formula
    #[arg(long, value_name = "NAME", value_parser = Recipe::named, group = "test")]
    pub recipe: Option<&'static Recipe>,
    /// A function in C, C++, C#, Java, JavaScript, TypeScript, Python, GDScript, Lua or Rust
    #[arg(long, value_name = "FILE", group = "test")]
    pub source: Option<PathBuf>,
    /// The question that the test answers: not-separate, penetrating, touching, contained,
    /// encloses, inside, sweep-hits, ray-hits, pushes-out, responds, as-exact and others
    #[arg(long, value_name = "QUESTION", value_parser = Question::named, requires = "test")]
    pub asks: Option<Question>,
    /// Which function of the source to test; `check` otherwise takes them all
    #[arg(long, value_name = "NAME", requires = "source")]
    pub function: Option<String>,
    /// The source's language, if its text leaves that in doubt
    #[arg(long, value_name = "NAME", value_parser = language, requires = "source")]
    language: Option<Language>,
    /// What a name in the source stands for, such as ball.size=diameter1
    #[arg(long, value_name = "NAME=ROLE", value_parser = values::named::<Role>, requires = "source")]
    role: Vec<(String, Role)>,
    /// Which of the numbers that the function returns are hits, such as below-zero
    #[arg(long, value_name = "SENSE", value_parser = sense, requires = "source")]
    hit_when: Option<Sense>,
    /// Round a*b + c once, as a compiler that fuses multiply-adds does
    #[arg(long, requires = "source")]
    fma: bool,
    /// Take the function's top to be its least y
    #[arg(long, requires = "source")]
    y_down: bool,
}

/// Any test, and the shapes that it is for.
#[derive(clap::Args)]
pub(super) struct Runnable {
    /// The two kinds of shape: point, circle, rect, turned-rect, segment, capsule or polygon
    #[arg(long, value_name = "A,B", value_parser = shapes)]
    pub shapes: Option<[Kind; 2]>,
    /// How the numbers are stored and a formula is computed [default: as the function declares, or f64]
    #[arg(long, value_name = "f32|f64", value_parser = Precision::named)]
    precision: Option<Precision>,
    /// Whether a rectangle's x, y is its centre or its least corner [default: as the test has it, or centre]
    #[arg(long, value_name = "centre|corner", value_parser = values::origin)]
    rect_origin: Option<Origin>,
    /// The value of an extra input, such as dt=0.016
    #[arg(long, value_name = "NAME=VALUE", value_parser = values::named::<Typed>)]
    input: Vec<(String, Typed)>,
    /// How long a program may go without printing a verdict
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = values::interval)]
    timeout: f64,
    #[command(flatten)]
    pub readable: Readable,
    /// Your own program, which reads a pair a line and prints 1 or 0 for each
    #[arg(last = true, value_name = "COMMAND", group = "test")]
    pub command: Vec<OsString>,
}

fn language(name: &str) -> Result<Language, String> {
    let spelt = name
        .to_lowercase()
        .replace("cpp", "c++")
        .replace("sharp", "#")
        .replace("typescript", "javascript");
    let found = Language::ALL.into_iter().find(|it| it.name().eq_ignore_ascii_case(&spelt));
    found.ok_or_else(|| {
        format!("a language is one of {}", Language::ALL.map(Language::name).join(", "))
    })
}

fn sense(name: &str) -> Result<Sense, String> {
    let names = Sense::ALL.map(|it| it.name().replace(' ', "-"));
    let found = names.iter().position(|it| it.eq_ignore_ascii_case(name));
    found.map(|at| Sense::ALL[at]).ok_or_else(|| format!("it is one of {}", names.join(", ")))
}

fn shapes(text: &str) -> Result<[Kind; 2], String> {
    let (first, second) =
        text.split_once(',').ok_or("it must name two shapes, such as circle,rect")?;
    Ok([Kind::named(first)?, Kind::named(second)?])
}

impl From<Halt> for Failure {
    fn from(halt: Halt) -> Self {
        Self::Refused(halt.to_string())
    }
}

impl Readable {
    pub fn choices(&self, precision: Precision, origin: Origin) -> Choices {
        Choices {
            precision,
            origin,
            entry: self.function.clone(),
            language: self.language,
            roles: self.role.clone(),
            hit_when: self.hit_when,
            fused: self.fma,
            y_down: self.y_down.then_some(true),
            ..Choices::default()
        }
    }

    /// The text of the formula or of the source.
    pub fn text(&self) -> Result<String, Failure> {
        let Some(path) = &self.source else { return Ok(self.formula.clone().unwrap_or_default()) };
        let text = text::read_file(path, 4 * LONGEST_SOURCE as u64);
        text.map_err(|fault| {
            Failure::Refused(format!("{}: {fault}", printable(&path.to_string_lossy())))
        })
    }

    /// The test with this `text`, unless none is given.
    pub fn source(&self, text: &str) -> Option<Source> {
        let text = match (self.recipe, &self.source) {
            (Some(recipe), _) => Text::Recipe(recipe),
            (_, Some(_)) => Text::Function(text.into()),
            _ => Text::Formula(self.formula.as_ref().map(|_| text.into())?),
        };
        let choices = self.choices(Precision::F64, Origin::Centre);
        Some(Source { choices, asks: self.asks, ..Source::new(text) })
    }

    /// A mistake in the text, with what is around it and a row of carets.
    pub fn refusal(&self, text: &str, fault: &FormulaError) -> Failure {
        const CONTEXT: usize = 30;
        let (before, after) = text.split_at(text.floor_char_boundary(fault.span.start));
        let (place, before, after) = match &self.source {
            None => (format!("--formula, character {}", before.chars().count() + 1), before, after),
            Some(path) => (
                format!(
                    "{}: line {}",
                    printable(&path.to_string_lossy()),
                    before.matches('\n').count() + 1
                ),
                before.rsplit('\n').next().unwrap_or_default().trim_start(),
                after.lines().next().unwrap_or_default(),
            ),
        };
        let flat = |text: &str| {
            text.chars().map(|c| if c.is_control() { ' ' } else { c }).collect::<Vec<_>>()
        };
        let marked = after[..after.floor_char_boundary(fault.span.len())].chars().count();
        let (before, after) = (flat(before), flat(after));
        let lead = &before[before.len().saturating_sub(CONTEXT)..];
        let shown: String = lead.iter().chain(after.iter().take(2 * CONTEXT)).collect();
        let (indent, carets) = (" ".repeat(lead.len()), "^".repeat(marked.clamp(1, 2 * CONTEXT)));
        Failure::Refused(format!("{place}: {fault}\n  {shown}\n  {indent}{carets}"))
    }
}

/// Tells of the guesses that were made in reading a function.
pub(super) fn tell_doubts(function: &Function) -> io::Result<()> {
    let tell = |doubt: &Doubt| writeln!(io::stderr(), "note: {}", printable(&doubt.message));
    function.doubts.iter().try_for_each(tell)
}

/// A test that is ready to run, on each layout that it is to be tried with.
pub(super) struct Loaded {
    tests: Vec<(PairLayout, Option<Code>)>,
    program: Program,
    pub precision: Precision,
    pub origin: Origin,
    /// The question that the user or a recipe states.
    pub stated: Option<Question>,
    guessed_anchor: Option<Anchor>,
    epsilon: Typed,
    inputs: Vec<(String, Typed)>,
}

impl Runnable {
    pub fn is_given(&self) -> bool {
        let Readable { formula, recipe, source, .. } = &self.readable;
        formula.is_some() || recipe.is_some() || source.is_some() || !self.command.is_empty()
    }

    /// For where there is no test to say otherwise.
    pub fn precision(&self) -> Precision {
        self.precision.unwrap_or(Precision::F64)
    }

    pub fn origin(&self) -> Origin {
        self.rect_origin.unwrap_or_default()
    }

    fn shapes(
        &self,
        declared: Option<Result<Shapes, FormulaError>>,
        text: &str,
    ) -> Result<Shapes, Failure> {
        if let Some((recipe, kinds)) = self.readable.recipe.zip(self.shapes)
            && !recipe.fits(kinds)
        {
            let ([a, b], name) = (recipe.kinds().map(Kind::name), recipe.name);
            return Err(Failure::Refused(format!("the recipe {name} is for --shapes {a},{b}")));
        }
        match (self.shapes, declared) {
            (Some(kinds), Some(Ok(natural))) => Ok(Shapes { kinds, ..natural }),
            (Some(kinds), _) => Ok(Shapes::any(kinds)),
            (None, Some(natural)) => natural.map_err(|fault| self.readable.refusal(text, &fault)),
            (None, None) => {
                Err(Failure::Refused("a program needs --shapes, such as circle,rect".into()))
            }
        }
    }

    /// The test with this `text`, or one `function` of it. `epsilon` takes the place of its own tolerance.
    pub fn load(
        &self,
        text: &str,
        function: Option<&str>,
        epsilon: Option<&Typed>,
    ) -> Result<Loaded, Failure> {
        let mut source = self.readable.source(text);
        if let Some(source) = &mut source {
            source.named = self.input.iter().map(|(name, _)| name.to_lowercase()).collect();
            source.choices.entry = function.map(String::from).or(source.choices.entry.take());
        } else if self.readable.asks == Some(Question::AsExact) {
            let why =
                "a program cannot be run in exact arithmetic; as-exact needs --source or --formula";
            return Err(Failure::Refused(why.into()));
        }
        let (source, declared) = (source.as_ref(), source.as_ref().map(Source::declared));
        let own = declared.as_ref().and_then(|it| it.as_ref().ok());
        let (own_precision, own_origin) = own.map_or((None, None), |it| (it.precision, it.origin));
        let precision = self.precision.or(own_precision).unwrap_or(Precision::F64);
        let shapes = self.shapes(declared.map(|it| Ok(it?.shapes)), text)?;
        let fitting = || source?.origin(shapes.layouts(Origin::Centre)[0], precision);
        let origin = self.rect_origin.or(own_origin).or_else(fitting).unwrap_or_default();
        let mut tests = Vec::new();
        for layout in shapes.layouts(origin) {
            let code = source.map(|source| source.code(layout, precision)).transpose();
            tests.push((layout, code.map_err(|fault| self.readable.refusal(text, &fault))?));
        }
        let (layout, code) = (tests[0].0, tests[0].1.as_ref());
        self.check_inputs(code, precision)?;
        let (patience, exchange) =
            (Duration::from_secs_f64(self.timeout), Exchange::of(self.readable.asks));
        let guessing = source.filter(|_| self.rect_origin.is_none());
        Ok(Loaded {
            program: Program::new(self.command.clone(), patience, exchange),
            precision,
            origin,
            stated: source.map_or(self.readable.asks, Source::stated),
            guessed_anchor: guessing.and_then(|source| source.guessed_anchor(code?, layout)),
            epsilon: code.map_or_else(|| usual_epsilon(epsilon), |code| code.epsilon(epsilon)),
            inputs: self.input.clone(),
            tests,
        })
    }

    fn check_inputs(&self, code: Option<&Code>, precision: Precision) -> Result<(), Failure> {
        let extras = code.map_or(&[][..], Code::extras);
        for (name, value) in &self.input {
            let refused = |why: String| {
                Err(Failure::Refused(format!("--input: `{}` is {why}", excerpt(name))))
            };
            if !extras.iter().any(|extra| extra.name.eq_ignore_ascii_case(name)) {
                let names: Vec<_> = extras.iter().map(|extra| &*extra.name).collect();
                let has = if names.is_empty() { "none".into() } else { names.join(", ") };
                return refused(format!("no extra input of the test, which has {has}"));
            }
            if !value.stored(precision).is_finite() {
                return refused(format!("past the limit of {precision}"));
            }
        }
        Ok(())
    }
}

impl Loaded {
    pub fn subjects(&self) -> Result<Vec<Subject<'_>>, Halt> {
        let mut subjects = Vec::new();
        for (layout, code) in &self.tests {
            let Some(code) = code else {
                let epsilon = self.epsilon.value();
                subjects.push(Subject::of_closed(&self.program, *layout, self.precision, epsilon)?);
                continue;
            };
            let mut subject = Subject::of_code(code, *layout, self.precision, &self.epsilon);
            for (at, extra) in (EXTRAS..).zip(code.extras()) {
                let is_it = |(name, _): &&(String, _)| extra.name.eq_ignore_ascii_case(name);
                if let Some((_, number)) = self.inputs.iter().rfind(is_it) {
                    subject.base[at] = number.stored(self.precision);
                    subject.motion.pin(at);
                }
            }
            subjects.push(Subject { guessed_anchor: self.guessed_anchor, ..subject });
        }
        Ok(subjects)
    }
}
