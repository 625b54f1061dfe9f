//! Says what each item of a record is, and joins an `x` to its `y`.

use std::collections::HashMap;
use std::rc::Rc;

use super::LogError;
use super::items::{Item, Items};
use super::names::{Name, Quantity};
use crate::lab::Kind;
use crate::text::excerpt;

/// A log repeats its names on every line. Past this many, they are ids, and are forgotten.
const MOST_REMEMBERED: usize = 10_000;
/// No pair needs more, and joining them takes time that grows as the square.
const MOST_FACTS: usize = 500;
/// Before a point, these say that it is not where a shape is.
const ASIDES: &str = "contact hit closest nearest impact prev previous old last camera";

/// How surely a position is a shape's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Confidence {
    Unlikely,
    Unnamed,
    Named,
}

/// How the numbers of a shape were written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Style {
    /// As Godot, .NET or Unity print them.
    Engine,
    /// One after another, with no names.
    Run,
    /// As libGDX and Godot's C# print a rectangle, though a game's own numbers could look the same.
    CornerFirst,
    Own,
}

#[derive(Clone, Debug)]
pub(super) struct Fact<'a> {
    /// `None` for numbers that no known name stands before.
    pub quantity: Option<Quantity>,
    /// By axis, if it is a vector. An axis that was not logged is empty.
    pub numbers: Vec<&'a str>,
    /// The name as it was written, and as it is understood.
    pub word: &'a str,
    pub name: Rc<Name>,
    pub owner: String,
    pub sort: Option<Kind>,
    pub confidence: Confidence,
    pub item: Item<'a>,
    /// The name of the brackets that hold it.
    pub holder: Rc<Name>,
    pub style: Style,
}

#[derive(Default)]
pub(super) struct Dictionary(HashMap<String, Rc<Name>>);

impl Dictionary {
    fn name(&mut self, word: &str) -> Rc<Name> {
        if let Some(name) = self.0.get(word) {
            return name.clone();
        }
        if self.0.len() == MOST_REMEMBERED {
            self.0.clear();
        }
        self.0.entry(word.into()).or_insert(Name::of(word).into()).clone()
    }

    /// The words that are names, nearest first.
    fn names<'a>(&mut self, words: &[&'a str]) -> Vec<(&'a str, Rc<Name>)> {
        let mut names: Vec<_> = words.iter().rev().map(|&word| (word, self.name(word))).collect();
        names.retain(|(_, name)| !name.is_wrapper());
        // In `center: Point { .. }` the nearest word is a type too.
        if let [(word, _), (_, before), ..] = &names[..]
            && word.starts_with("Point")
            && before.quantity.is_some_and(|quantity| quantity != Quantity::Verdict)
        {
            names.remove(0);
        }
        names
    }

    pub fn facts<'a>(&mut self, items: &Items<'a>) -> Result<Vec<Fact<'a>>, LogError> {
        let mut facts = Vec::new();
        for item in items.list.iter().take(MOST_FACTS) {
            let around: Vec<_> =
                item.within.iter().rev().map(|&at| self.names(&items.groups[at].words)).collect();
            let is_engines = item.within.last().is_some_and(|&at| items.groups[at].is_engines);
            let style = if is_engines { Style::Engine } else { Style::Own };
            let mut own = self.names(&item.words);
            if let Some((word, name)) = own.first_mut()
                && let Some(spelled) = with_owner_spelled_out(word, items)
            {
                *name = self.name(&spelled);
            }
            add(&mut facts, describe(item, own, &around, style))?;
        }
        Ok(facts)
    }
}

/// In `rx ry rw rh` the first letter is a shape's, though by itself it would mean a radius.
fn with_owner_spelled_out(word: &str, items: &Items) -> Option<String> {
    let &[owner @ b'c'..=b'z', part @ (b'x' | b'y' | b'w' | b'h' | b'r')] = word.as_bytes() else {
        return None;
    };
    let has = |part: u8| {
        let mut names = items.list.iter().take(MOST_FACTS).filter_map(|item| item.words.last());
        names.any(|name| name.as_bytes() == [owner, part])
    };
    (has(b'x') && has(b'y') && (has(b'r') || has(b'w') && has(b'h')))
        .then(|| format!("shape{}.{}", char::from(owner), char::from(part)))
}

