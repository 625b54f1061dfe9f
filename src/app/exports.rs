//! What can be taken away from the window: the dialog that asks how, and the work of writing it.

use std::path::PathBuf;
use std::time::Duration;

use egui::{Align2, ProgressBar, Rect, RichText, Ui, vec2};

use super::disk::{file_stem, news_of_saving};
use super::platform::Instant;
use super::sandbox::{Chart, Export, Replica, State, export, fields};
use super::studio::{self, Task, TaskProgress};
use super::ui::{Notices, Screen, Theme, dialog, widgets};
use super::worker::Worker;
use crate::export::{Cell, Dialect, write_rows};
use crate::launch::{Clip, SIDES};
use crate::sim::Timeline;
use crate::text::{brief, counted};

/// A task is handed to its worker for so long at a time, and then says how far it has got.
const SLICE: Duration = Duration::from_millis(200);
const SIZES: [([u32; 2], &str); 4] =
    [([1024, 768], "4:3"), ([1280, 720], "720p"), ([1920, 1080], "1080p"), ([3840, 2160], "4K")];
const SPEEDS: [(f64, &str); 5] =
    [(0.1, "1/10×"), (0.25, "1/4×"), (0.5, "1/2×"), (1.0, "1×"), (2.0, "2×")];
/// Seconds of an animation of a scene that has not been played yet.
const USUAL_LENGTH: f64 = 5.0;

/// Something to write, as it was at the moment that it was asked for.
pub enum Order {
    Sheet(Box<Timeline>, Export),
    /// A CSV, with a stem for its name.
    Rows(Vec<Vec<Cell>>, String),
    /// The same for a student's answers.
    Answers(Vec<Vec<Cell>>, String),
    Picture(Box<Replica>),
    Plot(Chart),
    /// With the earliest time that is remembered.
    Animation(Box<Replica>, Clip, f64),
}

impl Order {
    /// Of the whole timeline so far, at the speed that it is played at.
    pub fn animation(state: &State) -> Self {
        let (timeline, speed) = (state.playback.timeline(), state.playback.speed);
        let (from, length) = (timeline.start(), timeline.end() - timeline.start());
        let to = if length > 0.1 * speed { timeline.end() } else { from + USUAL_LENGTH * speed };
        Self::Animation(
            Replica::of(state).into(),
            Clip { from, to, speed, rate: Clip::USUAL_RATE },
            from,
        )
    }

    pub fn is_csv(&self) -> bool {
        matches!(self, Self::Sheet(..) | Self::Rows(..) | Self::Answers(..))
    }

    /// Why there is nothing to write, if there is not.
    pub fn lack(&self) -> Option<&'static str> {
        match self {
            Self::Sheet(timeline, what) => what.is_empty(timeline).then(|| what.lack()),
            Self::Rows(rows, _) => (rows.len() <= 1).then_some("This plot has no numbers yet."),
            Self::Answers(rows, _) => {
                (rows.len() <= 1).then_some("There are no answers to save yet.")
            }
            Self::Picture(_) | Self::Plot(_) | Self::Animation(..) => None,
        }
    }

    /// The picker's title, and the stem and the extension that it proposes.
    pub fn words(&self) -> (&'static str, String, &'static str) {
        match self {
            Self::Sheet(_, Export::Impacts) => {
                ("Export every impact so far", "impacts".into(), "csv")
            }
            Self::Sheet(..) => ("Export the states so far", "states".into(), "csv"),
            Self::Rows(_, stem) | Self::Answers(_, stem) => ("Save as CSV", file_stem(stem), "csv"),
            Self::Picture(_) => ("Save a picture of the scene", "picture".into(), "png"),
            Self::Plot(chart) => ("Save a picture of the plot", file_stem(&chart.title), "png"),
            Self::Animation(..) => ("Save an animation", "animation".into(), "gif"),
        }
    }
}

