//! `check` on tests of motion, and on what a test gives back, run as a user runs it.

use std::process::Command;

use serde_json::Value;

fn check(arguments: &[&str]) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tangency"));
    let done = command.args(["check", "--effort", "0.2"]).args(arguments).output().unwrap();
    (done.status.code().unwrap(), String::from_utf8([done.stdout, done.stderr].concat()).unwrap())
}

fn with_source(source: &str, flags: &[&str]) -> (i32, String) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, source).unwrap();
    check(&[&["--source", file.path().to_str().unwrap()], flags].concat())
}

/// The exit status, and that the first line has these words.
#[track_caller]
fn assert_says((status, printed): (i32, String), wanted: i32, words: &str) {
    assert!(
        status == wanted && printed.lines().next().unwrap().contains(words),
        "{status}: {printed}"
    );
}

#[track_caller]
fn assert_cleared_but_not_its_slips(right: &str, words: &str, slips: &[(&str, &str, &str)]) {
    let (status, printed) = with_source(right, &[]);
    assert!(printed.starts_with("OK: "), "{printed}");
    assert_says((status, printed), 0, words);
    for (old, new, words) in slips {
        assert!(right.contains(old), "{old}");
        assert_says(with_source(&right.replace(old, new), &[]), 3, words);
    }
}

const RAY: &str = "def ray_circle(ox, oy, dx, dy, cx, cy, r):
    fx, fy = ox - cx, oy - cy
    a, b, c = dx*dx + dy*dy, 2*(fx*dx + fy*dy), fx*fx + fy*fy - r*r
    room = b*b - 4*a*c
    if room < 0 or (b > 0 and c > 0):
        return None
    return max(0, (-b - math.sqrt(room)) / (2*a))";

#[test]
fn a_ray_and_its_time_are_held_to_the_truth() {
    assert_cleared_but_not_its_slips(
        RAY,
        "“ray hits?” rightly",
        &[
            ("4*a*c", "2*a*c", "says true when the shapes pass wide"),
            (" or (b > 0 and c > 0)", "", "moving apart"),
            ("-b - math", "-b + math", "the time is"),
            ("(b > 0 and c > 0)", "b > 0", "unless it is meant only for shapes that start apart"),
        ],
    );
    let outside = RAY.replace("(b > 0 and c > 0)", "b > 0");
    assert_says(with_source(&outside, &["--asks", "ray-enters"]), 0, "the true time");
}

#[test]
fn a_ray_may_have_a_range_and_is_told_if_it_needs_a_unit_direction() {
    let ranged = "static bool Raycast(Vector2 origin, Vector2 direction, float maxDistance, Vector2 center, float radius, out float distance) {
        Vector2 m = center - origin;
        float along = Vector2.Dot(m, direction), spare = radius * radius - (Vector2.Dot(m, m) - along * along);
        distance = 0;
        if (spare < 0 || along + MathF.Sqrt(spare) < 0) return false;
        distance = MathF.Max(0, along - MathF.Sqrt(spare));
        return distance <= maxDistance; }";
    assert_cleared_but_not_its_slips(
        ranged,
        "if its direction has length 1",
        &[("distance <= maxDistance", "distance <= 2 * maxDistance", "only after the end")],
    );
}

#[test]
fn a_velocity_that_is_named_for_neither_shape_may_be_for_either() {
    let sweep = |shapes: &str| {
        format!(
            "function sweep({shapes}, vx, vy) {{
        const fx = post.x - ball.x, fy = post.y - ball.y, square = vx * vx + vy * vy;
        const t = square > 0 ? Math.max(0, Math.min(1, (fx * vx + fy * vy) / square)) : 0;
        return Math.hypot(fx - t * vx, fy - t * vy) <= post.r + ball.r; }}"
        )
    };
    assert_says(with_source(&sweep("ball, post"), &[]), 0, "shape 1 that moves");
    assert_says(with_source(&sweep("post, ball"), &[]), 0, "shape 2 that moves");
}

