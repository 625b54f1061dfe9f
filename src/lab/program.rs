//! The user's own program as a test: a pair a line on its standard input, a verdict a line back.
//!
//! It is started once for each batch, and its input is closed after the last pair, so it need not
//! flush. Only the command line ever names one.

use std::ffi::OsString;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use glam::DVec2;

use super::exchange::Exchange;
use super::pair::{Kind, PairLayout, Row};
use super::reader::{Extra, Output};
use super::subject::{Halt, Reply, Test};
use crate::formula::Precision;
use crate::formula::row::{EPS, EXTRAS};
use crate::text::{excerpt, full, grouped, printable};

/// A line is cut into pieces of this many bytes, so that one with no end cannot fill the memory.
const LONGEST_LINE: u64 = 300;
/// How many lines may wait to be read.
const WAITING_LINES: usize = 4096;
/// The last lines of standard error that are shown.
const ERROR_LINES: usize = 6;
/// How long a program that has nothing more to say gets to end.
const GRACE: Duration = Duration::from_millis(500);

/// How many lines that are no answers may come before the first that is, as an engine's banner does.
const BANNER_LINES: usize = 200;

pub(crate) struct Program {
    /// The program, and its arguments. No shell reads them.
    command: Vec<OsString>,
    /// How long it may go without printing a verdict.
    patience: Duration,
    exchange: Exchange,
    extras: Vec<Extra>,
    outputs: Vec<Output>,
}

impl Program {
    pub fn new(command: Vec<OsString>, patience: Duration, exchange: Exchange) -> Self {
        let (extras, outputs) = (exchange.extras(), exchange.outputs());
        Self { command, patience, exchange, extras, outputs }
    }

    /// A pair as the program is given it.
    fn line(&self, layout: &PairLayout, row: &Row) -> String {
        let mut words = Vec::new();
        for shape in 0..2 {
            words.extend(
                (layout.kinds[shape] == Kind::Polygon).then(|| layout.vertices[shape].to_string()),
            );
            words.extend(layout.fields(shape).map(|field| full(row[field.of(shape)])));
        }
        words.extend(
            [EPS].into_iter().chain((EXTRAS..).take(self.extras.len())).map(|at| full(row[at])),
        );
        words.join(" ") + "\n"
    }

    /// What a line of its output says, if that is an answer.
    fn reply(&self, line: &str) -> Option<Reply> {
        let words: Vec<String> = line.split_whitespace().map(str::to_lowercase).collect();
        let numbers = |words: &[String]| {
            // C prints a NaN with a sign, and C# and JavaScript spell infinity their own ways.
            let number =
                |word: &String| word.replace('∞', "inf").replace("nan(ind)", "nan").parse().ok();
            words.iter().map(number).collect::<Option<Vec<f64>>>()
        };
        if self.outputs.first().is_some_and(|output| output.is_vector) {
            let all = numbers(&words).filter(|all| all.len() == 2 * self.outputs.len())?;
            let values = all.chunks(2).map(DVec2::from_slice).collect();
            return Some(Reply { hit: all.iter().any(|&number| number != 0.0), values });
        }
        let (verdict, rest) = words.split_first()?;
        let hit = ["0", "1", "false", "true"].iter().position(|word| word == verdict)? % 2 == 1;
        let time = numbers(rest).filter(|time| time.len() <= self.outputs.len())?;
        Some(Reply { hit, values: time.into_iter().map(DVec2::splat).collect() })
    }
}

/// Hands each line of a stream to `take`, until that says to stop.
fn read_lines(stream: impl Read, mut take: impl FnMut(String) -> bool) {
    let (mut stream, mut bytes) = (BufReader::new(stream), Vec::new());
    while (&mut stream)
        .take(LONGEST_LINE)
        .read_until(b'\n', &mut bytes)
        .is_ok_and(|count| count > 0)
    {
        let text = String::from_utf8_lossy(&bytes);
        if !take(text.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}').into()) {
            return;
        }
        bytes.clear();
    }
}

/// A started program. Its threads are never waited for: a child of its own may hold the pipes open.
struct Running {
    child: Child,
    output: Receiver<String>,
    /// The last lines of its standard error, once that is closed.
    errors: Receiver<Vec<String>>,
}

