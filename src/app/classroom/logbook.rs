//! A student's name and progress, kept between runs, and the table of them that a teacher collects.

use std::cmp::Ordering;
use std::path::{Path, PathBuf};

use super::pages::Pages;
use super::record::{Given, LessonRecord, StepRecord};
use super::upgrade::upgrade;
use crate::app::disk::fingerprint;
use crate::app::platform::files::{self, Stamp};
use crate::app::platform::storage;
use crate::export::{Cell, Dialect};
use crate::text;

const FORMAT: u32 = 2;
const LARGEST_FILE: u64 = 64 << 20;
const COLUMNS: &str = "student,lesson,title,step,question,result,prediction,prediction_right,\
    answer,answer_right,attempts,tries,hint,solution_shown,version,id,sentence";

#[derive(Default)]
pub struct Logbook {
    pages: Pages,
    /// There is none where nothing is kept, or where the file could not be read.
    file: Option<PathBuf>,
    /// The file as it was when it was last read.
    stamp: Option<Stamp>,
    /// Where the lessons from links are kept.
    shelf: Option<PathBuf>,
    /// Why progress is not being kept, if it is not.
    pub fault: Option<String>,
}

fn read(file: &Path) -> Result<Pages, String> {
    if !files::exists(file) {
        return Ok(Pages::default());
    }
    let text = text::read_file(file, LARGEST_FILE).map_err(|fault| fault.to_string())?;
    let damaged = |fault| format!("is damaged: {fault}");
    let stored: serde_json::Value = serde_json::from_str(&text).map_err(damaged)?;
    match stored["format"].as_u64().unwrap_or(1).cmp(&FORMAT.into()) {
        Ordering::Less => upgrade(stored).map_err(damaged),
        Ordering::Equal => serde_json::from_value(stored).map_err(damaged),
        Ordering::Greater => Err("is from a newer release".into()),
    }
}

impl Logbook {
    /// A file that cannot be read is left as it is, and this run's progress is then not kept.
    pub fn in_file(file: PathBuf) -> Self {
        let mut logbook = Self {
            shelf: Some(file.with_file_name("lessons")),
            file: Some(file),
            ..Self::default()
        };
        logbook.catch_up();
        logbook
    }

    /// Catches up if another window has written the file, and says whether one has.
    pub fn look(&mut self) -> bool {
        let has_changed = self.file.as_ref().is_some_and(|file| files::stamp(file) != self.stamp);
        if has_changed {
            self.catch_up();
        }
        has_changed
    }

    pub fn catch_up(&mut self) {
        let Some(file) = &self.file else { return };
        self.stamp = files::stamp(file);
        match read(file) {
            Ok(pages) => self.pages = pages,
            Err(fault) => {
                self.give_up(format!("{} {fault}. Move it away to start afresh", file.display()))
            }
        }
    }

    fn give_up(&mut self, why: String) {
        let advice = "Your answers can still be saved from the list of lessons.";
        (self.file, self.fault) =
            (None, Some(format!("Progress will not be kept: {why}. {advice}")));
    }

    pub fn pages(&self) -> &Pages {
        &self.pages
    }

    /// The pages, if they are in no file.
    pub fn unkept(&self) -> Option<&Pages> {
        self.fault.as_ref().map(|_| &self.pages)
    }

    /// Takes back pages that were in no file, unless the file has some by now.
    pub fn take_back(&mut self, unkept: Pages) {
        self.change(|pages| {
            if pages.lessons.is_empty() && pages.turn <= unkept.turn {
                *pages = unkept;
            }
        });
    }

    pub fn shelf(&self) -> Option<&Path> {
        self.shelf.as_deref()
    }

    pub fn record(&self, name: &str, path: &Option<PathBuf>) -> Option<&LessonRecord> {
        self.pages.lessons.iter().find(|record| record.is_of(name, path))
    }

    /// The file is read again first, so that what another window has done is kept.
    pub fn change(&mut self, change: impl FnOnce(&mut Pages)) {
        self.catch_up();
        change(&mut self.pages);
        self.pages.format = FORMAT;
        let Some(file) = &self.file else { return };
        let write = || storage::keep(file, &serde_json::to_string_pretty(&self.pages)?);
        if let Err(fault) = write() {
            self.give_up(match files::ARE_ON_DISK {
                true => crate::export::describe(file, &fault),
                false => fault.to_string(),
            });
        }
    }

    /// Forgets the name and every answer. Lessons from files stay in the list.
    pub fn clear(&mut self) {
        self.change(|pages| {
            pages.student.clear();
            pages.turn += 1;
            for lesson in &mut pages.lessons {
                lesson.steps.fill(StepRecord::default());
                lesson.retired.clear();
            }
        });
    }

    fn fingerprint(&self) -> u64 {
        fingerprint(&self.as_text(Dialect::PLAIN))
    }

    /// Whether there are answers that are in no file for the teacher yet.
    pub fn has_unsaved_answers(&self) -> bool {
        self.rows().len() > 1 && self.pages.saved != self.fingerprint()
    }

    pub fn mark_saved(&mut self) {
        let saved = self.fingerprint();
        self.change(|pages| pages.saved = saved);
    }

    /// The rows as a spreadsheet takes them from the clipboard.
    pub fn as_text(&self, dialect: Dialect) -> String {
        let mut writer = csv::WriterBuilder::new().delimiter(b'\t').from_writer(Vec::new());
        for row in self.rows() {
            // Writing to memory cannot fail.
            let _ = writer.write_record(row.into_iter().map(|cell| dialect.spell(cell)));
        }
        String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into()
    }

    /// A heading, and a row for each step of each lesson that has been begun. Every student's table
    /// has the same columns, so a class's can be pasted one under another.
    pub fn rows(&self) -> Vec<Vec<Cell>> {
        let mut rows = vec![COLUMNS.split(',').map(Cell::text).collect()];
        for lesson in &self.pages.lessons {
            let numbered = lesson.steps.iter().zip(1..).map(|(step, k)| (step, k.to_string()));
            let steps: Vec<_> =
                numbered.chain(lesson.retired.iter().map(|step| (step, String::new()))).collect();
            if steps.iter().any(|(step, _)| step.is_begun()) {
                rows.extend(steps.into_iter().map(|(step, number)| self.row(lesson, step, number)));
            }
        }
        rows
    }

    fn row(&self, lesson: &LessonRecord, step: &StepRecord, number: String) -> Vec<Cell> {
        let yes = |it: bool| if it { "yes" } else { "no" };
        let given = |given: &Option<Given>| match given {
            Some(Given { text, is_right }) => [text.clone(), is_right.map_or("", yes).into()],
            None => Default::default(),
        };
        let result = match step.first_mark {
            Some(mark) => mark.name(),
            None if step.is_begun() => "unfinished",
            None => "not begun",
        };
        let about =
            [&self.pages.student, &lesson.name, &lesson.title, &number, &step.question, result];
        let rest = [
            &step.attempts.to_string(),
            &step.tries.join("; "),
            yes(step.had_hint),
            yes(step.saw_solution),
            &lesson.version,
            &step.id,
            step.sentence.as_deref().unwrap_or_default(),
        ];
        let answers = [&step.first_prediction, &step.first_answer].map(given).concat();
        let cells = about.into_iter().chain(answers.iter().map(String::as_str)).chain(rest);
        let number = |cell: &str| cell.parse().ok().filter(|&number| text::full(number) == cell);
        cells.map(|cell| number(cell).map_or_else(|| Cell::text(cell), Cell::Number)).collect()
    }
}
