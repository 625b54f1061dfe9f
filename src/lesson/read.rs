//! The `[lesson]` and `[[step]]` tables of a scene file.

use std::ops::RangeInclusive;

use super::number::Tolerance;
use super::step::Miss;
use super::{
    Action, Aid, Expression, Lesson, LessonError, LessonStep, LiveText, NumberQuestion, Quantity,
    Situation, body_named,
};
use crate::document::{Fields, Refusal, same_word};
use crate::lab::Case;
use crate::scene::{Scene, read_view};
use crate::sim::{Solver, World, limits, remove_each};
use crate::text::{excerpt, fingerprint};

const LESSON_KEYS: &[&str] = &["title", "case", "compare"];
const STEP_KEYS: &[&str] = &[
    "id",
    "text",
    "task",
    "watch",
    "choices",
    "answer",
    "number",
    "unit",
    "tolerance",
    "predict",
    "write",
    "goal",
    "misses",
    "hint",
    "explain",
    "setup",
    "solution",
    "controls",
    "drag",
    "free",
    "without",
    "select",
    "show",
    "view",
    "speed",
    "pause",
    "hide_working",
    "case",
];
const MISS_KEYS: &[&str] = &["when", "say"];
const MOST_STEPS: usize = 200;
/// The entries in any one list of a step.
const MOST_ENTRIES: usize = 40;
const MOST_CHOICES: usize = 9;
const LONGEST_TEXT: usize = 5000;
const LONGEST_ID: usize = 60;
const SPEEDS: RangeInclusive<f64> = 0.001..=1.0;

pub(super) fn lesson(scene: Scene) -> Result<Lesson, Refusal> {
    let mut heading = None;
    scene.visit_lesson_tables(|root| {
        let Some(fields) = root.table("lesson", "[lesson]", LESSON_KEYS)? else { return Ok(()) };
        let title = fields.required("title", text(&fields, "title")?, "\"My lesson\"")?.to_owned();
        match heading.replace((title, case(&fields)?, fields.choice("compare", &Solver::NAMED)?)) {
            Some(_) => Err(root.fault("lesson", "is given twice; keep one [lesson] table")),
            None => Ok(()),
        }
    })?;
    let (title, case, compare) = heading.ok_or_else(|| {
        Refusal::new("this is a scene but not a lesson; add a [lesson] table with a title")
    })?;

    let world = scene.world();
    let (ghost, lab) = (compare.map(|_| &world), case.as_ref());
    let start = Situation { ghost, case: lab, ..Situation::at_the_start(&world) };
    let mut steps: Vec<LessonStep> = Vec::new();
    scene.visit_lesson_tables(|root| {
        for fields in root.tables("step", "a step", STEP_KEYS)? {
            if steps.len() == MOST_STEPS {
                return Err(root.fault("step", format!("is past the limit of {MOST_STEPS} steps")));
            }
            let step = step(&fields, &start)?;
            if let Some(other) = steps.iter().position(|other| other.id == step.id) {
                let problem = format!("is that of step {} too; give each step its own", other + 1);
                return Err(fields.fault("id", problem));
            }
            steps.push(step);
        }
        Ok(())
    })?;
    if steps.is_empty() {
        return Err(Refusal::new(
            "the lesson has no step; add a [[step]] table with an id, a text and a goal",
        ));
    }
    Ok(Lesson { name: String::new(), path: None, title, scene, case, compare, steps })
}

fn case(fields: &Fields) -> Result<Option<Case>, Refusal> {
    let refuse = |fault| fields.fault("case", format!("is not a case of the lab: {fault}"));
    fields.text("case")?.map(Case::parse).transpose().map_err(refuse)
}

/// An id may be typed as a bare number too.
fn id(fields: &Fields) -> Result<String, Refusal> {
    let number = fields.whole("id").ok().flatten().map(|number| number.to_string());
    let typed = if number.is_some() { number } else { fields.text("id")?.map(String::from) };
    let id = fields.required("id", typed, "\"first-hit\"")?.trim().to_owned();
    if id.is_empty() || id.chars().nth(LONGEST_ID).is_some() {
        return Err(fields.fault("id", format!("must have from 1 to {LONGEST_ID} characters")));
    }
    Ok(id)
}

