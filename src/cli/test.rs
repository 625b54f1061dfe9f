//! The flags that name a test, for `classify`, `check` and `advise`.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use super::{Failure, values};
use crate::formula::row::{EXTRAS, MOST_EXTRAS};
use crate::formula::{FormulaError, Origin, Precision, Typed};
use crate::lab::reader::{Anchor, Choices, Function, LONGEST_SOURCE, Language, Role, Sense};
use crate::lab::{
    Code, Halt, Kind, Layout, Others, Program, Question, Recipe, Shapes, Subject, better_origin,
    fit,
};
use crate::text::{self, excerpt, printable};

const USUAL_EPSILON: &str = "1e-4";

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
    /// A function in C, C++, C#, Java, JavaScript, Python, GDScript, Lua or Rust
    #[arg(long, value_name = "FILE", group = "test")]
    pub source: Option<PathBuf>,
    /// The question that the test answers: not-separate, penetrating, touching, contained,
    /// outlines-meet, encloses, inside, as-exact and others
    #[arg(long, value_name = "QUESTION", value_parser = Question::named, requires = "test")]
    pub asks: Option<Question>,
    /// Which function of the source to test
    #[arg(long, value_name = "NAME", requires = "source")]
    function: Option<String>,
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
    /// How the numbers are stored and a formula is computed [default: f64, or with no --shapes, as
    /// the function declares]
    #[arg(long, value_name = "f32|f64", value_parser = Precision::named)]
    precision: Option<Precision>,
    /// Whether a rectangle's x, y is its centre or its least corner [default: centre, or with no
    /// --shapes, as the test behaves]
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

    /// A mistake in the text, with what is around it and a row of carets.
    pub fn refusal(&self, text: &str, fault: &FormulaError) -> Failure {
        const CONTEXT: usize = 30;
        let (before, after) = text.split_at(text.floor_char_boundary(fault.span.start));
        let (place, before, after, hint) = match &self.source {
            None => {
                (format!("--formula, character {}", before.chars().count() + 1), before, after, "")
            }
            Some(path) => (
                format!(
                    "{}: line {}",
                    printable(&path.to_string_lossy()),
                    before.matches('\n').count() + 1
                ),
                before.rsplit('\n').next().unwrap_or_default().trim_start(),
                after.lines().next().unwrap_or_default(),
                "\nTo test it as compiled, with any library, see `tangency check --adapter c`, or csharp, python or rust.",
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
        Failure::Refused(format!("{place}: {fault}\n  {shown}\n  {indent}{carets}{hint}"))
    }
}

/// The origin that a function behaves as if it had.
pub(super) fn suggested_origin(function: &Function) -> Option<Origin> {
    match function.suggested_anchor? {
        Anchor::Centre => Some(Origin::Centre),
        Anchor::Corner => Some(Origin::Corner),
        Anchor::UpperCorner | Anchor::MinMax => None,
    }
}

/// Tells of the guesses that were made in reading a function.
pub(super) fn tell_doubts(function: &Function, origin: Origin) -> io::Result<()> {
    let mut errors = io::stderr();
    function
        .doubts
        .iter()
        .try_for_each(|doubt| writeln!(errors, "note: {}", printable(&doubt.message)))?;
    match suggested_origin(function).filter(|&own| own != origin) {
        Some(Origin::Corner) => {
            writeln!(errors, "note: the function seems to want --rect-origin corner")
        }
        Some(Origin::Centre) => {
            writeln!(errors, "note: the function seems to want --rect-origin centre")
        }
        None => Ok(()),
    }
}

/// A test that is ready to run, on each layout that it is to be tried with.
pub(super) struct Loaded {
    tests: Vec<(Layout, Option<Code>)>,
    program: Program,
    precision: Precision,
    epsilon: Typed,
    inputs: Vec<(String, Typed)>,
}

impl Runnable {
    pub fn is_given(&self) -> bool {
        let Readable { formula, recipe, source, .. } = &self.readable;
        formula.is_some() || recipe.is_some() || source.is_some() || !self.command.is_empty()
    }

    pub fn precision(&self) -> Precision {
        self.precision.unwrap_or(Precision::F64)
    }

    pub fn origin(&self) -> Origin {
        self.rect_origin.unwrap_or_default()
    }

    /// A test that is left to say what its shapes are also says how they are stored, unless a flag
    /// does. One that cannot be read says nothing, and is refused when it is loaded.
    pub fn settle(&mut self) -> Result<(), Failure> {
        if self.shapes.is_some() {
            return Ok(());
        }
        let text = self.readable.text()?;
        if self.readable.source.is_some() {
            let choices = self.readable.choices(self.precision(), self.origin());
            let Ok(function) = Function::read(&text, &choices) else { return Ok(()) };
            self.precision = self.precision.or(function.suggested_precision);
            self.rect_origin = self.rect_origin.or(suggested_origin(&function));
        } else if self.readable.formula.is_some() && self.rect_origin.is_none() {
            let layout = self.shapes(&text)?.layouts(self.origin())[0];
            let Ok(code) = self.code(&text, &layout) else { return Ok(()) };
            let subject = Subject::of_code(&code, layout, self.precision(), &Typed::default());
            self.rect_origin = better_origin(&subject, &fit(&subject)?)?;
        }
        Ok(())
    }

    fn shapes(&self, text: &str) -> Result<Shapes, Failure> {
        let Readable { recipe, source, .. } = &self.readable;
        let natural = match (recipe, source) {
            (Some(recipe), _) if self.shapes.is_some_and(|kinds| !recipe.fits(kinds)) => {
                let [a, b] = recipe.kinds().map(Kind::name);
                return Err(Failure::Refused(format!(
                    "the recipe {} is for --shapes {a},{b}",
                    recipe.name
                )));
            }
            (Some(recipe), _) => Ok(Shapes::any(recipe.kinds())),
            (_, Some(_)) => {
                Function::read(text, &self.readable.choices(self.precision(), self.origin()))
                    .map(|it| Shapes::of_function(&it))
            }
            _ if self.command.is_empty() => Shapes::of_formula(text),
            _ => {
                let missing =
                    || Failure::Refused("a program needs --shapes, such as circle,rect".into());
                return self.shapes.map(Shapes::any).ok_or_else(missing);
            }
        };
        match (self.shapes, natural) {
            (Some(kinds), natural) => Ok(Shapes { kinds, ..natural.unwrap_or(Shapes::any(kinds)) }),
            (None, natural) => natural.map_err(|fault| self.readable.refusal(text, &fault)),
        }
    }

    fn code(&self, text: &str, layout: &Layout) -> Result<Code, FormulaError> {
        let Readable { recipe, source, asks, .. } = &self.readable;
        if source.is_some() {
            return Code::of_function(
                text,
                &self.readable.choices(self.precision(), self.origin()),
                layout,
            );
        }
        let text = recipe.map_or(text.into(), |recipe| recipe.text(layout.kinds, layout.origin));
        let named: Vec<_> = self.input.iter().map(|(name, _)| name.to_lowercase()).collect();
        let others = if *asks == Some(Question::AsExact) { Others::Any } else { Others::Motion };
        Code::of_formula(
            &text,
            |input| layout.offers(input),
            &Vec::from_iter(named.iter().map(String::as_str)),
            others,
        )
    }

    /// `epsilon` takes the place of a function's own tolerance, but not of a formula's.
    pub fn load(&self, epsilon: Option<&Typed>) -> Result<Loaded, Failure> {
        let refused = |message: String| Err(Failure::Refused(message));
        if !self.command.is_empty() && self.readable.asks == Some(Question::AsExact) {
            return refused(
                "a program cannot be run in exact arithmetic; as-exact needs --source or --formula"
                    .into(),
            );
        }
        let (text, mut tests) = (self.readable.text()?, Vec::new());
        for layout in self.shapes(&text)?.layouts(self.origin()) {
            let code = self.command.is_empty().then(|| self.code(&text, &layout)).transpose();
            tests.push((layout, code.map_err(|fault| self.readable.refusal(&text, &fault))?));
        }
        let code = tests[0].1.as_ref();
        let extras = code.map_or(&[][..], Code::extras);
        if extras.len() > MOST_EXTRAS {
            return refused(format!(
                "the test has more than the limit of {MOST_EXTRAS} extra inputs"
            ));
        }
        for (name, value) in &self.input {
            if !extras.iter().any(|extra| extra.name.eq_ignore_ascii_case(name)) {
                let names: Vec<_> = extras.iter().map(|extra| &*extra.name).collect();
                let has = if names.is_empty() { "none".into() } else { names.join(", ") };
                return refused(format!(
                    "--input: `{}` is no extra input of the test, which has {has}",
                    excerpt(name)
                ));
            }
            if !value.stored(self.precision()).is_finite() {
                return refused(format!(
                    "--input: `{}` is past the limit of {}",
                    excerpt(name),
                    self.precision()
                ));
            }
        }
        let function = code.and_then(Code::function);
        function.map(|function| tell_doubts(function, self.origin())).transpose()?;
        let written = code.and_then(Code::literal).map(|literal| &literal.value);
        let epsilon = if function.is_some() { epsilon.or(written) } else { written.or(epsilon) };
        Ok(Loaded {
            epsilon: epsilon.cloned().unwrap_or_else(|| USUAL_EPSILON.parse().unwrap_or_default()),
            program: Program {
                command: self.command.clone(),
                patience: Duration::from_secs_f64(self.timeout),
            },
            precision: self.precision(),
            inputs: self.input.clone(),
            tests,
        })
    }
}

impl Loaded {
    pub fn subjects(&self) -> Result<Vec<Subject<'_>>, Halt> {
        let mut subjects = Vec::new();
        for (layout, code) in &self.tests {
            let Some(code) = code else {
                subjects.push(Subject::of_closed(
                    &self.program,
                    *layout,
                    self.precision,
                    self.epsilon.value(),
                )?);
                continue;
            };
            let mut subject = Subject::of_code(code, *layout, self.precision, &self.epsilon);
            for (value, extra) in subject.base[EXTRAS..].iter_mut().zip(code.extras()) {
                let given =
                    self.inputs.iter().rfind(|(name, _)| extra.name.eq_ignore_ascii_case(name));
                *value = given.map_or(*value, |(_, number)| number.stored(self.precision));
            }
            subjects.push(subject);
        }
        Ok(subjects)
    }
}