struct Job {
    path: PathBuf,
    share: f32,
    worker: Worker<(Task, Result<TaskProgress, String>)>,
}

impl Job {
    fn go_on(&mut self, mut task: Task) {
        self.worker.start(move |is_abandoned| {
            let (until, mut progress) = (Instant::now() + SLICE, task());
            while matches!(progress, Ok(TaskProgress::At(_)))
                && Instant::now() < until
                && !is_abandoned()
            {
                progress = task();
            }
            (task, progress)
        });
    }

    /// How it ended, if it has by the deadline.
    fn outcome(&mut self, deadline: Option<Instant>) -> Option<Result<(), String>> {
        match self.worker.wait(deadline)? {
            (task, Ok(TaskProgress::At(share))) => {
                self.share = share;
                self.go_on(task);
                None
            }
            (_, ended) => Some(ended.map(drop)),
        }
    }
}

pub struct Exports {
    /// An order whose size is being chosen.
    pub asking: Option<Order>,
    /// The last choice for a still, and for an animation.
    sizes: [[u32; 2]; 2],
    pub dialect: Dialect,
    jobs: Vec<Job>,
}

impl Default for Exports {
    fn default() -> Self {
        let dialect = Dialect::for_spreadsheets(None, None);
        Self { asking: None, sizes: [SIZES[2].0, SIZES[1].0], dialect, jobs: Vec::new() }
    }
}

impl Exports {
    /// Draws the dialog, and returns the order once it is ready for a path.
    pub fn ask(&mut self, context: &egui::Context, theme: &Theme) -> Option<Order> {
        let order = self.asking.as_mut()?;
        if order.is_csv() {
            return self.asking.take();
        }
        let size = &mut self.sizes[usize::from(matches!(order, Order::Animation(..)))];
        let modal = dialog(context, theme, ("export", 360.0), |ui| choose(ui, theme, order, size));
        let is_closed = modal.inner || modal.should_close();
        self.asking.take_if(|_| is_closed).filter(|_| modal.inner)
    }

    /// How a CSV is to be spelt. It starts as the system's spreadsheet expects it.
    pub fn choose_dialect(&mut self, ui: &mut Ui) {
        let Dialect { delimiter, decimal_mark, .. } = &mut self.dialect;
        for (label, mark, options) in [
            ("Cells parted by", delimiter, [(',', "commas"), (';', "semicolons")]),
            ("Decimals as", decimal_mark, [('.', "1.5"), (',', "1,5")]),
        ] {
            ui.horizontal(|ui| {
                ui.weak(label);
                *mark = widgets::choice(ui, *mark, &options).unwrap_or(*mark);
            });
        }
    }

    pub fn start(&mut self, order: Order, theme: &'static Theme, path: PathBuf) {
        let job =
            self.jobs.push_mut(Job { path: path.clone(), share: 0.0, worker: Worker::default() });
        let ([still, moving], dialect) = (self.sizes, self.dialect);
        job.go_on(match order {
            Order::Sheet(timeline, what) => Box::new(move || {
                export(&timeline, what, dialect, &path).map(|()| TaskProgress::Done)
            }),
            Order::Rows(rows, _) | Order::Answers(rows, _) => {
                Box::new(move || write_rows(&path, dialect, &rows).map(|()| TaskProgress::Done))
            }
            Order::Picture(scene) => studio::still(*scene, still, theme, path),
            Order::Plot(chart) => studio::plot(chart, still, theme, path),
            Order::Animation(scene, clip, _) => {
                studio::animation(*scene, clip, moving, theme, path)
            }
        });
    }

    /// Lets every export finish.
    pub fn finish(&mut self) {
        for mut job in self.jobs.drain(..) {
            while job.outcome(None).is_none() {}
        }
    }

