//! Tests that mislead at first sight: right ones that look wrong, and wrong ones that look right.

use std::process::{Command, Output};

use serde_json::Value;

/// Runs a command on a function that is saved as a file.
fn with_source(source: &str, arguments: &[&str]) -> Output {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, source).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_tangency"));
    command.args(arguments).arg("--source").arg(file.path()).output().unwrap()
}

fn object(done: &Output) -> Value {
    serde_json::from_slice(&done.stdout)
        .unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&done.stderr)))
}

const CHECK: [&str; 4] = ["check", "--json", "--effort", "0.1"];

fn checked(source: &str, flags: &[&str]) -> Value {
    object(&with_source(source, &[&CHECK, flags].concat()))
}

fn notes(source: &str) -> String {
    checked(source, &[])["assumed"].to_string()
}

#[track_caller]
fn assert_says(report: &Value, verdict: &str, words: &str) {
    assert!(
        report["verdict"] == verdict && report["headline"].as_str().unwrap().contains(words),
        "{report}"
    );
}

/// Each sample in the file follows a line of `@@`, `sound` or `flawed`, and what it shows.
#[test]
#[ignore = "a long run"]
fn code_as_games_have_it_is_cleared_or_blamed_rightly() {
    let samples = include_str!("styles.txt").split("@@ ").skip(1);
    let misjudged = samples.filter_map(|sample| {
        let (heading, source) = sample.split_once('\n').unwrap();
        let wanted = if heading.starts_with("sound") { 0 } else { 3 };
        let done = with_source(source, &["check", "--effort", "0.05"]);
        (done.status.code() != Some(wanted)).then(|| format!("{heading}: {done:?}"))
    });
    assert_eq!(misjudged.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn with_or_without_shapes_given_a_test_says_its_origin_and_its_precision() {
    let crates = "bool bump(float x1, float y1, float w1, float h1, float x2, float y2, float w2, float h2) {
        return x1 + w1 > x2 && y1 + h1 > y2 && x2 + w2 > x1 && y2 + h2 > y1; }";
    let report = checked(crates, &[]);
    assert_eq!(
        [&report["verdict"], &report["rect_origin"], &report["precision"]],
        ["rounding", "corner", "f32"]
    );
    assert_says(&checked(crates, &["--rect-origin", "centre"]), "logic", "least corner");
    let report = checked(crates, &["--shapes", "rect,rect"]);
    assert_eq!([&report["rect_origin"], &report["precision"]], ["corner", "f32"]);

    let untyped = "bool hit(Ball p, Ball q) { return hypotf(p.x - q.x, p.y - q.y) <= p.r + q.r; }";
    assert_eq!(checked(untyped, &[])["precision"], "f32");

    let formula = "x1 + w1 > x2 && y1 + h1 > y2 && x2 + w2 > x1 && y2 + h2 > y1";
    let done = Command::new(env!("CARGO_BIN_EXE_tangency"))
        .args(CHECK)
        .args(["--formula", formula])
        .output();
    assert_eq!(object(&done.unwrap())["rect_origin"], "corner");
}

#[test]
fn a_test_for_standing_on_a_tile_gets_an_epsilon_with_no_origin_given() {
    let stands = "function stands(hero, tile)
        return hero.x + hero.w > tile.x and tile.x + tile.w > hero.x and math.abs(hero.y + hero.h - tile.y) < 1e-6 end";
    let flags = ["advise", "--json", "--extent", "3000", "--radius", "16", "--precision", "f32"];
    let epsilon = object(&with_source(stands, &flags))["epsilon"].as_f64().unwrap();
    assert!((1e-4..1e-2).contains(&epsilon), "{epsilon}");
}

#[test]
fn a_hit_test_that_has_lost_its_not_is_blamed_unless_its_name_has_one() {
    let apart = "def NAME(p, q):\n    return math.hypot(p.x - q.x, p.y - q.y) > p.r + q.r\n";
    assert_says(
        &checked(&apart.replace("NAME", "overlap"), &[]),
        "logic",
        "true when the shapes are apart",
    );
    for name in ["no_overlap", "is_collision_free", "apart"] {
        let report = checked(&apart.replace("NAME", name), &[]);
        assert_eq!([&report["verdict"], &report["asks"]], ["rounding", "separate"], "{name}");
    }
}

#[test]
fn a_name_that_the_behaviour_belies_is_in_the_headline() {
    for (name, test, is_belied) in [
        ("collide", "d <= p.r - q.r", true),
        ("contains", "d <= p.r + q.r", true),
        ("is_tangent", "d - p.r - q.r < 1e-4", true),
        ("contains", "d <= p.r - q.r", false),
        ("contains_point", "d <= p.r", false),
        ("hit", "d == p.r + q.r", false),
    ] {
        let source = format!(
            "def {name}(p, q):\n    d = math.hypot(p.x - q.x, p.y - q.y)\n    return {test}\n"
        );
        let report = checked(&source, &[]);
        assert_eq!(
            report["headline"].as_str().unwrap().contains("its name"),
            is_belied,
            "{source}"
        );
    }
}

#[test]
fn a_width_in_the_place_of_a_height_makes_no_circle() {
    let slip = "function bump(p, q) {
        return p.x + p.width > q.x && q.x + q.width > p.x && p.y + p.height > q.y && q.y + q.width > p.y; }";
    let report = checked(slip, &[]);
    assert!(report["verdict"] == "logic" && report["shapes"][1] == "rect", "{report}");
}

