//! Starting the window, from the command line or from a page's address, and ending it in good order.

use super::link;
use super::platform::{self, files, page, storage};
use super::shell::App;
use crate::launch::Launch;
use crate::text;

/// Opens the window, and returns when it closes.
pub(crate) fn open(launch: Launch) -> Result<(), String> {
    open_saying(launch, None)
}

/// Shows what the page's address names, or else the default scene and why.
pub fn open_page() -> Result<(), String> {
    let (_, fragment) = page::address().unwrap_or_default();
    let (subject, fault) = match link::open(&fragment) {
        Ok(subject) => (subject, None),
        Err(fault) => (link::open("")?, Some(fault)),
    };
    open_saying(Launch { subject, size: [0, 0], light: false, paused: false, shot: None }, fault)
}

fn open_saying(launch: Launch, fault: Option<String>) -> Result<(), String> {
    platform::check_display()?;
    let (size, is_shot) = (launch.size, launch.shot.is_some());
    files::STAND_IN.into_iter().for_each(text::stand_in_for_the_disk);
    let mut app = App::new(launch, storage::folder().filter(|_| !is_shot));
    fault.into_iter().for_each(|fault| app.desk.notices.error(fault));
    let Some(mut app) = platform::run(app, size, is_shot)? else { return Ok(()) };
    app.files.exports.finish();
    app.desk.recovery.discard_own();
    app.failure.map_or(Ok(()), Err)
}
