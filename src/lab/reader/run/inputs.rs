//! The tree of what a function is handed: its parameters, their members, and theirs.

use std::collections::{BTreeMap, BTreeSet};

use super::{Cell, Language, Machine, Number, Object, ReadResult, Scalar, Span, Type, Value};
use crate::formula::{Form, Op, Typed, feeding};
use crate::lab::reader::Measure;
use crate::lab::reader::engines::Used;
use crate::lab::reader::words::{self, Word, is_among};
use crate::text::excerpt;

/// The vertices of a polygon that is looped over, unless the user says otherwise.
const USUAL_VERTICES: usize = 4;
const MOST_INPUTS: usize = 400;

#[derive(Clone, Debug, Default)]
pub struct Input<'a> {
    /// Empty for `this` and the global variables.
    pub name: String,
    /// As a user would write it, such as `ball.pos.x`.
    pub path: String,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    pub span: Span,
    pub ty: Type<'a>,
    pub getter: bool,
    /// The variable that it is unpacked into, which names an item of a list.
    pub alias: Option<&'a str>,
    /// Its value, once it has been read as a number. The step is `Op::Input` of its own index.
    pub number: Option<Number>,
    /// The value that the text gives it when the caller gives none.
    pub default: Option<(Typed, Span)>,
    /// Whether it is a list whose length was asked for, or is that length.
    pub is_counted: bool,
    /// Whether `==` has taken it for a number or a vector.
    pub is_compared: bool,
    /// Whether only its name says that it is of its type.
    pub is_type_guessed: bool,
    /// The engine whose rectangle it is.
    pub library: Option<Used>,
    /// What the type of its holder says that it is, which outranks its name.
    pub measure: Option<Measure>,
}

/// What one run finds out about untyped inputs too late to use, by their paths.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct InputFacts {
    /// These have members.
    structured: BTreeSet<String>,
    /// These are compared with `==`, and have more members than a vector has.
    pub(super) bodies: BTreeSet<String>,
    /// These are integers.
    whole: BTreeSet<String>,
    /// These rectangles have their width (2) or their height (3) read.
    pub(super) sized: BTreeSet<(String, usize)>,
    /// These types share the name of an engine's rectangle, but not its members.
    pub(super) foreign: BTreeSet<String>,
    /// Whether a vector whose type does not say has a z.
    pub(super) has_z: bool,
    /// The kinds of shape that are chosen for the inputs whose types are tested, in that order.
    pub kinds: Vec<String>,
    /// The label or the code that is taken for a miss, where its name does not say.
    pub miss: Option<String>,
    /// The lengths of lists.
    pub counts: BTreeMap<String, usize>,
}

impl InputFacts {
    pub fn found_integers(&self) -> bool {
        !self.whole.is_empty()
    }
}

impl<'a> Machine<'a> {
    /// Adds an input, or finds it.
    pub(super) fn input(
        &mut self,
        parent: Option<usize>,
        name: &str,
        ty: Type<'a>,
    ) -> ReadResult<usize> {
        let siblings = parent.map_or(&[][..], |parent| &self.inputs[parent].children);
        let is_same =
            |known: &str| known == name || name.len() == 1 && known.eq_ignore_ascii_case(name);
        if let Some(&known) = siblings.iter().find(|&&sibling| is_same(&self.inputs[sibling].name))
        {
            return Ok(known);
        } else if self.inputs.len() == MOST_INPUTS {
            return Err(self
                .beyond(format!("the function reads more than the limit of {MOST_INPUTS} names")));
        }
        let above = parent.map_or("", |parent| &self.inputs[parent].path);
        let path = match name.parse::<usize>() {
            _ if above.is_empty() => name.into(),
            Ok(at) => format!(
                "{above}[{}]",
                at.saturating_add(usize::from(self.language == Language::Lua))
            ),
            Err(_) => format!("{above}.{name}"),
        };
        let guess = self.libraries.type_named(name).map(Type::named);
        let guess =
            guess.filter(|&guess| ty.name.is_empty() && self.rectangle_type(guess).is_some());
        let (index, ty) = (self.inputs.len(), guess.unwrap_or(self.program.resolved(ty)));
        if let Some(parent) = parent.map(|parent| &mut self.inputs[parent]) {
            parent.children.push(index);
            if parent.is_compared && !is_among(name, "x y z X Y Z 0 1 2") {
                self.facts.bodies.insert(parent.path.clone());
            }
            if parent.number.is_some() {
                self.facts.structured.insert(parent.path.clone());
            }
        }
        self.inputs.push(Input {
            name: name.into(),
            path,
            parent,
            span: self.graph.at,
            ty,
            is_type_guessed: guess.is_some(),
            ..Input::default()
        });
        Ok(index)
    }