#[test]
fn a_test_that_forgets_to_halve_is_not_taken_for_one_of_corners() {
    let slip = "function bump(p, q) { return Math.abs(p.x - q.x) < p.w + q.w && Math.abs(p.y - q.y) < p.h + q.h; }";
    let report = checked(slip, &[]);
    assert_eq!(report["rect_origin"], "centre");
    assert_says(&report, "logic", "for half sizes");
}

#[test]
fn a_method_that_contains_the_wrong_way_round_is_blamed() {
    let method = "public bool Contains(Disc that) => (that.Centre - Centre).Magnitude <= ROOM;";
    let report = checked(&method.replace("ROOM", "that.Radius - Radius"), &[]);
    assert_says(&report, "logic", "whether shape 2 contains shape 1");
    let report = checked(&method.replace("ROOM", "Radius - that.Radius"), &[]);
    assert_eq!([&report["verdict"], &report["asks"]], ["rounding", "encloses"]);
}

#[test]
fn a_test_of_outlines_that_is_named_for_a_hit_is_blamed_with_a_way_out() {
    let rims = "def intersects(p, q):
    return abs(p.r - q.r) <= math.hypot(p.x - q.x, p.y - q.y) <= p.r + q.r";
    assert_says(
        &checked(rims, &[]),
        "logic",
        "unless it is meant to ask only whether the outlines",
    );
}

#[test]
fn integers_are_not_taken_for_floats_because_a_helper_returns_a_double() {
    let helper = "double square(int n) { return n * n; }
        bool hit(Disc p, Disc q) { int reach = p.r + q.r; int dx = p.x - q.x, dy = p.y - q.y;
            return square(dx) + square(dy) <= square(reach); }";
    assert_eq!(checked(helper, &[])["verdict"], "right");
    assert!(notes(&helper.replace("int n", "double n")).contains("paste their types too"));
}

#[test]
fn what_stands_around_a_test_in_real_files_is_passed_over() {
    let test = "Math.hypot(p.x - q.x, p.y - q.y) <= p.r + q.r";
    for source in [
        format!("module.exports = (hit = function (p, q) {{ var d = void 0; d = {test}; return d }})"),
        format!(
            "function hit(p, q) {{ return {test} }}
            function hitsAny(p, all) {{ return all.some(q => hit(p, q)) }}"
        ),
        "boolean hits(Disc q) { if (q == null || isEmpty()) return false;
            return Math.hypot(getPoint().x - q.getPoint().x, getPoint().y - q.getPoint().y) <= r + q.r; }"
            .into(),
    ] {
        let report = checked(&source, &[]);
        assert_eq!([&report["verdict"], &report["asks"]], ["rounding", "not-separate"], "{source}");
    }
}

