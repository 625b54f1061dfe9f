//! Small screens: the canvas comes first, nothing is cut off, and a finger can hit every control.

use egui::{Key, Rect, Vec2, vec2};

use super::bench::{Bench, CTRL, HEAD_ON, NONE};
use super::student::Student;
use crate::app::actions::Action;
use crate::app::sandbox::{Look, Tab};
use crate::app::ui::{FINGER, icons};
use crate::launch::Subject;
use crate::scene::catalogue::LESSONS;

const PHONES: [Vec2; 3] = [vec2(360.0, 640.0), vec2(390.0, 720.0), vec2(720.0, 360.0)];

/// The texts that can be seen, each cut to what its panel lets show.
fn visible_texts(bench: &Bench) -> Vec<(String, Rect, Rect)> {
    let texts = bench.shapes.iter().filter_map(|clipped| match &clipped.shape {
        egui::Shape::Text(text) if !text.galley.text().trim().is_empty() => {
            let rect = clipped.shape.visual_bounding_rect();
            Some((text.galley.text().to_owned(), rect, rect.intersect(clipped.clip_rect)))
        }
        _ => None,
    });
    texts.filter(|(.., seen)| seen.is_positive()).collect()
}

/// Each text that runs off a side of the screen, and each control that is too small for a finger.
fn flaws(bench: &Bench) -> Vec<String> {
    let width = egui::Rangef::new(-0.5, bench.size.x + 0.5);
    let texts = visible_texts(bench);
    let cut =
        texts.iter().filter(|(_, it, _)| !width.contains(it.left()) || !width.contains(it.right()));
    let small = bench.controls().into_iter().filter(|it| it.size().min_elem() < FINGER - 0.5);
    let named = |control: Rect| {
        let text = texts.iter().find(|(_, it, _)| control.contains(it.center()));
        format!("{:?} is small: {control}", text.map(|it| &it.0))
    };
    cut.map(|(text, rect, _)| format!("{text} is cut: {rect}")).chain(small.map(named)).collect()
}

fn canvas_share(bench: &mut Bench) -> f32 {
    let canvas = bench.app.desk.workspace.sandbox().unwrap().state.view.camera().rect;
    canvas.area() / (bench.size.x * bench.size.y)
}

#[test]
#[ignore = "a long run"]
fn on_a_phone_the_canvas_comes_first_and_each_sheet_and_dialog_fits() {
    type NamedAction = (&'static str, fn(&mut Bench));
    let steps: [NamedAction; 13] = [
        ("a body", |bench| bench.click([-7.0, 0.0], NONE)),
        ("the world", |bench| bench.run(Look::Tab(Tab::World))),
        ("the table", |bench| bench.press(icons::CHART_LINE)),
        ("a plot", |bench| bench.run(Look::Aid(crate::lesson::Aid::EnergyPlot, true))),
        ("the card", |bench| bench.key(NONE, Key::N)),
        ("a close-up", |bench| bench.key(NONE, Key::E)),
        ("the menu", |bench| bench.press(icons::LIST)),
        ("Show", |bench| bench.press("Show")),
        ("more tools", |bench| bench.press(icons::DOTS_THREE)),
        ("the gallery", |bench| bench.app.gallery.is_open = true),
        ("an animation", |bench| bench.app.pending.push(Action::ExportAnimation)),
        ("a file", |bench| bench.app.pending.push(Action::SaveAs)),
        ("a question", |bench| {
            bench.state().document.mark_unsaved();
            bench.key(CTRL, Key::Q);
        }),
    ];
    let mut faults = Vec::new();
    for size in PHONES {
        for (name, step) in steps {
            let mut bench = Bench::with_file(HEAD_ON).resized(size);
            assert!(canvas_share(&mut bench) > 0.55, "{size}");
            step(&mut bench);
            bench.idle(2.0);
            assert!(canvas_share(&mut bench) > 0.3, "{name} at {size}");
            faults.extend(flaws(&bench).into_iter().map(|it| format!("{name} at {size}: {it}")));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_tap_opens_the_sheet_and_a_drag_does_not_move_the_canvas() {
    let mut bench = Bench::with_file(HEAD_ON).resized(PHONES[1]);
    let canvas = bench.state().view.camera().rect;
    // The ball is 11 points in radius, and this is 10 points beside it.
    let beside = bench.on_screen([-7.0, 1.9]);
    bench.drag_on_screen(beside, beside + vec2(0.0, 40.0), NONE, 0.0);
    assert!(bench.start()[0].position().y < -3.0 && bench.find("velocity").is_none());
    assert_eq!(bench.state().view.camera().rect.bottom(), canvas.bottom());
    bench.click([3.0, 0.0], NONE);
    bench.assert_shows("velocity");
    bench.click([10.0, -7.0], NONE);
    assert!(bench.find("velocity").is_none());
}

#[test]
fn every_lesson_opens_on_a_phone_with_a_canvas_and_controls_for_fingers() {
    let mut faults = Vec::new();
    for (lesson, size) in
        LESSONS.iter().flat_map(|lesson| [(lesson, PHONES[0]), (lesson, PHONES[2])])
    {
        let mut bench = Student::at(lesson.name, 0).bench.resized(size);
        if bench.app.desk.workspace.sandbox().is_some() {
            let has_dock = bench.app.desk.workspace.sandbox().unwrap().state.view.shows_dock();
            assert!(
                canvas_share(&mut bench) > if has_dock { 0.24 } else { 0.35 },
                "{} at {size}",
                lesson.name
            );
        }
        faults
            .extend(flaws(&bench).into_iter().map(|it| format!("{} at {size}: {it}", lesson.name)));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
#[ignore = "a long run"]
fn the_lab_does_not_overlap_itself_on_a_phone() {
    for (size, tab) in PHONES
        .into_iter()
        .flat_map(|size| ["Case", "Picture", "Search", "Trace", "Advice"].map(|tab| (size, tab)))
    {
        let mut bench = Bench::showing(Subject::Lab, None).resized(size);
        bench.app.desk.workspace.lab.wait_for_results();
        bench.idle(0.2);
        let button = bench.texts.iter().find(|(text, _)| text == tab).unwrap().1;
        bench.click_on_screen(egui::PointerButton::Primary, button.center(), NONE);
        let texts = visible_texts(&bench);
        for (place, (text, _, seen)) in texts.iter().enumerate() {
            let meets =
                texts[..place].iter().find(|(.., other)| other.shrink(1.0).intersects(*seen));
            assert_eq!(meets.map(|it| &it.0), None, "{text}, in {tab} at {size}");
            assert!(seen.right() <= size.x, "{text}, in {tab} at {size}");
        }
    }
}
