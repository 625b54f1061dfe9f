//! Starting the window, from the command line or from a page's address, and ending it in good order.

use super::link;
use super::platform::{self, files, page, storage};
use super::shell::App;
use super::visit::Visit;
use crate::export::Dialect;
use crate::launch::{Launch, Subject};
use crate::text;

/// Opens the window, and returns when it closes.
pub(crate) fn open(launch: Launch) -> Result<(), String> {
    open_and(launch, |_| {})
}

/// Shows what the page had open before a reload; or what its address names; or else the default
/// scene and why.
pub fn open_page() -> Result<(), String> {
    let visit = page::visit().and_then(|visit| serde_json::from_str::<Visit>(&visit).ok());
    let (_, fragment) = page::address().unwrap_or_default();
    let (subject, fault) = match visit.is_none().then(|| link::open(&fragment)) {
        Some(Ok(subject)) => (subject, None),
        opened => (Subject::Sandbox, opened.and_then(Result::err)),
    };
    let launch = Launch { subject, size: [0, 0], light: false, paused: false, shot: None };
    open_and(launch, |app| {
        let resumed = visit.and_then(|visit| visit.resume(&mut app.files, &mut app.desk).err());
        fault.or(resumed).into_iter().for_each(|fault| app.desk.notices.error(fault));
    })
}

fn open_and(launch: Launch, prepare: impl FnOnce(&mut App)) -> Result<(), String> {
    platform::check_display()?;
    let (size, is_shot) = (launch.size, launch.shot.is_some());
    files::STAND_IN.into_iter().for_each(text::stand_in_for_the_disk);
    let mut app = App::new(launch, storage::folder().filter(|_| !is_shot));
    let [decimal_mark, list_separator] = platform::marks_of_the_region();
    app.files.exports.dialect = Dialect::for_spreadsheets(decimal_mark, list_separator);
    prepare(&mut app);
    let Some(mut app) = platform::run(app, size, is_shot)? else { return Ok(()) };
    app.files.exports.finish();
    app.desk.recovery.discard_own();
    app.failure.map_or(Ok(()), Err)
}