#[test]
fn a_margin_of_a_pixel_is_a_tolerance_but_a_share_of_a_segment_is_none() {
    for test in ["d - p.r - q.r < 1", "d < p.r + q.r + 2", "Math.abs(d - p.r - q.r) <= 0.5"] {
        let source = format!(
            "function near(p, q) {{ const d = Math.hypot(p.x - q.x, p.y - q.y); return {test}; }}"
        );
        let report = checked(&source, &[]);
        assert!(
            report["verdict"] != "logic" && report["epsilon"].as_f64() >= Some(0.5),
            "{report}"
        );
    }
    let segments = "function meet(x1, y1, x2, y2, x3, y3, x4, y4) {
        const ux = x2 - x1, uy = y2 - y1, wx = x4 - x3, wy = y4 - y3, turn = ux*wy - uy*wx;
        const s = ((x3 - x1)*wy - (y3 - y1)*wx) / turn, t = ((x3 - x1)*uy - (y3 - y1)*ux) / turn;
        return 0 <= s && s <= 1 && 0 <= t && t <= 1; }";
    let report = checked(segments, &[]);
    assert_eq!(report["epsilon"], 0.0);
    assert_says(&report, "logic", "also makes it say true when the segments are apart");
}

#[test]
fn a_clockwise_angle_is_named_as_such() {
    let turned = "def covers(box, point):
    co, si, dx, dy = cos(box.angle), sin(box.angle), point.x - box.cx, point.y - box.cy
    return abs(dx*co - dy*si) <= box.w / 2 and abs(dx*si + dy*co) <= box.h / 2";
    assert_says(&checked(turned, &[]), "logic", "clockwise");
}

#[test]
fn what_would_hide_a_slip_is_noted() {
    let forgetful = "bool hit(Ball p, Ball q) { return hypotf(p.x - q.x, p.y - q.y) < p.radius; }";
    assert_eq!(checked(forgetful, &[])["verdict"], "logic");
    assert!(notes(&forgetful.replace("Ball q", "Disc q")).contains("`q` is taken for a point"));
    let unity = "bool Hit(Ball p, Ball q) => (p.pos - q.pos).magnitude <= p.radius + q.radius;";
    assert!(notes(unity).contains("Unity's Mono may keep 64"));
    let truncating = "bool kiss(Ball p, Ball q) { return abs(hypotf(p.x - q.x, p.y - q.y) - p.r - q.r) < 1e-4f; }";
    assert!(notes(truncating).contains("drops the fraction"));
    let built_in = "bool Kiss(Ball p, Ball q) => Mathf.Approximately(Vector2.Distance(p.pos, q.pos), p.radius + q.radius);";
    assert!(notes(built_in).contains("built into this call"));
}

#[test]
fn bevys_box_and_glams_conversions_are_read() {
    let bevy = "fn hits(ball: &BoundingCircle, wall: &Aabb2d) -> bool {
        (wall.closest_point(ball.center) - ball.center).length() <= ball.radius() }";
    let report = checked(bevy, &[]);
    assert_eq!([&report["verdict"], &report["asks"]], ["rounding", "not-separate"]);

    // In f32, 1 + 2⁻²⁶ is 1, so only the wider sum finds these circles apart.
    let table = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&table, "x1,y1,r1,x2,y2,r2\n0,0,0.5,1,0x1p-13,0.5\n").unwrap();
    for (offset, verdict) in [
        ("p.as_dvec2() - q.as_dvec2()", "false"),
        ("(p.as_dvec2() - q.as_dvec2()).as_vec2()", "true"),
    ] {
        let source = format!(
            "fn hits(p: Vec2, p_radius: f32, q: Vec2, q_radius: f32) -> bool {{
            ({offset}).length_squared() as f64 <= ((p_radius + q_radius) as f64).powi(2) }}"
        );
        let done = with_source(&source, &["classify", table.path().to_str().unwrap()]);
        assert!(String::from_utf8_lossy(&done.stdout).trim_end().ends_with(verdict), "{done:?}");
    }
}

