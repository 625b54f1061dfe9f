//! `check`, and `advise` on a test of one's own, run as a user runs them.

use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;

const CIRCLES: &str = "dx = x1-x2; dy = y1-y2; d2 = dx*dx + dy*dy; r = r1+r2; ";

fn tangency(arguments: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_tangency")).args(arguments).output().unwrap()
}

fn printed(arguments: &[&str]) -> String {
    let done = tangency(arguments);
    assert!(matches!(done.status.code(), Some(0 | 3)), "{}", String::from_utf8_lossy(&done.stderr));
    String::from_utf8(done.stdout).unwrap()
}

fn checked(flags: &[&str]) -> Value {
    let done = tangency(&[&["check", "--json"], flags].concat());
    let errors = String::from_utf8_lossy(&done.stderr);
    let report: Value = serde_json::from_slice(&done.stdout).expect(&errors);
    let status = match report["verdict"].as_str().unwrap() {
        "logic" | "unstable" => 3,
        "unchecked" => 4,
        _ => 0,
    };
    assert_eq!(done.status.code(), Some(status));
    report
}

fn assert_refused(arguments: &[&str], named: &[&str]) {
    let done = tangency(arguments);
    let message = String::from_utf8_lossy(&done.stderr);
    assert_eq!((done.status.code(), done.stdout.len()), (Some(2), 0), "{message}");
    assert!(named.iter().all(|word| message.contains(word)), "{message}");
}

fn saved(folder: &Path, name: &str, text: &str) -> String {
    let path = folder.join(name);
    std::fs::write(&path, text).unwrap();
    path.to_str().unwrap().into()
}

/// Where `CI` is set, no test is to be passed over.
fn is_installed(program: &str) -> bool {
    let runs =
        Command::new(program).arg("--version").output().is_ok_and(|done| done.status.success());
    assert!(runs || std::env::var_os("CI").is_none(), "{program} cannot be run, and CI is set");
    runs
}

#[test]
fn classify_agrees_with_every_example() {
    let folder = tempfile::tempdir().unwrap();
    let triangle =
        "(bx1-ax1)*(y2-ay1) >= (by1-ay1)*(x2-ax1) && (cx1-bx1)*(y2-by1) >= (cy1-by1)*(x2-bx1)";
    let swept = format!("{CIRCLES}b = dx*vx + dy*vy; b*b >= (vx*vx + vy*vy)*(d2 - r*r)");
    for (formula, origin) in [
        (format!("{CIRCLES}abs(d2 - r*r) < eps"), "centre"),
        (format!("{CIRCLES}abs(sqrt(d2) - r) < 1e-3f"), "centre"),
        ("x1 < x2+w2 && x2 < x1+w1 && y1 < y2+h2 && y2 < y1+h1".into(), "corner"),
        (triangle.into(), "centre"),
        (swept, "centre"),
    ] {
        let flags = ["--formula", &formula, "--precision", "f32", "--rect-origin", origin];
        let report = checked(&flags);
        assert_ne!(report["verdict"], "right");
        for example in report["examples"].as_array().unwrap() {
            let is_input = |name: &&String| {
                !["verdict", "wanted", "gap", "shows", "call"].contains(&name.as_str())
            };
            let names: Vec<_> =
                example.as_object().unwrap().keys().filter(is_input).cloned().collect();
            let cells: Vec<_> = names.iter().map(|name| example[name].to_string()).collect();
            let table = saved(
                folder.path(),
                "pair.csv",
                &format!("{}\n{}\n", names.join(","), cells.join(",")),
            );
            let asks = report["asks"].as_str().unwrap();
            let judged = printed(&[&["classify", &table, "--asks", asks], &flags[..]].concat());
            let ending = format!(",{},{}", example["verdict"], example["wanted"]);
            // A question of motion has one more column, for a flaw.
            assert!(judged.trim_end_matches(['\n', ',']).ends_with(&ending), "{judged}");
        }
    }
}

#[test]
fn the_same_input_gives_the_same_report_and_says_what_was_asked() {
    let flags = ["check", "--formula", "abs(x1-x2) <= w2/2 + r1 && abs(y1-y2) <= h2/2 + r1"];
    let report = printed(&flags);
    assert_eq!(report, printed(&flags));
    assert!(report.starts_with("logic: ") && report.contains("off a corner"), "{report}");
    assert!(report.contains("Assumed: It asks “not separate?”"), "{report}");
}

