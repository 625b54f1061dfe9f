//! Runs each row of an engine's table in the real library, and compares the results bit for bit.
//!
//! A row becomes a function that makes the call, and sums up its result and what it left of its object.

use glam::Vec2;

use super::compilers::{agrees, difference, pairs};
use super::{Choices, read, read_with};
use crate::formula::{Form, Origin, Precision};
use crate::lab::reader::engines::{Engine, EngineRow, Spelling, Takes};
use crate::lab::reader::syntax::{Expr, Kind};
use crate::lab::reader::words::is_among;
use crate::lab::reader::{Anchor, Answer, Function, Language, Scalar};

/// How a language writes the function for a row. `#` marks what is filled in.
struct Dialect {
    language: Language,
    function: &'static str,
    declaration: &'static str,
    vector: &'static str,
    rectangle: &'static str,
    circle: &'static str,
    /// What stands for a place, where that is no vector.
    point: Option<&'static str>,
    /// What `Vector` and a namespace's dot stand for.
    spaces: [&'static str; 2],
    axes: [&'static str; 2],
    /// A yes or no as a number, and a number as a double.
    truth: &'static str,
    wide: &'static str,
}

const SCRIPT: Dialect = Dialect {
    language: Language::Python,
    function: "def NAME(x1, y1, r1, x2, y2, r2):\nBODY    return #\n",
    declaration: "    # = #\n",
    vector: "Vector2(#, #)",
    rectangle: "",
    circle: "new Circle(#, #, #)",
    point: None,
    spaces: ["Vector2", "."],
    axes: [".x", ".y"],
    truth: "(3 if # else 2)",
    wide: "#",
};

const TYPED: Dialect = Dialect {
    function: "static double NAME(float x1, float y1, float r1, float x2, float y2, float r2) {\nBODY return #; }\n",
    declaration: " var # = #;\n",
    vector: "new Vector2(#, #)",
    truth: "(# ? 3 : 2)",
    wide: "(double) #",
    ..SCRIPT
};

const CPP: Dialect =
    Dialect { language: Language::Cpp, declaration: " auto # = #;\n", spaces: ["", "::"], ..TYPED };

const JAVASCRIPT: Dialect = Dialect {
    language: Language::JavaScript,
    function: "function NAME(x1, y1, r1, x2, y2, r2) {\nBODY return #; }\n",
    wide: "#",
    ..TYPED
};

const CPP_DRIVER: &str = include_str!("programs/library.cpp");
const PYTHON_DRIVER: &str = include_str!("programs/library.py");
const JAVASCRIPT_DRIVER: &str = include_str!("programs/library.js");

fn fill(pattern: &str, parts: &[&str]) -> String {
    parts.iter().fold(pattern.into(), |text, part| text.replacen('#', part, 1))
}

impl Dialect {
    fn value(&self, parameter: &str) -> String {
        let vector = |x, y| fill(self.vector, &[x, y]);
        match parameter {
            "p" if let Some(point) = self.point => fill(point, &["x2 / 4", "y2 / 4"]),
            "k" => fill(self.circle, &["x1", "y1", "r1"]),
            "m" => fill(self.circle, &["x2", "y2", "r2"]),
            "u" | "p" => vector("x1", "y1"),
            "v" => vector("x2", "y2"),
            "w" => vector("r1", "r2"),
            "n" => vector("3 * r1 / (5 * r1)", "-4 * r1 / (5 * r1)"),
            "r" => fill(self.rectangle, &["x1 / 4", "y1 / 4", "r1 * 2", "r2 * 2"]),
            "s" => fill(self.rectangle, &["x2 / 4", "y2 / 4", "r2", "r1"]),
            "a" => "x1 - x2".into(),
            "b" => "r1 - 4 - r2 / 64".into(),
            "c" => "y2".into(),
            "d" => "y1".into(),
            _ => "r2 / 4 - 1".into(),
        }
    }

    /// The function for one name of a row. The reader is asked what kind of result the call has.
    fn case(&self, imports: &str, at: usize, row: &EngineRow, name: &str) -> String {
        let (first, rest) = row.parameters.split_first().map_or(("", &[][..]), |it| (*it.0, it.1));
        let space = match row.space {
            "" => String::new(),
            "Vector" => self.spaces[0].to_string() + ".",
            space => space.to_string() + self.spaces[1],
        };
        let call = match row.spelling {
            Spelling::Function if name == "bool" => fill(self.truth, &[first]),
            Spelling::Function => format!("{space}{name}({})", row.parameters.join(", ")),
            Spelling::Method => format!("{first}.{name}({})", rest.join(", ")),
            Spelling::Property | Spelling::Setter => format!("{first}.{name}"),
            Spelling::Constant => format!("{space}{name}"),
            Spelling::Operator => format!("({first} {name} {})", rest[0]),
        };
        let declared =
            row.parameters.iter().map(|it| fill(self.declaration, &[it, &self.value(it)]));
        let mut body: String = declared.collect();
        if row.spelling == Spelling::Setter {
            body += &fill(&self.declaration.replace("var ", ""), &[&call, rest[0]]);
        }
        body += &fill(self.declaration, &["got", &call]);
        let sum = |of: &str, members: &[&str]| {
            let term =
                |(member, k)| format!("{k} * {}", fill(self.wide, &[&format!("{of}{member}")]));
            members.iter().zip([5, 7, 11, 13]).map(term).collect::<Vec<_>>().join(" + ")
        };
        let left = match Takes::of(first) {
            Takes::Vector => sum("u", &self.axes),
            _ => fill(self.wide, &["r1"]),
        };
        let is_test = name == "==" || row.meaning.last().is_some_and(is_comparison);
        let corners = [".position.x", ".position.y", ".size.x", ".size.y"];
        let results = match () {
            () if is_test && name != "bool" => vec![fill(self.truth, &["got"])],
            () if name.ends_with("_ip") || name == "scale_to_length" => vec!["0".into()],
            () => [
                &[""][..],
                &[".x", ".y", ".w", ".h"],
                &corners,
                &[".Position.X", ".Size.Y"],
                &[".x", ".y", ".z"],
                &["[0]", "[1]"],
                &self.axes,
            ]
            .into_iter()
            .filter(|members| {
                members[0] != "[0]" || self.rectangle.contains("pygame") || self.axes[0] == "[0]"
            })
            .map(|members| sum("got", members))
            .collect(),
        };
        let label: String = name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        let function =
            self.function.replace("NAME", &format!("case{at}_{label}")).replace("BODY", &body);
        let choices = Choices { language: Some(self.language), ..Choices::default() };
        let mut texts = results
            .iter()
            .map(|result| fill(&function, &[&format!("{result} + 3 * ({left}) + x1")]));
        let is_read = |text: &String| {
            let found = Function::read(&format!("{imports}\n{text}"), &choices);
            found.is_ok_and(|it| matches!(it.answer, Answer::Number { .. }))
        };
        texts.find(is_read).unwrap_or_else(|| panic!("`{call}` is not read in\n{function}"))
    }

    /// Compares a table with its library. The `driver` has `CASES` where the functions go.
    fn check(&self, table: &str, file: &str, driver: &str, commands: &[&str]) {
        self.check_but("", table, file, driver, commands);
    }

    /// The same, less the names that this library lacks.
    fn check_but(&self, lacks: &str, table: &str, file: &str, driver: &str, commands: &[&str]) {
        let imports = driver.split("CASES").next().unwrap();
        let rows = tested(table).filter(|(_, name)| !is_among(name, lacks));
        let cases = rows.enumerate().map(|(at, (row, name))| self.case(imports, at, row, name));
        let source = driver.replace("CASES", &cases.collect::<String>());
        agrees(self.language, false, file, &source, commands);
    }

    /// Compares a table with a library that has these headers, and these flags for the linker.
    fn check_cpp(&self, table: &str, headers: &[&str], flags: &str) {
        let includes: String = headers.iter().map(|it| format!("#include <{it}>\n")).collect();
        let probe =
            format!("?g++ -E -DGLM_ENABLE_EXPERIMENTAL -include {} -xc++ /dev/null", headers[0]);
        let build = format!(
            "g++ -std=c++17 -ffp-contract=off -DGLM_ENABLE_EXPERIMENTAL cases.cpp -o cases{flags}"
        );
        self.check(table, "cases.cpp", &(includes + CPP_DRIVER), &[&probe, &build, "./cases"]);
    }

    fn check_python(&self, table: &str, imports: &str) {
        let probe = format!("?/usr/bin/python3 -c __import__('{table}')");
        let driver = format!("{imports}\n{PYTHON_DRIVER}");
        self.check(table, "cases.py", &driver, &[&probe, "/usr/bin/python3 cases.py"]);
    }
}

fn is_comparison(expr: &Expr) -> bool {
    matches!(expr.kind, Kind::Binary("&&" | "||" | "<" | "<=" | "==", ..))
        || matches!(&expr.kind, Kind::If(_, then, _) if is_comparison(then))
        || matches!(&expr.kind, Kind::Call(callee, _) if callee.last_name().is_some_and(|name| is_among(name, "collidepoint Contains")))
}

/// Each name of each row that does not only cite a source.
fn tested(table: &str) -> impl Iterator<Item = (&'static EngineRow, &'static str)> {
    let engine = Engine::in_file(table).unwrap();
    let rows = &engine.rows[..engine.cited_from.unwrap_or(engine.rows.len())];
    rows.iter().flat_map(|row| row.names.iter().map(move |name| (row, name.0)))
}

#[test]
#[cfg(target_os = "linux")]
fn glm_is_as_its_table_says() {
    let headers = ["glm/glm.hpp", "glm/gtx/compatibility.hpp", "glm/gtx/norm.hpp"];
    Dialect { vector: "glm::vec2(#, #)", ..CPP }.check_cpp("glm", &headers, "");
}

#[test]
#[cfg(target_os = "linux")]
fn sdl_is_as_its_table_says() {
    let dialect = Dialect {
        rectangle: "new SDL_Rect{(int) (#), (int) (#), (int) (#), (int) (#)}",
        point: Some("new SDL_Point{(int) (#), (int) (#)}"),
        ..CPP
    };
    dialect.check_cpp("sdl", &["SDL2/SDL_rect.h"], " -lSDL2");
}

#[test]
#[cfg(target_os = "linux")]
fn sfml_is_as_its_table_says() {
    let dialect =
        Dialect { vector: "sf::Vector2f(#, #)", rectangle: "sf::FloatRect(#, #, #, #)", ..CPP };
    dialect.check_cpp("sfml", &["SFML/Graphics/Rect.hpp"], "");
}

#[test]
fn raylib_is_as_its_table_says() {
    let dialect = Dialect { rectangle: "Rectangle(#, #, #, #)", ..SCRIPT };
    dialect.check_python("raylib", "from raylib import *\nfrom pyray import Rectangle, Vector2");
}

#[test]
fn pygame_is_as_its_table_says() {
    let dialect = Dialect { rectangle: "pygame.Rect(int(#), int(#), int(#), int(#))", ..SCRIPT };
    dialect.check_python("pygame", "import pygame\nfrom pygame import Vector2");
}

#[test]
fn numpy_is_as_its_table_says() {
    let dialect = Dialect { vector: "np.array([#, #])", axes: ["[0]", "[1]"], ..SCRIPT };
    dialect.check_python("numpy", "import numpy as np");
}

#[test]
fn godot_is_as_its_table_says() {
    let dialect = Dialect {
        language: Language::GdScript,
        function: "func NAME(x1, y1, r1, x2, y2, r2):\nBODY    return #\n",
        declaration: "    var # = #\n",
        rectangle: "Rect2(#, #, #, #)",
        ..SCRIPT
    };
    let commands = ["godot3-server -s cases.gd"];
    dialect.check("godot", "cases.gd", include_str!("programs/godot.gd"), &commands);
}

#[test]
fn p5_is_as_its_table_says() {
    let dialect =
        Dialect { vector: "new p5.Vector(#, #)", spaces: ["p5.Vector", "."], ..JAVASCRIPT };
    let loaded = format!("CASES\n{}", include_str!("programs/p5.js"));
    let driver = format!("// For p5.\n{}", JAVASCRIPT_DRIVER.replace("CASES", &loaded));
    dialect.check("p5", "cases.js", &driver, &["?node -e require.resolve('p5')", "node cases.js"]);
}

#[test]
fn three_and_phaser_are_as_their_table_says() {
    let only_three =
        "sub subVectors addVectors addScaledVector multiplyScalar divideScalar min max clamp";
    for (import, lacks) in [
        ("require('three').Vector2", "subtract scale"),
        ("require('phaser/src/math/Vector2')", only_three),
    ] {
        let driver =
            format!("// For THREE or Phaser.\nconst Vector2 = {import};\n{JAVASCRIPT_DRIVER}");
        let commands = [&*format!("?node -e {import}"), "node cases.js"];
        JAVASCRIPT.check_but(lacks, "three", "cases.js", &driver, &commands);
    }
}

#[test]
fn dotnet_is_as_its_table_says() {
    let dialect = Dialect {
        language: Language::CSharp,
        rectangle: "new RectangleF(#, #, #, #)",
        point: Some("new PointF(#, #)"),
        axes: [".X", ".Y"],
        ..TYPED
    };
    let commands = [
        "?test -e /usr/lib/mono/4.5/System.Drawing.dll",
        "mcs -r:System.Numerics -r:System.Drawing Numerics.cs",
        "mono -O=float32,-simd Numerics.exe",
    ];
    dialect.check("dotnet", "Numerics.cs", include_str!("programs/Numerics.cs"), &commands);
}

#[test]
fn awt_is_as_its_table_says() {
    let rectangle = "new Rectangle((int) (#), (int) (#), (int) (#), (int) (#))";
    let dialect = Dialect { language: Language::Java, rectangle, ..TYPED };
    dialect.check(
        "awt",
        "Awt.java",
        include_str!("programs/Awt.java"),
        &["javac Awt.java", "java -cp . Awt"],
    );
}

#[test]
fn glam_is_as_its_table_says() {
    let mut covered = Vec::new();
    macro_rules! compare {
        ($u:ident $v:ident $w:ident $a:ident: $($call:expr),*) => {$(
            let text = format!(
                "fn case(x1: f32, y1: f32, r1: f32, x2: f32, y2: f32, r2: f32) -> f64 {{
                    let (u, v, w) = (Vec2::new(x1, y1), Vec2::new(x2, y2), Vec2::new(x2 + r1, y2 + r2));
                    let a = r2;
                    let got = Vec2::ONE * {};
                    got.x as f64 + 3.0 * got.y as f64 }}",
                stringify!($call)
            );
            let theirs = pairs().into_iter().map(|pair| {
                let [x1, y1, r1, x2, y2, r2] = pair.map(|number| number as f32);
                let ($u, $v, $w) = (Vec2::new(x1, y1), Vec2::new(x2, y2), Vec2::new(x2 + r1, y2 + r2));
                let $a = r2;
                let (got, _) = (Vec2::ONE * $call, ($v, $w, $a));
                f64::from(got.x) + 3.0 * f64::from(got.y)
            });
            assert_eq!(difference(&read(&text), theirs), None, stringify!($call));
            covered.push(stringify!($call));
        )*};
    }
    compare!(u v w a: u.normalize(), u.normalize_or_zero(), u.length_recip(), u.clamp(v, w),
        u.rotate(v), u.project_onto(v), u.clamp_length_max(a), u.min_element(),
        u.max_element(), u.length(), u.length_squared(), u.abs(), u.signum(), u.perp(), u.distance(v),
        u.distance_squared(v), u.dot(v), u.perp_dot(v), u.min(v), u.max(v));
    for (_, name) in tested("glam") {
        assert!(covered.iter().any(|call| call.starts_with(&format!("u.{name}("))), "{name}");
    }
}

