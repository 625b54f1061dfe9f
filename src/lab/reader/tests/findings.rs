//! What the reader says of a function, and what the user can change.

use super::{Choices, ROW, circles, read, read_with};
use crate::formula::{Form, Precision, row};
use crate::lab::reader::{Anchor, Answer, ExtraKind, Function, Given, Role, Sense, tests_in};

fn roles(function: &Function) -> String {
    let all: Vec<_> =
        function.names.iter().map(|name| format!("{}={}", name.path, name.role)).collect();
    all.join(" ")
}

fn verdict(function: &Function, row: &[f64]) -> bool {
    function.formula.run(row, Precision::F64, &mut Vec::new())
}

#[test]
fn a_tolerance_is_found_and_driven_by_epsilon() {
    let test = |limit| {
        format!(
            "bool tangent(Circle a, Circle b) {{ return fabs(hypot(a.x - b.x, a.y - b.y) - a.r - b.r) < {limit}; }}"
        )
    };
    for (text, written, value) in [
        (test("1e-4f"), "1e-4f", 1e-4),
        (test("FLT_EPSILON"), "FLT_EPSILON", f64::from(f32::EPSILON)),
        (format!("#define SLOP 0.25\n{}", test("SLOP")), "0.25", 0.25),
        (format!("const float kMargin = 2;\n{}", test("kMargin")), "2", 2.0),
        ("def f(a, b, *, tol=1e-9):\n  return math.isclose(math.dist(a.pos, b.pos), a.r + b.r, abs_tol=tol)".into(), "1e-9", 1e-9),
    ] {
        let function = read(&text);
        let tolerance = &function.tolerances[function.driven.unwrap()];
        assert_eq!((&text[tolerance.spans[0].clone()], tolerance.value.value()), (written, value));
        let mut row = circles([0.0, 0.0, 1.0, 7.0, 0.0, 1.0]);
        for (epsilon, wanted) in [(4.9, false), (5.1, true)] {
            row[row::EPS] = epsilon;
            assert_eq!(verdict(&function, &row), wanted, "{text}");
        }
    }
}

#[test]
fn a_guard_against_dividing_by_zero_is_not_driven_unless_asked() {
    let text = "function f(a, b) { const d = Math.hypot(a.x - b.x, a.y - b.y); return d < 1e-9 || (a.r + b.r) * 0.5 / d >= 0.5 }";
    let function = read(text);
    assert_eq!((function.tolerances.len(), function.driven), (1, None));
    let chosen = read_with(text, &Choices { tolerance: Some(0), ..Choices::default() });
    assert!(chosen.formula.inputs().any(|input| input == row::EPS));
}

#[test]
fn velocities_are_extra_inputs_of_their_shapes() {
    let function = read(
        "bool Sweep(Vector2 p1, Vector2 v1, float r1, Vector2 p2, Vector2 v2, float r2, float dt = 0.5f) {
            Vector2 s = p2 - p1, v = (v2 - v1) * dt;
            return (s + v * Mathf.Clamp01(-Vector2.Dot(s, v) / v.sqrMagnitude)).magnitude <= r1 + r2; }",
    );
    let extra = |name: &str| function.extras.iter().position(|extra| extra.name == name).unwrap();
    assert_eq!((function.forms, function.motion_hint), ([Form::Circle; 2], Some("sweep-hits")));
    assert_eq!(
        function.extras[extra("v2.y")].kind,
        ExtraKind::Velocity { shape: Some(1), axis: 1 }
    );
    assert_eq!(function.extras[extra("dt")].default, Some(0.5));
    let mut row = circles([0.0, 0.0, 1.0, 10.0, 1.0, 1.0]);
    row[row::EXTRAS + extra("v1.x")] = 20.0;
    for (dt, wanted) in [(0.25, false), (1.0, true)] {
        row[row::EXTRAS + extra("dt")] = dt;
        assert_eq!(verdict(&function, &row), wanted);
    }
}

#[test]
fn a_ray_is_a_point_with_a_direction() {
    let function = read(
        "function cast(origin, dir, center, radius) {
            const x = origin.x - center.x, y = origin.y - center.y, b = x * dir.x + y * dir.y
            const room = b * b - (x * x + y * y - radius * radius)
            return room < 0 ? -1 : -b - Math.sqrt(room) }",
    );
    assert_eq!(function.forms, [Form::Point, Form::Circle]);
    assert!(matches!(function.answer, Answer::Number { hit_when: Sense::NotNegative, .. }));
}

