//! What the types and calls of game engines mean: one table for each, in the files beside this one.
//!
//! A table opens with lines of `key: value`, which are the fields of [`Engine`]. Each row after
//! them is a call, and then what it computes:
//!
//! ```text
//! u.sub(v) = set(u, u - v)                 a method that changes its vector
//! r.right = r.x + r.w                      a property
//! r.right=(a) = set(r.x, a - r.w)          an assignment to one
//! glm.mod(a, b) = a - b * floor(a / b)     a function, in its namespace
//! u.dot|cross(v)                           two names, which mean what `usual.txt` says
//! ```
//!
//! A parameter's letter is its [`Takes`]. `Vector` stands for any type of vector. Case and
//! underscores do not count in the name of a call. What follows ` -- ` is told to the user.
//!
//! `tests/engines.rs` runs each row in the real library. Where that cannot be had, the table, or
//! its `cited` line, names the source that the rows follow.

use std::collections::HashSet;
use std::sync::LazyLock;

use super::syntax::{Expr, builtin_scalar, expressions};
use super::words::{is_among, plain};
use super::{Language, Scalar};

macro_rules! tables {
    ($($file:ident)*) => { [$((stringify!($file), include_str!(concat!(stringify!($file), ".txt")))),*] };
}

/// Where two tables fit a text, the earlier one is asked first.
static ENGINES: LazyLock<Vec<Engine>> = LazyLock::new(|| {
    let all = tables!(glm sdl sfml godot godot_sharp unity monogame raylib raylib_bindings dotnet processing libgdx awt
        p5 three numpy pygame macroquad glam usual);
    all.into_iter().map(|(file, text)| Engine::parse(file, text)).collect()
});

#[derive(Debug, Default)]
pub struct Engine {
    pub file: &'static str,
    pub name: &'static str,
    /// Empty for all.
    languages: &'static str,
    /// Words that show a text to be written for it. `a+b` asks for both, and `*` for none.
    signs: &'static str,
    /// Words that suggest as much, where no engine shows its signs.
    hints: &'static str,
    /// The file of another table, whose rows it has too.
    uses: &'static str,
    /// A guess that holds for every function that is written for it.
    pub note: &'static str,
    /// The type that its calls convert numbers to.
    pub numbers: Option<Scalar>,
    /// The types of vector that its rows are about.
    pub vectors: &'static str,
    /// The members and parameters that are its first rectangle, where the text gives them no type.
    named: &'static str,
    pub types: Vec<KnownType>,
    pub rows: Vec<EngineRow>,
    /// The first row that follows a cited source, and is not in the release that is tested.
    pub cited_from: Option<usize>,
}

/// A line such as `rectangle: f32 x y w h = SDL_FRect`.
#[derive(Debug)]
pub struct KnownType {
    pub names: &'static str,
    pub is_vector: bool,
    pub scalar: Option<Scalar>,
    /// For a rectangle, the paths of its least x, its least y, its width and its height.
    pub fields: Vec<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    Function,
    /// Its first parameter is its object, as with the next two.
    Method,
    Property,
    Setter,
    /// A property of a type or a namespace.
    Constant,
    Operator,
}

/// What a parameter takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Takes {
    /// `u`, `v`, `w`, or for a unit vector `n`.
    Vector,
    /// `p` or `q`: anything with an x and a y.
    Place,
    /// `r` or `s`, whose numbers are `.x`, `.y`, `.w` and `.h` whatever the engine calls them.
    Rectangle,
    /// `k` or `m`: an object whose type is a known `record`, and a circle.
    Circle,
    /// `o`: any other known `record`.
    Record,
    /// Any other letter.
    Number,
}

impl Takes {
    pub fn of(parameter: &str) -> Self {
        match parameter {
            "u" | "v" | "w" | "n" => Self::Vector,
            "p" | "q" => Self::Place,
            "r" | "s" => Self::Rectangle,
            "k" | "m" => Self::Circle,
            "o" => Self::Record,
            _ => Self::Number,
        }
    }
}

#[derive(Debug)]
pub struct EngineRow {
    pub spelling: Spelling,
    pub space: &'static str,
    /// Each as it is written, and as [`plain`] makes it.
    pub names: Vec<(&'static str, String)>,
    pub parameters: Vec<&'static str>,
    /// The last gives the value. With none, the call has its usual meaning.
    pub meaning: Vec<Expr<'static>>,
    pub remark: &'static str,
}

impl EngineRow {
    fn parse(line: &'static str) -> Self {
        let (line, remark) = line.split_once(" -- ").unwrap_or((line, ""));
        let (head, meaning) = line.split_once(" = ").unwrap_or((line, ""));
        let (callee, list) = head.split_once('(').unzip();
        let callee = callee.unwrap_or(head);
        let (before, names) = callee.split_once('.').unwrap_or(("", callee));
        let listed = list.unwrap_or("").split([',', ' ', ')']).filter(|name| !name.is_empty());
        let object = Some(before).filter(|name| name.len() == 1);
        let mut parameters: Vec<_> = object.into_iter().chain(listed).collect();
        let (spelling, names) = match (object, list) {
            (None, None) if let [left, op, right] = head.split(' ').collect::<Vec<_>>()[..] => {
                parameters = vec![left, right];
                (Spelling::Operator, op)
            }
            (None, None) => (Spelling::Constant, names),
            (None, Some(_)) => (Spelling::Function, names),
            (Some(_), None) => (Spelling::Property, names),
            _ if let Some(names) = names.strip_suffix('=') => (Spelling::Setter, names),
            _ => (Spelling::Method, names),
        };
        Self {
            spelling,
            space: if object.is_some() { "" } else { before },
            names: names.split('|').map(|name| (name, plain(name))).collect(),
            parameters,
            meaning: expressions(meaning).unwrap_or_else(|fault| panic!("{line}: {fault}")),
            remark,
        }
    }