#[test]
fn a_depth_and_a_normal_may_have_either_sign_but_must_keep_to_it() {
    let contact = "bool meet(Disc a, Disc b, float *depth, Vector2 *normal) {
        float dx = b.x - a.x, dy = b.y - a.y, d = hypotf(dx, dy);
        *depth = a.r + b.r - d;
        normal->x = d > 0 ? dx / d : 1;
        normal->y = d > 0 ? dy / d : 0;
        return d < a.r + b.r; }";
    let mirrored = contact.replace("b.x - a.x, dy = b.y - a.y", "a.x - b.x, dy = a.y - b.y");
    for right in [contact, &mirrored, &contact.replace("a.r + b.r - d;", "d - a.r - b.r;")] {
        assert_says(with_source(right, &[]), 0, "the true depth and normal");
    }
    assert_cleared_but_not_its_slips(
        contact,
        "",
        &[
            ("a.r + b.r - d;", "(a.r + b.r - d) / 2;", "the depth is"),
            ("d > 0 ? dx / d : 1", "dx / d", "the normal is not finite"),
            ("dy / d :", "-dy / d :", "the normal is"),
            ("/ d :", ":", "not of length 1"),
        ],
    );
}

const PUSH: &str = "function separate(a, b) {
    const dx = a.x - b.x, dy = a.y - b.y, d = Math.hypot(dx, dy), depth = a.r + b.r - d;
    if (depth <= 0) return;
    if (d === 0) { a.x += depth; return; }
    a.x += dx / d * depth; a.y += dy / d * depth; }";

#[test]
fn a_push_must_part_the_shapes_and_may_have_a_slop() {
    assert_cleared_but_not_its_slips(
        PUSH,
        "the shortest push",
        &[
            ("+= d", "-= d", "further together"),
            ("* depth", "* depth * 2", "longer than it need be"),
            ("* depth", "* depth / 2", "over several frames"),
        ],
    );
    assert_says(with_source(&PUSH.replace("* depth", "* (depth + 0.01)"), &[]), 0, "shortest push");
    let by_a_pixel = PUSH.replace("* depth", "* (depth + 1)");
    assert_says(with_source(&by_a_pixel, &[]), 3, "longer than it need be");
    assert_says(with_source(&by_a_pixel, &["--epsilon", "1"]), 0, "shortest push");
}

#[test]
fn a_push_back_into_an_arena_is_judged_too() {
    let keeping = "function confine(ball, arena) {
        const dx = ball.x - arena.x, dy = ball.y - arena.y, d = Math.hypot(dx, dy), room = arena.r - ball.r;
        if (d > room) { ball.x = arena.x + dx / d * room; ball.y = arena.y + dy / d * room; } }";
    assert_cleared_but_not_its_slips(keeping, "“not inside?”", &[("+ dx", "- dx", "the push")]);
}

#[test]
fn no_slop_is_advised_for_a_push_that_goes_the_wrong_way() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, PUSH.replace("+= d", "-= d")).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_tangency"));
    command.args(["advise", "--extent", "1000", "--radius", "10", "--source"]).arg(file.path());
    let done = command.output().unwrap();
    assert_eq!(done.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&done.stderr).contains("further together"));
}

#[test]
fn a_response_must_keep_momentum_add_no_energy_and_end_the_approach() {
    let resolve = "void resolve(Body& b, Body& a) {
        Vec2 d = b.pos - a.pos; float apart = d.Length();
        if (apart >= a.radius + b.radius || apart == 0) return;
        Vec2 n = d / apart, v = b.velocity - a.velocity; float along = v.x * n.x + v.y * n.y;
        if (along > 0) return;
        float j = -(1 + a.restitution) * along / (a.inv_mass + b.inv_mass);
        a.velocity -= n * j * a.inv_mass; b.velocity += n * j * b.inv_mass; }";
    assert_cleared_but_not_its_slips(
        resolve,
        "keeps momentum",
        &[
            ("j * b.inv_mass", "j * a.inv_mass", "do not keep momentum"),
            ("1 + a.res", "2 + a.res", "add energy"),
            ("1 + a.res", "1 - a.res", "do not end the approach"),
            ("if (along > 0) return;", "", "already parting"),
            (" || apart == 0", "", "not finite"),
        ],
    );
}

#[test]
fn what_cannot_be_held_to_a_truth_is_not_cleared() {
    let landing = "function resolve(hero, tile) {
        if (hero.x < tile.x + tile.w && tile.x < hero.x + hero.w && hero.y < tile.y + tile.h && tile.y < hero.y + hero.h)
            hero.y = hero.vy > 0 ? tile.y - hero.h : tile.y + tile.h; }";
    assert_says(with_source(landing, &[]), 4, "unchecked: `resolve`");
    let inward = PUSH.replace("+= d", "-= d");
    assert_says(with_source(&inward, &["--radius", "1e-6"]), 4, "no hit was deep enough");
    let from_before = "function hit(ball, post) {
        return Math.hypot((ball.x + ball.prevX) / 2 - post.x, ball.y - post.y) <= ball.r + post.r; }";
    assert_says(with_source(from_before, &[]), 4, "`ball.prevX`");
    let area = "def overlap_area(a, b):
    w, h = min(a.xmax, b.xmax) - max(a.xmin, b.xmin), min(a.ymax, b.ymax) - max(a.ymin, b.ymin)
    return w * h if w > 0 and h > 0 else 0";
    assert_says(with_source(area, &[]), 4, "Not checked: the value that it returns");
}