#[test]
fn a_push_out_says_where_it_leaves_the_shapes() {
    let function = read(
        "func resolve(a: Ball, b: Ball) -> void:\n\tvar n = a.position - b.position\n\
         \tvar depth = a.radius + b.radius - n.length()\n\tif depth > 0:\n\t\ta.position += n.normalized() * (depth + 0.0009765625)",
    );
    let mut values = Vec::new();
    assert!(function.formula.run(
        &circles([1.0, 5.0, 1.0, 0.0, 5.0, 2.0]),
        Precision::F64,
        &mut values
    ));
    assert_eq!(
        function.moved.map(|moved| moved.map(|steps| steps.map(|step| values[step]))),
        [Some([3.0009765625, 5.0]), None]
    );
    assert!(function.tolerances.is_empty());
}

#[test]
fn gdscript_has_vectors_of_32_bits_and_floats_of_64() {
    let function = read(
        "func gap(a: Vector2, ra: float, b: Vector2, rb: float):\n\treturn a.distance_to(b) - (a.x - b.y) * ra - rb",
    );
    let (Answer::Number { step, .. }, mut values) = (function.answer, Vec::new()) else { panic!() };
    let [ax, ay, bx, by] = [0.1_f32, 7.3, 1000.7, 0.3];
    function.formula.run(
        &circles([ax.into(), ay.into(), 0.1, bx.into(), by.into(), 0.7]),
        Precision::F64,
        &mut values,
    );
    let distance = ((ax - bx) * (ax - bx) + (ay - by) * (ay - by)).sqrt();
    assert_eq!(values[step], f64::from(distance) - (f64::from(ax) - f64::from(by)) * 0.1 - 0.7);
}

#[test]
fn a_function_that_throws_finds_no_hit() {
    let function =
        read("def hit(a, b):\n    return (a.r + b.r) / math.hypot(a.x - b.x, a.y - b.y) >= 1");
    let mut values = Vec::new();
    assert!(!function.formula.run(&circles([1.0; 6]), Precision::F64, &mut values));
    assert_eq!(values[function.raises.unwrap()], 1.0);
}

#[test]
fn the_way_up_and_the_anchor_are_inferred_and_can_be_changed() {
    let text = "function f(a, b) { return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom }";
    let mut row = [0.0; ROW];
    (0..4).for_each(|at| row[row::size(at / 2, at % 2)] = 2.0);
    let (inferred, chosen) =
        (read(text), read_with(text, &Choices { y_down: Some(false), ..Choices::default() }));
    assert_eq!((inferred.y_down, inferred.anchors[0]), (Some(true), Some(Anchor::MinMax)));
    assert!(verdict(&inferred, &row) && !verdict(&chosen, &row));

    let resting = read(
        "function on(p, t) { return Math.abs(p.y + p.h - t.y) < 0.01 && p.x < t.x + t.w && t.x < p.x + p.w }",
    );
    assert_eq!(
        (resting.anchors[0], resting.suggested_anchor),
        (Some(Anchor::Centre), Some(Anchor::Corner))
    );
    assert!(resting.doubts[0].message.contains("least corner"));
}

#[test]
fn a_mistake_does_not_change_how_the_names_are_read() {
    let forgetful = read(
        "bool f(float x1, float y1, float r1, float x2, float y2, float r2) { return hypot(x1 - x2, y1 - y2) < r1; }",
    );
    assert_eq!(roles(&forgetful), "x1=x1 y1=y1 r1=radius1 x2=x2 y2=y2 r2=radius2");
    let unsquared =
        read("function f(px, py, cx, cy, r) { return (px - cx) ** 2 + (py - cy) ** 2 < r }");
    assert_eq!(roles(&unsquared), "px=x1 py=y1 cx=x2 cy=y2 r=radius2");
    let on_line = read(
        "function linePoint(x1, y1, x2, y2, px, py) { return dist(px, py, x1, y1) + dist(px, py, x2, y2) <= dist(x1, y1, x2, y2) + 0.1 }",
    );
    assert_eq!(on_line.forms, [Form::Segment, Form::Point]);
}

