//! What cannot be run is refused where it stands, and no text makes the reader panic or hang.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::{Choices, Function, ROW, samples};
use crate::formula::Precision;
use crate::lab::reader::Language;
use crate::text::mangled;

#[test]
fn a_refusal_marks_its_place_and_gives_its_reason() {
    let c = |body| format!("bool hit(Circle a, Circle b) {{\n{body}\n}}");
    for (text, marked, reason) in [
        (c("return Physics::query(a, b) > 0;"), "Physics::query", "`query` is not defined"),
        (c("return hit(b, a);"), "hit(b, a)", "calls itself"),
        (
            c("while (a.x < b.x) a.x += 9; return a.y < b.y;"),
            "while (a.x < b.x) a.x += 9;",
            "256 rounds",
        ),
        (c("grow(a); return a.x < b.x;"), "grow(a)", "`grow` is not defined"),
        (c("goto done;"), "goto", "`goto` cannot be run"),
        (c("size_t d = a.x - b.x; return d < a.r;"), "d = a.x - b.x", "unsigned"),
        (c("long double d = a.x - b.x; return d < a.r;"), "d = a.x - b.x", "long double"),
        (c("return grid[(int)a.x] > b.r;"), "grid[(int)a.x]", "an index"),
        (
            c("Vec2 d = a.pos - b.pos; fix(&d); return d.x < a.r;"),
            "fix(&d)",
            "`fix` is not defined",
        ),
        (c("return hypot(a.x - b.x, a.y - b.y) < 27;"), "hit", "size of neither shape"),
        (
            c("return a.x + 32 > b.x && a.y < b.y + b.h;").replace("Circle", "Sprite"),
            "a.x + 32",
            "written as a number",
        ),
        (
            c("float dx = a.x - fminf(fmaxf(a.x, b.minX), b.maxX), dy = a.y - fminf(fmaxf(a.y, b.minY), b.maxY); return dx * dx + dy * dy < 100;")
                .replace("Circle", "Sprite"),
            "dx * dx + dy * dy < 100",
            "written as a number",
        ),
        (
            "def hit(a, b):\n    return a.mask.overlap(b.mask)".into(),
            "a.mask.overlap",
            "not defined",
        ),
        (
            "const RADIUS = 8\nconst hit = (a, b) => Math.hypot(a.x - b.x, a.y - b.y) < RADIUS"
                .into(),
            "RADIUS",
            "either shape",
        ),
        ("fun hit(a: Circle, b: Circle) = true".into(), "fun", "Kotlin"),
    ] {
        let fault = Function::read(&text, &Choices::default()).unwrap_err();
        assert_eq!(&text[fault.span.clone()], marked, "{fault}");
        assert!(
            fault.message.contains(reason) && fault.message.contains("tangency check -- ./my_test"),
            "{fault}"
        );
    }
}

#[test]
fn what_is_left_out_is_refused_if_it_may_have_changed_the_answer() {
    for (middle, is_read) in [
        ("Info info = describe(a, b);", true),
        ("adjust(&reach);", false),
        ("bool ok = adjust(&reach);", false),
        ("adjust(reach);", false),
        ("reach = lookup(a);", false),
        ("float before = offset.Shorten();", false),
        ("offset.Shorten();", false),
        ("do { reach *= 2; } while (more());", false),
        ("for (Part& part : parts()) reach += part.size;", false),
        ("for (Part& part : parts()) if (part.solid) return true;", false),
        ("for (Part& part : parts()) part.count++;", true),
        ("if (asleep(a)) return false;", false),
        ("if (asleep(a)) throw Error();", true),
        ("reach 2;", false),
        ("wake(a);", false),
    ] {
        let text = format!(
            "bool hit(Ball& a, Ball& b) {{ Vec2 offset = a.pos - b.pos; float reach = a.r + b.r;
            {middle}
            return std::hypot(offset.x, offset.y) <= reach + a.r - b.r; }}"
        );
        assert_eq!(Function::read(&text, &Choices::default()).is_ok(), is_read, "{middle}");
    }
    let through_helper = "function tidy(v) { do { v.x = 0 } while (v.y > 1) }
        function hit(a, b) { const d = { x: a.x - b.x, y: a.y - b.y }; tidy(d); return Math.hypot(d.x, d.y) < a.r + b.r }";
    assert!(
        Function::read(through_helper, &Choices::default()).unwrap_err().message.contains("`do`")
    );
}