#[test]
fn every_test_of_a_file_is_reported_and_the_worst_comes_first() {
    let file = "bool overlaps(Ball a, Ball b) { return hypotf(a.x - b.x, a.y - b.y) < a.r + b.r; }
        bool hits(Ball a, Ball b) { return hypotf(a.x - b.x, a.y + b.y) < a.r + b.r; }
        bool collides(Ball a, Ball b) { return engine_query(a, b); }";
    let (status, printed) = with_source(file, &["--json"]);
    let report: Value = serde_json::from_str(&printed).unwrap();
    assert_eq!((status, &report["function"]), (3, &"hits".into()));
    let all = report["functions"].as_array().unwrap();
    let found: Vec<_> =
        all.iter().map(|it| (it["function"].as_str().unwrap(), it["verdict"].as_str())).collect();
    assert_eq!(
        found,
        [("hits", Some("logic")), ("overlaps", Some("rounding")), ("collides", None)]
    );
    assert!(all[2]["reason"].as_str().unwrap().contains("engine_query"));
    assert_says(with_source(file, &["--function", "overlaps"]), 0, "OK: `overlaps`");
    assert_eq!(with_source(file, &["--function", "collides"]).0, 2);
}

#[test]
fn epsilon_takes_the_place_of_a_formulas_own_tolerance() {
    let formula = "abs(hypot(x1 - x2, y1 - y2) - r1 - r2) < 0.01";
    for (flags, epsilon) in [(&[][..], 0.01), (&["--epsilon", "0.5"], 0.5)] {
        let (_, printed) = check(&[&["--json", "--formula", formula], flags].concat());
        assert_eq!(serde_json::from_str::<Value>(&printed).unwrap()["epsilon"], epsilon);
    }
}

/// A Python program that starts with a banner, and answers each line with `answer`.
fn program(shapes: &str, asks: &str, answer: &str) -> (i32, String) {
    let text = format!(
        "import math, sys\nprint('Engine 2.6 (SDL 2.28)\\nHello!')\nfor line in sys.stdin:\n    {}\n",
        answer.replace('\n', "\n    ")
    );
    check(&["--shapes", shapes, "--asks", asks, "--", "python3", "-c", &text])
}

#[test]
#[ignore = "a long run"]
fn a_program_is_asked_the_same_questions_and_may_print_a_banner() {
    if Command::new("python3").arg("--version").output().is_err() {
        return assert!(std::env::var_os("CI").is_none(), "python3 cannot be run, and CI is set");
    }
    let circles = "x1, y1, r1, x2, y2, r2, eps, *more = map(float, line.split())
dx, dy, reach = x2 - x1, y2 - y1, r1 + r2
d = math.hypot(dx, dy)
nx, ny = (dx / d, dy / d) if d else (1, 0)\n";
    let nearest = "t = min(END, max(0, (dx*ux + dy*uy) / (ux*ux + uy*uy or 1)))
print(math.hypot(dx - t*ux, dy - t*uy) <= reach)";
    let sweep =
        format!("ux, uy = more[0] - more[2], more[1] - more[3]\n{}", nearest.replace("END", "1"));
    let ray = format!("ux, uy = more\n{}", nearest.replace("END", "math.inf"));
    let response = "ux, uy, vx, vy, m1, m2 = more
j = 2 * max(0, (ux - vx)*nx + (uy - vy)*ny) / (1/m1 + 1/m2) if d < reach else 0
print(ux - j*nx/m1, uy - j*ny/m1, vx + j*nx/m2, vy + j*ny/m2)";
    for (asks, right, old, new) in [
        ("sweep-hits", &*sweep, "- more[3]", "+ more[3]"),
        ("ray-hits", &ray, "max(0, ", "("),
        ("pushes-out", "print(nx * min(0, d - reach), ny * min(0, d - reach))", "ny *", "-ny *"),
        ("responds", response, "ny/m2", "ny/m1"),
    ] {
        assert_says(program("circle,circle", asks, &format!("{circles}{right}")), 0, "OK");
        assert_says(
            program("circle,circle", asks, &format!("{circles}{}", right.replace(old, new))),
            3,
            "logic",
        );
    }
    let unit = format!("{circles}{ray}\nassert abs(math.hypot(ux, uy) - 1) < 1e-6");
    let (status, printed) = program("circle,circle", "ray-hits", &unit);
    assert!(status == 0 && !printed.contains("time"), "{printed}");
    let late = format!("{circles}{}", ray.replace("<= reach)", "<= reach, t)"));
    assert_says(program("circle,circle", "ray-hits", &late), 3, "the time is");
}