#[test]
fn what_cannot_be_checked_is_refused() {
    assert_refused(&["check", "--shapes", "circle,circle"], &["no test"]);
    assert_refused(&["check", "--shapes", "circle,cube", "--recipe", "equal"], &["turned-rect"]);
    assert_refused(&["check", "--shapes", "circle,rect", "--recipe", "equal"], &["circle,circle"]);
    assert_refused(&["check", "--shapes", "circle,rect", "--formula", "r1 < r2"], &["r2", "^^"]);
    assert_refused(&["check", "--recipe", "equal", "--asks", "tuching"], &["`touching`"]);
    assert_refused(&["check", "--recipe", "equal", "--extent", "0"], &["--extent", "limits"]);
    assert_refused(&["check", "--recipe", "equal", "--input", "dt=1"], &["`dt`"]);
    assert_refused(&["check", "--", "my_test"], &["--shapes"]);
    assert_refused(
        &["check", "--shapes", "point,point", "--asks", "as-exact", "--", "my_test"],
        &["exact"],
    );
    assert_refused(
        &["check", "--shapes", "point,point", "--", "./no-such-test"],
        &["cannot be started"],
    );
}

#[cfg(unix)]
#[test]
#[ignore = "a long run"]
fn a_program_that_does_not_answer_is_told_why() {
    for (script, says) in [
        ("echo Loading", &["`Loading`", "line 1"][..]),
        ("echo 1; echo oh no >&2; exit 7", &["exit status: 7", "answering 1 of", "oh no"]),
        ("kill -SEGV $$", &["signal"]),
        ("exec sleep 60", &["hang", "--timeout"]),
        ("while echo; do :; done", &["hang"]),
        ("while echo 1; do :; done", &["after its answers"]),
        ("while printf 1; do :; done", &["printed `111"]),
    ] {
        assert_refused(
            &["check", "--shapes", "circle,circle", "--timeout", "2", "--", "sh", "-c", script],
            says,
        );
    }
}

/// Fills in the adapter for a polygon and a point, builds it, and returns the report on it.
fn through_adapter(language: &str, body: &str, build: impl Fn(&str, &str) -> Vec<String>) -> Value {
    let (folder, flags) =
        (tempfile::tempdir().unwrap(), ["--shapes", "polygon,point", "--precision", "f32"]);
    let adapter = printed(&[&["check", "--adapter", language], &flags[..]].concat());
    let blank = adapter.lines().find(|line| line.contains("Call your function here")).unwrap();
    let source =
        saved(folder.path(), &format!("my_test.{language}"), &adapter.replace(blank, body));
    let command = build(&source, folder.path().join("my_test.exe").to_str().unwrap());
    checked(&[&flags[..], &["--"], &Vec::from_iter(command.iter().map(String::as_str))].concat())
}

fn compile(compiler: &str, arguments: &[&str]) {
    let done = Command::new(compiler).args(arguments).output().unwrap();
    assert!(
        done.status.success(),
        "{}",
        String::from_utf8_lossy(&[done.stdout, done.stderr].concat())
    );
}

/// A right test of a point in a polygon, in what C and C# share.
const IN_POLYGON: &str = "for (int i = 0; i < COUNT; i += 2) {
    int j = (i + 2) % COUNT;
    if ((vertices1[j] - vertices1[i]) * (y2 - vertices1[i + 1]) < (vertices1[j + 1] - vertices1[i + 1]) * (x2 - vertices1[i])) return 1 < 0;
}
return 0 < 1;";

fn assert_cleared(report: &Value) {
    assert!(report["verdict"] != "logic" && report["asks"] == "not-separate", "{report}");
}

#[test]
fn the_c_adapter_builds_and_runs() {
    for compiler in ["cc", "c++"].into_iter().filter(|it| is_installed(it)) {
        assert_cleared(&through_adapter(
            "c",
            &IN_POLYGON.replace("COUNT", "(2 * count1)"),
            |source, program| {
                compile(compiler, &[source, "-o", program, "-Wall", "-Werror"]);
                vec![program.into()]
            },
        ));
    }
}

#[test]
fn the_c_sharp_adapter_builds_and_runs() {
    if is_installed("mcs") && is_installed("mono") {
        assert_cleared(&through_adapter(
            "cs",
            &IN_POLYGON.replace("COUNT", "vertices1.Length"),
            |source, program| {
                compile("mcs", &[source, &format!("-out:{program}")]);
                vec!["mono".into(), program.into()]
            },
        ));
    }
}

