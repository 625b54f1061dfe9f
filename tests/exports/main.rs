//! The code that `check` writes, compiled and run: exported tests, examples' calls, and adapters.
//!
//! A language whose compiler is missing is passed over, unless `CI` is set.

mod adapters;
mod languages;

use std::path::Path;
use std::process::{Command, Output};

use languages::Toolchain;
use serde_json::Value;

/// Functions with one slip each, which is written `«slip¦fix»`. A line `## name.ending` starts one.
const SLIPS: &str = include_str!("slips.txt");

struct Slip {
    name: &'static str,
    bug: String,
    fix: String,
}

fn slips() -> impl Iterator<Item = (Slip, &'static Toolchain)> {
    SLIPS.split("## ").skip(1).filter_map(|entry| {
        let (name, text) = entry.split_once('\n').unwrap();
        let side = |side: usize| {
            let parts = text.split(['«', '»']).enumerate();
            parts
                .map(
                    |(at, part)| {
                        if at % 2 == 0 { part } else { part.split('¦').nth(side).unwrap() }
                    },
                )
                .collect()
        };
        Some((Slip { name, bug: side(0), fix: side(1) }, Toolchain::of(name)?))
    })
}

fn tangency(folder: &Path, arguments: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_tangency"))
        .args(arguments)
        .current_dir(folder)
        .output()
        .unwrap()
}

fn said(output: &Output) -> String {
    String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into()
}

/// Runs `trial` on each slip in a folder of its own, and reports all that go wrong.
fn each_slip(trial: impl Fn(&Slip, &Toolchain, &Path) -> Result<(), String>) {
    let faults: Vec<_> = slips()
        .filter_map(|(slip, tools)| {
            let folder = tempfile::tempdir().unwrap();
            Some(format!("{}: {}", slip.name, trial(&slip, tools, folder.path()).err()?))
        })
        .collect();
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
#[ignore = "a long run"]
fn an_exported_test_fails_on_the_bug_and_passes_on_its_fix() {
    each_slip(|slip, tools, folder| {
        std::fs::write(folder.join(slip.name), &slip.bug).unwrap();
        let done =
            tangency(folder, &["check", "--source", slip.name, "--json", "--export", "test.txt"]);
        let test = std::fs::read_to_string(folder.join("test.txt")).map_err(|_| said(&done))?;
        let report: Value = serde_json::from_slice(&done.stdout).unwrap();
        if done.status.code() != Some(3) {
            return Err(format!("the slip was not found: {}", report["headline"]));
        }
        // The call is an expression that the compiler takes, whatever it gives.
        let call = tools.statement(report["examples"][0]["call"].as_str().unwrap());
        let [on_bug, on_fix] =
            [&slip.bug, &slip.fix].map(|code| tools.test(folder, code, &test, &call));
        match (on_bug?, on_fix?) {
            (bug, _) if bug.status.success() || !said(&bug).contains(" should ") => {
                Err(format!("it does not fail on the bug: {}\n{test}", said(&bug)))
            }
            (_, fix) if !fix.status.success() => {
                Err(format!("it fails on the fix: {}\n{test}", said(&fix)))
            }
            _ => Ok(()),
        }
    });
}

#[test]
fn godot_is_given_a_pair_bit_for_bit() {
    let Some(tools) = Toolchain::of("cross.gd") else { return };
    // It goes wrong only where several roundings fall together, so one float off would pass.
    let code = "func segments_cross(x1, y1, x2, y2, x3, y3, x4, y4):
\tvar turn = (y4 - y3) * (x2 - x1) - (x4 - x3) * (y2 - y1)
\tif turn == 0:
\t\treturn false
\tvar s = ((x4 - x3) * (y1 - y3) - (y4 - y3) * (x1 - x3)) / turn
\tvar t = ((x2 - x1) * (y1 - y3) - (y2 - y1) * (x1 - x3)) / turn
\treturn s > 0 and s < 1 and t > 0 and t < 1
";
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("cross.gd"), code).unwrap();
    for seed in ["0", "1", "2", "3"] {
        let flags =
            ["check", "--source", "cross.gd", "--precision", "f64", "--seed", seed, "--export"];
        let test = said(&tangency(folder.path(), &flags));
        let ran = tools.test(folder.path(), code, &test, &tools.statement("pass")).unwrap();
        assert!(said(&ran).contains("should find no hit"), "{}\n{test}", said(&ran));
    }
}

#[test]
fn a_test_is_printed_in_place_of_the_report_and_none_is_written_for_a_right_one() {
    let folder = tempfile::tempdir().unwrap();
    let formula =
        ["check", "--formula", "abs(x1-x2) <= w2/2 + r1 && abs(y1-y2) <= h2/2 + r1", "--export"];
    let done = tangency(folder.path(), &formula);
    assert_eq!(done.status.code(), Some(3));
    if let Some(tools) = Toolchain::of("formula.cpp") {
        let ran = tools.test(folder.path(), "", &said(&done), "").unwrap();
        assert!(said(&ran).contains("collides should be false"), "{}", said(&ran));
    }
    let whole = "bool hit(int x1, int y1, int r1, int x2, int y2, int r2) {
        long dx = x1 - x2, dy = y1 - y2, r = r1 + r2;
        return dx * dx + dy * dy <= r * r;
    }";
    std::fs::write(folder.path().join("hit.c"), whole).unwrap();
    let done = tangency(folder.path(), &["check", "--source", "hit.c", "--export", "test.c"]);
    assert!(
        done.status.success() && said(&done).contains("no test is exported"),
        "{}",
        said(&done)
    );
    assert!(!folder.path().join("test.c").exists());
}

#[test]
fn bare_statements_have_no_call_and_no_test() {
    let folder = tempfile::tempdir().unwrap();
    let source = "if (hypotf(x1 - x2, y1 + y2) <= r1 + r2) { score++; }";
    std::fs::write(folder.path().join("hit.c"), source).unwrap();
    let done =
        tangency(folder.path(), &["check", "--source", "hit.c", "--json", "--export", "test.c"]);
    let report: Value = serde_json::from_slice(&done.stdout).unwrap();
    assert!(report["verdict"] == "logic" && report["examples"][0]["call"].is_null(), "{report}");
    assert!(said(&done).contains("no test is exported"), "{}", said(&done));
}

#[test]
fn a_test_that_could_not_run_is_refused_with_the_reason() {
    let variants = "enum Shape { Ball { x: f64, y: f64, r: f64 }, Nothing }
    fn overlaps(a: &Shape, b: &Shape) -> bool {
        match (a, b) {
            (Shape::Ball { x, y, r }, Shape::Ball { x: bx, y: by, r: br }) => (x - bx).hypot(y + by) <= r + br,
            _ => false,
        }
    }";
    let list = "function contacts(a, b)
        if math.sqrt((a.x - b.x) ^ 2 + (a.y + b.y) ^ 2) > a.r + b.r then return {} end
        return { a, b }
    end";
    for (source, reason) in [(variants, "variants of an enum"), (list, "an empty list")] {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("source"), source).unwrap();
        let done = tangency(folder.path(), &["check", "--source", "source", "--export", "test"]);
        assert!(done.status.code() == Some(3) && said(&done).contains(reason), "{}", said(&done));
        assert!(!folder.path().join("test").exists());
    }
}
