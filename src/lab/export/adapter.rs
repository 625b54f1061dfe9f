//! Small programs that read `check`'s pairs and call the user's function.

use super::answer::reply;
use crate::formula::{Origin, Precision};
use crate::lab::reader::Language::{self, *};
use crate::lab::{Exchange, INPUTS, Kind, PairLayout, Question};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Adapter(usize);

/// How a language writes an adapter. In its statements, `#` stands for a number's name.
struct Dialect {
    language: Language,
    /// What `--adapter` takes for it.
    flags: &'static str,
    /// Three parts with `@---@` between, of which the second is the function to fill in. A line that
    /// starts with `?verdict` or `?numbers` is only for that kind of answer.
    template: &'static str,
    /// How a number is read, and declared as a parameter.
    number: [&'static str; 2],
    /// The same for a polygon's list of them, where `$` is the shape's number.
    list: [&'static str; 2],
}

const DIALECTS: [Dialect; 7] = [
    Dialect {
        language: C,
        flags: "c c++ cpp",
        template: include_str!("../../../assets/adapters/c.txt"),
        number: ["@REAL@ # = (@REAL@)next_number();", "@REAL@ #"],
        list: [
            "int count$ = (int)next_number();\n@REAL@ #[16];\nfor (int i = 0; i < 2 * count$; i++) #[i] = (@REAL@)next_number();",
            "int count$, const @REAL@ *#",
        ],
    },
    Dialect {
        language: CSharp,
        flags: "csharp c# cs",
        template: include_str!("../../../assets/adapters/csharp.txt"),
        number: ["@REAL@ # = number();", "@REAL@ #"],
        list: [
            "var # = new @REAL@[2 * (int)number()];\nfor (int i = 0; i < #.Length; i++) #[i] = number();",
            "@REAL@[] #",
        ],
    },
    Dialect {
        language: Java,
        flags: "java",
        template: include_str!("../../../assets/adapters/java.txt"),
        number: ["@REAL@ # = number(words);", "@REAL@ #"],
        list: [
            "@REAL@[] # = new @REAL@[2 * (int) number(words)];\nfor (int i = 0; i < #.length; i++) #[i] = number(words);",
            "@REAL@[] #",
        ],
    },
    Dialect {
        language: JavaScript,
        flags: "javascript js",
        template: include_str!("../../../assets/adapters/javascript.txt"),
        number: ["const # = numbers.shift();", "#"],
        list: ["const # = numbers.splice(0, 2 * numbers.shift());", "#"],
    },
    Dialect {
        language: Lua,
        flags: "lua",
        template: include_str!("../../../assets/adapters/lua.txt"),
        number: ["local # = number()", "#"],
        list: ["local # = {}\nfor i = 1, 2 * number() do #[i] = number() end", "#"],
    },
    Dialect {
        language: Python,
        flags: "python py",
        template: include_str!("../../../assets/adapters/python.txt"),
        number: ["# = next(numbers)", "#"],
        list: ["# = [next(numbers) for _ in range(2 * int(next(numbers)))]", "#"],
    },
    Dialect {
        language: Rust,
        flags: "rust rs",
        template: include_str!("../../../assets/adapters/rust.txt"),
        number: ["let # = number();", "#: @REAL@"],
        list: [
            "let #: Vec<@REAL@> = (0..2 * number() as usize).map(|_| number()).collect();",
            "#: Vec<@REAL@>",
        ],
    },
];

const SHAPES: &str =
    "Angles are in degrees, and a polygon's vertices are x, y, x, y and so on, anticlockwise.";

/// What a program is sent, and asked.
#[derive(Clone, Copy)]
pub(crate) struct Protocol {
    pub layout: PairLayout,
    pub precision: Precision,
    pub asks: Option<Question>,
}

impl Protocol {
    pub(super) fn exchange(&self) -> Exchange {
        Exchange::of(self.asks)
    }

    /// The command that checks the program, up to its `--`.
    pub fn command(&self) -> String {
        let [a, b] = self.layout.kinds.map(Kind::name);
        let is_corner = self.layout.origin == Origin::Corner && self.layout.has_boxes();
        let origin = if is_corner { " --rect-origin corner" } else { "" };
        let asks = self.asks.filter(|&asks| asks != Question::AsExact);
        let asks = asks.map(|asks| format!(" --asks {}", asks.flag())).unwrap_or_default();
        format!("tangency check --shapes {a},{b} --precision {}{origin}{asks}", self.precision)
    }
}

/// What takes the place of the function that is to be filled in, and stands around it.
#[derive(Default)]
pub(super) struct Filling {
    pub body: Vec<String>,
    /// Put before each parameter's name, so that it is none of the user's.
    pub prefix: &'static str,
    pub imports: String,
    /// The user's code, in two parts if the function is to go into a class of theirs, which is named.
    pub code: String,
    pub class: Option<(String, String)>,
}

/// `text` with `lines` in the place of a marker, each as far in as the marker is.
fn indented(text: &str, marker: &str, lines: &str) -> String {
    let before = text.split(marker).next().and_then(|before| before.rsplit('\n').next());
    text.replace(marker, &lines.replace('\n', &format!("\n{}", before.unwrap_or_default())))
}

impl Adapter {
    pub const ALL: [Self; 7] = [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5), Self(6)];

    pub(super) fn language(self) -> Language {
        DIALECTS[self.0].language
    }

    pub fn name(self) -> &'static str {
        self.language().name()
    }

