//! Files: asking before a loss, following the disk, drafts and exports.

use std::fs;

use egui::Key;

use super::bench::{Bench, CTRL, HEAD_ON, NONE};
use crate::app::platform::Program;
use crate::app::recovery::Recovery;
use crate::app::sandbox::{Build, Change, Export, Field, Time, export};

/// Writes the bench's file as another program would, and lets the window notice.
fn write_beside(bench: &mut Bench, text: &str) {
    fs::write(bench.path(), text).unwrap();
    (0..2).for_each(|_| _ = bench.app.desk.workspace.look_at_files());
    bench.idle(0.1);
}

#[test]
fn a_changed_file_reloads_and_a_half_typed_one_changes_nothing() {
    let mut bench = Bench::with_file(HEAD_ON);
    write_beside(&mut bench, &HEAD_ON.replace("mass = 2", "mass = 25"));
    assert_eq!((bench.world().body(0).mass(), bench.is_edited()), (25.0, false));
    write_beside(&mut bench, &HEAD_ON.replace("mass = 2", "mass =\u{a0}3"));
    assert!(
        bench.errors().contains("line 10") && bench.errors().contains("no-break space"),
        "{}",
        bench.errors()
    );
    assert_eq!(bench.world().body(0).mass(), 25.0);
    bench.key(CTRL, Key::S);
    bench.assert_shows("has changed on disk");
    bench.key(NONE, Key::Escape);
    write_beside(&mut bench, &HEAD_ON.replace("mass = 2", "mass = 3"));
    assert_eq!((bench.world().body(0).mass(), bench.errors()), (3.0, String::new()));
}

#[test]
fn a_file_that_changes_under_unsaved_edits_is_asked_about() {
    let theirs = HEAD_ON.replace("light", "from the editor");
    for (answer, mass_here, mass_on_disk) in
        [("Cancel", 7.0, "2"), ("Overwrite it", 7.0, "7"), ("Load the file", 2.0, "2")]
    {
        let mut bench = Bench::with_file(HEAD_ON);
        bench.select(&[0]);
        bench.set(Field::Mass, 7.0);
        write_beside(&mut bench, &theirs);
        bench.key(CTRL, Key::S);
        assert_eq!(fs::read_to_string(bench.path()).unwrap(), theirs);
        bench.press(answer);
        assert_eq!(bench.world().body(0).mass(), mass_here);
        assert!(
            fs::read_to_string(bench.path()).unwrap().contains(&format!("mass = {mass_on_disk}"))
        );
    }
}

#[test]
fn a_scene_whose_file_has_gone_is_unsaved_until_the_file_is_back() {
    let mut bench = Bench::with_file(HEAD_ON);
    fs::remove_file(bench.path()).unwrap();
    (0..2).for_each(|_| _ = bench.app.desk.workspace.look_at_files());
    bench.idle(0.1);
    assert!(bench.errors().contains("no longer on disk"));
    bench.app.close_requested();
    assert!(!bench.app.is_finished());
    bench.idle(0.1);
    bench.key(NONE, Key::Escape);
    write_beside(&mut bench, &HEAD_ON.replace("mass = 2", "mass = 25"));
    bench.app.close_requested();
    assert!(bench.world().body(0).mass() == 25.0 && bench.app.is_finished());
}

#[test]
fn our_own_save_is_no_change_on_disk() {
    let mut bench = Bench::with_file(&format!("\u{feff}{}", HEAD_ON.replace('\n', "\r\n")));
    bench.select(&[0]);
    for mass in [7.0, 8.0] {
        bench.set(Field::Mass, mass);
        assert_eq!(bench.saved()[0].mass(), mass);
    }
    bench.play(0.5);
    (0..2).for_each(|_| _ = bench.app.desk.workspace.look_at_files());
    bench.idle(0.1);
    assert!(bench.world().time() > 0.0);
}