    /// Shows how far each export has got, at the foot of `over`, and says when it ends.
    pub fn follow(
        &mut self,
        context: &egui::Context,
        theme: &Theme,
        over: Rect,
        notices: &mut Notices,
    ) {
        self.jobs.retain_mut(|job| {
            let outcome = job.outcome(Some(Instant::now()));
            match &outcome {
                Some(Ok(())) => notices.info(news_of_saving(&job.path)),
                Some(Err(fault)) => notices.error(fault),
                None => context.request_repaint_after_secs(0.03),
            }
            outcome.is_none()
        });
        if self.jobs.is_empty() {
            return;
        }
        let area = egui::Area::new(egui::Id::unique("exports")).order(egui::Order::Foreground);
        area.pivot(Align2::CENTER_BOTTOM).fixed_pos(over.center_bottom() - vec2(0.0, 4.0)).show(
            context,
            |ui| {
                theme
                    .card()
                    .stroke((1.0, theme.accent))
                    .show(ui, |ui| self.jobs.retain(|job| progress(ui, theme, job)));
            },
        );
    }
}

/// Returns whether to go on with it.
fn progress(ui: &mut Ui, theme: &Theme, job: &Job) -> bool {
    let row = |ui: &mut Ui| {
        let name = job.path.file_name().unwrap_or_default().to_string_lossy();
        ui.label(format!("Saving {}…", crate::text::shortened(&name, 30)));
        // A file that is written in one go cannot be stopped.
        if job.share == 0.0 {
            return true;
        }
        if !Screen::of(ui.ctx()).is_small() {
            let bar = ProgressBar::new(job.share).desired_width(140.0).desired_height(8.0);
            ui.add(bar.fill(theme.accent));
        }
        widgets::counter(ui, &format!("{:2.0}%", job.share * 100.0));
        !ui.button("Cancel").clicked()
    };
    ui.horizontal(row).inner
}

/// Returns whether to go on.
fn choose(ui: &mut Ui, theme: &Theme, order: &mut Order, size: &mut [u32; 2]) -> bool {
    ui.heading(order.words().0);
    ui.add_space(4.0);
    *size = fields::row(ui, "size", "", |ui| widgets::choice(ui, *size, &SIZES)).unwrap_or(*size);
    fields::row(ui, "pixels", "The width and the height", |ui| {
        let [width, height] = size;
        ui.add(widgets::drag_value(width).range(SIDES));
        ui.label("×");
        ui.add(widgets::drag_value(height).range(SIDES));
    });
    let mut is_ready = true;
    if let Order::Animation(_, clip, earliest) = order {
        fields::row(
            ui,
            "from, to",
            "Simulated time. It may go past the end of the timeline.",
            |ui| {
                for time in [&mut clip.from, &mut clip.to] {
                    let field = widgets::drag_value(time).range(*earliest..=1e12).speed(0.02);
                    ui.add(field.max_decimals(4).suffix(" s"));
                }
            },
        );
        let speed = fields::row(ui, "speed", "", |ui| widgets::choice(ui, clip.speed, &SPEEDS));
        clip.speed = speed.unwrap_or(clip.speed);
        is_ready = clip.check().is_ok();
        ui.label(match clip.check() {
            Ok(()) => {
                let seconds = brief(clip.frames() as f64 / f64::from(clip.rate), 3);
                RichText::new(format!(
                    "A GIF that loops: {seconds} s, in {}.",
                    counted(clip.frames(), "frame")
                ))
                .weak()
            }
            Err(problem) => RichText::new(format!("The animation {problem}.")).color(theme.warning),
        });
    }
    ui.add_space(6.0);
    let buttons = |ui: &mut Ui| {
        let save =
            ui.add_enabled_ui(is_ready, |ui| widgets::primary_button(ui, theme, "Save…")).inner;
        if ui.memory(|memory| memory.focused().is_none())
            && !ui.input(|input| input.key_down(egui::Key::Enter))
        {
            save.request_focus();
        }
        if ui.button("Cancel").clicked() {
            ui.close();
        }
        save.clicked()
    };
    ui.horizontal(buttons).inner
}