    /// What starts the program, as its own first lines have it.
    pub fn program(self) -> &'static str {
        let mut lines = DIALECTS[self.0].template.lines();
        lines.find_map(|line| line.split_once("@CHECK@ -- ")).map_or("", |(_, program)| program)
    }

    pub fn named(name: &str) -> Result<Self, &'static str> {
        let name = name.trim().to_lowercase();
        let found = DIALECTS.iter().position(|it| it.flags.split(' ').any(|flag| flag == name));
        found
            .map(Self)
            .ok_or("there are adapters for c, csharp, java, javascript, lua, python and rust")
    }

    /// The one that can call a function of this language.
    pub fn of(language: Language) -> Option<Self> {
        let language = if language == Cpp { C } else { language };
        Self::ALL.into_iter().find(|adapter| adapter.language() == language)
    }

    /// A whole program with one function to fill in.
    pub fn text(self, protocol: &Protocol) -> String {
        let language = self.language();
        let answer = match protocol.exchange().idle {
            [] if language == Python => "return False".into(),
            [] => format!("return false{}", super::statements::end(language)),
            idle => reply(language, &Vec::from_iter(idle.iter().map(|it| it.to_string()))),
        };
        let comment = super::frame::comment(language);
        let body = vec![format!("{answer} {comment} Call your function here.")];
        self.around(protocol, Filling { body, ..Filling::default() })
    }

    pub(super) fn around(self, protocol: &Protocol, filling: Filling) -> String {
        let (Dialect { language, template, number, list, .. }, layout) =
            (&DIALECTS[self.0], protocol.layout);
        // Each number as a statement that reads it, as a parameter, and as an argument.
        let read = |name: &str, [statement, parameter]: &[&str; 2]| {
            let own = format!("{}{name}", filling.prefix);
            let count = if parameter.contains('$') { "count$, " } else { "" };
            [
                statement.replace('#', name),
                parameter
                    .replace('#', &own)
                    .replace("count$", &format!("{}count$", filling.prefix)),
                format!("{count}{name}"),
            ]
            .map(|it| it.replace('$', &name[name.len() - 1..]))
        };
        let of_shape = |shape: usize| match layout.kinds[shape] {
            Kind::Polygon => vec![read(["vertices1", "vertices2"][shape], list)],
            _ => layout.fields(shape).map(|field| read(INPUTS[field.of(shape)], number)).collect(),
        };
        let Exchange { sent, answer, idle, .. } = protocol.exchange();
        let rest = ["eps"].iter().chain(sent).map(|name| read(name, number)).collect();
        let reads = [of_shape(0), of_shape(1), rest].concat();
        let joined =
            |part: usize, between| Vec::from_iter(reads.iter().map(|it| &*it[part])).join(between);
        let (wanted, about) = match idle {
            [] => ("?verdict ", SHAPES.into()),
            _ => ("?numbers ", format!("The answer is {answer}. {SHAPES}")),
        };
        let lines =
            template.split_inclusive('\n').map(|line| line.strip_prefix(wanted).unwrap_or(line));
        let text: String = lines.filter(|line| !line.starts_with('?')).collect();
        let real = match language {
            Rust => protocol.precision.name(),
            _ => ["float", "double"][protocol.precision as usize],
        };
        let text = indented(&text, "@READS@", &joined(0, "\n"))
            .replace("@PARAMETERS@", &joined(1, ", "))
            .replace("@ARGUMENTS@", &joined(2, ", "))
            .replace("@REAL@", real)
            .replace("@CHECK@", &protocol.command())
            .replace("@ABOUT@", &about)
            .replace("@STATIC@", if filling.class.is_some() { "public static " } else { "" })
            .replace("@OWNER@", filling.class.as_ref().map_or("new MyTest()", |class| &class.0))
            .replace("@IMPORTS@", &filling.imports);
        let text = indented(&text, "@BODY@", &filling.body.join("\n"));
        let [head, test, tail] = *text.splitn(3, "@---@\n").collect::<Vec<_>>() else {
            unreachable!("a template has three parts")
        };
        match filling.class {
            Some((_, rest)) => {
                format!("{head}{}\n{}\n{test}{rest}", tail.trim_start_matches('\n'), filling.code)
            }
            None => format!("{head}{}{test}{tail}", filling.code),
        }
    }
}