impl Running {
    fn start(command: &[OsString], input: String) -> std::io::Result<Self> {
        let mut child = Command::new(&command[0])
            .args(&command[1..])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        let pipes = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
        let ((mut stdin, stdout), stderr) = pipes.expect("all three are piped");
        let ((to_output, output), (to_errors, errors)) =
            (mpsc::sync_channel(WAITING_LINES), mpsc::channel());
        // A program that stops reading shows that by its missing answers.
        thread::spawn(move || stdin.write_all(input.as_bytes()));
        thread::spawn(move || {
            read_lines(stdout, |line| line.is_empty() || to_output.send(line).is_ok())
        });
        thread::spawn(move || {
            let mut last = Vec::new();
            read_lines(stderr, |line| {
                last.extend((!line.is_empty()).then_some(line));
                last.drain(..last.len().saturating_sub(ERROR_LINES));
                true
            });
            to_errors.send(last)
        });
        Ok(Self { child, output, errors })
    }

    /// How it ended, if it does so soon.
    fn end(&mut self) -> String {
        let start = Instant::now();
        while start.elapsed() < GRACE {
            if let Ok(Some(status)) = self.child.try_wait() {
                return format!("ended ({status})");
            }
            thread::sleep(GRACE / 100);
        }
        "closed its output".into()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // It may have ended already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Program {
    /// The verdicts, or what the program did instead.
    fn listen(
        &self,
        running: &mut Running,
        layout: &PairLayout,
        rows: &[Row],
    ) -> Result<Vec<Reply>, String> {
        let (mut verdicts, sent) = (Vec::new(), grouped(rows.len() as u64));
        let mut banner: Vec<String> = Vec::new();
        loop {
            let (answered, next) = (grouped(verdicts.len() as u64), rows.get(verdicts.len()));
            let heard =
                running.output.recv_timeout(if next.is_some() { self.patience } else { GRACE });
            let (heard, row) = match (heard, next) {
                (Err(_), None) => return Ok(verdicts),
                (Ok(more), None) => {
                    return Err(format!(
                        "printed `{}` after its answers to all {sent} pairs; it should print one line for each pair, and nothing else",
                        excerpt(&more)
                    ));
                }
                (heard, Some(row)) => (heard, row),
            };
            let pair = || self.line(layout, row).trim_end().to_owned();
            let refusal = |other: &str, line: usize| {
                format!(
                    "printed `{}` on line {line} of its output, for the pair `{}`; it should print {}, and anything else on standard error",
                    excerpt(other),
                    pair(),
                    self.exchange.answer
                )
            };
            match heard {
                Ok(line) if let Some(reply) = self.reply(&line) => verdicts.push(reply),
                Ok(line) if verdicts.is_empty() && banner.len() < BANNER_LINES => banner.push(line),
                Ok(other) if !verdicts.is_empty() => {
                    return Err(refusal(&other, banner.len() + verdicts.len() + 1));
                }
                Ok(_) | Err(RecvTimeoutError::Disconnected)
                    if verdicts.is_empty() && !banner.is_empty() =>
                {
                    return Err(refusal(&banner[banner.len() - 1], banner.len()));
                }
                Ok(_) => unreachable!("it is an answer, a banner or neither"),
                Err(RecvTimeoutError::Timeout) => {
                    return Err(format!(
                        "seems to hang: it answered {answered} of {sent} pairs, then nothing within the time limit of {} s, and was stopped; the first pair with no answer is `{}`, and --timeout allows longer",
                        self.patience.as_secs_f64(),
                        pair()
                    ));
                }
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(format!(
                        "{} after answering {answered} of {sent} pairs; the first pair with no answer is `{}`",
                        running.end(),
                        pair()
                    ));
                }
            }
        }
    }
}

impl Test for Program {
    fn verdicts(
        &self,
        layout: &PairLayout,
        precision: Precision,
        rows: &[Row],
    ) -> Result<Vec<bool>, Halt> {
        Ok(self.replies(layout, precision, rows)?.into_iter().map(|reply| reply.hit).collect())
    }

    fn replies(&self, layout: &PairLayout, _: Precision, rows: &[Row]) -> Result<Vec<Reply>, Halt> {
        let name = printable(&self.command[0].to_string_lossy());
        let started =
            Running::start(&self.command, rows.iter().map(|row| self.line(layout, row)).collect());
        let mut running = started
            .map_err(|fault| Halt::Program(format!("`{name}` cannot be started: {fault}")))?;
        self.listen(&mut running, layout, rows).map_err(|fault| {
            let _ = running.child.kill();
            let errors = running.errors.recv_timeout(GRACE).unwrap_or_default();
            let lines: String =
                errors.iter().map(|line| format!("\n  {}", printable(line))).collect();
            let title = if lines.is_empty() { "" } else { "\nIts standard error ended with:" };
            Halt::Program(format!("`{name}` {fault}{title}{lines}"))
        })
    }

    fn extras(&self) -> &[Extra] {
        &self.extras
    }

    fn outputs(&self) -> &[Output] {
        &self.outputs
    }

    fn is_slow(&self) -> bool {
        true
    }
}
