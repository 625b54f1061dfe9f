//! A document stays what it was opened as, and is there to come back to.

use std::fs;

use egui::{Event, ImeEvent, Key};

use super::bench::{Bench, CTRL, HEAD_ON, NONE};
use crate::app::link;
use crate::app::platform::{Arrival, Program};
use crate::app::sandbox::{Build, Field};
use crate::app::visit::Visit;
use crate::app::workspace::Mode;
use crate::launch::Subject;
use crate::scene::Scene;
use crate::scene::catalogue::LESSONS;

const STEP: &str = "[lesson]\ntitle = 'Hit'\n\n# Ask first.\n[[step]]\ntext = 'Play.'\ngoal = 'light.vx > 0'\nid = 1\ndrag = []\n";

impl Bench {
    fn visit(&self) -> String {
        serde_json::to_string(&Visit::of(&self.app.desk)).unwrap()
    }

    fn arrive(&mut self, arrival: Arrival) {
        self.app.receive(arrival);
        self.idle(0.1);
    }

    fn with_heavier_ball() -> Self {
        let mut bench = Self::with_file(HEAD_ON);
        bench.select(&[0]);
        bench.set(Field::Mass, 7.0);
        bench
    }
}

#[test]
fn the_scene_of_a_lesson_is_saved_as_a_scene() {
    let (folder, mut bench) = (tempfile::tempdir().unwrap(), Bench::new("empty"));
    for (built_in, path) in
        LESSONS.iter().map(|it| (it, folder.path().join(format!("{}.toml", it.name))))
    {
        bench.app.files.open_built_in(&mut bench.app.desk, built_in);
        let whole = Scene::parse(built_in.text).unwrap().world();
        assert!(
            bench.start() == **whole.initial_bodies()
                && bench.world().settings() == whole.settings()
        );
        assert!(!bench.app.title().starts_with("Untitled"));
        if whole.count() > 0 {
            bench.select(&[0]);
            bench.run(Build::Delete);
        }
        bench.key(CTRL, Key::S);
        bench.save_at(&path);
        assert!(
            matches!(Subject::open(&path), Ok(Subject::Scene(scene, _)) if !scene.has_lesson())
        );
    }
    assert!(
        matches!(Subject::open("impulse".as_ref()), Ok(Subject::Scene(it, _)) if !it.has_lesson())
    );
}

#[test]
fn a_file_whose_lesson_is_broken_opens_as_its_scene_and_keeps_the_lesson_until_that_is_removed() {
    let text = format!("{}{STEP}", HEAD_ON.replace("'light'", "'other'"));
    let mut bench = Bench::with_file(&text);
    bench.assert_shows("line 24: goal");
    bench.assert_shows("no body is named `light`");
    bench.select(&[0]);
    bench.set(Field::Mass, 7.0);
    assert_eq!(bench.saved()[0].mass(), 7.0);
    assert!(fs::read_to_string(bench.path()).unwrap().ends_with(STEP));

    bench.press("Remove the lesson");
    assert!(bench.is_edited() && bench.find("has a mistake").is_none());
    bench.key(CTRL, Key::Z);
    bench.assert_shows("has a mistake");
    bench.key(CTRL, Key::Y);
    assert_eq!(bench.saved()[0].mass(), 7.0);
    assert!(!Scene::load(bench.path()).unwrap().has_lesson());
    assert!(matches!(link::open(&link::to_lesson(&text).unwrap()), Ok(Subject::Scene(..))));
}

#[test]
fn a_lesson_that_is_mended_in_an_editor_can_be_opened_and_gives_its_scene_back() {
    let mut bench = Bench::with_file(&format!("{HEAD_ON}{}", STEP.replace("light", "lihgt")));
    fs::write(bench.path(), format!("{HEAD_ON}{STEP}")).unwrap();
    (0..2).for_each(|_| _ = bench.app.desk.workspace.look_at_files());
    bench.idle(0.1);
    bench.press("Open the lesson");
    bench.assert_shows("Play.");
    bench.press("File");
    bench.press("Copy the scene to the sandbox");
    assert_eq!((bench.app.title().as_str(), bench.world().count()), ("Hit – Tangency", 2));
    assert!(bench.app.desk.workspace.mode == Mode::Sandbox && bench.find("the lesson").is_none());
}

#[test]
fn the_mistake_in_a_lesson_goes_when_an_edit_mends_it() {
    let mut bench = Bench::with_file(&format!("{}{STEP}", HEAD_ON.replace("'light'", "'other'")));
    bench.select(&[1]);
    bench.run(Build::Change(crate::app::sandbox::Change::Name("light".into()), None));
    assert!(bench.find("has a mistake").is_none());
    bench.press("Open the lesson");
    bench.assert_shows("Play.");
}

#[test]
fn a_lesson_that_is_typed_inline_is_taken_out_too() {
    let head = "format = 1 # Mine.\nlesson = { title = 'Hit' }\nstep = [{ text = 'Go.', goal = 'true' }]\n";
    let scene =
        Scene::parse(&HEAD_ON.replace("format = 1\n", head)).unwrap().without_lesson().unwrap();
    assert!(!scene.has_lesson() && scene.world().count() == 2 && scene.text().contains("# Mine."));
}

