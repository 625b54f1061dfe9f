//! A whole log, as the lab keeps it.

use super::{Frame, LogError, read};
use crate::formula::{Form, Precision, Typed};
use crate::lab::input::places_of_extras;
use crate::lab::{CaseError, Code, Pair, TypedShape};
use crate::text::{brief, grouped};

/// The most bytes and frames of a log in the lab, which keeps every frame and saves the text.
pub(crate) const LARGEST_LOG: u64 = 8 << 20;
const MOST_FRAMES: usize = 50_000;
/// Rounding each coordinate to its last place moves a gap by up to √2 of that place.
const GAP_ERROR_IN_PLACES: f64 = 1.5;
/// The shortest decimal that names a float may end a digit before its neighbours' do. Digits count
/// as lost only when the last place is more than this many floats.
const FLOATS_IN_A_PLACE: f64 = 2.0;

/// It has at least one frame.
pub(crate) struct Log {
    pub frames: Vec<Frame>,
    pub notes: Vec<String>,
    pub digits: Digits,
}

/// The most digits that any coordinate was logged with. A logger keeps either so many decimals or
/// so many significant digits, and may drop trailing zeros, so only its longest numbers tell.
#[derive(Debug, Default)]
pub(crate) struct Digits {
    decimals: i32,
    significant: i32,
    largest: f64,
    /// The first tolerance that the log gives, which the digits have to tell apart.
    pub epsilon: Option<f64>,
}

impl Digits {
    pub fn note(&mut self, frame: &Frame) {
        self.epsilon = self.epsilon.or(frame.epsilon.as_ref().map(Typed::value));
        for shape in &frame.shapes {
            let coordinates = match shape {
                TypedShape::Circle { centre: place, .. }
                | TypedShape::Rect { position: place, .. } => place,
                TypedShape::Hull { vertices, .. } => vertices.as_flattened(),
            };
            coordinates.iter().for_each(|number| self.note_number(number));
        }
    }

    fn note_number(&mut self, number: &Typed) {
        let text = number.text().to_lowercase();
        let (digits, tens) = text.split_once('e').unwrap_or((&text, "0"));
        let fraction = digits.split_once('.').map_or(0, |(_, fraction)| fraction.len() as i32);
        let significant = digits.trim_start_matches(['-', '+', '0', '.']).replace('.', "").len();
        self.decimals = self.decimals.max(fraction.saturating_sub(tens.parse().unwrap_or(0)));
        self.significant = self.significant.max(significant as i32);
        self.largest = self.largest.max(number.value().abs());
        // A hex float loses nothing.
        if text.contains('x') {
            (self.decimals, self.significant) = (i32::MAX, i32::MAX);
        }
    }

    /// Warns if the logger's rounding could have turned a verdict. `margin` is how near any frame
    /// comes to where its verdict turns.
    pub fn warning(&self, precision: Precision, epsilon: f64, margin: f64) -> Option<String> {
        let (last_place, digits) = (self.last_place(), [9, 17][precision as usize]);
        let error = GAP_ERROR_IN_PLACES * last_place;
        let loses_bits = last_place > FLOATS_IN_A_PLACE * precision.spacing(self.largest);
        let against = match epsilon > 0.0 {
            true => format!("for ε = {}", brief(epsilon, 3)),
            false => "to tell a tie".into(),
        };
        (margin <= error && loses_bits && error > epsilon / 2.0).then(|| {
            format!(
                "The log is rounded to {}: too few digits {against}. Log with %.{digits}g, or \"G{digits}\" in C#.",
                brief(last_place, 1)
            )
        })
    }

    /// The value of the last digit that the logger kept of the largest coordinate. It is zero when
    /// every number is whole, since those were most likely not rounded.
    fn last_place(&self) -> f64 {
        if self.decimals == 0 || self.largest == 0.0 {
            return 0.0;
        }
        let leading = self.largest.log10().floor() + 1.0;
        10_f64.powf((leading - f64::from(self.significant)).max(-f64::from(self.decimals)))
    }
}

impl Log {
    /// Code may set up a pair or two, as a log prints them. More pairs than that are no code.
    pub fn is_plainly_one(&self) -> bool {
        self.frames.len() > 2
    }

    pub fn read(text: &str) -> Result<Self, LogError> {
        let past = |limit: String| {
            LogError::new(format!(
                "the log is past the lab's limit of {limit}; take the part that matters, or use `tangency classify --log`"
            ))
        };
        if text.len() as u64 > LARGEST_LOG {
            return Err(past(crate::text::byte_size(LARGEST_LOG)));
        }
        let (mut frames, mut digits) = (Vec::new(), Digits::default());
        let notes = read(text, &[], &mut |frame| {
            let checked = Pair::of(frame.shapes.clone());
            checked.map_err(|fault| LogError::new(fault.to_string()).on(frame.line))?;
            if frames.len() == MOST_FRAMES {
                return Err(past(format!("{} frames", grouped(MOST_FRAMES as u64))));
            }
            digits.note(&frame);
            frames.push(frame);
            Ok(())
        })?;
        Ok(Self { frames, notes, digits })
    }
}

impl Frame {
    /// The pair for a test. A function that takes the same shapes the other way round gets them so.
    pub fn pair(&self, code: Option<&Code>) -> Result<Pair, CaseError> {
        let function = code.and_then(Code::function);
        let mut shapes = self.shapes.clone();
        // A table has no other way to write a point than as a circle with no radius.
        for (shape, &form) in shapes.iter_mut().zip(function.iter().flat_map(|it| &it.forms)) {
            if let (TypedShape::Circle { centre, radius }, Form::Point) = (&*shape, form)
                && radius.value() == 0.0
            {
                *shape = TypedShape::Hull { vertices: vec![centre.clone()], radius: None };
            }
        }
        let pair = Pair::of(shapes)?;
        let Some((code, function)) = code.zip(function) else {
            return Ok(pair.with_extras(self.extras.clone()));
        };
        let sort = |form: Form| (form.is_rect(), form.has_vertices(), form == Form::Point);
        let ([a, b], wanted) = (pair.kinds().map(sort), function.forms.map(sort));
        if a != b && [b, a] == wanted {
            return self.clone().swapped().pair(Some(code));
        }
        let names: Vec<_> = self.extras.iter().map(|extra| &extra.0).collect();
        let places = function.extras.iter().zip(places_of_extras(code, &names));
        let logged =
            places.filter_map(|(extra, at)| Some((extra.name.clone(), self.extras[at?].1.clone())));
        Ok(pair.with_extras(logged.collect()))
    }
}
