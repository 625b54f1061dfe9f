//! The `[lesson]` and `[[step]]` tables of a scene file.

use super::quantity::body_named;
use super::{Action, Aid, Expression, Lesson, LessonError, LiveText, Quantity, Situation, Step};
use crate::document::{Fields, Refusal, same_word};
use crate::lab::Case;
use crate::scene::Scene;
use crate::sim::Solver;
use crate::text::{excerpt, nearest_word};

const LESSON_KEYS: &[&str] = &["title", "case", "compare"];
const STEP_KEYS: &[&str] = &[
    "text", "choices", "answer", "goal", "hint", "explain", "setup", "solution", "controls",
    "select", "show",
];
const MOST_STEPS: usize = 200;
/// The entries in any one list of a step.
const MOST_ENTRIES: usize = 40;
const MOST_CHOICES: usize = 9;
const LONGEST_TEXT: usize = 5000;

pub(super) fn lesson(scene: Scene) -> Result<Lesson, Refusal> {
    let mut heading = None;
    scene.visit_lesson_tables(|root| {
        let Some(fields) = root.table("lesson", "[lesson]", LESSON_KEYS)? else { return Ok(()) };
        let title = fields.required("title", text(&fields, "title")?, "\"My lesson\"")?.to_owned();
        let case =
            fields.text("case")?.map(Case::parse).transpose().map_err(|fault| {
                fields.fault("case", format!("is not a case of the lab: {fault}"))
            })?;
        match heading.replace((title, case, fields.choice("compare", &Solver::NAMED)?)) {
            Some(_) => Err(root.fault("lesson", "is given twice; keep one [lesson] table")),
            None => Ok(()),
        }
    })?;
    let (title, case, compare) = heading.ok_or_else(|| {
        Refusal::new("this is a scene but not a lesson; add a [lesson] table with a title")
    })?;

    let world = scene.world();
    let start =
        Situation { world: &world, ghost: compare.map(|_| &world), case: case.as_ref(), tested: 0 };
    let mut steps = Vec::new();
    scene.visit_lesson_tables(|root| {
        for fields in root.tables("step", "a step", STEP_KEYS)? {
            if steps.len() == MOST_STEPS {
                return Err(root.fault("step", format!("is past the limit of {MOST_STEPS} steps")));
            }
            steps.push(step(&fields, &start)?);
        }
        Ok(())
    })?;
    if steps.is_empty() {
        return Err(Refusal::new(
            "the lesson has no step; add a [[step]] table with a text and a goal",
        ));
    }
    Ok(Lesson { title, scene, case, compare, steps })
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

fn aid(name: &str) -> Result<Aid, LessonError> {
    let found = Aid::NAMED.iter().find(|(_, known)| same_word(name, known));
    found.map(|&(aid, _)| aid).ok_or_else(|| LessonError::NoSuchAid {
        nearest: nearest_word(name, Aid::NAMED.map(|(_, known)| known)).unwrap_or_default(),
    })
}

fn step(fields: &Fields, start: &Situation) -> Result<Step, Refusal> {
    let live = |name| {
        text(fields, name)?
            .map(|text| LiveText::parse(text, start).map_err(|fault| fields.fault(name, fault)))
            .transpose()
    };
    let actions = |name| list(fields, name, MOST_ENTRIES, |action| Action::parse(action, start));
    let control = |name: &str| {
        let quantity = Quantity::parse(name, start)?;
        Action::Set(quantity.clone(), quantity.value(start)).effect(start).map(|_| quantity)
    };
    let choices = list(fields, "choices", MOST_CHOICES, |choice| Ok(choice.to_owned()))?;
    let answer = fields.whole("answer")?;
    if answer.is_some() == choices.is_empty()
        || answer.is_some_and(|answer| !(1..=choices.len() as u64).contains(&answer))
    {
        return Err(fields.fault(
            "answer",
            format!("must be the number of a choice, from 1 to {}", choices.len()),
        ));
    }
    let goal = fields.required("goal", text(fields, "goal")?, "\"collisions > 0\"")?;
    Ok(Step {
        text: fields.required("text", live("text")?, "\"Press play.\"")?,
        choices,
        answer: answer.map(|answer| answer as usize - 1),
        goal: Expression::condition(goal, start).map_err(|fault| fields.fault("goal", fault))?,
        hint: live("hint")?,
        explain: live("explain")?,
        setup: actions("setup")?,
        solution: actions("solution")?,
        controls: list(fields, "controls", MOST_ENTRIES, control)?,
        select: list(fields, "select", 2, |name| body_named(start.world, name.trim()))?,
        show: list(fields, "show", MOST_ENTRIES, aid)?,
    })
}