#[test]
fn logged_pairs_that_were_meant_to_touch_count_as_misses() {
    let kiss = "bool kiss(Ball p, Ball q) { return fabsf(hypotf(p.x - q.x, p.y - q.y) - p.r - q.r) < 1e-4f; }";
    let log = tempfile::NamedTempFile::new().unwrap();
    let line = |x| format!("a=(3000.00000, 0.00000) r=0.5 b=({x}, 0.00000) r=0.5\n");
    std::fs::write(&log, ["3001.00000", "3001.00024", "3001.25000"].map(line).concat()).unwrap();
    let summary = |flag| {
        let flags = ["classify", "--log", log.path().to_str().unwrap(), "--precision", "f32", flag];
        String::from_utf8(with_source(kiss, &flags).stderr).unwrap()
    };
    assert!(summary("--summary").contains("misses: 0"));
    assert!(
        summary("--meant-to-touch").contains("misses: 1 (the first on line 2)\n  false hits: 0")
    );
}

#[test]
fn a_box_may_be_a_centre_and_radii() {
    let by_axis = "struct Crate { float c[2]; float r[2]; };
    bool meet(Crate p, Crate q) {
        for (int k = 0; k < 2; k++) if (fabsf(q.c[k] - p.c[k]) > p.r[k] + q.r[k]) return false;
        return true; }";
    let squares = |name| {
        format!(
            "bool {name}(float x1, float y1, float r1, float x2, float y2, float r2) {{
            return fmaxf(fabsf(x2 - x1), fabsf(y2 - y1)) <= r1 + r2; }}"
        )
    };
    for source in
        [by_axis, &by_axis.replace(".r[", ".e[").replace("r[2]", "e[2]"), &squares("boxes_meet")]
    {
        let report = checked(source, &[]);
        assert!(report["verdict"] != "logic" && report["shapes"][0] == "rect", "{report}");
    }
    assert!(notes(&squares("boxes_meet")).contains("half the side of a square"));

    let cornerless = "bool hits_box(float x, float y, float r, Rect b) {
        return fabsf(x - b.center.x) <= r + b.w / 2 && fabsf(y - b.center.y) <= r + b.h / 2; }";
    for source in [cornerless, &squares("balls_meet"), &squares("meet")] {
        let report = checked(source, &[]);
        assert!(report["verdict"] == "logic" && report["shapes"][0] == "circle", "{report}");
    }
}

#[test]
fn a_test_of_unsigned_numbers_is_given_only_pairs_that_they_can_hold() {
    let sprites = "bool hit(uint8_t x1, uint8_t y1, uint8_t w1, uint8_t h1, uint8_t x2, uint8_t y2, uint8_t w2, uint8_t h2) {
        return x1 < x2 + w2 && x2 < x1 + w1 && y1 < y2 + h2 && y2 < y1 + h1; }";
    let report = checked(sprites, &[]);
    assert!(report["verdict"] == "right" && report["tried"].as_u64() > Some(5000), "{report}");
    assert_eq!(checked(&sprites.replace("y1 + h1", "y1 + w1"), &[])["verdict"], "logic");
}