#[test]
#[ignore = "a long run"]
fn the_python_adapter_runs_and_a_slip_is_found() {
    // It leaves out the edge that closes the polygon.
    let body = "    v = vertices1
    return all((v[i+2] - v[i]) * (y2 - v[i+1]) >= (v[i+3] - v[i+1]) * (x2 - v[i]) for i in range(0, len(v) - 2, 2))";
    if is_installed("python3") {
        let report = through_adapter("py", body, |source, _| vec!["python3".into(), source.into()]);
        assert_eq!(report["verdict"], "logic");
    }
}

#[test]
fn the_rust_adapter_builds_and_runs() {
    let body = "let (v, n) = (&vertices1, vertices1.len());
        (0..n).step_by(2).all(|i| (v[(i + 2) % n] - v[i]) * (y2 - v[i + 1]) >= (v[(i + 3) % n] - v[i + 1]) * (x2 - v[i]))";
    if is_installed("rustc") {
        assert_cleared(&through_adapter("rs", body, |source, program| {
            compile("rustc", &[source, "-o", program, "--edition", "2021", "-D", "warnings"]);
            vec![program.into()]
        }));
    }
}

#[test]
fn advice_is_for_the_test_that_is_given_or_says_why_there_is_none() {
    let world = ["advise", "--extent", "10000", "--radius", "20", "--precision", "f32", "--json"];
    let advised = |test: &str, name: &str| {
        let formula = format!("{CIRCLES}{test}");
        let advice: Value =
            serde_json::from_str(&printed(&[&world[..], &["--formula", &formula]].concat()))
                .unwrap();
        advice[name].as_f64().unwrap()
    };
    // A gap of g changes the squared distance by 2 (r1 + r2) g, and g is up to 0.0014 here.
    assert!((0.11..0.3).contains(&advised("abs(d2 - r*r) < eps", "epsilon")));
    assert!((0.0014..0.005).contains(&advised("d2 < r*r", "slop")));
    assert_refused(&[&world[..], &["--recipe", "squared-window"]].concat(), &["No ε will do"]);
    assert_refused(
        &[&world[..], &["--recipe", "intersects"]].concat(),
        &["no tolerance", "intersects-skin"],
    );
}

#[test]
#[ignore = "a long run"]
fn the_library_clears_an_exact_closure_for_every_shape() {
    use tangency::DVec2;
    use tangency::check::{Finding, Form, Question, Search, SearchError};
    use tangency::geometry::{Epsilon, Figure, Relation, Shape, relate};

    let figure = |form, numbers: &[f64]| {
        let points: Vec<_> =
            numbers.as_chunks().0.iter().map(|&at| DVec2::from_array(at)).collect();
        let at_origin = |shape: Result<_, _>| Figure::new(shape.unwrap(), DVec2::ZERO, 0.0);
        let last = |at: usize| numbers.get(at).copied().unwrap_or(0.0);
        match form {
            Form::Point | Form::Circle => Figure::circle(points[0], last(2)),
            Form::Rect | Form::TurnedRect => Figure::rect(points[0], points[1], last(4)),
            Form::Segment | Form::Capsule => {
                at_origin(Shape::capsule(points[0], points[1], last(4)))
            }
            _ => at_origin(Shape::polygon(&points)),
        }
        .unwrap()
    };
    let forms = [
        Form::Point,
        Form::Circle,
        Form::Rect,
        Form::TurnedRect,
        Form::Segment,
        Form::Capsule,
        Form::Polygon,
    ];
    // Each form comes first once, and second once.
    for (first, second) in forms.into_iter().zip(forms.into_iter().cycle().skip(3)) {
        let hits = |a: &[f64], b: &[f64], _| {
            relate(&figure(first, a), &figure(second, b), Epsilon::ZERO).relation
                != Relation::Separate
        };
        let report = Search::new(first, second).run(hits).unwrap();
        assert_eq!(
            (report.verdict, report.asks),
            (Finding::Right, Question::NotSeparate),
            "{first:?} {second:?}"
        );
    }
    let search = Search::new(Form::Circle, Form::Circle);
    assert_eq!(search.within(f64::NAN, 1.0).run(|_, _, _| true), Err(SearchError::Scale));
    assert_eq!(search.asks(Question::AsExact).run(|_, _, _| true), Err(SearchError::AsExact));
}