#[test]
fn a_name_can_be_given_its_role() {
    let text =
        "bool f(Blob a, Blob b) { return hypot(a.x - b.x, a.y - b.y) <= a.girth + b.girth; }";
    assert_eq!(&text[Function::read(text, &Choices::default()).unwrap_err().span], "a.girth");
    let chosen = [("a.girth", "radius1"), ("b.girth", "radius2")]
        .map(|(path, role)| (path.into(), role.parse::<Role>().unwrap()));
    let function = read_with(text, &Choices { roles: chosen.into(), ..Choices::default() });
    assert_eq!(roles(&function), "a.x=x1 a.y=y1 a.girth=radius1 b.x=x2 b.y=y2 b.girth=radius2");
    assert!(
        matches!(&function.signature.arguments[1].value, Given::Members(members) if members.len() == 3)
    );
}

#[test]
fn the_test_is_picked_from_a_whole_file_and_another_can_be() {
    let text = "struct Disc { float x, y, r;
        float apart(Disc o) const { return std::hypot(x - o.x, y - o.y); }
        bool contains(Disc o) const { return apart(o) + o.r <= r; }
        bool hits(Disc o) const { return apart(o) <= r + o.r; }
        void draw() { switch (mode) { case 1: @@@ } } };";
    assert_eq!((read(text).name.as_str(), read(text).hint), ("hits", Some("not-separate")));
    assert_eq!(
        read_with(text, &Choices { entry: Some("contains".into()), ..Choices::default() }).hint,
        Some("encloses")
    );
}

#[test]
fn every_test_in_a_file_is_listed_and_no_helper() {
    let text = "class Disc { float x, y, r;
        Disc(float x, float y) { this.x = x; this.y = y; }
        float apart(float px, float py) { return (float) Math.hypot(px - x, py - y); }
        boolean equals(Disc o) { return x == o.x && y == o.y && r == o.r; }
        boolean boundsOverlap(Disc o) { return Math.abs(x - o.x) <= r + o.r && Math.abs(y - o.y) <= r + o.r; }
        boolean contains(float px, float py) { return apart(px, py) <= r; }
        boolean contains(Disc o) { return apart(o.x, o.y) + o.r <= r; }
        boolean bumps(Disc o) { return boundsOverlap(o) && apart(o.x, o.y) <= r + o.r; }
        boolean hitsWall(Wall wall) { return wall.query(this); }
        void update(Disc o) { if (bumps(o)) r = 0; } }";
    let found = tests_in(text, &Choices::default()).unwrap();
    assert_eq!(found, ["contains", "contains#2", "bumps", "hitsWall"]);
}

#[test]
fn a_rectangle_with_one_size_is_a_square() {
    let function = read(
        "#define TILE_SIZE 32\nbool f(Point p, Tile t) { return p.x >= t.x && p.x < t.x + TILE_SIZE && p.y >= t.y && p.y < t.y + TILE_SIZE; }",
    );
    let mut row = [2.0; ROW];
    assert!(function.forms == [Form::Point, Form::Rect] && function.holds(&row));
    row[row::size(1, 1)] = 4.0;
    assert!(!function.holds(&row));
}

#[test]
fn the_manuals_example_is_read_as_it_says() {
    let manual = include_str!("../../../../docs/functions.md");
    let function = read(manual.split("```").nth(1).unwrap().trim_start_matches('c'));
    assert_eq!(function.forms, [Form::Circle, Form::Rect]);
    assert_eq!(function.tolerances[function.driven.unwrap()].text, "1e-4f");
}

#[test]
fn a_row_holds_only_if_the_function_is_handed_it_unrounded() {
    let function = read(
        "bool f(int x1, int y1, int r1, float x2, float y2, float r2) { return abs(x1 - x2) + abs(y1 - y2) < r1 + r2; }",
    );
    assert!(function.whole_numbers && function.holds(&circles([1.0, 2.0, 3.0, 0.5, 0.5, 0.5])));
    assert!(!function.holds(&circles([1.5, 2.0, 3.0, 0.5, 0.5, 0.5])));
    assert!(!function.holds(&circles([1.0, 2.0, 3.0, 0.1, 0.5, 0.5])));
}
