//! Plants ordinary slips in right functions of every kind, and runs each for real in Node.
//! `check` must clear every right function, and no slip that changes what one does.

mod slips;

use std::process::Command;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

const CALLS: usize = 600;

/// Calls each function of a file with each list of arguments, and prints what is returned and what
/// has become of the arguments. JSON has no NaN, so that is printed as text.
const RUNNER: &str = "
const { functions, calls } = JSON.parse(require('fs').readFileSync(process.argv[1]));
const run = (text) => {
  const called = eval(`(${text})`);
  const result = (call) => { try { return called(...call) ?? null; } catch { return 'throws'; } };
  return structuredClone(calls).map((call) => [result(call), call]);
};
console.log(JSON.stringify(functions.map(run), (_, it) => (typeof it === 'number' && !isFinite(it) ? 'NaN' : it)));";

/// A third of the bodies are still along each axis. The numbers are not round, so nothing ties.
fn argument(kind: &str, rng: &mut Xoshiro256PlusPlus) -> Value {
    let mut any = |low: f64, high: f64| rng.random_range(low..high);
    let [x, y, dx, dy] = [(); 4].map(|()| any(-5.0, 5.0));
    let [vx, vy] = [(); 2].map(|()| any(-12.0, 12.0) * any(0.0, 3.0).floor().min(1.0));
    let (turn, mass) = (any(0.0, std::f64::consts::TAU), any(0.5, 4.0));
    match kind {
        "point" => json!({ "x": x, "y": y }),
        "direction" => json!({ "x": turn.cos(), "y": turn.sin() }),
        "time" => json!(any(0.2, 2.0)),
        "circle" => json!({ "x": x, "y": y, "r": any(0.5, 5.0), "vx": vx, "vy": vy, "mass": mass }),
        "box" => {
            json!({ "x": x, "y": y, "w": any(1.0, 8.0), "h": any(1.0, 8.0), "vx": vx, "vy": vy })
        }
        "segment" => json!({ "x1": x, "y1": y, "x2": dx, "y2": dy }),
        "triangle" => {
            let (ex, ey) = (dx - x, dy - y);
            json!({ "x1": x, "y1": y, "x2": dx, "y2": dy, "x3": x + ex / 3.0 - ey, "y3": y + ey / 3.0 + ex })
        }
        "triangle-list" => {
            let corners = argument("triangle", rng);
            (1..=3)
                .map(|k| json!({ "x": corners[format!("x{k}")], "y": corners[format!("y{k}")] }))
                .collect()
        }
        _ => panic!("{kind} is no kind of argument"),
    }
}

/// Whether two values are the same, with the numbers that are `free` multiplied by `sign`.
fn agree(a: &Value, b: &Value, sign: f64, is_free: bool) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => {
            (a.as_f64().unwrap() * if is_free { sign } else { 1.0 } - b.as_f64().unwrap()).abs()
                < 1e-6
        }
        (Value::Array(a), Value::Array(b)) => a.iter().zip(b).all(|(a, b)| agree(a, b, 1.0, false)),
        (Value::Object(a), Value::Object(b)) => a.iter().all(|(key, a)| {
            b.get(key).is_some_and(|b| agree(a, b, sign, key == "x" || key == "y"))
        }),
        _ => a == b,
    }
}

/// A returned vector may point either way. Any negative time is a miss, and a time for shapes that
/// overlap from the start has no one meaning.
fn behaves_alike(right: &Value, slipped: &Value) -> bool {
    let alike = |sign: f64| {
        right.as_array().unwrap().iter().zip(slipped.as_array().unwrap()).all(|(right, slipped)| {
            let is_miss = |it: &Value| it.is_null() || it.as_f64().is_some_and(|time| time < 0.0);
            let starts_inside = right[0] == 0 || right[0]["t"] == 0 || right[0]["time"] == 0;
            let returns_alike = match is_miss(&right[0]) || starts_inside {
                true => is_miss(&right[0]) == (is_miss(&slipped[0]) || slipped[0] == "NaN"),
                false => agree(&right[0], &slipped[0], sign, false),
            };
            returns_alike && agree(&right[1], &slipped[1], 1.0, false)
        })
    };
    alike(1.0) || alike(-1.0)
}

fn check(text: &str) -> (i32, String) {
    let file = tempfile::Builder::new().suffix(".js").tempfile().unwrap();
    std::fs::write(&file, text).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_tangency"));
    let done =
        command.args(["check", "--effort", "0.1", "--source"]).arg(file.path()).output().unwrap();
    (done.status.code().unwrap(), String::from_utf8([done.stdout, done.stderr].concat()).unwrap())
}

/// What each function does with the same calls, or `None` if Node is missing.
fn run_in_node(functions: &[String], kinds: &str) -> Option<Vec<Value>> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut call = || kinds.split(' ').map(|kind| argument(kind, &mut rng)).collect::<Value>();
    let calls: Vec<Value> = (0..CALLS).map(|_| call()).collect();
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, json!({ "functions": functions, "calls": calls }).to_string()).unwrap();
    let done = Command::new("node").args(["-e", RUNNER]).arg(file.path()).output().ok()?;
    assert!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
    Some(serde_json::from_slice(&done.stdout).unwrap())
}

#[test]
#[ignore = "a long run"]
fn no_right_function_is_blamed_and_no_slip_is_cleared() {
    let (mut statuses, mut faults) = ([0; 5], Vec::new());
    for sample in include_str!("right.txt").replace('\r', "").split("\n\n") {
        let (kinds, right) = sample.trim_start_matches("// ").split_once('\n').unwrap();
        let all = [vec![right.to_owned()], slips::slips(right)].concat();
        let Some(results) = run_in_node(&all, kinds) else {
            return assert!(std::env::var_os("CI").is_none(), "node cannot be run, and CI is set");
        };
        let (status, said) = check(right);
        faults.extend((status != 0).then(|| format!("blamed:\n{right}\n{said}")));
        for (slipped, _) in all.iter().zip(&results).filter(|it| !behaves_alike(&results[0], it.1))
        {
            let (status, said) = check(slipped);
            let line = slipped.lines().find(|line| !right.lines().any(|own| own == *line));
            statuses[status as usize] += 1;
            faults.extend(
                (status == 0).then(|| format!("cleared: {}\n{said}", line.unwrap_or(slipped))),
            );
        }
    }
    let [cleared, _, refused, blamed, unchecked] = statuses;
    println!("{blamed} slips blamed, {unchecked} unchecked, {refused} refused, {cleared} cleared");
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(blamed > 350 && blamed > 10 * (refused + unchecked));
}
