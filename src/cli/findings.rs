//! What `check` found, as text and as JSON.

use serde_json::{Map, Value, json};

use super::values;
use crate::formula::row::{EPS, EXTRAS};
use crate::formula::{Origin, Precision};
use crate::lab::{Example, Field, Finding, INPUTS, Kind, Plan, SearchReport, Subject, call};
use crate::text::{brief, grouped};

/// The report on one test, with what it was made of.
pub(super) struct Findings<'a> {
    /// The function's name, with a number if it is one of several overloads.
    pub function: Option<&'a str>,
    pub report: &'a SearchReport,
    pub subject: &'a Subject<'a>,
    pub plan: &'a Plan,
}

fn listed(numbers: &[f64], precision: Precision) -> String {
    let text = |&number: &f64| {
        if precision.round(number) == number { precision } else { Precision::F64 }.shortest(number)
    };
    numbers.iter().map(text).collect::<Vec<_>>().join(" ")
}

impl Findings<'_> {
    /// An example's cells under `classify`'s columns. Only vertices have more than one number.
    fn cells(&self, Example { layout, row, .. }: &Example) -> Vec<(String, Vec<f64>)> {
        let (subject, mut cells) = (self.subject, Vec::new());
        for (shape, kind) in layout.kinds.into_iter().enumerate() {
            let vertices: Vec<_> =
                layout.points(row, shape).iter().flat_map(|at| at.to_array()).collect();
            cells.extend(kind.has_vertices().then(|| (format!("vertices{}", shape + 1), vertices)));
            // A point is a circle with no radius.
            let fields = if kind == Kind::Point { Kind::Circle } else { kind }.fields().iter();
            let cell = |field: &Field| (INPUTS[field.of(shape)].into(), vec![row[field.of(shape)]]);
            cells.extend(fields.map(cell));
        }
        cells.extend(subject.is_tolerant.then(|| ("epsilon".into(), vec![row[EPS]])));
        for (at, extra) in (EXTRAS..).zip(subject.test.extras()) {
            // A table and a log both tell whose velocity it is by these names.
            let mut velocities =
                (0..4).filter(|_| self.function.is_some() && !subject.motion.is_direction);
            let name = velocities
                .find(|k| subject.motion.velocity_inputs(k / 2)[k % 2] == Some(at))
                .map_or_else(
                    || extra.name.clone(),
                    |k| format!("v{}{}", ["x", "y"][k % 2], k / 2 + 1),
                );
            cells.push((name, vec![row[at]]));
        }
        cells
    }

    /// The call of the function on an example, in the source's own language.
    fn call(&self, example: &Example) -> Option<String> {
        call(self.subject.code()?, &example.layout, self.subject.precision, &example.row)
    }

    fn example_as_json(&self, example: &Example) -> Value {
        let cell = |(name, numbers): (String, Vec<f64>)| match numbers[..] {
            [number] => (name, json!(number)),
            _ => (name, json!(listed(&numbers, Precision::F64))),
        };
        let mut object =
            Value::Object(self.cells(example).into_iter().map(cell).collect::<Map<_, _>>());
        object["verdict"] = json!(example.said());
        object["wanted"] = json!(example.wanted);
        object["gap"] = json!(example.gap);
        object["shows"] = json!(example.shows);
        object["call"] = json!(self.call(example));
        if let Some(effect) = example.effect {
            let [given, truth] = effect.numbers();
            object["flaw"] = json!({ "of": effect.noun(), "given": given, "true": truth, "says": effect.describe() });
        }
        object
    }

    pub fn as_json(&self) -> Value {
        let Self { function, report, subject, plan } = *self;
        json!({
            "function": function,
            "verdict": report.verdict.name(),
            "asks": report.asks.flag(),
            "tried": report.tried,
            "examples": report.examples.iter().map(|it| self.example_as_json(it)).collect::<Vec<_>>(),
            "headline": report.headline,
            "assumed": report.assumed,
            "notes": report.notes,
            "shapes": subject.layout.kinds.map(Kind::name),
            "precision": subject.precision.name(),
            "rect_origin": values::origin_name(subject.layout.origin),
            "epsilon": subject.held_to(&subject.base),
            "extent": plan.world.extent,
            "radius": plan.world.sizes[0],
        })
    }

    fn example_as_text(&self, title: &str, example: &Example) -> Vec<String> {
        let cell = |(name, numbers): (String, Vec<f64>)| {
            format!("{name}={}", listed(&numbers, self.subject.precision))
        };
        let cells: Vec<_> = self.cells(example).into_iter().map(cell).collect();
        let (sort, flaw) = match example.effect {
            Some(effect) => {
                (format!("wrong {}", effect.noun()), format!("; {}", effect.describe()))
            }
            None => (if example.wanted { "miss" } else { "false hit" }.into(), String::new()),
        };
        let details = self.call(example).into_iter().chain([cells.join(" ")]);
        let heading = format!("{title} {sort}: {}{flaw}", example.shows);
        [String::new(), heading].into_iter().chain(details.map(|it| format!("  {it}"))).collect()
    }

    /// The verdict comes first. A sound test is shown only its worst pair.
    pub fn as_lines(&self) -> Vec<String> {
        let Self { function, report, subject, plan } = *self;
        let word = if report.verdict.is_sound() { "OK" } else { report.verdict.name() };
        let name = function.map(|name| format!("`{name}`: ")).unwrap_or_default();
        let mut lines = vec![format!("{word}: {name}{}", report.headline)];
        let other_origin = report.origin.map(values::origin_name);
        lines.extend(other_origin.map(|origin| format!("Try --rect-origin {origin}.")));
        let (title, shown) = match report.verdict {
            Finding::Rounding => ("The worst pair is a", report.examples.len() - 1),
            _ => ("A", 0),
        };
        for example in &report.examples[shown..] {
            lines.extend(self.example_as_text(title, example));
        }
        let Subject { layout, precision, .. } = subject;
        let by = match (layout.has_boxes(), layout.origin) {
            (false, _) => "",
            (true, Origin::Centre) => ", rectangles by their centres",
            (true, Origin::Corner) => ", rectangles by their least corners",
        };
        let [a, b] = layout.kinds.map(Kind::name);
        let [extent, radius] = [plan.world.extent, plan.world.sizes[0]].map(|it| brief(it, 6));
        lines.push(String::new());
        lines.push(format!(
            "Asked “{}?” of {} pairs of {a} and {b} in {precision}{by}, within ±{extent} and of sizes up to {radius}.",
            report.asks.name(),
            grouped(report.tried as u64)
        ));
        lines.extend(report.notes.iter().cloned());
        if report.verdict == Finding::Rounding && (subject.is_tolerant || report.asks.is_tangency())
        {
            lines.push("`tangency advise` finds the ε that it needs in your world.".into());
        }
        // A sound test's headline has told its question and its guesses already.
        let is_told = |guess: &&String| {
            let mut told = report.guesses.iter().map(|it| &it[1..]).chain([report.asks.about()]);
            report.verdict.is_sound() && told.any(|clause| guess.contains(clause))
        };
        lines.extend(
            report.assumed.iter().filter(|it| !is_told(it)).map(|it| format!("Assumed: {it}")),
        );
        lines
    }
}