/// Each function with its file's name, what `check` should find, and the question that it asks.
const FUNCTIONS: [(&str, &str, &str, &str); 10] = [
    ("manual.c", "rounding", "touching-outside",
     "bool touching(Circle a, Circle b) {
        float dx = a.x - b.x, dy = a.y - b.y;
        return fabsf(sqrtf(dx*dx + dy*dy) - (a.r + b.r)) < 1e-4f; }"),
    ("either_way.java", "logic", "strictly-encloses",
     "public boolean contains(Circle c) {
        float spare = radius - c.radius, dx = x - c.x, dy = y - c.y;
        return dx*dx + dy*dy < spare*spare; }"),
    ("one_way.java", "rounding", "encloses",
     "public boolean contains(Circle c) {
        float spare = radius - c.radius, dx = x - c.x, dy = y - c.y;
        if (spare < 0f) return false;
        return dx*dx + dy*dy <= spare*spare; }"),
    ("ring.py", "logic", "not-separate",
     "def circles_overlap(a, b):\n    return abs(a.r - b.r) <= math.hypot(a.x - b.x, a.y - b.y) <= a.r + b.r\n"),
    ("sides.cs", "right", "not-separate",
     "public bool Intersects(Hitbox o) { return !(o.Left > Right || o.Right < Left || o.Top > Bottom || o.Bottom < Top); }"),
    ("whole.c", "right", "not-separate",
     "int hit(int x1, int y1, int r1, int x2, int y2, int r2) {
        return (x1-x2)*(x1-x2) + (y1-y2)*(y1-y2) <= (r1+r2)*(r1+r2); }"),
    ("turned.c", "rounding", "not-separate", TURNED),
    ("parallel.js", "logic", "not-separate",
     "function cross(x1, y1, x2, y2, x3, y3, x4, y4) {
        const d = (y4-y3)*(x2-x1) - (x4-x3)*(y2-y1);
        if (Math.abs(d) < 1e-9) return false;
        const s = ((x4-x3)*(y1-y3) - (y4-y3)*(x1-x3)) / d, t = ((x2-x1)*(y1-y3) - (y2-y1)*(x1-x3)) / d;
        return s >= 0 && s <= 1 && t >= 0 && t <= 1; }"),
    ("ray.rs", "rounding", "ray-hits",
     "fn ray_hits(origin: Vec2, dir: Vec2, center: Vec2, radius: f32) -> bool {
        let m = origin - center;
        let b = m.dot(dir);
        b.min(0.0) * b.min(0.0) >= m.dot(m) - radius * radius }"),
    ("push.cpp", "logic", "pushes-out", PUSH),
];

const TURNED: &str = "bool hits(Circle c, Box b) {
    float co = cosf(b.angle), si = sinf(b.angle), dx = c.x - b.cx, dy = c.y - b.cy;
    float u = fmaxf(fabsf(dx*co + dy*si) - b.w/2, 0), v = fmaxf(fabsf(dy*co - dx*si) - b.h/2, 0);
    return u*u + v*v <= c.r*c.r; }";

const PUSH: &str = "void resolve(Ball& a, Ball& b) {
    float dx = b.x - a.x, dy = b.y - a.y, d = std::sqrt(dx*dx + dy*dy);
    float depth = a.radius + b.radius - d;
    if (depth > 0) { b.x += dx / d * depth; b.y += dy / d * depth; } }";

#[test]
#[ignore = "a long run"]
fn right_functions_are_cleared_and_wrong_ones_are_blamed() {
    let folder = tempfile::tempdir().unwrap();
    let found = |name: &str, text: &str, flags: &[&str]| {
        let report = checked(
            &[&["--precision", "f32", "--source", &saved(folder.path(), name, text)], flags]
                .concat(),
        );
        [&report["verdict"], &report["asks"]].map(|word| word.as_str().unwrap().to_owned())
    };
    for (name, verdict, asks, text) in FUNCTIONS {
        assert_eq!(found(name, text, &[]), [verdict, asks], "{name}");
    }
    let guarded = PUSH.replace("if (depth > 0)", "if (d == 0) b.x += depth; else if (depth > 0)");
    assert_eq!(found("push.cpp", &guarded, &[]), ["rounding", "pushes-out"]);
    assert_eq!(found("turned.c", &TURNED.replace("sinf(", "sinf(-"), &[])[0], "logic");
    assert_eq!(
        found("whole.c", FUNCTIONS[5].3, &["--extent", "1e5"])[0],
        "logic",
        "a square overflows"
    );
}