#[test]
fn unsaved_edits_are_asked_about_and_a_bad_file_changes_nothing() {
    let mut bench = Bench::with_file(HEAD_ON);
    let bad = bench.path().with_file_name("bad.toml");
    fs::write(&bad, "format = 1\n[world]\ndt = 0").unwrap();
    bench.select(&[1]);
    bench.run(Build::Delete);
    bench.app.files.open_file(&mut bench.app.desk, &bad);
    assert!(bench.errors().contains("line 3: dt"));
    bench.play(0.5);
    bench.app.close_requested();
    bench.idle(0.1);
    assert!(!bench.app.is_finished() && bench.app.files.is_asking());
    bench.key(NONE, Key::Escape);
    assert!(!bench.app.files.is_asking() && bench.world().count() == 1);

    bench.app.close_requested();
    bench.idle(0.1);
    bench.key(NONE, Key::Enter);
    let text = fs::read_to_string(bench.path()).unwrap();
    assert!(
        bench.app.is_finished() && text.contains("[-7, 0]") && !text.contains("light"),
        "{text}"
    );
}

#[test]
fn the_start_survives_a_kill_and_is_not_offered_to_a_second_window() {
    let (folder, file) = (tempfile::tempdir().unwrap(), Bench::with_file(HEAD_ON));
    let open = || {
        let mut bench = Bench::new(file.path());
        bench.app.desk.recovery = Recovery::in_folder(folder.path().into());
        bench.idle(0.1);
        bench
    };
    let mut first = open();
    first.play(1.0);
    first.select(&[0]);
    first.set(Field::Mass, 7.0);
    first.idle(1.0);
    first.app.desk.recovery.finish_writing();
    assert!(open().find("Restore").is_none());
    let start = first.start();
    drop(first);

    let mut second = open();
    second.press("Restore");
    assert!(second.start() == start && second.is_edited());
    second.key(CTRL, Key::S);
    assert!(fs::read_to_string(file.path()).unwrap().contains("mass = 7"));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn a_draft_of_the_first_release_is_restored_and_asks_before_replacing_its_file() {
    let (folder, mut bench) = (tempfile::tempdir().unwrap(), Bench::with_file(HEAD_ON));
    fs::write(folder.path().join("1-2-0.toml"), HEAD_ON.replace("mass = 2", "mass = 7")).unwrap();
    fs::write(folder.path().join("1-2-0.source"), bench.path().to_str().unwrap()).unwrap();
    bench.app.desk.recovery = Recovery::in_folder(folder.path().into());
    bench.idle(0.1);
    bench.press("Restore");
    assert_eq!(bench.world().body(0).mass(), 7.0);
    bench.key(CTRL, Key::S);
    bench.assert_shows("Overwrite it");
}

#[test]
fn an_export_covers_the_run_across_edits() {
    let (folder, mut bench) = (tempfile::tempdir().unwrap(), Bench::new("pi"));
    bench.run(Time::Seek(2.0));
    bench.select(&[0]);
    bench.run(Build::Change(Change::Name("=1+1".into()), None));
    bench.run(Time::Seek(9.0));
    let path = folder.path().join("impacts.csv");
    export(
        bench.state().playback.timeline(),
        Export::Impacts,
        crate::export::Dialect::PLAIN,
        &path,
    )
    .unwrap();
    let text = fs::read_to_string(path).unwrap();
    assert_eq!(text.lines().count() as u64, 1 + bench.world().collisions());
    assert!(text.contains(",small,") && text.contains(",'=1+1,"), "{text}");
}

#[test]
fn the_gallery_has_a_card_for_each_scene_and_opens_it() {
    let mut bench = Bench::new("welcome");
    bench.press("Scenes");
    for built_in in crate::scene::catalogue::SCENES {
        let scene = crate::scene::Scene::parse(built_in.text).unwrap();
        assert!(scene.about().tips.len() >= 3, "{}", built_in.name);
        bench.assert_shows(scene.about().title.as_deref().unwrap());
    }
    bench.press("Billiards");
    assert_eq!(bench.world().count(), 16);
}
