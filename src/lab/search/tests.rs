use super::*;
use crate::formula::{Origin, Precision, Typed};
use crate::lab::code::{Code, Others};
use crate::lab::load::{Source, Text};
use crate::lab::pair::PairLayout;
use crate::lab::recipe::RECIPES;
use crate::lab::shapes::Shapes;
use crate::lab::subject::Test;
use Finding::{Logic, Rounding};
use Question::*;

const CIRCLES: &str = "d2 = (x1-x2)*(x1-x2) + (y1-y2)*(y1-y2); r = r1 + r2; ";
const CORNER_BOXES: &str = "x1 < x2+w2 && x2 < x1+w1 && y1 < y2+h2 && y2 < y1+h1";
const SEGMENT_AND_CIRCLE: &str = "ex = bx1 - ax1; ey = by1 - ay1;
    t = clamp(((x2-ax1)*ex + (y2-ay1)*ey) / (ex*ex + ey*ey), 0, 1);
    hypot(ax1 + t*ex - x2, ay1 + t*ey - y2) <= r2";
const SWEPT: &str = "px = x1 - x2; py = y1 - y2; r = r1 + r2;
    a = vx*vx + vy*vy; b = px*vx + py*vy; c = px*px + py*py - r*r;
    b*b - a*c >= 0 && b < 0";

/// A test whose text is hidden, as a program's is.
struct Closed<'a>(&'a Code);

impl Test for Closed<'_> {
    fn verdicts(
        &self,
        layout: &PairLayout,
        precision: Precision,
        rows: &[Row],
    ) -> Result<Vec<bool>, Halt> {
        self.0.verdicts(layout, precision, rows)
    }
}

/// The report on a formula. Each example is checked in exact arithmetic throughout.
fn report_on(subject: &Subject, asks: Option<Question>) -> SearchReport {
    let report =
        search(subject, &Plan { effort: 0.15, ..Plan::within(None, None, asks, 0) }).unwrap();
    if report.verdict != Finding::Unchecked {
        assert_eq!(report.examples.is_empty(), report.verdict == Finding::Right);
    }
    for Example { layout, row, wanted, .. } in &report.examples {
        let outlines = [0, 1].map(|shape| layout.outline(row, shape));
        let epsilon = crate::geometry::number::Number::of(subject.held_to(row));
        assert!(report.asks.of_outlines(&outlines, &epsilon).is_none_or(|right| right == *wanted));
        assert_eq!(subject.verdicts(&[*row]).unwrap(), [!wanted]);
    }
    report
}

/// The report on a formula in `f32`, after seeing that hiding its text changes no finding.
fn checked(text: &str, origin: Origin, asks: Option<Question>) -> SearchReport {
    let layout = Shapes::of_formula(text).unwrap().layouts(origin)[0];
    let code = Code::of_formula(text, |_| true, &[], Others::Motion).unwrap();
    let epsilon: Typed =
        code.literal().map_or("1e-4".parse().unwrap(), |literal| literal.value.clone());
    let report = report_on(&Subject::of_code(&code, layout, Precision::F32, &epsilon), asks);
    if report.asks.is_of_places() && report.verdict != Finding::Unstable {
        let closed = Closed(&code);
        let subject = Subject::of_closed(&closed, layout, Precision::F32, epsilon.value()).unwrap();
        let blind = report_on(&subject, asks);
        assert_eq!((blind.verdict, blind.asks), (report.verdict, report.asks), "{text}: {blind:?}");
    }
    report
}

fn of_circles(test: &str, asks: Option<Question>) -> SearchReport {
    checked(&format!("{CIRCLES}{test}"), Origin::Centre, asks)
}

#[test]
#[ignore = "a long run"]
fn no_recipe_but_the_squared_window_has_a_mistake_of_logic() {
    for (recipe, origin) in
        RECIPES.iter().flat_map(|it| [(it, Origin::Centre), (it, Origin::Corner)])
    {
        let layout = PairLayout::new(recipe.kinds(), origin);
        if origin == Origin::Corner && !layout.has_boxes() {
            continue;
        }
        let code =
            Code::of_formula(&recipe.text(layout.kinds, origin), |_| true, &[], Others::None)
                .unwrap();
        for precision in Precision::ALL {
            let subject = Subject::of_code(&code, layout, precision, &"1e-4".parse().unwrap());
            let is_broken = recipe.name == "squared-window";
            let report = report_on(&subject, is_broken.then_some(TouchingOutside));
            assert_eq!(
                (report.verdict == Logic, report.asks),
                (is_broken, recipe.asks),
                "{}: {report:?}",
                recipe.name
            );
        }
    }
}