#[test]
fn a_ray_may_be_aimed_by_an_angle() {
    let aimed = RAY.replace("dx, dy, cx, cy, r):", "angle, cx, cy, r):\n    dx, dy = AIM");
    for (aim, convention) in [
        ("math.cos(angle), math.sin(angle)", "from x toward y"),
        ("math.cos(math.radians(angle)), -math.sin(math.radians(angle))", "from x toward −y"),
        ("math.sin(angle), -math.cos(angle)", "from −y toward x"),
    ] {
        assert_cleared_but_not_its_slips(
            &aimed.replace("AIM", aim),
            convention,
            &[("4*a*c", "2*a*c", "pass wide"), ("-b - math", "-b + math", "the time is")],
        );
    }
    let slab = "function rayHitsBox(x, y, angle, box) {
        const dx = Math.cos(angle), dy = Math.sin(angle);
        const [a, b] = [(box.minX - x) / dx, (box.maxX - x) / dx], [c, d] = [(box.minY - y) / dy, (box.maxY - y) / dy];
        return Math.max(0, Math.min(a, b), Math.min(c, d)) <= Math.min(Math.max(a, b), Math.max(c, d)); }";
    assert_cleared_but_not_its_slips(slab, "“ray hits?”", &[("max(0, ", "max(", "moving apart")]);
}

#[test]
fn a_backward_ray_is_not_excused_by_giving_the_radius_to_its_origin() {
    let backward = RAY.replace("ox - cx, oy - cy", "cx - ox, cy - oy");
    let by_angle = backward
        .replace("dx, dy, cx, cy, r):", "angle, cx, cy, r):\n    dx, dy = cos(angle), sin(angle)");
    for source in [backward, by_angle] {
        assert_says(with_source(&source.replace("ox", "rx").replace("oy", "ry"), &[]), 3, "logic");
    }
}

#[test]
fn a_sweep_may_be_given_by_two_positions() {
    let shot = "function shotHits(shot, rock) {
        const px = shot.x - shot.prevX, py = shot.y - shot.prevY, square = px * px + py * py;
        const fx = rock.x - shot.prevX, fy = rock.y - shot.prevY;
        const t = square > 0 ? Math.max(0, Math.min(1, (fx * px + fy * py) / square)) : 0;
        return Math.hypot(fx - t * px, fy - t * py) <= rock.r + shot.r; }";
    let by_vectors = shot.replace("prevX", "oldPos.x").replace("prevY", "oldPos.y");
    let by_next = shot.replace("shot.x", "shot.nextX").replace("shot.y", "shot.nextY");
    for right in [shot, &by_vectors, &by_next.replace("prevX", "x").replace("prevY", "y")] {
        assert_cleared_but_not_its_slips(
            right,
            "“sweep hits?” rightly",
            &[
                ("Math.min(1,", "Math.min(9,", "only after the end"),
                ("+ shot.r", "- shot.r", "logic"),
            ],
        );
    }
    let (status, printed) = with_source(shot, &["--adapter", "javascript"]);
    assert!(status == 0 && printed.contains("x: x1 + (vx1"), "{status}: {printed}");
}

#[test]
fn a_last_position_that_only_tells_the_side_makes_no_sweep() {
    let lands = "function hitsFace(ball, brick) {
        const touches = ball.x + ball.r > brick.minX && ball.x - ball.r < brick.maxX && ball.y + ball.r > brick.minY && ball.y - ball.r < brick.maxY;
        return touches && ball.prevY < brick.minY && ball.prevX > brick.minX; }";
    assert_says(with_source(lands, &[]), 4, "not checked");
}

