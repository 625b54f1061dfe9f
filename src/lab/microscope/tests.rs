use glam::DVec2;

use super::*;
use crate::lab::case::random_cases;
use crate::lab::{Case, Change, EXAMPLES, Kind, Precision, Reading, Side, TestOutcome, Typed};

/// The least distance from the frame's origin to a polygon's sides.
fn clearance(polygon: &[DVec2]) -> f64 {
    let sides = polygon.iter().zip(polygon.iter().cycle().skip(1)).filter(|(a, b)| a != b);
    let distances = sides.map(|(&a, &b)| {
        (a + (b - a) * (-a.dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0)).length()
    });
    distances.fold(f64::INFINITY, f64::min)
}

#[test]
fn outlines_are_the_true_gap_apart_at_the_scale_of_one_f64() {
    let examples = [(0, Side::Outside), (0, Side::Inside), (1, Side::Outside), (6, Side::Outside)];
    let examples = examples.map(|(example, side)| (example, None, side));
    let kinds = [Kind::Capsule, Kind::Polygon].map(|kind| (0, Some(kind), Side::Outside));
    for (example, kind, side) in examples.into_iter().chain(kinds) {
        let mut case = EXAMPLES[example].case();
        case.apply(Change::Precision(Precision::F64)).unwrap();
        kind.into_iter().for_each(|kind| case.apply(Change::Kind(0, kind)).unwrap());
        case.apply(Change::Tangent(side)).unwrap();
        let (lens, truth) = (Lens::at_contact(&case), case.truth(Reading::Stored(Precision::F64)));
        let [first, second] = [0, 1].map(|shape| {
            clearance(&lens.silhouette(&case, shape, DVec2::ZERO, 20.0 * lens.finest, 0.0))
        });
        assert!(second < 1e-3 * lens.finest, "{example} {kind:?}: {second}");
        let off = (first - truth.clearance().abs()).abs();
        assert!(off < 1e-3 * lens.finest, "{example} {kind:?}: {first}");
    }
}

#[test]
fn the_boundary_is_placed_between_two_f64_values() {
    let case = EXAMPLES[1].case();
    let (lens, gap) = (Lens::at_contact(&case), case.truth(Reading::Stored(Precision::F64)).gap);
    let half = DVec2::splat(5.0 * lens.finest);
    let segments = Contours::new(
        &case,
        &lens,
        crate::lab::question::Measure::Gap,
        [-half, half],
        0.7 * lens.finest,
    )
    .at(0.0);
    assert!(segments.len() > 10);
    assert!(segments.iter().flatten().all(|end| (end.x + gap).abs() < 1e-6 * lens.finest));
}

#[test]
fn the_boundary_of_two_boxes_goes_into_its_corners() {
    let pair = "x1 = 0\ny1 = 0\nw1 = 3\nh1 = 2\nx2 = 3\ny2 = 1\nw2 = 2\nh2 = 2";
    let case = crate::lab::Case::parse(&format!("format = 1\nrecipe = 'box-box'\n[pair]\n{pair}"))
        .unwrap();
    let (lens, step, gap) = (Lens::at_contact(&case), 0.093, crate::lab::question::Measure::Gap);
    let contours = Contours::new(&case, &lens, gap, [-6.0, 6.0].map(DVec2::splat), step);
    let ends = contours.at(0.0).concat();
    for corner in [[2.5, 2.0], [-2.5, 2.0], [-2.5, -2.0], [2.5, -2.0]].map(DVec2::from) {
        let miss = ends.iter().map(|&end| (end + lens.anchor).distance(corner)).fold(1.0, f64::min);
        assert!(miss < step / 8.0, "{miss} from {corner}");
    }
}

#[test]
fn every_cell_is_what_the_case_says_with_the_shape_moved_there() {
    let mut seen = [0; 4];
    let examples = EXAMPLES.iter().map(|example| example.case());
    for (trial, case) in examples.chain(random_cases(3).take(300)).enumerate() {
        let (Ok(judge), precision) = (case.judge(), case.precision()) else { continue };
        // A shape with vertices is rounded afresh at each position, and as-exact has no relation.
        if case.pair().kinds()[1].has_vertices() || case.asks() == crate::lab::Question::AsExact {
            continue;
        }
        let lens = Lens::at_contact(&case);
        let pitch = if trial % 4 == 3 { case.pair().size() / 2.0 } else { 0.0 }.max(lens.finest);
        let axes = [0, 1].map(|k| lens.positions(k, -5.0 * pitch..5.0 * pitch, pitch, precision));
        let places = axes[1].iter().flat_map(|&y| axes[0].iter().map(move |&x| [x, y]));
        for (place, cell) in places.zip(judge.grid(&case.row(), &axes)) {
            let ([x, y], mut moved) =
                (place.map(|v| Typed::of(v, precision).unwrap()), case.clone());
            if moved.apply(Change::Place(1, x, y)).is_ok() {
                let wanted = moved.wanted_of(Reading::Stored(precision));
                assert_eq!(
                    cell,
                    TestOutcome::of(moved.verdict().unwrap(), wanted),
                    "{}",
                    moved.to_toml()
                );
                seen[cell as usize] += 1;
            }
        }
    }
    assert!(seen.iter().all(|&count| count > 10), "{seen:?}");
}

#[test]
fn the_map_marks_a_wrong_time_push_or_response_where_the_case_has_one() {
    for bug in &crate::lab::BUGS[6..] {
        let mut case = Case::default();
        case.paste(bug.source).unwrap();
        let (middle, pitch) = (case.position(0), case.pair().size() / 10.0);
        let axes = [0, 1].map(|k| {
            Vec::from_iter(
                (-40..40).map(|at| case.precision().round(middle[k] + f64::from(at) * pitch)),
            )
        });
        let places = axes[1].iter().flat_map(|&y| axes[0].iter().map(move |&x| DVec2::new(x, y)));
        let (mut flawed, mut unlike) = (0, 0);
        for (place, cell) in places.zip(case.map(&axes).unwrap().cells) {
            let mut moved = case.clone();
            moved.apply(case.move_to(place).unwrap()).unwrap();
            flawed += usize::from(moved.outcome() == Some(TestOutcome::Flawed));
            unlike += usize::from(
                (cell == TestOutcome::Flawed) != (moved.outcome() == Some(TestOutcome::Flawed)),
            );
        }
        // The map is sampled, and may pass over a sliver.
        assert!(flawed > 100 && unlike < flawed / 10, "{}: {unlike} of {flawed}", bug.title);
    }
}

#[test]
fn the_standard_map_is_of_neighbouring_floats() {
    for precision in Precision::ALL {
        let mut case = Case::default();
        case.apply(Change::Precision(precision)).unwrap();
        assert_eq!(standard_map(&case).unwrap().len(), 256 * 256);
        let lens = Lens::at_contact(&case);
        let axis = lens.positions(0, 0.0..100.0 * lens.finest, 0.0, precision);
        assert!(axis.windows(2).all(|two| two[1] == precision.step(two[0], 1)));
    }
}
