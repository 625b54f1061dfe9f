use std::path::Path;
use std::process::{Command, Output};

use crate::lab::reader::Language::{self, *};
use crate::lab::{Case, Change, EXAMPLES, Precision, Typed};

/// Functions in many styles. Each text is a whole program, but for its headers and its `main`.
const FUNCTIONS: &[&str] = &[
    "typedef struct { float x, y; } Vec;
     typedef struct { Vec pos; float radius; int hits; } Ball;
     bool meet(const Ball *a, Ball b) {
         float dx = a->pos.x - b.pos.x, dy = a->pos.y - b.pos.y;
         return sqrtf(dx*dx + dy*dy) <= a->radius + b.radius;
     }",
    "struct box { int x, y, w, h; };
     int overlap(struct box *a, struct box *b) {
         return a->x < b->x + b->w && b->x < a->x + a->w && a->y < b->y + b->h && b->y < a->y + a->h;
     }",
    "double depth(double x1, double y1, double r1, double x2, double y2, double r2) {
         return r1 + r2 - hypot(x1 - x2, y1 - y2);
     }",
    "struct Disc {
         float x, y, r;
         bool hits(const Disc& other) const {
             const float dx = other.x - x, dy = other.y - y;
             return dx * dx + dy * dy <= (r + other.r) * (r + other.r);
         }
     };",
    "struct Vec2 { double x, y; };
     struct Body { Vec2 pos; double radius; };
     void resolve(Body& a, Body& b) {
         double dx = b.pos.x - a.pos.x, dy = b.pos.y - a.pos.y, d = std::hypot(dx, dy);
         double depth = a.radius + b.radius - d;
         if (depth > 0) { b.pos.x += dx / d * depth; b.pos.y += dy / d * depth; }
     }",
    "class Orb {
         float x, y, radius;
         public boolean meets(Orb other) {
             return Math.hypot(x - other.x, y - other.y) <= radius + other.radius;
         }
     }",
    "class Hits {
         public static boolean inBox(float px, float py, float boxX, float boxY, float boxW, float boxH) {
             final float right = boxX + boxW;
             return px >= boxX && px <= right && py >= boxY && py <= boxY + boxH;
         }
     }",
    "class Orb {
         public float X, Y, Radius;
         public bool Meets(Orb other) {
             var dx = X - other.X; var dy = Y - other.Y;
             return Math.Sqrt(dx * dx + dy * dy) <= Radius + other.Radius;
         }
     }",
    "const meet = (a, b) => a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y;",
    "class Ball {
         constructor(x, y, r) { this.x = x; this.y = y; this.r = r; }
         touches(other) { return Math.hypot(this.x - other.x, this.y - other.y) <= this.r + other.r; }
     }",
    "function separate(a, b) {
         const dx = b.x - a.x, dy = b.y - a.y, d = Math.hypot(dx, dy), depth = a.r + b.r - d;
         if (depth <= 0) return false;
         b.x += dx / d * (depth + 1e-9); b.y += dy / d * (depth + 1e-9);
         return true;
     }",
    "def meet(a, ra, b, rb):\n    return (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 <= (ra + rb) ** 2",
    "class Puck:\n    def __init__(self, x, y, radius):\n        self.x, self.y, self.radius = x, y, radius\n\n    def hits(self, other):\n        return math.hypot(self.x - other.x, self.y - other.y) <= self.radius + other.radius",
    "def meet(a, b):\n    return math.hypot(a['x'] - b['x'], a['y'] - b['y']) <= a['r'] + b['r']",
    "function Ball() {}
     Ball.prototype.meets = function (other) {
         return Math.hypot(this.x - other.x, this.y - other.y) <= this.r + other.r;
     };",
    "fn meet(a: [f32; 2], ra: f32, b: [f32; 2], rb: f32) -> bool {
         (a[0] - b[0]).hypot(a[1] - b[1]) <= ra + rb
     }",
    "namespace game { struct Disc { float x, y, r; }; }
     bool meet(const game::Disc& a, const game::Disc& b) {
         return std::hypot(a.x - b.x, a.y - b.y) <= a.r + b.r;
     }",
    "local function meet(a, b)
         local dx, dy = a.x - b.x, a.y - b.y
         return math.sqrt(dx * dx + dy * dy) <= a.r + b.r
     end",
    "struct Ball { x: f32, y: f32, radius: f32, score: u32 }
     impl Ball {
         fn hits(&self, other: &Self) -> bool {
             (self.x - other.x).hypot(self.y - other.y) <= self.radius + other.radius
         }
     }",
    "fn meet(a: (f64, f64), ra: f64, b: (f64, f64), rb: f64) -> bool {
         (a.0 - b.0).powi(2) + (a.1 - b.1).powi(2) <= (ra + rb).powi(2)
     }",
];