    /// Whether it has this [`plain`] name, and a meaning of its own.
    pub fn defines(&self, name: &str) -> bool {
        !self.meaning.is_empty() && self.names.iter().any(|(_, own)| own == name)
    }
}

impl Engine {
    fn parse(file: &'static str, text: &'static str) -> Self {
        let mut engine = Self { file, ..Self::default() };
        let scalar = |name| builtin_scalar(name, Language::Rust);
        for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            match line.split_once(": ").unwrap_or_default() {
                ("name", name) => engine.name = name,
                ("languages", languages) => engine.languages = languages,
                ("signs", signs) => engine.signs = signs,
                ("hints", hints) => engine.hints = hints,
                ("uses", other) => engine.uses = other,
                ("note", note) => engine.note = note,
                ("numbers", name) => engine.numbers = scalar(name),
                ("vectors", names) => engine.vectors = names,
                ("named", names) => engine.named = names,
                ("cited", _) => engine.cited_from = Some(engine.rows.len()),
                (kind @ ("vector" | "rectangle" | "record"), rest) => {
                    let (about, names) = rest.split_once("= ").unwrap_or_default();
                    engine.types.push(KnownType {
                        names,
                        is_vector: kind == "vector",
                        scalar: about.split_whitespace().find_map(scalar),
                        fields: about
                            .split_whitespace()
                            .filter(|it| scalar(it).is_none())
                            .collect(),
                    });
                }
                _ => engine.rows.push(EngineRow::parse(line)),
            }
        }
        engine
    }

    pub fn in_file(file: &str) -> Option<&'static Self> {
        ENGINES.iter().find(|engine| engine.file == file)
    }

    /// The table that is asked last.
    pub fn usual() -> &'static Self {
        &ENGINES[ENGINES.len() - 1]
    }

    pub fn is_usual(&self) -> bool {
        self.languages.is_empty()
    }

    /// Whether its names are spelt as this language has them.
    pub fn is_written_in(&self, language: Language) -> bool {
        is_among(language.name(), self.languages)
    }

    /// The name of its first rectangle.
    pub fn rectangle(&self) -> Option<&'static str> {
        self.types.iter().find(|known| !known.fields.is_empty()).map(|known| known.names)
    }

    /// Whether it is used only where a text shows or hints at it, unlike a language's own library.
    pub fn is_optional(&self) -> bool {
        self.hints != "*"
    }

    /// Whether a call of this name can only be this engine's.
    pub fn is_sign(&self, name: &str) -> bool {
        is_among(name, self.signs)
    }
}

/// An engine that a text is written for.
#[derive(Clone, Copy, Debug)]
pub struct Used {
    pub engine: &'static Engine,
    /// False if the text only hints at it.
    pub is_certain: bool,
}

/// The tables that apply to a text, in the order in which they are asked.
#[derive(Clone, Debug, Default)]
pub struct Libraries(pub Vec<Used>);

impl Libraries {
    pub fn of(text: &str, language: Language) -> Self {
        let words: HashSet<_> = text.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
        let shows = |signs: &str| {
            let has = |word| word == "*" || words.contains(word);
            signs.split_whitespace().any(|sign| sign.split('+').all(has))
        };
        let fitting =
            ENGINES.iter().filter(|engine| engine.is_usual() || engine.is_written_in(language));
        let is_shown = fitting.clone().any(|engine| shows(engine.signs));
        let is_hinted = |engine: &&Engine| !is_shown && shows(engine.hints);
        let hinted = fitting.clone().find(is_hinted).map_or("", |engine| engine.file);
        let mut used = Vec::new();
        for engine in fitting {
            let is_certain = shows(engine.signs);
            if is_certain || engine.file == hinted || !engine.is_optional() {
                let both = [Some(engine), Engine::in_file(engine.uses)].into_iter().flatten();
                used.extend(both.map(|engine| Used { engine, is_certain }));
            }
        }
        Self(used)
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|used| used.engine.name == name)
    }

    pub fn known_type(&self, name: &str) -> Option<(Used, &'static KnownType)> {
        self.0.iter().find_map(|&used| {
            Some((used, used.engine.types.iter().find(|known| is_among(name, known.names))?))
        })
    }

    /// The type that a name such as `rect` or `rect_a` most likely has.
    pub fn type_named(&self, name: &str) -> Option<&'static str> {
        let stem = name.trim_end_matches(char::is_numeric);
        let stem = ["_a", "_b"].iter().find_map(|end| stem.strip_suffix(end)).unwrap_or(stem);
        let mut certain = self.0.iter().filter(|used| used.is_certain);
        certain.find(|used| is_among(stem, used.engine.named))?.engine.rectangle()
    }
}

/// Whether a type of this name is a vector, be it a library's or the text's own.
pub fn is_vector_name(name: &str) -> bool {
    let vectors = Engine::usual().types.iter().filter(|known| known.is_vector);
    let mut names = vectors.flat_map(|known| known.names.split(' '));
    names.any(|known| known == name || known != "Vector" && known.eq_ignore_ascii_case(name))
}
