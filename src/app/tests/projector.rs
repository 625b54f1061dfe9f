//! What a class sees on a small projector.

use egui::{Color32, Key, Rect, Shape, Vec2, vec2};

use super::bench::{Bench, NONE};
use super::student::Student;
use crate::app::sandbox::{Look, Time};
use crate::app::ui::{LEAST_CONTRAST, Theme, contrast, fonts, icons};
use crate::launch::Subject;
use crate::lesson::Aid;
use crate::scene::catalogue::LESSONS;

const SIZES: [Vec2; 2] = [vec2(1024.0, 768.0), vec2(1366.0, 768.0)];

fn present(bench: &mut Bench, size: Vec2, light: bool) {
    bench.size = size;
    bench.key(NONE, Key::F5);
    if light {
        bench.key(NONE, Key::T);
    }
    bench.idle(0.2);
}

fn flattened(shape: &Shape) -> Vec<&Shape> {
    match shape {
        Shape::Vec(shapes) => shapes.iter().flat_map(flattened).collect(),
        shape => vec![shape],
    }
}

/// Whether some text is wholly on show: not scrolled away, cut short or off the screen.
fn is_whole(bench: &Bench, words: &str) -> bool {
    let screen = bench.context.content_rect();
    bench.shapes.iter().any(|clipped| {
        flattened(&clipped.shape).into_iter().any(|shape| {
            let Shape::Text(text) = shape else { return false };
            let room = clipped.clip_rect.intersect(screen).expand(1.0);
            text.galley.text().contains(words)
                && !text.galley.elided
                && room.contains_rect(shape.visual_bounding_rect())
        })
    })
}

/// Each text whose contrast with the boxes under it is too low. One that is greyed out is let off.
fn faint_texts(bench: &Bench, theme: &Theme) -> Vec<String> {
    let (mut boxes, mut faint) = (Vec::<(Rect, Color32)>::new(), Vec::new());
    for clipped in &bench.shapes {
        for shape in flattened(&clipped.shape) {
            let text = match shape {
                Shape::Rect(it) => {
                    boxes.push((it.rect.intersect(clipped.clip_rect), it.fill));
                    continue;
                }
                Shape::Text(text) if text.opacity_factor == 1.0 => text,
                _ => continue,
            };
            let at = shape.visual_bounding_rect().center();
            let under = boxes.iter().filter(|(rect, _)| rect.contains(at));
            let background = under.fold(theme.canvas, |below, (_, fill)| below.blend(*fill));
            for section in
                text.galley.job.sections.iter().filter(|_| clipped.clip_rect.contains(at))
            {
                let own = Some(section.format.color).filter(|&it| it != Color32::PLACEHOLDER);
                let colour = text.override_text_color.or(own).unwrap_or(text.fallback_color);
                let ratio = contrast(background.blend(colour), background);
                if ratio < LEAST_CONTRAST && text.galley.text() != icons::CARET_LEFT {
                    faint.push(format!("{ratio:.1} for “{}”", text.galley.text()));
                }
            }
        }
    }
    faint
}

/// What is wrong with the canvas and its controls.
fn flaws(bench: &mut Bench) -> Vec<String> {
    let Some(sandbox) = bench.app.desk.workspace.sandbox() else { return Vec::new() };
    let (view, window) = (&sandbox.state.view, bench.context.content_rect());
    let (canvas, has_dock, has_legend) =
        (view.camera().rect, view.shows_dock(), view.shows(Aid::Legend));
    // The dock lies between the canvas and the transport, and is part of what the class looks at.
    let picture = if has_dock { canvas.with_max_y(window.bottom() - 60.0) } else { canvas };
    let share = picture.area() / window.area();
    let words = ["separate", "touching", "overlapping", "contained"].into_iter();
    let mut flaws: Vec<_> =
        words.filter(|word| has_legend && !is_whole(bench, word)).map(String::from).collect();
    flaws.extend(
        (canvas.height() < 0.6 * picture.height()).then(|| "a dock that is too high".into()),
    );
    // The timeline lies between the speed and the clock.
    let bottom = bench.context.content_rect().bottom() - 70.0;
    let bar = |end: &str| {
        bench.texts.iter().find(|it| it.0.ends_with(end) && it.1.top() > bottom).unwrap().1
    };
    let timeline = (bar("s").left() - bar("×").right() - 100.0) * bench.context.zoom_factor();
    flaws.extend((timeline < 200.0).then(|| format!("a timeline of {timeline} pixels")));
    flaws.extend((share <= 0.5).then(|| format!("a canvas of {share}")));
    flaws
}

