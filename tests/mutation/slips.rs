//! The slips that people make: a sign, an axis, a missing clamp.

/// What is written, and what takes its place.
const SWAPS: [(&str, &str); 15] = [
    (" + ", " - "),
    (" < ", " > "),
    (" <= ", " >= "),
    (" && ", " || "),
    ("min(", "max("),
    (".x", ".y"),
    (".w", ".h"),
    (".vx", ".vy"),
    ("dx ", "dy "),
    ("ox ", "oy "),
    ("nx ", "ny "),
    ("ex ", "ey "),
    ("a.mass", "b.mass"),
    ("a.r", "b.r"),
    ("4 * ", "2 * "),
];
const OMISSIONS: [&str; 5] = ["Math.abs", "Math.sqrt", "Math.max", "Math.min", " / 2"];

/// Each text that differs from a function by one slip.
pub fn slips(function: &str) -> Vec<String> {
    let swaps = SWAPS.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]);
    let mut all = Vec::new();
    for (old, new) in swaps.chain(OMISSIONS.map(|old| (old, ""))) {
        for (at, _) in function.match_indices(old) {
            let (before, after) = (&function[..at], &function[at + old.len()..]);
            // A name that is being declared stays, and so does a word of the library's.
            let is_declared = after.starts_with("= ") && old.ends_with(' ');
            let is_of_library = before.ends_with("Math") && old.starts_with('.');
            if !is_declared && !is_of_library {
                all.push(format!("{before}{new}{after}"));
            }
        }
    }
    let guards = function.lines().filter(|line| line.starts_with("  if (") && line.ends_with(';'));
    all.extend(guards.map(|guard| function.replacen(&format!("{guard}\n"), "", 1)));
    // A response that reads no sizes is a right one, for a caller that has found the contact itself.
    all.retain(|slipped| slipped.contains(".r") || !function.contains(".mass"));
    all
}