fn pasted(source: &str) -> Case {
    let mut case = Case::default();
    case.apply(Change::Paste(source.into())).unwrap();
    case.judge().unwrap_or_else(|fault| panic!("{fault}: {source}"));
    case
}

/// The code and its test as one file, and the commands that build it, optimised, and run it.
fn program(
    language: Language,
    code: &str,
    test: &str,
) -> (&'static str, String, Vec<&'static str>) {
    let in_class =
        |main: &str| format!("{}\n{test}\n{main}\n}}", code.trim_end().trim_end_matches('}'));
    let whole = format!("{code}\n\n{test}");
    match language {
        C => (
            "t.c",
            format!("#include <math.h>\n#include <stdbool.h>\n{whole}"),
            vec!["gcc -O2 -ffp-contract=off t.c -o t -lm", "./t"],
        ),
        Cpp => (
            "t.cpp",
            format!("#include <cmath>\n{whole}"),
            vec!["g++ -O2 -ffp-contract=off t.cpp -o t", "./t"],
        ),
        CSharp => (
            "t.cs",
            format!("using System;\n{}", in_class("static void Main() { TangencyCase(); }")),
            vec!["mcs -optimize t.cs", "mono t.exe"],
        ),
        Java => (
            "T.java",
            in_class("public static void main(String[] all) { tangencyCase(); }"),
            vec!["java T.java"],
        ),
        JavaScript => ("t.js", whole, vec!["node t.js"]),
        Python => ("t.py", format!("import math\n{whole}"), vec!["python3 -O t.py"]),
        GdScript => unreachable!("it runs only in Godot"),
        Lua => ("t.lua", whole, vec!["lua t.lua"]),
        Rust => ("t.rs", whole, vec!["rustc --test -O t.rs", "./t"]),
    }
}

fn run(folder: &Path, line: &str) -> Option<Output> {
    let (program, arguments) = line.split_once(' ').unwrap_or((line, ""));
    let program = program.strip_prefix("./").map_or(program.into(), |own| folder.join(own));
    let output =
        Command::new(program).args(arguments.split_whitespace()).current_dir(folder).output();
    assert!(
        output.is_ok() || std::env::var_os("CI").is_none(),
        "`{line}` cannot be run, and CI is set"
    );
    output.ok()
}

fn assert_test(case: &Case, language: Language, code: &str, passes: bool) {
    assert_program(language, code, &case.to_test(language).unwrap(), passes);
}

/// Holds a test to passing or failing, where its language is installed.
#[track_caller]
fn assert_program(language: Language, code: &str, test: &str, passes: bool) {
    let (name, text, commands) = program(language, code, test);
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), &text).unwrap();
    let mut said = String::new();
    for (index, line) in commands.iter().enumerate() {
        let Some(output) = run(folder.path(), line) else {
            return eprintln!("skipped, since `{line}` cannot be run");
        };
        said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into();
        let should = passes || index + 1 < commands.len();
        assert_eq!(output.status.success(), should, "{line}\n{said}\n{text}");
    }
    assert!(passes || said.contains(" should "), "{said}");
    // A compiler that could work out the answer would drop the complaint, as code that never runs.
    let is_opaque = test.contains("opaque") || test.contains("black_box(");
    if let Some(binary) = std::fs::read(folder.path().join("t")).ok().filter(|_| is_opaque) {
        let complaints = [&b"hit here"[..], b"collides should be", b"push should"];
        let is_kept =
            complaints.iter().any(|it| binary.windows(it.len()).any(|bytes| bytes == *it));
        assert!(is_kept, "the call was folded away:\n{text}");
    }
}