#[test]
fn a_segment_that_is_cast_has_the_normal_of_the_side_that_it_enters() {
    let cast = "function castSegment(start, end, disc) {
        const dx = end.x - start.x, dy = end.y - start.y, fx = start.x - disc.x, fy = start.y - disc.y;
        const a = dx * dx + dy * dy, b = fx * dx + fy * dy, c = fx * fx + fy * fy - disc.r * disc.r;
        if (c > 0 && (b >= 0 || b * b < a * c)) return null;
        const t = c > 0 ? (-b - Math.sqrt(b * b - a * c)) / a : 0;
        return t > 1 ? null : { t, normal: { x: (fx + t * dx) / disc.r, y: (fy + t * dy) / disc.r } }; }";
    assert_cleared_but_not_its_slips(
        cast,
        "true normal and time",
        &[("(fy + t", "(fy - t", "normal")],
    );
}

#[test]
fn a_ray_has_a_range_and_no_radius_and_may_miss_with_a_tuple_of_nones() {
    let ranged = RAY
        .replace("cy, r)", "cy, r, max_range)")
        .replace("return None", "return None, None")
        .replace("return max", "t = max")
        + "\n    return (t, (ox + t*dx, oy + t*dy)) if t <= max_range else (None, None)";
    assert_cleared_but_not_its_slips(
        &ranged,
        "“ray hits?” rightly",
        &[("4*a*c", "2*a*c", "logic")],
    );
}

#[test]
fn a_push_may_return_the_new_place_whether_or_not_it_moves() {
    let placed = "function pushedOut(ball, post) {
        const dx = ball.x - post.x, dy = ball.y - post.y, d = Math.hypot(dx, dy), depth = Math.max(0, ball.r + post.r - d);
        return { x: ball.x + (d > 0 ? dx / d : 1) * depth, y: ball.y + (d > 0 ? dy / d : 0) * depth }; }";
    assert_cleared_but_not_its_slips(
        placed,
        "the shortest push",
        &[("* depth", "* depth / 2", "logic")],
    );
    let on_ground = placed.replace(".y", ".z").replace("y: ", "hit: depth > 0, z: ");
    assert_cleared_but_not_its_slips(
        &on_ground,
        "the shortest push",
        &[("* depth", "* depth / 2", "logic")],
    );
}

#[test]
fn a_response_may_return_its_velocities_or_none() {
    let resolve = "function resolve(a, b) {
        const nx = b.x - a.x, ny = b.y - a.y, closing = (a.vx - b.vx) * nx + (a.vy - b.vy) * ny;
        if (closing <= 0) return { first: null, second: null };
        const j = 2 * closing / (nx * nx + ny * ny) / (a.mass + b.mass);
        return { first: { x: a.vx - j * b.mass * nx, y: a.vy - j * b.mass * ny }, second: { x: b.vx + j * a.mass * nx, y: b.vy + j * a.mass * ny } }; }";
    assert_cleared_but_not_its_slips(resolve, "", &[("j * a.mass", "j * b.mass", "momentum")]);
}

#[test]
fn the_segments_of_a_function_that_is_named_for_a_sweep_are_paths() {
    let both = "function sweptHit(from, to, otherFrom, otherTo, radius) {
        const x = otherFrom.x - from.x, y = otherFrom.y - from.y;
        const px = to.x - from.x - (otherTo.x - otherFrom.x), py = to.y - from.y - (otherTo.y - otherFrom.y);
        const square = px * px + py * py, t = square > 0 ? Math.max(0, Math.min(1, (x * px + y * py) / square)) : 0;
        return Math.hypot(x - t * px, y - t * py) <= radius; }";
    assert_cleared_but_not_its_slips(
        both,
        "“sweep hits?” rightly",
        &[("Math.min(1,", "Math.min(9,", "logic")],
    );
}

#[test]
fn a_ray_with_its_own_x_and_y_is_no_end_of_the_wall() {
    let cast = "function rayHitsWall(ray, start, end) {
        const wx = end.x - start.x, wy = end.y - start.y, ox = start.x - ray.x, oy = start.y - ray.y;
        const turn = ray.direction.x * wy - ray.direction.y * wx;
        if (Math.abs(turn) < 1e-6) return null;
        const t = (ox * wy - oy * wx) / turn, u = (ox * ray.direction.y - oy * ray.direction.x) / turn;
        return t >= 0 && u >= 0 && u <= 1 ? t : null; }";
    assert_cleared_but_not_its_slips(
        cast,
        "“ray hits?” rightly",
        &[("t >= 0 && ", "", "moving apart")],
    );
}

