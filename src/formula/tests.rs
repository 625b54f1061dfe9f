use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::geometry::number::{Exact, Number};

const NAMES: [&str; 4] = ["a", "b", "c", "eps"];

fn parse(source: &str) -> Result<Formula, FormulaError> {
    Formula::condition(source, &mut scope::Inputs(&NAMES))
}

fn value(expression: &str, inputs: [f64; 3], precision: Precision) -> f64 {
    let formula = parse(&format!("v = {expression}; true")).unwrap();
    let mut values = Vec::new();
    formula.run(&inputs, precision, &mut values);
    values[formula.bindings[0].1]
}

macro_rules! matches_native_code {
    ($test:ident, $float:ty, $precision:expr, $decades:expr) => {
        #[test]
        fn $test() {
            let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
            for _ in 0..3000 {
                let scale = 10_f64.powi(rng.random_range(-$decades..$decades));
                let [a, b, c] = [(); 3].map(|()| (rng.random_range(-2.0..2.0) * scale) as $float);
                let native: [(&str, $float); 8] = [
                    ("a + b * c - a / b", a + b * c - a / b),
                    ("sqrtf(a*a + b*b) - fabs(c)", (a * a + b * b).sqrt() - c.abs()),
                    ("fma(a, b, -(a * b))", a.mul_add(b, -(a * b))),
                    ("a - b - c + 0.1f * -a", a - b - c + 0.1 * -a),
                    ("clamp(a, fmin(b, c), std::max(b, c))", a.clamp(b.min(c), b.max(c))),
                    (
                        "a < b && !(b >= c) || a == c ? a : b",
                        if a < b && b < c || a == c { a } else { b },
                    ),
                    ("(a * a).sqrt().mul_add(b, c)", (a * a).sqrt().mul_add(b, c)),
                    ("a / 3 * 0x1.8p1", a / 3.0 * 3.0),
                ];
                for (text, want) in native {
                    let (got, want) =
                        (value(text, [a, b, c].map(f64::from), $precision), f64::from(want));
                    let same = got.to_bits() == want.to_bits() || (got.is_nan() && want.is_nan());
                    assert!(same, "{text} of {a:e}, {b:e}, {c:e}: {got:e}, not {want:e}");
                }
            }
        }
    };
}

matches_native_code!(f32_is_native_f32_bit_for_bit, f32, Precision::F32, 30);
matches_native_code!(f64_is_native_f64_bit_for_bit, f64, Precision::F64, 200);

#[test]
fn hypot_rounds_once() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    for _ in 0..5000 {
        let scale = 10_f64.powi(rng.random_range(-250..250));
        let [a, b] = [(); 2].map(|()| rng.random_range(-2.0..2.0) * scale);
        let want = Exact::of(a).square().add(&Exact::of(b).square()).root().to_f64();
        assert_eq!(value("hypot(a, b)", [a, b, 0.0], Precision::F64), want);
    }
}

#[test]
fn code_pasted_from_c_and_rust_is_read() {
    for source in [
        "const float d = a - b, e = 2.f; /* gap */ return fabsf(d) < e * EPSILON;",
        "let d: f32 = a - b; // gap\n d.abs() < 2.0_f32 * eps + f32::EPSILON",
        "double a = a - b; bool near = a < eps; near == true",
    ] {
        let formula = parse(source).unwrap();
        assert!(formula.run(&[1.0, 1.0, 0.0, 0.5], Precision::F32, &mut Vec::new()), "{source}");
        assert!(!formula.run(&[3.0, 1.0, 0.0, 0.5], Precision::F32, &mut Vec::new()), "{source}");
    }
}

#[test]
fn a_mistake_is_pointed_at() {
    for (source, at, says) in [
        ("a + r3 > 0", "r3", "not defined"),
        ("a + b", "a + b", "comparison"),
        ("a < b < c", "a < b", "&&"),
        ("a^2 < b", "^", "a*a"),
        ("pow(a, 2) < b", "pow", "a*a"),
        ("min(a) < b", "min(a)", "two numbers"),
        ("d = a d < b", "d", "`;`"),
        ("a + 1 = b", "=", "=="),
        ("(a < b", "b", "`)`"),
        ("a < 1e-999999999", "1e-999999999", "limit"),
        ("", "", "ends"),
    ] {
        let fault = parse(source).unwrap_err();
        assert_eq!(&source[fault.span], at);
        assert!(fault.message.contains(says), "{source}: {}", fault.message);
    }
}

#[test]
fn length_and_depth_are_limited() {
    let deep = |n| format!("{}a{} > 0", "(".repeat(n), ")".repeat(n));
    for source in [deep(201), deep(50_000), "-".repeat(5000), "true ? true : ".repeat(500)] {
        assert!(parse(&source).unwrap_err().message.contains("limit"));
    }
    assert!(parse(&deep(200)).is_ok());
    assert!(parse(&format!("{}a > 0", "a+".repeat(4990))).is_ok());
}

#[test]
fn unrounded_values_are_exact_or_absent() {
    let inputs = ["0.1", "0.2", "0.3"].map(|text| text.parse::<Typed>().unwrap().exact().clone());
    let verdict = |source: &str| parse(source).unwrap().unrounded_verdict(&inputs);
    assert_eq!(verdict("a + b == c && sqrt(c*c) == c && a / 3 * 3 == a"), Some(true));
    assert_eq!(verdict("a / 0 > b"), None);
    assert_eq!(verdict(&format!("{} a > 0", "a = a*a + c;".repeat(500))), None);
}

#[test]
fn random_text_is_compiled_or_refused_in_place() {
    let pieces: Vec<_> =
        "a b eps 1 0 .5f 0x 1e ( ) + - * / < == && ! ? : ; = , . sqrt( min( let é :: /* // \n >0"
            .split(' ')
            .collect();
    let (mut rng, mut compiled) = (Xoshiro256PlusPlus::seed_from_u64(3), 0);
    for _ in 0..200_000 {
        let length = rng.random_range(0..9);
        let source: String =
            (0..length).map(|_| pieces[rng.random_range(0..pieces.len())]).collect();
        match parse(&source) {
            Ok(formula) => {
                formula.run(&[1.0; 4], Precision::F32, &mut Vec::new());
                assert_eq!(formula.unrounded(&[1.0; 4].map(Exact::of)).len(), formula.steps.len());
                compiled += 1;
            }
            Err(fault) => assert!(source.get(fault.span).is_some(), "{source:?}"),
        }
    }
    assert!(compiled > 100, "{compiled}");
}