#[test]
fn each_arm_of_a_match_on_shapes_is_checked() {
    let shapes = "enum Shape { Ball { centre: Vec2, radius: f32 }, Tile(Aabb) }
    fn overlaps(a: &Shape, b: &Shape) -> bool {
        match (a, b) {
            (Shape::Ball { centre: p, radius }, Shape::Ball { centre: q, radius: reach }) => p.distance(*q) <= radius + reach,
            (Shape::Ball { centre, radius }, Shape::Tile(tile)) | (Shape::Tile(tile), Shape::Ball { centre, radius }) => {
                centre.clamp(tile.min, tile.max).distance(*centre) <= *radius
            }
            (Shape::Tile(p), Shape::Tile(q)) if p.min.x > q.max.x || q.min.x > p.max.x => return false,
            (Shape::Tile(p), Shape::Tile(q)) => p.min.y <= q.max.y && q.min.y <= p.max.y,
        }
    }";
    let blamed = |source: &str| {
        let all = checked(source, &[])["functions"].as_array().unwrap().clone();
        assert_eq!(all.len(), 4, "{all:?}");
        let is_sound = |it: &&Value| it["verdict"] == "right" || it["verdict"] == "rounding";
        all.iter().filter(|it| !is_sound(it)).map(|it| it["shapes"].to_string()).collect::<Vec<_>>()
    };
    assert_eq!(blamed(shapes), [""; 0]);
    assert_eq!(blamed(&shapes.replace("p.min.y <=", "p.max.y <=")), [r#"["rect","rect"]"#]);
    assert_eq!(blamed(&shapes.replace("radius + reach", "*radius")), [r#"["circle","circle"]"#]);
    assert_eq!(blamed(&shapes.replace("<= *radius", "<= radius * radius")).len(), 2);
}

#[test]
fn a_test_that_is_named_for_one_side_is_not_blamed_for_missing_the_others() {
    let top = "def touches_top(a, b):
    return b.top <= a.bottom <= b.top + 5 and a.right > b.left and a.left < b.right";
    assert_says(&checked(top, &[]), "unchecked", "one side");
}

#[test]
fn a_test_that_looks_a_step_ahead_shows_its_origin_while_nothing_moves() {
    let ahead = "function blocked(hero, wall) {
        return Math.abs(hero.x + hero.vx - wall.x - wall.w / 2) < hero.halfWidth + wall.w / 2
            && Math.abs(hero.y + hero.vy - wall.y - wall.h / 2) < hero.halfHeight + wall.h / 2; }"
        .replace("hero.x", "hero.centerX")
        .replace("hero.y", "hero.centerY");
    assert_eq!(checked(&ahead, &[])["rect_origin"], "corner");
}

#[test]
fn a_rectangle_that_is_called_a_circle_is_the_box_around_one() {
    let boxed = "bool Touch(Rectangle circleA, Rectangle circleB) {
        int dx = circleA.X - circleB.X, dy = circleA.Y - circleB.Y, reach = circleA.Width / 2 + circleB.Width / 2;
        return Math.Sqrt(dx * dx + dy * dy) <= reach; }";
    let report = checked(boxed, &["--language", "csharp"]);
    assert_eq!([&report["verdict"], &report["shapes"][0]], ["logic", "circle"]);
}

#[test]
fn a_list_that_another_name_holds_or_an_unknown_call_may_change_is_refused() {
    let roots = "def hits(a, b):
    gaps = []
    FIRST
    gap = math.hypot(a.x - b.x, a.y - b.y) - a.r - b.r
    if gap <= 0:
        gaps.append(gap)
    THEN
    return len(gaps) > 0";
    for (first, then, status) in
        [("pass", "pass", 0), ("same = gaps", "gaps = same", 2), ("pass", "gaps.clear()", 2)]
    {
        let done = with_source(&roots.replace("FIRST", first).replace("THEN", then), &CHECK);
        assert_eq!(done.status.code(), Some(status), "{done:?}");
    }
}

#[test]
fn a_side_is_a_hit_whatever_stands_for_a_miss() {
    let sides = "function hitSide(p, q) {
        const dx = p.cx - q.cx, dy = p.cy - q.cy;
        const ox = (p.w + q.w) / 2 - Math.abs(dx), oy = (p.h + q.h) / 2 - Math.abs(dy);
        if (ox <= 0 || oy <= 0) return MISS;
        return ox < oy ? (dx < 0 ? WEST : EAST) : (dy < 0 ? NORTH : SOUTH); }";
    for codes in
        ["0 1 2 3 4", "-1 0 1 2 3", "4 0 1 2 3", "'n' 'l' 'r' 't' 'b'", "0 'l' 'r' 't' 'b'"]
    {
        let names = ["MISS", "WEST", "EAST", "NORTH", "SOUTH"].into_iter().zip(codes.split(' '));
        let source = names.fold(sides.to_owned(), |text, (name, code)| text.replace(name, code));
        assert_says(&checked(&source, &[]), "rounding", "“penetrating?” rightly");
        for (right, slip) in [("||", "&&"), ("p.h + q.h", "p.h + q.w")] {
            assert_eq!(checked(&source.replace(right, slip), &[])["verdict"], "logic", "{codes}");
        }
    }
    let named = "class Side(Enum):
    CLEAR = 0
    WEST = 1
    EAST = 2
def collide(p, q):
    if math.hypot(p.x - q.x, p.y - q.y) > p.r + q.r:
        return Side.CLEAR
    return Side.WEST if p.x < q.x else Side.EAST";
    assert_says(&checked(named, &[]), "rounding", "`CLEAR` stands for a miss");
}

#[test]
fn a_depth_or_a_push_with_no_hit_test_is_judged_on_overlaps_alone() {
    let depth = "def depth(p, q):\n    return abs(p.r + q.r - math.hypot(p.x - q.x, p.y - q.y))";
    let boxes = "function resolve(p, q) {
        const dx = p.x + p.w / 2 - q.x - q.w / 2, dy = p.y + p.h / 2 - q.y - q.h / 2;
        const ox = (p.w + q.w) / 2 - Math.abs(dx), oy = (p.h + q.h) / 2 - Math.abs(dy);
        const x = ox < oy ? (dx < 0 ? -ox : ox) : 0, y = ox < oy ? 0 : (dy < 0 ? -oy : oy);
        END }";
    let names_a_side = "p.x += x; p.y += y; return x < 0 ? 'left' : x > 0 ? 'right' : 'top';";
    let [moves, returns, names_a_side] = ["p.x += x; p.y += y;", "return { x, y };", names_a_side]
        .map(|it| boxes.replace("END", it));
    for (source, right, slip) in [
        (depth, "p.r + q.r", "p.r + q.r / 2"),
        (&moves, "-oy : oy", "oy : -oy"),
        (&returns, "-oy : oy", "oy : -oy"),
        (&names_a_side, "-oy : oy", "oy : -oy"),
    ] {
        assert_says(&checked(source, &[]), "unchecked", "sound for shapes that overlap");
        assert_says(
            &checked(&source.replace(right, slip), &[]),
            "logic",
            "only shapes that overlap",
        );
    }
    // A hit test that is there, or that the name promises, is held to every pair.
    let guarded = moves.replace("p.x += x;", "if (ox < 0 && oy < 0) return; p.x += x;");
    for source in [guarded, returns.replace("resolve", "checkHit")] {
        assert!(checked(&source, &[])["examples"].to_string().contains("the shapes are apart"));
    }
}

