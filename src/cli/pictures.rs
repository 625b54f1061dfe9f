//! `tangency picture` and `tangency animate`, which draw a scene with no display.

use std::path::PathBuf;

use super::Failure;
use super::run::{PROGRESS_TICKS, check_apart, check_steps, progress_bar};
use super::values::{self, SCENE_HELP};
use crate::launch::{Clip, Sitting};
use crate::lesson::Aid;
use crate::scene::catalogue;

#[derive(clap::Args)]
struct Look {
    /// The size in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = values::size)]
    size: [u32; 2],
    /// Use the light theme, which suits a projector
    #[arg(long)]
    light: bool,
    /// Overlays, parted by commas, such as velocity,lasting-trails
    #[arg(long, value_name = "NAMES", value_delimiter = ',', value_parser = overlay)]
    show: Vec<Aid>,
}

#[derive(clap::Args)]
#[command(after_help = "Example:\n  tangency picture billiards --time 1.2 --output break.png")]
pub struct Picture {
    #[arg(help = SCENE_HELP)]
    scene: PathBuf,
    /// The seconds to simulate first
    #[arg(long, value_name = "T", default_value = "0", value_parser = values::time, allow_hyphen_values = true)]
    time: f64,
    /// The PNG file to write
    #[arg(long, value_name = "F.png")]
    output: PathBuf,
    #[command(flatten)]
    look: Look,
}

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  tangency animate billiards --time 3 --speed 0.5 --output break.gif"
)]
pub struct Animate {
    #[arg(help = SCENE_HELP)]
    scene: PathBuf,
    /// The simulated time at which it starts
    #[arg(long, value_name = "T", default_value = "0", value_parser = values::time, allow_hyphen_values = true)]
    from: f64,
    /// The simulated time at which it ends
    #[arg(long, value_name = "T", value_parser = values::time, allow_hyphen_values = true)]
    time: f64,
    /// Simulated seconds for each second of the animation
    #[arg(long, value_name = "S", default_value = "1", value_parser = values::scale, allow_hyphen_values = true)]
    speed: f64,
    /// Frames a second: 10, 20, 25 or 50
    #[arg(long, value_name = "N", default_value_t = Clip::USUAL_RATE, value_parser = rate)]
    fps: u16,
    /// The GIF file to write
    #[arg(long, value_name = "F.gif")]
    output: PathBuf,
    #[command(flatten)]
    look: Look,
}

fn overlay(name: &str) -> Result<Aid, String> {
    // The rest need a panel, a selection or a hand.
    let is_drawn = |aid: Aid| {
        !aid.is_in_the_dock()
            && ![Aid::Ruler, Aid::Protractor, Aid::Legend, Aid::Axes, Aid::Timings].contains(&aid)
    };
    Aid::named(name.trim()).ok().filter(|&aid| is_drawn(aid)).ok_or_else(|| {
        let names = Aid::NAMED.iter().filter(|(aid, _)| is_drawn(*aid)).map(|(_, name)| *name);
        format!("it must be one of {}", names.collect::<Vec<_>>().join(", "))
    })
}

fn rate(text: &str) -> Result<u16, &'static str> {
    let rate = text.trim().parse().ok().filter(|rate| [10, 20, 25, 50].contains(rate));
    rate.ok_or("it must be 10, 20, 25 or 50, as a GIF counts in hundredths of a second")
}

impl Picture {
    pub fn run(self) -> Result<(), Failure> {
        self.look.take(self.scene, self.time, None, self.output)
    }
}

impl Animate {
    pub fn run(self) -> Result<(), Failure> {
        let clip = Clip { from: self.from, to: self.time, speed: self.speed, rate: self.fps };
        let refuse = |problem| format!("the animation from --from to --time {problem}");
        clip.check().map_err(|problem| Failure::Refused(refuse(problem)))?;
        self.look.take(self.scene, self.time, Some(clip), self.output)
    }
}

impl Look {
    fn take(
        self,
        name: PathBuf,
        time: f64,
        clip: Option<Clip>,
        path: PathBuf,
    ) -> Result<(), Failure> {
        let wanted = if clip.is_some() { "gif" } else { "png" };
        if let Some(other) = path.extension().filter(|other| !other.eq_ignore_ascii_case(wanted)) {
            let other = other.display();
            return Err(Failure::Refused(format!(
                "--output must be a .{wanted} file, not a .{other} file"
            )));
        }
        let (scene, file) = catalogue::open(&name)?;
        check_apart([("the scene", file.as_deref()), ("--output", Some(&path))])?;
        check_steps(&scene.world(), time)?;
        let Self { size, light, show: aids } = self;
        let progress = progress_bar("drawing");
        draw(Sitting { scene, aids, size, light, time, clip, path }, |share| {
            progress.set_position((f64::from(share) * PROGRESS_TICKS) as u64)
        })
    }
}

#[cfg(feature = "window")]
fn draw(sitting: Sitting, report: impl FnMut(f32)) -> Result<(), Failure> {
    crate::app::take(sitting, report).map_err(Failure::Failed)
}

#[cfg(not(feature = "window"))]
fn draw(_: Sitting, _: impl FnMut(f32)) -> Result<(), Failure> {
    Err(Failure::Failed(
        "this build cannot draw, as it was made without the `window` feature".into(),
    ))
}