/// No library is at hand for these, so this shows only that each row can be reached and run.
#[test]
fn every_row_that_cites_a_source_is_read() {
    let java =
        Dialect { language: Language::Java, rectangle: "new Rectangle(#, #, #, #)", ..TYPED };
    let sharp = |rectangle| Dialect { language: Language::CSharp, rectangle, ..TYPED };
    let rust = Dialect {
        language: Language::Rust,
        function: "fn NAME(x1: f32, y1: f32, r1: f32, x2: f32, y2: f32, r2: f32) -> f32 {\nBODY # }\n",
        declaration: " let # = #;\n",
        vector: "Vec2::new(#, #)",
        rectangle: "Rect::new(#, #, #, #)",
        circle: "Circle::new(#, #, #)",
        truth: "(if # { 3.0 } else { 2.0 })",
        ..SCRIPT
    };
    for (table, sign, dialect) in [
        ("unity", "UnityEngine", sharp("new Rect(#, #, #, #)")),
        ("godot_sharp", "Godot", sharp("")),
        ("godot", "Godot", sharp("new Rect2(#, #, #, #)")),
        ("monogame", "Xna", sharp("new Rectangle(#, #, #, #)")),
        ("dotnet", "Drawing", sharp("new Rectangle(#, #, #, #)")),
        ("sdl", "SDL_Rect", Dialect { rectangle: "SDL_Rect{#, #, #, #}", ..CPP }),
        ("macroquad", "macroquad", rust),
        ("processing", "PVector", Dialect { vector: "new PVector(#, #)", ..java }),
        ("libgdx", "badlogic", java),
    ] {
        let rows = Engine::in_file(table).unwrap().rows.iter();
        for row in rows.filter(|row| !row.remark.contains("cannot be run")) {
            row.names
                .iter()
                .for_each(|name| drop(dialect.case(&format!("// {sign}"), 0, row, name.0)));
        }
    }
}