#[test]
fn the_corner_origin_box_test_is_cleared_or_the_origin_is_named() {
    let report = checked(CORNER_BOXES, Origin::Corner, None);
    assert_eq!((report.verdict, report.asks), (Rounding, Penetrating));
    let report = checked(CORNER_BOXES, Origin::Centre, Some(Penetrating));
    assert!(
        report.origin == Some(Origin::Corner) && report.headline.contains("least corner"),
        "{report:?}"
    );
}

#[test]
fn a_tolerance_in_any_units_is_no_mistake() {
    for test in ["abs(sqrt(d2) - r) < 1e-4f", "abs(d2 - r*r) < eps", "abs(sqrt(d2) - r) < 0.01"] {
        let report = of_circles(test, None);
        assert_eq!((report.verdict, report.asks), (Rounding, TouchingOutside), "{test}");
    }
}

#[test]
fn a_test_of_one_shape_against_an_arenas_wall_is_no_mistake() {
    let report = of_circles("abs(sqrt(d2) - (r1 - r2)) < 1e-4", None);
    assert_eq!((report.verdict, report.asks), (Rounding, SecondTouchingInside));
}

#[test]
fn containment_bugs_are_blamed_and_their_fixes_are_cleared() {
    for (bug, fix, asks, shows) in [
        (
            "d2 <= (r1-r2)*(r1-r2)",
            "r1 >= r2 && d2 <= (r1-r2)*(r1-r2)",
            Encloses,
            "shape 1 lies inside shape 2",
        ),
        ("d2 <= r*r && d2 >= (r1-r2)*(r1-r2)", "d2 <= r*r", NotSeparate, "lies inside"),
    ] {
        let report = of_circles(bug, Some(asks));
        assert!(report.verdict == Logic && report.headline.contains(shows), "{report:?}");
        let report = of_circles(fix, None);
        assert_eq!((report.verdict, report.asks), (Rounding, asks));
    }
}

#[test]
fn a_test_that_fits_a_rare_question_is_not_approved_in_silence() {
    let report = of_circles("d2 <= r*r && d2 >= (r1-r2)*(r1-r2)", None);
    assert_eq!(report.asks, OutlinesMeet);
    assert!(report.notes.iter().any(|note| note.contains("For a hit test that is a mistake")));
}

#[test]
fn usual_slips_are_found_and_shrunk_to_small_round_numbers() {
    let corner_inside =
        "gx = abs(abs(x1 - x2) - w2/2); gy = abs(abs(y1 - y2) - h2/2); gx <= w1/2 && gy <= h1/2";
    for (text, shows) in [
        ("abs(x1-x2) <= w2/2 + r1 && abs(y1-y2) <= h2/2 + r1", "off a corner"),
        (corner_inside, "inside"),
        ("abs(x1-x2) <= (w1+w2)/2 && abs(y1-y2) <= (h1+h2)/2 && angle2 < 1000", "turned"),
        ("dx = x1-x2; dy = y1-y2; dx*dx + dy*dy < (r1+r2)*(r1+r2)", "touch exactly"),
        ("dx = x1-x2; dy = y1-y2; dx*dx + dy*dy <= r1 + r2", "the shapes"),
        // It divides by the distance between the centres.
        (
            "dx = x1-x2; dy = y1-y2; d = hypot(dx, dy); (dx*dx + dy*dy) / d <= r1 + r2",
            "same centre",
        ),
    ] {
        let report = checked(text, Origin::Centre, Some(NotSeparate));
        assert_eq!(report.verdict, Logic, "{text}");
        assert!(report.examples.iter().any(|example| example.shows.contains(shows)), "{report:?}");
        let Example { layout, row, .. } = &report.examples[0];
        assert!(
            layout.lengths().all(|at| row[at].abs() <= 10.0 && row[at] % 0.5 == 0.0),
            "{text}: {row:?}"
        );
    }
}

