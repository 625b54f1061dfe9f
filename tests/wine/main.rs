//! The Windows build under Wine. `.ci/windows` builds it, and runs these with `TANGENCY_EXE` naming
//! it and `WINEPREFIX` set.
#![cfg(all(feature = "window", target_os = "linux"))]

#[path = "../window/desktop.rs"]
mod desktop;
#[path = "../window/neighbour.rs"]
mod neighbour;
#[path = "../window/using.rs"]
mod using;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use desktop::{Desktop, wait_for};

pub struct System {
    program: PathBuf,
    /// A locale, and the folder that it was compiled into.
    locale: Option<(String, PathBuf)>,
}

impl System {
    fn new() -> Self {
        let program = std::env::var_os("TANGENCY_EXE").expect("TANGENCY_EXE is set").into();
        Self { program, locale: None }
    }

    /// Wine 8 gives a layout's keys the codes that Windows does only in that country's 8-bit locale.
    fn expect_layout(&mut self, layout: &str, folder: &Path) {
        let (country, encoding) = match layout {
            "de" => ("de_DE", "ISO-8859-1"),
            "fr" => ("fr_FR", "ISO-8859-1"),
            "ru" => ("ru_RU", "KOI8-R"),
            _ => return,
        };
        let name = format!("{country}.{encoding}");
        let mut compiler = Command::new("localedef");
        compiler.args(["-i", country, "-f", encoding]).arg(folder.join(&name));
        assert!(compiler.status().unwrap().success());
        self.locale = Some((name, folder.into()));
    }

    fn tangency(&self, desktop: &Desktop, line: &str) -> Command {
        let mut command = desktop.command("wine", "");
        command.arg(&self.program).args(line.split_whitespace());
        if let Some((name, folder)) = &self.locale {
            command.env("LC_ALL", name).env("LOCPATH", folder);
        }
        command
    }
}

/// Wine's server is tied to one display, and the next test has another.
impl Drop for System {
    fn drop(&mut self) {
        for order in ["--kill", "--wait"] {
            Command::new("wineserver").arg(order).status().ok();
        }
        // A window that was killed leaves a draft, which the next would offer.
        let users =
            PathBuf::from(std::env::var_os("WINEPREFIX").unwrap_or_default()).join("drive_c/users");
        for user in fs::read_dir(users).into_iter().flatten().flatten() {
            fs::remove_dir_all(user.path().join("AppData/Roaming/tangency")).ok();
        }
    }
}

#[test]
#[ignore = "needs Wine"]
fn runs_end_with_the_same_bytes_as_on_linux() {
    let desktop = Desktop::new();
    for scene in ["billiards", "pinball", "bowl"] {
        let line = format!("run {scene} --time 1 --json");
        let here = desktop.output(env!("CARGO_BIN_EXE_tangency"), &line);
        let there = desktop.tangency(&line).output().unwrap().stdout;
        assert!(
            here.contains("bodies") && String::from_utf8_lossy(&there).trim() == here,
            "{scene}"
        );
    }
}

#[test]
#[ignore = "needs Wine"]
fn a_shot_is_the_picture_that_linux_draws() {
    let desktop = Desktop::new();
    desktop.output(env!("CARGO_BIN_EXE_tangency"), "shot welcome --time 1 --output here.png");
    assert!(
        desktop.tangency("shot welcome --time 1 --output there.png").status().unwrap().success()
    );
    assert!(desktop.picture("here.png") == desktop.picture("there.png"));
}

#[test]
#[ignore = "needs Wine"]
fn the_window_is_scaled_with_the_screen() {
    /// The setting is the prefix's, so it is put back however the test ends.
    struct Scaled<'a>(&'a Desktop);
    impl Scaled<'_> {
        fn set(&self, dots_per_inch: u32) {
            let mut registry = self.0.command("wine", "reg add");
            registry.args([
                r"HKCU\Control Panel\Desktop",
                "/v",
                "LogPixels",
                "/t",
                "REG_DWORD",
                "/f",
                "/d",
            ]);
            assert!(registry.arg(dots_per_inch.to_string()).status().unwrap().success());
        }
    }
    impl Drop for Scaled<'_> {
        fn drop(&mut self) {
            self.set(96);
        }
    }

    let desktop = Desktop::of_size("1920x1080");
    let scaled = Scaled(&desktop);
    scaled.set(144);
    let window = desktop.open("--size 1000x600");
    wait_for("a window half as large again", || {
        let [.., width, height] = desktop.geometry(&window);
        // With no window manager, Wine draws the frame itself.
        (1500..1530).contains(&width) && (900..960).contains(&height)
    });
}

#[test]
#[ignore = "needs Wine"]
fn the_pinned_runs_end_with_the_pinned_bits() {
    let desktop = Desktop::new();
    let program = desktop.system.program.with_file_name("pinned.exe");
    let report = desktop.command("wine", "").arg(program).output().unwrap().stdout;
    let report = String::from_utf8(report).unwrap();
    assert_eq!(report.lines().count(), 13, "{report}");
    for (got, pinned) in report.lines().map(|line| line.split_once(" = ").unwrap()) {
        assert_eq!(got, pinned);
    }
}

#[test]
#[ignore = "needs Wine"]
fn a_file_that_another_program_holds_is_refused_before_the_run() {
    let desktop = Desktop::new();
    fs::write(desktop.file("held.csv"), "old").unwrap();
    // The shell holds the file that it appends to, and shares it only for reading, as Excel does.
    let program = format!("Z:{}", desktop.system.program.display()).replace('/', "\\");
    let line = format!("{program} run gas-1k --time 1e6 --events held.csv >> held.csv");
    let done = desktop.command("wine", "cmd /c").arg(line).output().unwrap();
    let message = String::from_utf8_lossy(&done.stderr);
    assert!(message.contains("another program has the file open"), "{message}");
    assert_eq!(fs::read_to_string(desktop.file("held.csv")).unwrap(), "old");
}