#[test]
fn a_function_is_cleared_only_if_all_that_it_measures_has_a_truth() {
    let folder = tempfile::tempdir().unwrap();
    for (result, verdict) in [
        ("{ x, y, w, h }", "rounding"),
        ("{ side: w < h ? 1 : 2 }", "rounding"),
        ("{ dx: b.left - a.left, dy: b.top - a.top }", "rounding"),
        ("{ dx: b.left - a.left, dy: b.top + a.top }", "unchecked"),
        ("{ area: w * h }", "unchecked"),
        ("{ x, y, w, h: w + h }", "unchecked"),
    ] {
        let text = format!(
            "function overlap(a, b) {{
                const x = Math.max(a.left, b.left), y = Math.max(a.top, b.top);
                const w = Math.min(a.right, b.right) - x, h = Math.min(a.bottom, b.bottom) - y;
                return w > 0 && h > 0 ? {result} : null; }}"
        );
        let source = saved(folder.path(), "overlap.js", &text);
        let found = checked(&["--source", &source, "--effort", "0.1"])["verdict"].clone();
        assert_eq!(found.as_str().unwrap().replace("right", "rounding"), verdict, "{result}");
    }
}

#[test]
fn a_function_is_not_bent_to_other_shapes_and_its_throw_is_told() {
    let folder = tempfile::tempdir().unwrap();
    let source = saved(folder.path(), "turned.c", TURNED);
    assert_refused(
        &["check", "--source", &source, "--shapes", "circle,circle"],
        &["circle,turned-rect"],
    );
    let divides =
        "def hit(a, b):\n    return (a.r + b.r) / math.hypot(a.x - b.x, a.y - b.y) >= 1\n";
    let report = printed(&["check", "--source", &saved(folder.path(), "hit.py", divides)]);
    assert!(report.starts_with("logic") && report.contains("throws"), "{report}");
}

#[test]
fn a_function_is_mended_by_the_epsilon_or_the_slop_that_is_advised() {
    let (folder, world) = (
        tempfile::tempdir().unwrap(),
        ["--extent", "3000", "--radius", "16", "--precision", "f32"],
    );
    let advise = |name: &str, text: &str| {
        let done = tangency(
            &[&["advise", "--json", "--source", &saved(folder.path(), name, text)], &world[..]]
                .concat(),
        );
        serde_json::from_slice::<Value>(&done.stdout).unwrap_or_default()
    };
    let epsilon = advise("manual.c", FUNCTIONS[0].3)["epsilon"].to_string();
    let flickers = |text: &str| {
        printed(
            &[&["check", "--source", &saved(folder.path(), "manual.c", text)], &world[..]].concat(),
        )
        .contains("Rounding the inputs moves")
    };
    assert!(flickers(FUNCTIONS[0].3) && !flickers(&FUNCTIONS[0].3.replace("1e-4", &epsilon)));
    let slop = advise("push.cpp", PUSH)["slop"].as_f64().unwrap();
    assert!((1e-4..2e-3).contains(&slop), "{slop}");
    let mended = PUSH.replace("* depth", &format!("* (depth + {slop:e}f)"));
    assert_eq!(advise("push.cpp", &mended)["slop"], 0.0);
}

#[test]
fn a_printed_pair_reads_back_as_a_log_that_still_fails() {
    let swept = "fn will_hit(shot: &Shot, target: &Target) -> bool {
        let (to, reach) = (shot.pos - target.pos, shot.radius + target.radius);
        let b = to.dot(shot.vel);
        b < 0.0 && b * b >= shot.vel.dot(shot.vel) * (to.dot(to) - reach * reach) }";
    let folder = tempfile::tempdir().unwrap();
    let flags = [
        "--source",
        &saved(folder.path(), "swept.rs", swept),
        "--precision",
        "f32",
        "--asks",
        "as-exact",
    ];
    let report = printed(&[&["check"], &flags[..]].concat());
    let pair = report.lines().find(|line| line.starts_with("  x1=")).unwrap();
    let judged = printed(
        &[&["classify", "--log", &saved(folder.path(), "pair.log", pair)], &flags[..]].concat(),
    );
    assert!(judged.ends_with(",true,false\n") || judged.ends_with(",false,true\n"), "{judged}");
    let (empty, prose) = (
        saved(folder.path(), "none.csv", "x1,y1,r1,x2,y2,r2\n"),
        saved(folder.path(), "a.c", "hello"),
    );
    assert_refused(&["classify", &empty, "--source", &prose], &["a.c"]);
}
