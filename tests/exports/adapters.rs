use std::path::Path;

use serde_json::Value;

use super::languages::Toolchain;
use super::{each_slip, said, tangency};

/// Builds an adapter, and checks it by the command that its first lines give.
fn checked(tools: &Toolchain, folder: &Path, adapter: &str) -> Result<Value, String> {
    tools.build(folder, adapter, "")?;
    let command = adapter.split("tangency ").nth(1).and_then(|it| it.split(" -- ").next()).unwrap();
    let command = format!("{command} --effort 0.05 --json -- {}", tools.run);
    let done = tangency(folder, &Vec::from_iter(command.split(' ')));
    serde_json::from_slice(&done.stdout).map_err(|_| format!("{}\n{adapter}", said(&done)))
}

#[test]
#[ignore = "a long run"]
fn a_filled_adapter_shows_the_bug_and_clears_its_fix() {
    each_slip(|slip, tools, folder| {
        if tools.adapter.is_empty() {
            return Ok(());
        }
        // A size that is never read leaves the shapes in doubt, so the fix says what they are.
        std::fs::write(folder.join(slip.name), &slip.fix).unwrap();
        let done = tangency(folder, &["check", "--source", slip.name, "--adapter", tools.adapter]);
        let adapter = String::from_utf8_lossy(&done.stdout);
        if !done.stderr.is_empty() {
            return Err(said(&done));
        }
        let lines = slip.fix.lines().zip(slip.bug.lines());
        let slipped = lines.fold(adapter.to_string(), |text, (fix, bug)| text.replace(fix, bug));
        // A program gives no depth and no normal.
        let is_seen = !adapter.contains("Only the verdict is checked");
        for (text, is_wrong) in [(&*adapter, false), (&slipped, is_seen)] {
            let report = checked(tools, folder, text)?;
            if ["logic", "unstable"].contains(&report["verdict"].as_str().unwrap()) != is_wrong {
                return Err(format!("{}: {}\n{text}", report["verdict"], report["headline"]));
            }
        }
        Ok(())
    });
}

#[test]
#[ignore = "a long run"]
fn an_empty_adapter_answers_each_kind_of_question() {
    let moving = [
        ("turned-rect,circle", "sweep-hits"),
        ("point,circle", "ray-hits"),
        ("circle,rect", "pushes-out"),
        ("circle,circle", "responds"),
    ];
    for (tools, moving) in Toolchain::with_adapters().zip(moving.into_iter().cycle()) {
        for (shapes, asks) in [("polygon,capsule", "not-separate"), moving] {
            let folder = tempfile::tempdir().unwrap();
            let flags = ["check", "--shapes", shapes, "--asks", asks, "--adapter", tools.adapter];
            let report =
                checked(tools, folder.path(), &said(&tangency(folder.path(), &flags))).unwrap();
            assert!(
                report["verdict"] == "logic" && report["asks"] == asks,
                "{}: {report}",
                tools.adapter
            );
        }
    }
}

#[test]
fn a_call_that_cannot_be_written_is_left_to_fill_in_with_the_reason() {
    let folder = tempfile::tempdir().unwrap();
    let source = "bool hit(int x1, int y1, int r1, int x2, int y2, int r2) {
        return (x1 - x2) * (x1 - x2) + (y1 - y2) * (y1 - y2) <= (r1 + r2) * (r1 + r2);
    }";
    std::fs::write(folder.path().join("hit.c"), source).unwrap();
    for (language, reason) in [("c", "takes integers"), ("lua", "it is in C")] {
        let printed =
            said(&tangency(folder.path(), &["check", "--source", "hit.c", "--adapter", language]));
        assert!(
            printed.contains("Call your function here") && printed.contains(reason),
            "{printed}"
        );
    }
}