/// See [`LessonStep::marking`]. Spaces, quotes and letter case do not count.
fn marking(fields: &Fields) -> Result<u64, Refusal> {
    let mut parts = vec![fields.texts("choices")?.len().to_string()];
    let values = ["answer", "number", "goal"].map(|name| fields.verbatim(name));
    parts.extend(values.map(|value| value.unwrap_or_default().to_owned()));
    parts.extend([fields.texts("setup")?.join(";"), fields.texts("without")?.join(";")]);
    Ok(fingerprint(&parts.join("|").to_lowercase().split_whitespace().collect::<String>()))
}

fn text<'a>(fields: &Fields<'a>, name: &str) -> Result<Option<&'a str>, Refusal> {
    let text = fields.text(name)?;
    if text.is_some_and(|text| text.chars().nth(LONGEST_TEXT).is_some()) {
        return Err(
            fields.fault(name, format!("is longer than the limit of {LONGEST_TEXT} characters"))
        );
    }
    Ok(text)
}

fn list<T>(
    fields: &Fields,
    name: &str,
    most: usize,
    read: impl Fn(&str) -> Result<T, LessonError>,
) -> Result<Vec<T>, Refusal> {
    let entries = fields.texts(name)?;
    if entries.len() > most {
        return Err(fields.fault(name, format!("has more entries than the limit of {most}")));
    }
    let one = |entry| {
        read(entry)
            .map_err(|fault| fields.fault(name, format!("has `{}`: {fault}", excerpt(entry))))
    };
    entries.into_iter().map(one).collect()
}

fn live(fields: &Fields, name: &str, start: &Situation) -> Result<Option<LiveText>, Refusal> {
    let parse = |text| LiveText::parse(text, start).map_err(|fault| fields.fault(name, fault));
    text(fields, name)?.map(parse).transpose()
}

fn condition(
    fields: &Fields,
    name: &str,
    source: Option<&str>,
    start: &Situation,
) -> Result<Expression, Refusal> {
    let source = fields.required(name, source, "\"collisions > 0\"")?;
    Expression::condition(source, start).map_err(|fault| fields.fault(name, fault))
}

/// The choices, and the index of the right one.
fn choices(fields: &Fields, start: &Situation) -> Result<(Vec<LiveText>, Option<usize>), Refusal> {
    let choices = list(fields, "choices", MOST_CHOICES, |choice| LiveText::parse(choice, start))?;
    if choices.is_empty() && fields.has("answer") {
        let problem = "is the number of one of the `choices`; to ask for a number, use `number`";
        return Err(fields.fault("answer", problem));
    }
    match fields.whole("answer")? {
        None if choices.is_empty() => Ok((choices, None)),
        Some(answer @ 1..) if answer <= choices.len() as u64 => {
            Ok((choices, Some(answer as usize - 1)))
        }
        _ => Err(fields.fault(
            "answer",
            format!("must be the number of a choice, from 1 to {}", choices.len()),
        )),
    }
}

fn number(fields: &Fields, start: &Situation) -> Result<Option<NumberQuestion>, Refusal> {
    let Some(source) = fields.verbatim("number") else {
        let stray = ["unit", "tolerance", "predict"].into_iter().find(|name| fields.has(name));
        let refuse = |name| fields.fault(name, "belongs to a `number`, and this step has none");
        return stray.map_or(Ok(None), |name| Err(refuse(name)));
    };
    let tolerance = fields.verbatim("tolerance").map_or(Some(Tolerance::USUAL), Tolerance::parse);
    let tolerance = tolerance
        .ok_or_else(|| fields.fault("tolerance", "must be zero or more, such as 0.05 or \"2%\""))?;
    let is_prediction = fields.flag("predict")?.unwrap_or(false);
    if is_prediction && fields.has("choices") {
        return Err(fields.fault("predict", "cannot go with `choices`: a step has one prediction"));
    }
    Ok(Some(NumberQuestion {
        value: Expression::number(source, start).map_err(|fault| fields.fault("number", fault))?,
        unit: text(fields, "unit")?.unwrap_or_default().trim().into(),
        tolerance,
        is_prediction,
    }))
}

