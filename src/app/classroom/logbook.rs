//! A student's name and progress, kept between runs, and the table of them that a teacher collects.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::record::{Given, LessonRecord, Mark, StepRecord};
use crate::app::platform::{files, storage};
use crate::text::{self, spreadsheet_text};

const FORMAT: u32 = 1;
const LARGEST_FILE: u64 = 64 << 20;
const COLUMNS: &str = "student,lesson,title,step,question,result,prediction,prediction_right,\
    answer,answer_right,attempts,tries,hint,solution_shown";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Pages {
    format: u32,
    pub student: String,
    pub lessons: Vec<LessonRecord>,
}

#[derive(Default)]
pub struct Logbook {
    pages: Pages,
    /// There is none where nothing is kept, or where the file could not be read.
    file: Option<PathBuf>,
    /// Something to tell the student, once.
    pub fault: Option<String>,
}

fn read(file: &Path) -> Result<Pages, String> {
    if !files::exists(file) {
        return Ok(Pages::default());
    }
    let text = text::read_file(file, LARGEST_FILE).map_err(|fault| fault.to_string())?;
    match serde_json::from_str::<Pages>(&text) {
        Ok(pages) if pages.format <= FORMAT => Ok(pages),
        Ok(_) => Err("is from a newer release".into()),
        Err(fault) => Err(format!("is damaged: {fault}")),
    }
}

impl Logbook {
    /// A file that cannot be read is left as it is, and this run's progress is then not kept.
    pub fn in_file(file: PathBuf) -> Self {
        let mut logbook = Self { file: Some(file), ..Self::default() };
        logbook.catch_up();
        logbook
    }

    fn catch_up(&mut self) {
        let Some(file) = &self.file else { return };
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
            self.give_up(crate::export::describe(file, &fault));
        }
    }

    pub fn keep(&mut self, record: &LessonRecord) {
        let is_same = |other: &LessonRecord| other.is_of(&record.name, &record.path);
        self.change(|pages| match pages.lessons.iter().position(is_same) {
            Some(place) => pages.lessons[place] = record.clone(),
            None => pages.lessons.push(record.clone()),
        });
    }

    /// Forgets the name and every answer. Lessons from files stay in the list.
    pub fn clear(&mut self) {
        self.change(|pages| {
            pages.student.clear();
            for lesson in &mut pages.lessons {
                lesson.steps.fill(StepRecord::default());
                lesson.retired.clear();
            }
        });
    }

    /// A heading, and a row for each step of each lesson that has been begun. Every student's table
    /// has the same columns, so a class's can be pasted one under another.
    pub fn rows(&self) -> Vec<Vec<String>> {
        let mut rows = vec![COLUMNS.split(',').map(String::from).collect()];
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

    fn row(&self, lesson: &LessonRecord, step: &StepRecord, number: String) -> Vec<String> {
        let yes = |it: bool| if it { "yes" } else { "no" };
        let given = |given: &Option<Given>| match given {
            Some(Given { text, is_right }) => [text.clone(), is_right.map_or("", yes).into()],
            None => Default::default(),
        };
        let result = match step.first_mark {
            Some(Mark::Passed) => "passed",
            Some(Mark::Mispredicted) => "wrong prediction",
            Some(Mark::Shown) => "shown",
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
        ];
        let answers = [&step.first_prediction, &step.first_answer].map(given).concat();
        let cells = about.into_iter().chain(answers.iter().map(String::as_str)).chain(rest);
        // A negative number stays a number.
        let is_number = |cell: &str| cell.parse().is_ok_and(f64::is_finite);
        cells
            .map(|cell| if is_number(cell) { cell.into() } else { spreadsheet_text(cell).into() })
            .collect()
    }
}