#[test]
fn padding_is_named() {
    let padded = "function rectContains(left, top, w, h, px, py, pr) {
        return px + pr >= left && px - pr <= left + w && py + pr >= top && py - pr <= top + h; }";
    assert_says(&checked(padded, &[]), "logic", "padded by `pr`");
    let fixed = "function rectContains(left, top, w, h, px, py) {
        return px >= left - pr && px <= left + w + pr && py >= top - pr && py <= top + h + pr; }";
    assert_says(&checked(&fixed.replace("pr", "6"), &[]), "logic", "outwards by 6");
    assert_says(&checked(&fixed.replace("pr", "(-6)"), &[]), "logic", "inwards by 6");
    let lopsided = checked(&fixed.replacen("pr", "0", 1).replace("pr", "6"), &[]);
    assert!(!lopsided["headline"].to_string().contains("pad"), "{lopsided}");
}

#[test]
fn a_cross_product_is_taken_in_the_plane_that_the_test_goes_by() {
    let triangle = "bool InTriangle(Vector3 p, Vector3 a, Vector3 b, Vector3 c) {
        float u = Turn(b - a, p - a), v = Turn(c - b, p - b), w = Turn(a - c, p - c);
        return u >= 0 && v >= 0 && w >= 0 || u <= 0 && v <= 0 && w <= 0; }
    float Turn(Vector3 s, Vector3 t) => TURN;";
    for turn in [
        "Vector3.Cross(s, t).y",
        "Vector3.Cross(s, t).z",
        "Vector3.Dot(Vector3.Cross(s, t), Vector3.up)",
    ] {
        let source = format!("using UnityEngine;\n{}", triangle.replace("TURN", turn));
        assert_says(&checked(&source, &[]), "rounding", "rightly");
        assert_eq!(checked(&source.replace("p - c", "p - b"), &[])["verdict"], "logic");
    }
}

