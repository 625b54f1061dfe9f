//! Small programs that read `check`'s pairs and call the user's function.

use super::pair::{Field, INPUTS, Kind, Layout};
use crate::formula::{Origin, Precision};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Adapter {
    C,
    CSharp,
    Python,
    Rust,
}

/// In each, `@NAME@` is filled in by [`Adapter::text`].
const TEMPLATES: [&str; 4] = [
    include_str!("../../assets/adapters/c.txt"),
    include_str!("../../assets/adapters/csharp.txt"),
    include_str!("../../assets/adapters/python.txt"),
    include_str!("../../assets/adapters/rust.txt"),
];

impl Adapter {
    pub const ALL: [Self; 4] = [Self::C, Self::CSharp, Self::Python, Self::Rust];

    pub fn name(self) -> &'static str {
        ["C", "C#", "Python", "Rust"][self as usize]
    }

    pub fn named(name: &str) -> Result<Self, &'static str> {
        match &*name.trim().to_lowercase() {
            "c" | "c++" | "cpp" => Ok(Self::C),
            "c#" | "cs" | "csharp" => Ok(Self::CSharp),
            "python" | "py" => Ok(Self::Python),
            "rust" | "rs" => Ok(Self::Rust),
            _ => Err("there are adapters for c, csharp, python and rust"),
        }
    }

    /// How one number is read, or else a polygon's list of them: as a statement, as a parameter,
    /// and as an argument.
    fn reads(self, name: &str, is_list: bool) -> [String; 3] {
        let n = name.chars().last().unwrap_or('1');
        let [statement, parameter] = match (self, is_list) {
            (Self::C, false) => {
                [format!("@REAL@ {name} = (@REAL@)number();"), format!("@REAL@ {name}")]
            }
            (Self::C, true) => {
                return [
                    format!(
                        "int count{n} = (int)number();\n        @REAL@ {name}[16];\n        for (int i = 0; i < 2 * count{n}; i++) {name}[i] = (@REAL@)number();"
                    ),
                    format!("int count{n}, const @REAL@ *{name}"),
                    format!("count{n}, {name}"),
                ];
            }
            (Self::CSharp, false) => {
                [format!("@REAL@ {name} = number();"), format!("@REAL@ {name}")]
            }
            (Self::CSharp, true) => [
                format!(
                    "var {name} = new @REAL@[2 * (int)number()];\n            for (int i = 0; i < {name}.Length; i++) {name}[i] = number();"
                ),
                format!("@REAL@[] {name}"),
            ],
            (Self::Python, false) => [format!("{name} = next(numbers)"), name.into()],
            (Self::Python, true) => [
                format!("{name} = [next(numbers) for _ in range(2 * int(next(numbers)))]"),
                name.into(),
            ],
            (Self::Rust, false) => [format!("let {name} = number();"), format!("{name}: @REAL@")],
            (Self::Rust, true) => [
                format!(
                    "let {name}: Vec<@REAL@> = (0..2 * number() as usize).map(|_| number()).collect();"
                ),
                format!("{name}: Vec<@REAL@>"),
            ],
        };
        [statement, parameter, name.into()]
    }

    /// A whole program for these shapes, with one function to fill in.
    pub fn text(self, layout: &Layout, precision: Precision) -> String {
        let of_shape = |shape: usize| match layout.kinds[shape] {
            Kind::Polygon => vec![self.reads(["vertices1", "vertices2"][shape], true)],
            _ => layout
                .fields(shape)
                .map(|field: Field| self.reads(INPUTS[field.of(shape)], false))
                .collect(),
        };
        let reads = [of_shape(0), of_shape(1), vec![self.reads("eps", false)]].concat();
        let joined = |part: usize, between: &str| {
            reads.iter().map(|it| &*it[part]).collect::<Vec<_>>().join(between)
        };
        let indent = " ".repeat([8, 12, 4, 8][self as usize]);
        let real = if self == Self::Rust {
            precision.name()
        } else {
            ["float", "double"][precision as usize]
        };
        let [a, b] = layout.kinds.map(Kind::name);
        let origin = if layout.origin == Origin::Corner { " --rect-origin corner" } else { "" };
        TEMPLATES[self as usize]
            .replace("@READS@", &joined(0, &format!("\n{indent}")))
            .replace("@PARAMETERS@", &joined(1, ", "))
            .replace("@ARGUMENTS@", &joined(2, ", "))
            .replace("@REAL@", real)
            .replace(
                "@CHECK@",
                &format!("tangency check --shapes {a},{b} --precision {precision}{origin}"),
            )
    }
}