fn assert_own_test(case: &Case, code: &str, passes: bool) {
    assert_test(case, case.test_languages()[0], code, passes);
}

/// The function with a pair that overlaps, or with one that is far apart.
fn placed(source: &str, is_hit: bool) -> Case {
    let mut case = pasted(source);
    let place = case.position(0) + if is_hit { 1.0 } else { 500.0 };
    let [x, y] = place.to_array().map(|it| Typed::of(it.round(), Precision::F32).unwrap());
    case.apply(Change::Place(1, x, y)).unwrap();
    assert_eq!(case.verdict(), Some(case.wanted()), "{}", case.to_toml());
    case
}

#[test]
#[ignore = "a long run"]
fn a_test_calls_the_function_as_it_is_written() {
    for (index, source) in FUNCTIONS.iter().enumerate() {
        assert_own_test(&placed(source, index % 2 == 0), source, true);
    }
}

#[test]
#[ignore = "a long run"]
fn a_call_is_one_expression_that_gives_the_verdict() {
    for (index, source) in FUNCTIONS.iter().enumerate() {
        let case = placed(source, index % 2 == 1);
        let code = &case.judge().unwrap().code;
        let (function, layout) = (code.function().unwrap(), case.pair().layout());
        let call = super::call(code, &layout, case.precision(), &case.row()).unwrap();
        let hit = match function.signature.returns.as_str() {
            "void" => format!("({call}, {})", case.wanted()),
            "double" => format!("{call} > 0"),
            _ => call,
        };
        let lines = super::frame::check(function.language, &hit, case.wanted(), "it should not");
        let test = super::frame::wrapped(function.language, &[], &lines);
        assert_program(function.language, source, &test, true);
    }
}

#[test]
fn a_test_of_a_found_pair_fails_until_the_code_is_mended() {
    let source = include_str!("../../../assets/bugs/corner.py");
    let mut case = pasted(source);
    let report = case.search(&|| false).unwrap();
    case.apply(case.showing(&report.examples[0])).unwrap();
    assert_own_test(&case, source, false);
    let corner = "max(across - brick.width / 2, 0), max(down - brick.height / 2, 0)";
    let mended = source.replace("True", &format!("math.hypot({corner}) <= ball.radius"));
    assert_own_test(&case, &mended, true);
}

#[test]
fn a_test_of_a_lost_contact_passes_with_the_mended_tolerance() {
    let source = include_str!("../../../assets/bugs/flicker.c");
    let mut case = pasted(source);
    case.apply(Change::Pair(EXAMPLES[0].case().pair().clone().into())).unwrap();
    assert_eq!((case.wanted(), case.verdict(), case.mended_text()), (true, Some(false), None));
    assert_own_test(&case, source, false);
    case.apply(Change::Epsilon("0.002".parse().unwrap())).unwrap();
    let mended = case.mended_text().unwrap();
    assert_eq!(mended, source.replace("1e-4f", "0.002f"));
    assert_own_test(&case, &mended, true);
}

#[test]
fn a_test_of_a_push_out_fails_while_the_shapes_stick() {
    let source = include_str!("../../../assets/bugs/sticky.js");
    let log =
        crate::lab::input::log::Log::read(include_str!("../../../assets/bugs/sticky.log")).unwrap();
    let mut case = pasted(source);
    let sticks = log.frames.iter().any(|frame| {
        case.apply(Change::Pair(case.pair_of(frame).unwrap().into())).unwrap();
        case.to_test(JavaScript).unwrap().contains("fails until")
    });
    assert!(sticks);
    assert_own_test(&case, source, false);
    assert_own_test(&case, &source.replace("depth / 2", "(depth + 1e-9) / 2"), true);
}

#[test]
fn a_formula_is_written_out_with_the_verdict_that_the_lab_got() {
    for (index, example) in EXAMPLES[..7].iter().enumerate() {
        let case = example.case();
        assert_test(&case, [Rust, Cpp][index % 2], "", case.verdict() == Some(case.wanted()));
    }
}