#[test]
fn the_items_of_an_untyped_list_of_vertices_are_vectors() {
    let inside = "func point_in_polygon(point: Vector2, vertices: Array) -> bool:
    for i in range(vertices.size()):
        var edge = vertices[(i + 1) % vertices.size()] - vertices[i]
        if edge.cross(point - vertices[i]) < 0:
            return false
    return true";
    assert_says(&checked(inside, &[]), "rounding", "rightly");
}

#[test]
fn godots_tolerance_is_that_of_the_overload() {
    let kiss = "using Godot;
    bool Kiss(Vector2 p, TYPE radius1, Vector2 q, TYPE radius2) => Mathf.IsZeroApprox(p.DistanceTo(q) - radius1 - radius2);";
    let untyped = "using Godot;
    bool Kiss(Ball p, Ball q) => Mathf.IsZeroApprox(p.Position.DistanceTo(q.Position) - p.Radius - q.Radius);";
    for (source, epsilon) in [
        (&*kiss.replace("TYPE", "float"), 1e-6),
        (&kiss.replace("TYPE", "double"), 1e-14),
        (untyped, 1e-6),
    ] {
        let found = checked(source, &[])["epsilon"].as_f64().unwrap();
        assert!((found / epsilon - 1.0).abs() < 1e-6, "{found} for {source}");
    }
}

#[test]
fn a_refusal_points_to_adapters_once() {
    let done = with_source("def hits(p, q):\n    return mystery(p.x, q.x) < p.r + q.r", &CHECK);
    let said = String::from_utf8_lossy(&done.stderr);
    assert!(
        said.matches("tangency check").count() == 1 && said.contains("javascript, lua"),
        "{said}"
    );
}

#[test]
fn a_radius_that_is_doubled_and_is_neithers_own_is_that_of_both() {
    let balls = "const RADIUS = 8;
    const ballsHit = (m, q) => (m.x - q.x) ** 2 + (m.y - q.y) ** 2 <= REACH;";
    for reach in ["(RADIUS * 2) ** 2", "4 * RADIUS * RADIUS", "(RADIUS + RADIUS) ** 2"] {
        let source = balls.replace("REACH", reach);
        assert_says(&checked(&source, &[]), "rounding", "both circles have the one radius");
        assert_eq!(checked(&source.replace("- q.y", "+ q.y"), &[])["verdict"], "logic");
    }
    let unsquared = balls.replace("REACH", "2 * RADIUS");
    assert_eq!(checked(&unsquared, &[])["verdict"], "logic");
    let twice = "const inside = (x, y, cx, cy, r) => (x - cx) ** 2 + (y - cy) ** 2 <= r * 2;";
    assert_eq!(checked(twice, &[])["shapes"], serde_json::json!(["point", "circle"]));
    // A point has no radius, and a circle's own is not the other's.
    for slip in [
        "const hit = (point, centre, radius) => Math.hypot(point.x - centre.x, point.y - centre.y) <= 2 * radius;",
        "const hit = (a, b) => Math.hypot(a.x - b.x, a.y - b.y) <= 2 * a.radius;",
    ] {
        assert_eq!(checked(slip, &[])["verdict"], "logic", "{slip}");
    }
}