#[test]
fn a_known_rectangle_holds_a_corner_whatever_the_function_takes_it_for() {
    let test =
        "abs(a.x - b.x) < (a.width + b.width) / 2 && abs(a.y - b.y) < (a.height + b.height) / 2";
    let typed = |import, ty, test: &str| {
        format!("{import}\nstatic bool hit({ty} a, {ty} b) {{ return {test}; }}")
    };
    let java = |import| {
        typed(import, "Rectangle", test).replace("bool", "boolean").replace("abs", "Math.abs")
    };
    let sharp = test
        .replace("abs", "Math.Abs")
        .replace(".x", ".X")
        .replace(".y", ".Y")
        .replace(".w", ".W")
        .replace(".h", ".H");
    let godot = test
        .replace(".x", ".position.x")
        .replace(".y", ".position.y")
        .replace(".width", ".size.x")
        .replace(".height", ".size.y");
    for (text, scalar) in [
        (typed("#include \"raylib.h\"", "Rectangle", &test.replace("abs", "fabsf")), Scalar::F32),
        (typed("", "SDL_Rect", &test.replace("width", "w").replace("height", "h")), Scalar::Int),
        (typed("using UnityEngine;", "Rect", &test.replace("abs", "Mathf.Abs")), Scalar::F32),
        (typed("using Microsoft.Xna.Framework;", "Rectangle", &sharp), Scalar::Int),
        (java("import com.badlogic.gdx.math.*;"), Scalar::F32),
        (java("import java.awt.*;"), Scalar::Int),
        (format!("func hit(a: Rect2, b: Rect2):\n\treturn {godot}"), Scalar::F32),
        (
            format!(
                "import pygame\ndef hit(p, q):\n  a, b = p.rect, q.rect\n  return {}",
                test.replace("&&", "and")
            ),
            Scalar::Int,
        ),
    ] {
        let choices =
            Choices { origin: Origin::Centre, anchor: Some(Anchor::Centre), ..Choices::default() };
        let function = read_with(&text, &choices);
        assert_eq!(
            (function.forms, function.anchors),
            ([Form::Rect; 2], [Some(Anchor::Corner); 2]),
            "{text}"
        );
        assert_eq!(function.suggested_anchor, Some(Anchor::Corner));
        assert!(function.names.iter().all(|name| name.scalar == scalar), "{text}");
        assert!(scalar != Scalar::F32 || function.suggested_precision == Some(Precision::F32));
    }
    let own = read(&typed("", "Rectangle", &test.replace("width", "w").replace("height", "h")));
    assert_eq!(own.suggested_anchor, Some(Anchor::Centre));
}