    pub(super) fn input_value(&mut self, input: usize, is_copy: bool) -> Value<'a> {
        self.object(Object { input: Some(input), is_copy, ..Object::default() })
    }

    /// Adds a field to an object that is an input.
    pub(super) fn input_field(
        &mut self,
        object: usize,
        input: usize,
        name: &str,
    ) -> ReadResult<Cell> {
        let above = self.inputs[input].ty;
        if let Ok(Some(_)) = self.scalar_of(above)
            && above.passing != crate::lab::reader::Passing::Pointer
        {
            return Err(self.undefined(name));
        }
        let owner = Some(above.name).filter(|name| !name.is_empty());
        let declared = self.program.variable(owner, name).filter(|_| owner.is_some());
        let declared =
            declared.or_else(|| self.program.variable(None, name).filter(|_| input == 0));
        let ty = match declared {
            Some(variable) => variable.ty,
            None if name.parse::<usize>().is_err() => Type::default(),
            None if above.list
                || above.element.is_empty()
                    && !self.is_vector_type(above)
                    && self.language.is_c_or_cpp()
                    && above.passing == crate::lab::reader::Passing::Pointer =>
            {
                Type { name: above.name, element: above.element, ..Type::default() }
            }
            None => Type::named(above.element),
        };
        self.note_member(input, name);
        let child = self.input(Some(input), name, ty)?;
        let is_copy = self.objects[object].is_copy && ty.passing == <_>::default();
        let value = self.input_value(child, is_copy);
        let cell = self.cell(value, ty);
        self.cells[cell].input = (!self.objects[object].is_copy).then_some(child);
        self.objects[object].fields.push((name.into(), cell));
        Ok(cell)
    }

    pub(super) fn learn_type(&mut self, input: usize, ty: Type<'a>) {
        if self.inputs[input].ty.name.is_empty() {
            self.inputs[input].ty = Type { name: ty.name, element: ty.element, ..Type::default() };
        }
    }

    /// Whether an input's use, type or name shows it to be one number.
    pub(super) fn is_number_input(&self, input: usize) -> bool {
        let Input { name, ty, number, .. } = &self.inputs[input];
        let is_typed = matches!(self.scalar_of(*ty), Ok(Some(_))) && ty.passing == <_>::default();
        number.is_some() || is_typed || words::names_number(name) && !self.is_structured(input)
    }

    pub(super) fn is_structured(&self, input: usize) -> bool {
        let input = &self.inputs[input];
        !input.children.is_empty() || self.facts.structured.contains(&input.path)
    }

    /// The type of the numbers in a vector or a rectangle of this type, where that is known.
    pub(super) fn component_scalar(&self, ty: Type<'a>) -> Option<Scalar> {
        let element = self.scalar_of(Type::named(ty.element)).ok().flatten();
        // A script's vectors hold doubles, whatever a typed language's of that name do.
        let known = self
            .known_type(ty)
            .filter(|(used, _)| !used.engine.is_usual() || !self.language.has_only_doubles());
        element.or(known.and_then(|(_, known)| known.scalar))
    }

    /// The type that the text gives an input, or that its library does.
    fn declared_scalar(&self, input: usize) -> ReadResult<Option<Scalar>> {
        let Input { ty, parent, .. } = self.inputs[input];
        let above = std::iter::successors(parent, |&at| self.inputs[at].parent);
        let inherited = above.take(2).find_map(|at| self.component_scalar(self.inputs[at].ty));
        Ok(self.scalar_of(ty)?.or(inherited))
    }

    /// The input as a number.
    pub(super) fn leaf(&mut self, input: usize) -> ReadResult<Number> {
        if let Some(number) = self.inputs[input].number {
            return Ok(self.widened(number));
        }
        let Input { path, ty, parent, .. } = self.inputs[input].clone();
        if self.is_structured(input)
            || self.is_vector_type(ty)
            || self.program.category(ty.name).is_some()
            || input == 0
        {
            return Err(self
                .beyond(format!("a number is needed here, and `{}` is not one", excerpt(&path))));
        }
        let declared = self.declared_scalar(input)?;
        if self.is_count(input) {
            let step = self.length_of(input);
            let number = Number { step, scalar: declared.unwrap_or(self.whole_scalar()) };
            self.inputs[input].number = Some(number);
            return Ok(number);
        } else if ty.unsigned && declared == Some(Scalar::Long) {
            return Err(self.beyond(format!(
                "`{}` is unsigned, and unsigned arithmetic in 64 bits cannot be run here",
                excerpt(&path)
            )));
        }
        let in_vector = parent.is_some_and(|parent| !self.inputs[parent].name.is_empty())
            && is_among(&self.inputs[input].name, "x y z")
            && parent.is_some_and(|parent| self.inputs[parent].parent.is_some());
        let scalar = match declared {
            Some(scalar) => scalar,
            None if self.facts.whole.contains(&path) => Scalar::Int,
            // A member such as `position` is a vector of the engine's.
            None if in_vector
                && (self.language == Language::GdScript || path.contains("transform."))
                && !self.language.has_only_doubles() =>
            {
                Scalar::F32
            }
            None => self.usual_float(),
        };
        let step = self.graph.push(Op::Input(input), &[], scalar.precision());
        self.graph.formula.steps[step].span = self.inputs[input].span.range();
        self.inputs[input].number = Some(Number { step, scalar });
        Ok(self.widened(Number { step, scalar }))
    }

    /// Whether the input says how many vertices a list has.
    fn is_count(&self, input: usize) -> bool {
        let name = &self.inputs[input].name;
        let is_whole =
            matches!(self.scalar_of(self.inputs[input].ty), Ok(Some(scalar)) if scalar.is_whole());
        let all = words::words(name);
        all.iter().any(|word| is_among(word, "count num nvert nverts npoints"))
            || is_whole
                && all
                    .first()
                    .is_some_and(|word| is_among(word, "n na nb len length") && all.len() <= 2)
    }

    pub(super) fn length_of(&mut self, input: usize) -> usize {
        self.inputs[input].is_counted = true;
        let count = self.facts.counts.get(&self.inputs[input].path).copied();
        self.graph.whole(count.unwrap_or(USUAL_VERTICES) as i64)
    }

    /// An input in a test is a flag, a number, or an object that is checked for null.
    pub(super) fn input_truth(&mut self, input: usize) -> ReadResult<usize> {
        let Input { name, parent, ty, .. } = self.inputs[input].clone();
        let is_flag = words::says(&name, |word| matches!(word, Word::Set | Word::Clear));
        let is_object = self.is_structured(input)
            || parent.is_none() && !is_flag && self.inputs[input].default.is_none();
        if self.scalar_of(ty)?.is_none() && !words::names_number(&name) && is_object {
            return Ok(self.graph.boolean(true));
        }
        if is_flag && ty.name.is_empty() && self.inputs[input].number.is_none() {
            self.inputs[input].ty = Type::named("bool");
        }
        let number = self.leaf(input)?;
        self.truthy(number.into())
    }

    /// The inputs of no declared type that a number is made of, by sums, products and choices.
    fn untyped_sources(&self, number: Number) -> Vec<usize> {
        let steps = &self.graph.formula.steps[..=number.step];
        let feeds = feeding(steps, [number.step]);
        let sources = steps.iter().zip(feeds).filter_map(|(step, feeds)| match step.op {
            Op::Input(input) if feeds => Some(input),
            _ => None,
        });
        sources.filter(|&input| matches!(self.scalar_of(self.inputs[input].ty), Ok(None))).collect()
    }

    /// Notes that what was taken for a number is a vector. Says whether that is news.
    pub(super) fn learn_vector(&mut self, number: Number) -> bool {
        let mut sources = self.untyped_sources(number);
        sources.retain(|&input| {
            let Input { name, parent, .. } = &self.inputs[input];
            // An item is one axis of a vector, unless it is in a list of vertices.
            let is_vertex = parent.is_some_and(|list| {
                let Input { name, is_counted, .. } = &self.inputs[list];
                *is_counted || words::form_named(name) == Some(Form::Polygon)
            });
            if name.parse::<usize>().is_ok() { is_vertex } else { !words::names_number(name) }
        });
        let paths = sources.iter().map(|&input| self.inputs[input].path.clone());
        self.facts.structured.extend(paths);
        !sources.is_empty()
    }

    /// Notes that a number is stored in an integer with no cast. With no float in sight, it is most
    /// likely made of integers.
    pub(super) fn learn_whole(&mut self, number: Number) {
        let sources = self.untyped_sources(number);
        if !self.program.has_floats {
            self.facts.whole.extend(sources.iter().map(|&at| self.inputs[at].path.clone()));
        } else if !sources.is_empty() {
            self.doubt("members whose types are not given are taken for floats, so this drops a fraction; if they are integers, paste their types too");
        }
    }
}