fn every_step(size: Vec2, light: bool) {
    let mut faults = Vec::new();
    for lesson in LESSONS {
        let mut student = Student::at(lesson.name, 0);
        present(&mut student.bench, size, light);
        for step in 0..student.room().record.steps.len() {
            student.go_to(step);
            student.bench.idle(0.1);
            let mut look = |student: &mut Student, texts: &[String]| {
                let question = student.room().wording.text.clone();
                let plain = texts
                    .iter()
                    .chain([&question])
                    .map(|text| fonts::marked_up(text, 1.0, Color32::WHITE).text)
                    .collect::<Vec<_>>();
                let hidden = plain
                    .iter()
                    .flat_map(|text| text.split("\n\n"))
                    .filter(|it| !is_whole(&student.bench, it));
                let mut found: Vec<String> = hidden.map(|text| format!("hidden: {text}")).collect();
                found.extend(flaws(&mut student.bench));
                found.extend(faint_texts(&student.bench, Theme::of(light)));
                faults.extend(
                    found.into_iter().map(|it| format!("{} {}: {it}", lesson.name, step + 1)),
                );
            };
            let choices = student.room().wording.choices.clone();
            look(&mut student, &choices);
            student.room().predict(0);
            student.room().answer("123");
            student.bench.idle(0.1);
            let task = student.room().wording.task.clone();
            look(&mut student, &[task]);
            [Key::H; 2].into_iter().for_each(|key| student.bench.key(NONE, key));
            while student.mark().is_none() {
                student.state().advance(0.1, None);
                student.room().update(false);
            }
            student.room().answer("A sentence.");
            student.bench.idle(0.5);
            let mut texts = vec![student.room().round().outcome.clone().unwrap().explanation];
            texts.extend(student.step().show.contains(&Aid::Books).then(|| "Now".into()));
            texts.extend(student.step().show.contains(&Aid::Table).then(|| "total".into()));
            look(&mut student, &texts);
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
#[ignore = "a long run"]
fn every_step_fits_1024_by_768_in_the_light_theme() {
    every_step(SIZES[0], true);
}

#[test]
#[ignore = "a long run"]
fn every_step_fits_1366_by_768_in_the_dark_theme() {
    every_step(SIZES[1], false);
}

#[test]
#[ignore = "a long run"]
fn the_books_are_whole_beside_the_scene_and_all_text_can_be_read() {
    for (size, light) in SIZES.into_iter().flat_map(|size| [(size, true), (size, false)]) {
        let mut bench = Bench::new("ramp");
        bench.select(&[bench.world().count() - 1]);
        if light {
            bench.key(NONE, Key::T);
        }
        bench.idle(0.2);
        assert_eq!(faint_texts(&bench, Theme::of(light)), [""; 0]);
        present(&mut bench, size, false);
        for aid in
            [Aid::EnergyPlot, Aid::MomentumPlot, Aid::Books, Aid::Values, Aid::MomentumDiagram]
        {
            bench.run(Look::Aid(aid, true));
        }
        bench.run(Time::Seek(4.0));
        for row in ["At the start", "Walls", "Gravity", "Friction", "Now", "py"] {
            assert!(is_whole(&bench, row), "{row}");
        }
        assert_eq!(flaws(&mut bench), [""; 0]);
        assert_eq!(faint_texts(&bench, Theme::of(light)), [""; 0]);

        for subject in [Subject::Lessons, Subject::Lab, Subject::open("welcome".as_ref()).unwrap()]
        {
            let mut bench = Bench::showing(subject, None);
            present(&mut bench, size, light);
            bench.key(NONE, Key::N);
            bench.idle(0.5);
            assert_eq!(faint_texts(&bench, Theme::of(light)), [""; 0]);
        }
    }
}