#[test]
fn a_division_that_rounds_on_round_numbers_is_no_mistake_of_logic() {
    let report = checked(SEGMENT_AND_CIRCLE, Origin::Centre, None);
    assert_eq!((report.verdict, report.asks), (Rounding, NotSeparate));
    let endless = SEGMENT_AND_CIRCLE.replace("0, 1)", "-99, 99)");
    assert_eq!(checked(&endless, Origin::Centre, Some(NotSeparate)).verdict, Logic);
}

#[test]
fn a_swept_test_is_held_to_the_truth_and_told_what_else_it_may_ask() {
    let found = |asks| checked(SWEPT, Origin::Centre, asks);
    let report = found(None);
    assert_eq!((report.verdict, report.asks), (Logic, SweepHits));
    assert!(
        report.headline.contains("only after the end") && report.headline.contains("ray hits?"),
        "{report:?}"
    );
    let report = found(Some(RayHits));
    assert!(report.verdict == Logic && report.headline.contains("ray enters?"), "{report:?}");
    for asks in [RayEnters, AsExact] {
        let report = found(Some(asks));
        assert!(
            report.verdict == Rounding && report.examples.iter().any(|it| it.wanted),
            "{report:?}"
        );
    }
}

#[test]
fn what_fits_no_question_is_unchecked_unless_only_its_rounding_is_asked_about() {
    let closing = format!("{CIRCLES}d2 <= r*r && (x2-x1)*vx + (y2-y1)*vy > 0");
    assert_eq!(checked(&closing, Origin::Centre, None).verdict, Finding::Unchecked);
    assert!(checked(&closing, Origin::Centre, Some(AsExact)).verdict.is_sound());
    let undefined = checked("x1 / (r1 - r1) < x2 + r2 * vx", Origin::Centre, Some(AsExact));
    assert_eq!(undefined.verdict, Finding::Unchecked);
}

const CROSSING: &str =
    "ux = bx1-ax1; uy = by1-ay1; wx = bx2-ax2; wy = by2-ay2; turn = ux*wy - uy*wx;
    s = ((ax2-ax1)*wy - (ay2-ay1)*wx) / turn; t = ((ax2-ax1)*uy - (ay2-ay1)*ux) / turn; ";

#[test]
fn rounding_that_reaches_far_from_touching_is_unstable_and_its_pair_is_shown() {
    let by_the_point = "px = ax1 + s*ux; py = ay1 + s*uy; turn != 0 && s > 0 && s < 1
        && px >= min(ax2, bx2) && px <= max(ax2, bx2) && py >= min(ay2, by2) && py <= max(ay2, by2)";
    for (test, shows) in [
        ("turn != 0 && s >= 0 && s <= 1 && t >= 0 && t <= 1", "apart, and lie along one line"),
        (by_the_point, "cross, and a segment is"),
    ] {
        let report = checked(&format!("{CROSSING}{test}"), Origin::Centre, Some(Penetrating));
        assert!(
            report.verdict >= Finding::Unstable && !report.headline.contains("only"),
            "{report:?}"
        );
        let example = report.examples.iter().find(|example| example.shows.contains(shows));
        assert!(example.is_some_and(|example| example.gap.abs() > 0.01), "{report:?}");
    }
}

/// The verdicts under several seeds. Of any polygons, the largest are tried.
fn verdicts_by_seed(text: &str, precision: Precision) -> Vec<Finding> {
    let source =
        Source::new(if text.contains('{') { Text::Function } else { Text::Formula }(text.into()));
    let layout = source.declared().unwrap().shapes.layouts(Origin::Centre).pop().unwrap();
    let code = source.code(layout, precision).unwrap();
    let subject = Subject::of_code(&code, layout, precision, &code.epsilon(None));
    (0..4)
        .map(|seed| search(&subject, &Plan::within(None, None, None, seed)).unwrap().verdict)
        .collect()
}