/// `around` holds the names of each bracket around the item, innermost first.
fn describe<'a>(
    item: &Item<'a>,
    own: Vec<(&'a str, Rc<Name>)>,
    around: &[Vec<(&'a str, Rc<Name>)>],
    style: Style,
) -> Fact<'a> {
    let (word, name) = own.first().cloned().unwrap_or_default();
    let mut holders = around.iter().filter_map(|names| names.first());
    let holder = holders.clone().next().map(|(_, name)| name.clone());
    // The `x` of `vel: Vec2 { x: 1, y: 2 }` and the tuple in `Velocity(Vec2(1, 2))` are part of
    // what their brackets are.
    let is_axis = name.axis.is_some() && name.quantity.is_none() && name.parts.len() == 1;
    let is_part = is_axis || (own.is_empty() && item.is_tuple);
    let whole = holder.clone().filter(|_| is_part);
    let mut quantity = name.quantity.or(whole.as_ref().and_then(|whole| whole.quantity));
    let is_vector = name.axis.is_some() || item.numbers.len() > 1;
    let mut names = own.iter().chain(around.iter().flatten()).map(|(_, name)| name);
    let is_aside = own.iter().take(2).any(|(_, name)| name.has(ASIDES))
        && (name.has(ASIDES) || name.has("point at"))
        || whole.as_ref().is_some_and(|whole| whole.has(ASIDES));
    let confidence = match quantity {
        _ if is_aside => Confidence::Unlikely,
        None if !is_axis || whole.as_ref().is_some_and(|it| it.sort.is_none()) => {
            Confidence::Unnamed
        }
        _ => Confidence::Named,
    };
    if holders.any(|(_, name)| name.quantity == Some(Quantity::Other)) {
        quantity = Some(Quantity::Other);
    } else if word == "S" && item.is_tuple {
        quantity = Some(Quantity::Size);
    } else if quantity == Some(Quantity::Size) && holder.as_ref().is_some_and(|it| it.has("half")) {
        quantity = Some(Quantity::HalfSize);
    } else if quantity.is_none_or(|it| it == Quantity::Verdict) && is_vector {
        let is_point =
            name.axis.is_some() || item.is_tuple || item.numbers.len() == 2 && !own.is_empty();
        quantity = is_point.then_some(Quantity::Position);
    }
    // A name with no owner in it may follow one: `ball x=1`.
    let owners = own.iter().take(2).chain(around.iter().flatten().take(usize::from(is_part)));
    let owner = owners.map(|(_, name)| &name.owner).find(|owner| !owner.is_empty());
    Fact {
        quantity,
        numbers: item.numbers.clone(),
        owner: owner.cloned().unwrap_or_default(),
        sort: names.find_map(|name| name.sort),
        holder: holder.unwrap_or_default(),
        style,
        item: item.clone(),
        word,
        name,
        confidence,
    }
}

impl Fact<'_> {
    pub fn is(&self, quantities: &[Quantity]) -> bool {
        self.quantity.is_some_and(|quantity| quantities.contains(&quantity))
    }

    /// Its name, for a message.
    pub fn called(&self) -> String {
        match self.word {
            "" => format!("`{}`", excerpt(&self.numbers.join(", "))),
            word => format!("`{}`", excerpt(word)),
        }
    }
}

/// Adds a fact, or if it is one axis of a vector, puts it with the others.
fn add<'a>(facts: &mut Vec<Fact<'a>>, mut fact: Fact<'a>) -> Result<(), LogError> {
    use Quantity::*;
    let vectors = [Position, Centre, Min, Max, Start, End, Size, HalfSize, Velocity, Vertices];
    let is_scalar = fact.is(&[Radius, Diameter, Top, Bottom]);
    let axis = fact.name.axis.filter(|_| fact.is(&vectors) && !fact.item.is_tuple);
    if (axis.is_some() || is_scalar) && fact.numbers.len() > 1 && !fact.item.is_tuple {
        return Err(LogError::new(format!(
            "{} is followed by {} numbers, and takes one; write numbers with a decimal point and no marks between thousands",
            fact.called(),
            fact.numbers.len()
        )));
    }
    if let (Some(axis), &[number]) = (axis, &fact.numbers[..]) {
        let lacks = |other: &&mut Fact| {
            other.quantity == fact.quantity
                && other.item.within == fact.item.within
                && other.name.axis.is_some()
                && other.numbers.get(axis).is_none_or(|number| number.is_empty())
                && (other.name.owner == fact.name.owner)
        };
        if let Some(other) = facts.iter_mut().rev().find(lacks) {
            other.numbers.resize(other.numbers.len().max(axis + 1), "");
            other.numbers[axis] = number;
            return Ok(());
        }
        fact.numbers = [vec![""; axis], vec![number]].concat();
    }
    // A comma or a space also stands between a count of frames and the bare numbers after it.
    if fact.is(&[Frame]) && fact.numbers.len() > 1 {
        let numbers = fact.numbers.split_off(1);
        let rest = Fact { quantity: None, numbers, word: "", ..fact.clone() };
        facts.extend([fact, rest]);
    } else {
        facts.push(fact);
    }
    Ok(())
}
