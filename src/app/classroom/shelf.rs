//! Which lesson is which, and keeping those that cannot be opened again from where they came.
//!
//! A lesson on disk is its file. A browser cannot come back to a file or a link, so there the text
//! goes on a shelf in storage: a link's under its text's fingerprint, so that no other link replaces
//! it, and a file's under its name and title, so that a newer text of that file does.

use std::path::Path;

use super::logbook::Logbook;
use super::record::{LessonRecord, version_of};
use crate::app::disk::file_stem;
use crate::app::platform::{files, storage};
use crate::lesson::Lesson;
use crate::scene::FILE_BYTES;
use crate::text::{read_file, resolved};

fn text_of(record: &LessonRecord) -> Option<String> {
    read_file(record.path.as_ref()?, FILE_BYTES).ok()
}

/// Gives a lesson the name and the path that the logbook knows it by, and returns its record.
pub fn enrol(lesson: &mut Lesson, logbook: &Logbook) -> LessonRecord {
    let is_from_a_link = lesson.name.is_empty();
    if is_from_a_link {
        // The same for a whole class.
        lesson.name = format!("link-{}", file_stem(&lesson.title));
    }
    let records = &logbook.pages().lessons;
    match (&lesson.path, logbook.shelf()) {
        (Some(_), _) if logbook.record(&lesson.name, &lesson.path).is_some() => {}
        (Some(path), _) if files::ARE_ON_DISK => {
            let mut known = records.iter().filter_map(|record| record.path.as_ref());
            let same = known.find(|known| resolved(known).ok() == resolved(path).ok());
            lesson.path = Some(same.unwrap_or(path).clone());
        }
        (path, Some(shelf)) if is_from_a_link || path.is_some() => {
            shelve(lesson, is_from_a_link, shelf, records)
        }
        _ => {}
    }
    match logbook.record(&lesson.name, &lesson.path) {
        None if is_from_a_link => LessonRecord::of(lesson, inherited(lesson, records).as_ref()),
        earlier => LessonRecord::of(lesson, earlier),
    }
}

fn shelve(lesson: &mut Lesson, is_from_a_link: bool, shelf: &Path, records: &[LessonRecord]) {
    let is_shelved =
        |it: &&LessonRecord| it.path.as_ref().is_some_and(|path| path.starts_with(shelf));
    let mut namesakes = records.iter().filter(is_shelved).filter(|it| it.title == lesson.title);
    let same_text =
        namesakes.clone().find(|it| text_of(it).is_some_and(|text| text == lesson.scene.text()));
    let same_file = namesakes.find(|it| !is_from_a_link && it.name == lesson.name);
    if let Some(known) = same_text.or(same_file) {
        (lesson.name, lesson.path) = (known.name.clone(), known.path.clone());
    } else {
        let folder = version_of(if is_from_a_link { lesson.scene.text() } else { &lesson.title });
        lesson.path = Some(shelf.join(folder).join(format!("{}.toml", lesson.name)));
    }
    // A lesson that cannot be kept still has its own answers. The list says that it has gone.
    lesson.path.iter().for_each(|path| drop(storage::keep(path, lesson.scene.text())));
}

/// A teacher who mends a lesson sends a new link. The answers to the last link of that title go on,
/// where the scene is just as it was.
fn inherited(lesson: &Lesson, records: &[LessonRecord]) -> Option<LessonRecord> {
    let record = records.iter().rfind(|record| record.name == lesson.name)?;
    let earlier = Lesson::parse(&text_of(record)?).ok()?;
    let [then, now] = [&earlier, lesson].map(|lesson| lesson.scene.world());
    let is_same_scene = then.settings() == now.settings()
        && then.initial_bodies() == now.initial_bodies()
        && then.mechanism() == now.mechanism()
        && earlier.case == lesson.case;
    let record = LessonRecord::of(&earlier, Some(record));
    // The earlier link keeps its own record, so what has no step here is not lost.
    let mut record = LessonRecord::of(lesson, Some(&record));
    record.retired.clear();
    is_same_scene.then_some(record)
}
