//! `tangency run`

mod report;

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressStyle};

use super::Failure;
use super::values::{self, SCENE_HELP};
use crate::export::{Dialect, Sheet, excess, sample_times};
use crate::scene::catalogue;
use crate::sim::{Impact, Observer, Solver, World};
use crate::text::{brief, resolved};

/// A run of more fixed steps than this would not end in a working day.
const MOST_STEPS: f64 = 1e9;
/// The steps after which bodies that still move in lasting contact are taken to go on for ever.
const SETTLING_STEPS: f64 = 1e4;
/// Work between updates of the progress bar: about a tenth of a second.
const PROGRESS_WORK: u64 = 400_000;
pub const PROGRESS_TICKS: f64 = 1000.0;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  tangency run billiards --time 2 --events hits.csv")]
pub struct RunArguments {
    #[arg(help = SCENE_HELP)]
    scene: PathBuf,
    /// The seconds to simulate
    #[arg(long, value_name = "T", value_parser = values::time, allow_hyphen_values = true)]
    time: f64,
    /// Use this solver instead of the scene's: exact, stepped or textbook
    #[arg(long, value_name = "S", value_parser = values::solver)]
    solver: Option<Solver>,
    /// Print one JSON object instead of a table
    #[arg(long)]
    json: bool,
    /// Write one row for each impact to this CSV file
    #[arg(long, value_name = "F.csv")]
    events: Option<PathBuf>,
    /// Write the state of every body, at intervals, to this CSV file
    #[arg(long, value_name = "F.csv")]
    trace: Option<PathBuf>,
    /// The seconds between the samples of --trace
    #[arg(long, value_name = "T", default_value = "0.1", requires = "trace", value_parser = values::interval, allow_hyphen_values = true)]
    interval: f64,
}

struct Recorder {
    /// The table of impacts, and a copy of the world to take their bodies' names from.
    events: Option<(Sheet, World)>,
    work: u64,
}

impl Observer for Recorder {
    fn impact(&mut self, impact: &Impact) {
        if let Some((events, names)) = &mut self.events {
            events.impact(impact, names);
        }
    }

    fn should_stop(&mut self, work: u64) -> bool {
        self.work += work;
        self.work > PROGRESS_WORK
    }
}

pub fn run(arguments: &RunArguments) -> Result<(), Failure> {
    let (scene, path) = catalogue::open(&arguments.scene)?;
    check_apart([
        ("the scene", path.as_deref()),
        ("--events", arguments.events.as_deref()),
        ("--trace", arguments.trace.as_deref()),
    ])?;
    let mut world = scene.world();
    drop(scene);
    let excess = excess(arguments.time / arguments.interval, world.count());
    if let Some(excess) = excess.filter(|_| arguments.trace.is_some()) {
        return Err(Failure::Refused(format!("--interval {excess}")));
    }
    world = world.under(arguments.solver.unwrap_or(world.settings().solver));
    let start = world.totals();
    let open = |path: &Option<PathBuf>, create: fn(&Path, Dialect) -> Result<Sheet, String>| {
        path.as_deref()
            .map(|path| create(path, Dialect::PLAIN))
            .transpose()
            .map_err(Failure::Failed)
    };
    let events = open(&arguments.events, Sheet::of_impacts)?.map(|sheet| (sheet, world.clone()));
    let mut recorder = Recorder { events, work: 0 };
    let mut trace = open(&arguments.trace, Sheet::of_states)?;

    let progress = progress_bar("simulating");
    let interval = if trace.is_some() { arguments.interval } else { f64::INFINITY };
    'run: for time in sample_times(0.0, arguments.time, interval.min(arguments.time.max(1.0))) {
        loop {
            check_steps(&world, arguments.time)?;
            let events = recorder.events.iter().map(|(sheet, _)| sheet);
            if events.chain(&trace).any(Sheet::has_failed) {
                break 'run;
            }
            if world.run_until(time, &mut recorder) {
                break;
            }
            recorder.work = 0;
            progress.set_position((world.time() / arguments.time * PROGRESS_TICKS) as u64);
        }
        if let Some(trace) = &mut trace {
            trace.states(&world);
        }
    }
    progress.finish_and_clear();
    let mut sheets: Vec<Sheet> =
        [recorder.events.map(|(sheet, _)| sheet), trace].into_iter().flatten().collect();
    sheets.sort_by_key(|sheet| !sheet.has_failed());
    sheets.into_iter().try_for_each(Sheet::finish).map_err(Failure::Failed)?;

    let mut out = BufWriter::new(io::stdout().lock());
    if arguments.json {
        report::json(&mut out, &start, &world)
    } else {
        report::table(&mut out, &start, &world)
    }?;
    Ok(out.flush()?)
}

/// Drawn only on a terminal, and only once it is first advanced.
pub fn progress_bar(doing: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}%, {eta} to go")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(PROGRESS_TICKS as u64)
        .with_style(style)
        .with_message(doing)
        .with_finish(indicatif::ProgressFinish::AndClear)
}

pub fn check_steps(world: &World, time: f64) -> Result<(), Failure> {
    let (solver, steps) = (world.solver(), time / world.settings().dt);
    // A pile that is going to come to rest will have done so by then, and costs nothing after.
    let may_settle =
        solver != Solver::Textbook && world.time() < SETTLING_STEPS * world.settings().dt;
    if !world.is_stepping() || may_settle || steps <= MOST_STEPS {
        return Ok(());
    }
    let steps = brief(steps, 3);
    Err(Failure::Refused(format!(
        "--time needs {steps} steps of the {solver} solver, past the limit of {MOST_STEPS:e}; shorten it, or raise dt"
    )))
}

/// No output may replace the scene, or another output. Each file comes with its role.
pub fn check_apart<const N: usize>(files: [(&str, Option<&Path>); N]) -> Result<(), Failure> {
    // The usual file systems of Windows and macOS take no notice of letter case.
    let spelling = |path: &Path| match cfg!(any(windows, target_os = "macos")) {
        true => path.as_os_str().to_string_lossy().to_lowercase().into(),
        false => path.as_os_str().to_owned(),
    };
    let files: Vec<_> =
        files.into_iter().filter_map(|(role, path)| Some((role, resolved(path?).ok()?))).collect();
    for (k, (role, path)) in files.iter().enumerate() {
        if let Some((other, _)) = files[..k].iter().find(|it| spelling(&it.1) == spelling(path)) {
            return Err(Failure::Refused(format!(
                "{role} and {other} are both {}; give {role} a file of its own",
                path.display()
            )));
        }
    }
    Ok(())
}