#[test]
fn a_caret_is_named_as_the_likely_bug() {
    for text in [
        "def hit(a, b):\n  return (a.x - b.x)^2 + (a.y - b.y)^2 < (a.r + b.r)^2",
        "bool hit(Ball a, Ball b) { return sqrt((a.x - b.x) ^ 2 + (a.y - b.y) ^ 2) < a.r + b.r; }",
    ] {
        let fault = Function::read(text, &Choices::default()).unwrap_err();
        assert!(fault.message.contains("most likely the bug") && text[fault.span].contains('^'));
    }
}

#[test]
fn what_is_too_deep_or_too_long_meets_a_limit() {
    let js = |body: String| format!("function hit(a, b) {{ {body} }}");
    let helpers = |calls: &str| {
        (0..300)
            .map(|n| {
                format!(
                    "function f{n}(v) {{ return {} }}\n",
                    calls.replace('#', &(n + 1).to_string())
                )
            })
            .collect::<String>()
    };
    let doubling =
        (0..40).map(|n| format!("#define M{n} M{0} + M{0}\n", n + 1)).collect::<String>();
    for text in [
        js(format!("return {}a.x{}", "(".repeat(50_000), ")".repeat(50_000))),
        js(format!("return a.x{}", " + a.x".repeat(20_000))),
        js(format!("return {}a.x", "!".repeat(50_000))),
        js(format!("return a{}", ".b".repeat(50_000))),
        js("if (a.x) {".repeat(10_000)),
        js("let s = a.x; for (let i = 0; i < 200; i++) for (let j = 0; j < 200; j++) for (let k = 0; k < 200; k++) s = s; return s".into()),
        js("let o = a; for (let i = 0; i < 250; i++) o = a.x > i ? o : { x: o }; return o.x.x.x.x.x.x.x.x".into()),
        js("return f0(a.x)".into()) + &helpers("f#(v)"),
        js("return f280(a.x)".into()) + &helpers("f#(v) + f#(v + 1)") + "function f300(v) { return v }",
        doubling + "bool hit(Circle a, Circle b) { return M0; }",
        "def hit(a, b):\n v = [1]\n for i in range(200):\n  v = v + v".into(),
        " ".repeat(200_001),
    ] {
        let choices = Choices { entry: Some("hit".into()), ..Choices::default() };
        let fault = Function::read(&text, &choices).unwrap_err();
        assert!(fault.message.contains("limit"), "{fault} in {:.80}", text);
    }
}

/// Swaps a few words for others of the same text, which leaves much of it well formed.
fn shuffled(text: &str, rng: &mut Xoshiro256PlusPlus) -> String {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut pieces: Vec<_> = text
        .split_inclusive(|c| !is_word(c))
        .flat_map(|piece| {
            <[_; 2]>::from(piece.split_at(piece.trim_end_matches(|c| !is_word(c)).len()))
        })
        .collect();
    for _ in 0..rng.random_range(1..4) {
        let [to, from] = [0; 2].map(|_| rng.random_range(0..pieces.len() / 2));
        let kind = usize::from(rng.random_bool(0.2));
        pieces[2 * to + kind] = pieces[2 * from + kind];
    }
    pieces.concat()
}

/// `FUZZ_ROUNDS` asks for a longer run.
#[test]
#[ignore = "a long run"]
fn mangled_functions_are_read_or_refused() {
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(40, |rounds| rounds.parse().unwrap());
    let styles = include_str!("../../../../tests/styles.txt").split("@@ ");
    let samples = || samples().chain(styles.clone().filter_map(|it| it.split_once('\n')));
    let (mut rng, mut read) = (Xoshiro256PlusPlus::seed_from_u64(rounds), 0);
    for (round, (_, sample)) in
        (0..rounds).flat_map(|round| samples().map(move |sample| (round, sample)))
    {
        let text =
            if round % 2 == 0 { mangled(sample, &mut rng) } else { shuffled(sample, &mut rng) };
        let language = Language::ALL.get(rng.random_range(0..60)).copied();
        let choices = Choices { language, fused: round % 3 == 0, ..Choices::default() };
        let outcome = std::panic::catch_unwind(|| Function::read(&text, &choices));
        match outcome.unwrap_or_else(|_| panic!("{language:?}\n{text}")) {
            Ok(function) => {
                read += 1;
                function.formula.run(&[1.0; ROW], Precision::F64, &mut Vec::new());
                assert!(
                    function.formula.steps.iter().all(|step| text.get(step.span.clone()).is_some()),
                    "{text}"
                );
            }
            Err(fault) => assert!(text.get(fault.span).is_some(), "{text}"),
        }
    }
    assert!(read > rounds * 10);
}
