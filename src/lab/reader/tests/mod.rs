mod compilers;
mod engines;
mod findings;
mod refusals;
mod styles;

use super::{Choices, Function};
use crate::formula::row;

/// The numbers in a row.
const ROW: usize = row::EXTRAS + row::MOST_EXTRAS;

fn read_with(text: &str, choices: &Choices) -> Function {
    Function::read(text, choices)
        .unwrap_or_else(|fault| panic!("{fault} at `{}` in\n{text}", &text[fault.span.clone()]))
}

fn read(text: &str) -> Function {
    read_with(text, &Choices::default())
}

/// The row of two circles, each as x, y and radius.
fn circles(numbers: [f64; 6]) -> [f64; ROW] {
    let mut row = [0.0; ROW];
    for (shape, circle) in numbers.chunks(3).enumerate() {
        row[row::position(shape, 0)..=row::radius(shape)].copy_from_slice(circle);
    }
    row
}

/// Each sample's heading and text.
fn samples() -> impl Iterator<Item = (&'static str, &'static str)> {
    let files = [
        include_str!("samples/c.txt"),
        include_str!("samples/managed.txt"),
        include_str!("samples/scripts.txt"),
    ];
    files
        .into_iter()
        .flat_map(|file| file.split("@@ ").filter(|sample| !sample.is_empty()))
        .map(|sample| sample.split_once('\n').unwrap())
}
