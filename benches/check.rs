//! `check` and the verdict map on typical functions: `cargo bench --features bench --bench check`.
//!
//! Each time is also given as a multiple of the first test's, the plainest there is.

mod support;

use support::{median, seconds};
use tangency::lab_bench::Pasted;

const TESTS: [(&str, &str); 8] = [
    ("two circles, a formula", "dx = x1 - x2; dy = y1 - y2; r = r1 + r2; dx*dx + dy*dy <= r*r"),
    (
        "two circles with a tolerance, C#",
        "public static bool Touching(Vector2 posA, float radiusA, Vector2 posB, float radiusB) {
            return Mathf.Abs(Vector2.Distance(posA, posB) - (radiusA + radiusB)) < 1e-4f;
        }",
    ),
    (
        "a circle and a box, C",
        "bool hits(Circle c, Rect b) {
            float x = fmaxf(b.x, fminf(c.x, b.x + b.w)) - c.x;
            float y = fmaxf(b.y, fminf(c.y, b.y + b.h)) - c.y;
            return x*x + y*y <= c.r*c.r;
        }",
    ),
    (
        "two boxes, JavaScript",
        "function overlap(a, b) {
            return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
        }",
    ),
    (
        "a segment and a circle, Rust",
        "fn hits(start: Vec2, end: Vec2, center: Vec2, radius: f32) -> bool {
            let along = end - start;
            let t = ((center - start).dot(along) / along.length_squared()).clamp(0.0, 1.0);
            (start + along * t).distance(center) <= radius
        }",
    ),
    (
        "two swept circles, C",
        "bool sweep(float x1, float y1, float r1, float vx, float vy, float x2, float y2, float r2) {
            float px = x1 - x2, py = y1 - y2, r = r1 + r2;
            float a = vx*vx + vy*vy, b = px*vx + py*vy, c = px*px + py*py - r*r;
            if (b*b - a*c < 0) return false;
            float t = (-b - sqrtf(b*b - a*c)) / a;
            return t >= 0 && t <= 1;
        }",
    ),
    (
        "a swept circle in f64, Python",
        "def sweep(a, b, vx, vy):
    px, py, r = a.x - b.x, a.y - b.y, a.radius + b.radius
    along = px*vx + py*vy
    return along < 0 and along*along >= (vx*vx + vy*vy) * (px*px + py*py - r*r)",
    ),
    (
        "a point and a polygon, JavaScript",
        "function within(point, polygon) {
            for (let i = 0; i < polygon.length; i++) {
                const a = polygon[i], b = polygon[(i + 1) % polygon.length];
                if ((b.x - a.x) * (point.y - a.y) < (b.y - a.y) * (point.x - a.x)) return false;
            }
            return true;
        }",
    ),
];

fn main() -> Result<(), String> {
    let mut plainest = None;
    for (title, text) in TESTS {
        let (test, mut found) = (Pasted::new(text)?, None);
        let check = median((0..3).map(|_| seconds(|| found = test.check())).collect());
        let map = median((0..21).map(|_| seconds(|| test.map())).collect());
        let (verdict, pairs) = found.ok_or("the search did not finish")?;
        let [first_check, first_map] = *plainest.get_or_insert([check, map]);
        println!(
            "check {check:.2} s ({:.1}×), {verdict} after {pairs:6} pairs; map {:4.1} ms ({:.1}×): {title}",
            check / first_check,
            map * 1e3,
            map / first_map
        );
    }
    Ok(())
}