fn misses(fields: &Fields, start: &Situation) -> Result<Vec<Miss>, Refusal> {
    let tables = fields.tables("misses", "a miss", MISS_KEYS)?;
    if tables.len() > MOST_ENTRIES {
        return Err(fields.fault("misses", format!("is past the limit of {MOST_ENTRIES} entries")));
    }
    let miss = |fields: &Fields| {
        let when = condition(fields, "when", text(fields, "when")?, start)?;
        let say = fields.required("say", live(fields, "say", start)?, "\"It bounced back.\"")?;
        Ok(Miss { when, say })
    };
    tables.iter().map(miss).collect()
}

fn step(fields: &Fields, whole: &Situation) -> Result<LessonStep, Refusal> {
    let body = |name: &str| body_named(whole.world, name.trim());
    let left_out = |name: &str| match body(name) {
        Err(_) if same_word(name, "unnamed") => {
            let bodies = whole.world.initial_bodies().iter().enumerate();
            Ok(bodies.filter(|(_, body)| body.name().is_none()).map(|(index, _)| index).collect())
        }
        found => found.map(|index| vec![index]),
    };
    let mut without = list(fields, "without", MOST_ENTRIES, left_out)?.concat();
    without.sort_unstable();
    without.dedup();
    let present = |name: &str| {
        Some(body(name)?).filter(|index| !without.contains(index)).ok_or(LessonError::LeftOut)
    };
    // Names are checked against the bodies that the step has.
    let fewer = (!without.is_empty()).then(|| {
        let mut bodies = whole.world.initial_bodies().to_vec();
        remove_each(&mut bodies, &without);
        World::starting(*whole.world.settings(), bodies.into())
            .rigged(&whole.world.mechanism().without(&without))
    });
    let world = fewer.as_ref().unwrap_or(whole.world);
    let own_case = case(fields)?;
    if own_case.is_some() && whole.case.is_none() {
        return Err(fields.fault("case", "takes the place of that in [lesson], and there is none"));
    }
    let (ghost, case) = (whole.ghost.map(|_| world), own_case.as_ref().or(whole.case));
    let start = &Situation { world, start: world, ghost, case, ..*whole };

    let actions = |name| list(fields, name, MOST_ENTRIES, |action| Action::parse(action, start));
    let control = |name: &str| {
        let quantity = Quantity::parse(name, start)?;
        Action::Set(quantity.clone(), quantity.value(start)).effect(start).map(|_| quantity)
    };
    let ((choices, answer), number) = (choices(fields, start)?, number(fields, start)?);
    // A number that is only to be worked out needs no experiment, and nor does a sentence.
    let is_on_paper = number.as_ref().map_or(fields.has("write"), |number| !number.is_prediction);
    let no_goal = is_on_paper.then_some("true");
    let asks_for_restitution = number.as_ref().is_some_and(|it| it.value.reads("restitution"));
    let is_free = fields.flag("free")?.unwrap_or(false);
    if is_free && fields.has("drag") {
        return Err(fields.fault("drag", "cannot go with `free`, which lets every body be moved"));
    }
    let speed = fields.number("speed")?.unwrap_or(1.0);
    limits::in_range(speed, &SPEEDS).map_err(|problem| fields.fault("speed", problem))?;
    Ok(LessonStep {
        id: id(fields)?,
        marking: marking(fields)?,
        goal: condition(fields, "goal", text(fields, "goal")?.or(no_goal), start)?,
        text: fields.required("text", live(fields, "text", start)?, "\"Press play.\"")?,
        task: live(fields, "task", start)?,
        watch: live(fields, "watch", start)?,
        choices,
        answer,
        number,
        write: live(fields, "write", start)?,
        misses: misses(fields, start)?,
        hint: live(fields, "hint", start)?,
        explain: live(fields, "explain", start)?,
        setup: actions("setup")?,
        solution: actions("solution")?,
        controls: list(fields, "controls", MOST_ENTRIES, control)?,
        drag: list(fields, "drag", MOST_ENTRIES, present)?,
        is_free,
        select: list(fields, "select", 2, present)?,
        show: list(fields, "show", MOST_ENTRIES, Aid::named)?,
        view: read_view(fields)?,
        speed,
        pauses_at_impacts: fields.flag("pause")?.unwrap_or(false),
        hides_working: fields.flag("hide_working")?.unwrap_or(asks_for_restitution),
        without,
        case: own_case,
    })
}