#[test]
fn a_sweep_that_divides_by_no_speed_takes_a_direction() {
    let sweep = "function sweepDiscs(ax, ay, dx, dy, ar, bx, by, br) {
        const ox = bx - ax, oy = by - ay, along = ox * dx + oy * dy;
        const outside = ox * ox + oy * oy - (ar + br) * (ar + br);
        if (outside <= 0) return 0;
        if (along < 0 || along * along < outside) return Infinity;
        return along - Math.sqrt(along * along - outside); }";
    assert_cleared_but_not_its_slips(
        sweep,
        "if its direction has length 1",
        &[("along < 0 || ", "", "logic"), ("along - Math", "along + Math", "the time is")],
    );
    // One that divides by its speed has a step, and must stop at the end of that.
    let endless = sweep
        .replace("if (outside <= 0)", "const a = dx * dx + dy * dy; if (outside <= 0)")
        .replace("< outside", "< a * outside")
        .replace(
            "along - Math.sqrt(along * along - outside)",
            "(along - Math.sqrt(along * along - a * outside)) / a",
        );
    assert_says(with_source(&endless, &[]), 3, "only after the end");
}

#[test]
fn a_point_of_contact_is_not_judged_for_shapes_that_start_inside() {
    let sweep = "function sweepBall(start, end, radius, post) {
        const dx = end.x - start.x, dy = end.y - start.y, ox = start.x - post.x, oy = start.y - post.y;
        const a = dx * dx + dy * dy, b = ox * dx + oy * dy;
        const c = ox * ox + oy * oy - (radius + post.radius) * (radius + post.radius);
        if (c > 0 && (b >= 0 || b * b < a * c)) return null;
        const t = c > 0 ? (-b - Math.sqrt(b * b - a * c)) / a : 0;
        return t > 1 ? null : { t, point: { x: start.x + t * dx, y: start.y + t * dy } }; }";
    assert_says(with_source(sweep, &[]), 0, "“sweep hits?” rightly");
    assert_says(with_source(&sweep.replace("+ t * dy", "- t * dy"), &[]), 4, "`point`");
}

#[test]
fn balls_of_one_radius_respond_as_two_circles() {
    let bounce = "def bounce(a, b, ball_radius):
    ox, oy = b.x - a.x, b.y - a.y
    square = ox * ox + oy * oy
    closing = (a.vx - b.vx) * ox + (a.vy - b.vy) * oy
    if not a.is_moving or square > (2 * ball_radius) ** 2 or closing <= 0:
        return
    a.vx -= closing * ox / square
    a.vy -= closing * oy / square
    b.vx += closing * ox / square
    b.vy += closing * oy / square";
    assert_cleared_but_not_its_slips(
        bounce,
        "both circles have the one radius",
        &[
            (" or closing <= 0", " or square == 0", "already parting"),
            ("b.vy +=", "b.vy -=", "momentum"),
        ],
    );
    // With no radius at all, the pair is one that the caller has found to be in contact.
    let told =
        bounce.replace(", ball_radius", "").replace("square > (2 * ball_radius) ** 2 or ", "");
    assert_says(
        with_source(&told.replace("b.vy +=", "b.vy -="), &[]),
        3,
        "the shapes are in contact",
    );
}

#[test]
fn a_push_that_gives_up_on_a_centre_inside_is_blamed_plainly() {
    let push = "func push_out(ball, wall: Rect2):
    var away: Vector2 = ball.pos - ball.pos.clamp(wall.position, wall.end)
    if wall.has_area() and away.length() > 0 and away.length() < ball.radius:
        ball.pos += away.normalized() * (ball.radius - away.length())";
    let (status, printed) = with_source(push, &[]);
    assert!(status == 3 && printed.contains("A miss") && !printed.contains("misread"), "{printed}");
    let (status, printed) = with_source(&push.replace("ball.radius", "ball.radius + 2"), &[]);
    assert!(status == 3 && printed.contains("Asked “pushes out?”"), "{printed}");
}

#[test]
fn a_result_is_judged_though_its_fields_have_the_names_of_the_parameters() {
    let push = "function pushOut(x: number, y: number, r: number, post: Post): Readonly<{ hit: boolean; x: number; y: number }> {
        const ox = x - post.x, oy = y - post.y, apart = Math.hypot(ox, oy), depth = r + post.r - apart;
        if (depth <= 0) return { hit: false, x, y };
        if (apart == 0) return { hit: true, x: x + depth, y };
        return { hit: true, x: x + depth * ox / apart, y: y + depth * oy / apart }; }";
    assert_cleared_but_not_its_slips(
        push,
        "shortest push",
        &[("y + depth", "y - depth", "the push")],
    );
}