#[test]
#[ignore = "a long run"]
fn a_test_that_fails_only_along_one_line_is_unstable_under_every_seed() {
    let strict = format!("{CROSSING}turn != 0 && s > 0 && s < 1 && t > 0 && t < 1");
    let bullet = "wx = bx2-ax2; wy = by2-ay2; turn = vx*wy - vy*wx;
        s = ((ax2-x1)*wy - (ay2-y1)*wx) / turn; t = ((ax2-x1)*vy - (ay2-y1)*vx) / turn;
        turn != 0 && s > 0 && s < 1 && t > 0 && t < 1";
    for precision in Precision::ALL {
        for text in [&strict, bullet] {
            assert_eq!(verdicts_by_seed(text, precision), [Finding::Unstable; 4], "{text}");
        }
    }
    // Its guard is wider than the rounding of short segments, but not of long ones.
    let guarded = "bool cross(Segment a, Segment b) {
        float ux = a.x2 - a.x1, uy = a.y2 - a.y1, wx = b.x2 - b.x1, wy = b.y2 - b.y1;
        float px = b.x1 - a.x1, py = b.y1 - a.y1, turn = ux*wy - uy*wx;
        if (fabsf(turn) < 1e-4f) return false;
        float s = (px*wy - py*wx) / turn, t = (px*uy - py*ux) / turn;
        return s > 0 && s < 1 && t > 0 && t < 1; }";
    assert_eq!(verdicts_by_seed(guarded, Precision::F32), [Finding::Unstable; 4]);
    let boxed = format!(
        "{strict} && max(ax1, bx1) >= min(ax2, bx2) && max(ax2, bx2) >= min(ax1, bx1)
        && max(ay1, by1) >= min(ay2, by2) && max(ay2, by2) >= min(ay1, by1)"
    );
    assert_eq!(verdicts_by_seed(&boxed, Precision::F32), [Rounding; 4]);
}

#[test]
#[ignore = "a long run"]
fn the_verdict_on_a_test_of_triangles_does_not_hang_on_the_seed() {
    let guarded = "bool in_triangle(Vec2 p, Vec2 a, Vec2 b, Vec2 c) {
        float d = (b.y-c.y)*(a.x-c.x) + (c.x-b.x)*(a.y-c.y);
        if (fabsf(d) < 1e-5f) return false;
        float u = ((b.y-c.y)*(p.x-c.x) + (c.x-b.x)*(p.y-c.y)) / d;
        float v = ((c.y-a.y)*(p.x-c.x) + (a.x-c.x)*(p.y-c.y)) / d;
        return u >= 0 && v >= 0 && u + v <= 1; }";
    let fan = "float turn(Vec2 a, Vec2 b, Vec2 p) { return (b.x-a.x)*(p.y-a.y) - (b.y-a.y)*(p.x-a.x); }
        bool in_polygon(Vec2 p, Vec2 *v, int n) {
            for (int i = 1; i + 1 < n; i++)
                if (turn(v[0], v[i], p) >= 0 && turn(v[i], v[i+1], p) >= 0 && turn(v[0], v[i+1], p) <= 0) return true;
            return false; }";
    for text in [guarded, fan] {
        assert_eq!(verdicts_by_seed(text, Precision::F32), [Rounding; 4], "{text}");
    }
    // Its two triangles round a diagonal differently, so a point on that can be in neither.
    let cracked = fan.replace("turn(v[0], v[i+1], p) <= 0", "turn(v[i+1], v[0], p) >= 0");
    assert_eq!(verdicts_by_seed(&cracked, Precision::F32), [Finding::Unstable; 4]);
}

#[test]
fn the_worst_pair_of_a_sound_test_is_as_far_out_as_its_headline_says() {
    let report = of_circles("d2 <= r*r", None);
    // One is measured exactly and the other in wide floats, and each is then rounded.
    assert!((report.examples.last().unwrap().gap.abs() / report.widest - 1.0).abs() < 1e-15);
    assert!(report.headline.contains(&crate::text::brief(report.widest, 2)), "{report:?}");
}

#[test]
fn examples_stay_in_the_world_that_is_asked_for() {
    let code =
        Code::of_formula(&format!("{CIRCLES}d2 < r*r"), |_| true, &[], Others::None).unwrap();
    let layout = PairLayout::new(Default::default(), Origin::Centre);
    let subject = Subject::of_code(&code, layout, Precision::F32, &Typed::default());
    for asks in [NotSeparate, Penetrating] {
        let plan = Plan { effort: 0.1, ..Plan::within(Some(0.5), Some(0.01), Some(asks), 3) };
        let report = search(&subject, &plan).unwrap();
        assert_eq!(report.verdict, if asks == NotSeparate { Logic } else { Rounding });
        assert!(
            report
                .examples
                .iter()
                .all(|it| layout.extent(&it.row) <= 0.5 && layout.sizes(&it.row)[0] <= 0.01)
        );
        assert_eq!(search(&subject, &plan).unwrap(), report);
    }
}