#[test]
fn a_table_must_have_the_equal_sizes_that_a_function_needs() {
    let balls = "const hit = (a, b, radius) => Math.hypot(a.x - b.x, a.y - b.y) <= 2 * radius;";
    let table = tempfile::NamedTempFile::new().unwrap();
    for (radius, status) in [(1, 0), (2, 2)] {
        std::fs::write(&table, format!("x1,y1,r1,x2,y2,r2\n0,0,1,1,1,{radius}\n")).unwrap();
        let done = with_source(balls, &["classify", table.path().to_str().unwrap()]);
        assert_eq!(done.status.code(), Some(status), "{done:?}");
    }
}

#[test]
fn a_segment_may_be_a_start_and_the_way_to_its_end() {
    let cross = "function segmentsCross(p, r, q, s) {
        if (Math.min(p.x, p.x + r.x) > Math.max(q.x, q.x + s.x) || Math.min(q.x, q.x + s.x) > Math.max(p.x, p.x + r.x)) return false;
        if (Math.min(p.y, p.y + r.y) > Math.max(q.y, q.y + s.y) || Math.min(q.y, q.y + s.y) > Math.max(p.y, p.y + r.y)) return false;
        const wx = q.x - p.x, wy = q.y - p.y, turn = r.x * s.y - r.y * s.x;
        const t = wx * s.y - wy * s.x, u = wx * r.y - wy * r.x;
        return t * (t - turn) <= 0 && u * (u - turn) <= 0; }";
    let report = checked(cross, &[]);
    assert!(report["asks"] == "not-separate" && report["verdict"] != "logic", "{report}");
    assert!(report["assumed"].to_string().contains("from its start to its end"), "{report}");
    assert_eq!(checked(&cross.replace("(u - turn)", "(u + turn)"), &[])["verdict"], "logic");
}

#[test]
fn a_low_effort_still_tries_edges_in_one_line() {
    let wall = "const turn = (a, b, c) => (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
    const holds = (t, p) => [0, 1, 2].every((i) => turn(t[i], t[(i + 1) % 3], p) >= 0);
    function segmentHitsTriangle(start, end, triangle) {
        for (let i = 0; i < 3; i++) {
            const a = triangle[i], b = triangle[(i + 1) % 3];
            if (turn(start, end, a) * turn(start, end, b) < 0 && turn(a, b, start) * turn(a, b, end) < 0) return true;
            if (turn(start, end, a) == 0 && (a.x - start.x) * (a.x - end.x) + (a.y - start.y) * (a.y - end.y) <= 0) return true;
        }
        return holds(triangle, start) || holds(triangle, end); }";
    for seed in ["0", "1", "2", "3", "4", "5"] {
        let flags = ["check", "--json", "--effort", "0.01", "--seed", seed];
        assert_eq!(object(&with_source(wall, &flags))["verdict"], "unstable", "seed {seed}");
    }
}

#[test]
fn a_line_and_a_rect_of_two_points_each_are_what_their_names_say() {
    let ends_only = "const holds = (x, y, r) => x >= r.x1 && x <= r.x2 && y >= r.y1 && y <= r.y2;
    module.exports = function crosses(line, rect) {
        return holds(line.x1, line.y1, rect) || holds(line.x2, line.y2, rect); }";
    let report = checked(ends_only, &["--function", "crosses"]);
    assert_eq!(report["shapes"], serde_json::json!(["segment", "rect"]), "{report}");
    assert_eq!(report["verdict"], "logic");
}