#[test]
fn text_that_is_still_being_composed_is_seen_and_saved() {
    let mut bench = Bench::with_file(HEAD_ON);
    bench.select(&[0]);
    let field =
        bench.texts.iter().find(|(text, at)| text == "heavy" && at.left() > 980.0).unwrap().1;
    bench.click_on_screen(egui::PointerButton::Primary, field.center(), NONE);
    let composing = |text: &str| ImeEvent::Preedit { text: text.into(), active_range_chars: None };
    for event in [composing("da"), ImeEvent::Commit("Da".into()), composing("q"), composing("qiu")]
    {
        bench.frame(vec![Event::Ime(event)]);
    }
    bench.idle(0.1);
    bench.assert_shows("Daqiu");
    assert_eq!(bench.saved()[0].name(), Some("Daqiu"));
}

#[test]
fn back_returns_to_an_edited_or_a_saved_scene() {
    for (answer, title) in
        [("Don't save", "scene.toml (edited) – Tangency"), ("Save", "scene.toml – Tangency")]
    {
        let mut bench = Bench::with_heavier_ball();
        let built = bench.visit();
        bench.arrive(Arrival::Link("billiards".into()));
        let button = bench.texts.iter().rfind(|(text, _)| text == answer).unwrap().1;
        bench.click_on_screen(egui::PointerButton::Primary, button.center(), NONE);
        assert_eq!(bench.world().count(), 16);
        bench.arrive(Arrival::Visit("sandbox".into(), built));
        assert_eq!((bench.app.title().as_str(), bench.start()[0].mass()), (title, 7.0));
    }
}

#[test]
fn going_back_to_a_scene_that_is_still_open_asks_nothing_and_keeps_its_undo() {
    let mut bench = Bench::with_heavier_ball();
    for back in [Arrival::Visit(String::new(), bench.visit()), Arrival::Link("sandbox".into())] {
        bench.arrive(Arrival::Link("lesson/cradle".into()));
        bench.arrive(back);
        assert!(!bench.app.files.is_asking() && bench.state().can_undo());
        assert_eq!(bench.app.title(), "scene.toml (edited) – Tangency");
    }
}

#[test]
fn a_reload_in_a_lesson_keeps_its_step_the_scene_and_the_case() {
    let mut bench = Bench::with_heavier_ball();
    bench.arrive(Arrival::Link("lab/seam".into()));
    let case = bench.app.desk.workspace.lab.case().clone();
    bench.arrive(Arrival::Link("lesson/cradle".into()));
    bench.key(NONE, Key::PageDown);

    let mut reloaded = Bench::showing(Subject::Sandbox, None);
    let visit: Visit = serde_json::from_str(&bench.visit()).unwrap();
    visit.resume(&mut reloaded.app.files, &mut reloaded.app.desk).unwrap();
    reloaded.idle(0.1);
    reloaded.assert_shows("2 of ");
    assert_eq!(*reloaded.app.desk.workspace.lab.case(), case);
    reloaded.key(CTRL, Key::Num1);
    assert_eq!(reloaded.app.title(), "scene.toml (edited) – Tangency");
    assert_eq!(reloaded.start()[0].mass(), 7.0);
}

#[test]
fn an_error_goes_with_its_cause() {
    let mut bench = Bench::with_file(HEAD_ON);
    bench.select(&[0]);
    for (typed, has_error) in [("heavy", true), ("1,5", false)] {
        bench.type_in("mass", typed);
        bench.key(NONE, Key::Enter);
        assert_eq!(!bench.errors().is_empty(), has_error);
    }
    bench.key(CTRL, Key::S);

    // A file that has gone is still gone after an edit, or after other news.
    fs::remove_file(bench.path()).unwrap();
    (0..2).for_each(|_| _ = bench.app.desk.workspace.look_at_files());
    bench.idle(0.1);
    bench.set(Field::Mass, 3.0);
    bench.app.desk.notices.info("News");
    assert!(bench.errors().contains("no longer on disk"));
    bench.key(CTRL, Key::S);
    assert_eq!(bench.errors(), "");
}

#[test]
fn only_a_scene_with_a_file_is_told_to_edit_it() {
    assert!(Bench::new("impulse").find("Edit the file").is_none());
    Bench::with_file(HEAD_ON).assert_shows("Edit the file");
}

#[test]
fn a_csv_is_never_only_a_header_and_is_spelt_as_chosen() {
    let mut bench = Bench::with_file(&HEAD_ON.replace("'light'", "'a;=1+1;'"));
    let export =
        |bench: &mut Bench| ["File", "Export", "Impacts as CSV…"].map(|it| bench.press(it));
    export(&mut bench);
    assert!(bench.errors().contains("no impacts") && !bench.app.files.is_asking());
    bench.key(NONE, Key::N);
    assert_eq!(bench.errors(), "");
    export(&mut bench);
    bench.idle(0.1);
    ["semicolons", "1,5"].into_iter().for_each(|choice| bench.press(choice));
    let save = bench.texts.iter().rfind(|(text, _)| text == "Save").unwrap().1;
    bench.click_on_screen(egui::PointerButton::Primary, save.center(), NONE);
    bench.app.files.exports.finish();
    let text = fs::read_to_string(bench.path().with_file_name("impacts.csv")).unwrap();
    assert!(text.contains("\n2;heavy;\"a;=1+1;\";0;0;1;0;5,33333"), "{text}");
}
