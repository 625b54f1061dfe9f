//! What a logbook's file holds: a student's name, and a record of each lesson.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::record::LessonRecord;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Pages {
    pub(super) format: u32,
    pub student: String,
    /// How many times a new student has started. A lesson belongs to the turn that it was opened in.
    pub turn: u64,
    /// The fingerprint of the answers as they were last saved for the teacher.
    pub(super) saved: u64,
    pub lessons: Vec<LessonRecord>,
}

impl Pages {
    pub fn record_mut(&mut self, name: &str, path: &Option<PathBuf>) -> Option<&mut LessonRecord> {
        self.lessons.iter_mut().find(|record| record.is_of(name, path))
    }
}
