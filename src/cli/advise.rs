//! `tangency advise`: the ε that the `distance` recipe needs.

use std::io::{self, Write};

use super::Failure;
use crate::formula::{Literal, Precision};
use crate::lab::advise;
use crate::text::brief;

#[derive(clap::Args)]
#[command(after_help = "\
With this ε, abs(sqrt(d2) - r) < eps accepts every pair of circles that was tangent before its
numbers were rounded.

Example:
  tangency advise --extent 50000 --radius 20 --precision f32")]
pub(super) struct Arguments {
    /// Coordinates lie within ±X
    #[arg(long, value_name = "X", value_parser = magnitude, allow_hyphen_values = true)]
    extent: f64,
    /// Radii are at most R
    #[arg(long, value_name = "R", value_parser = magnitude, allow_hyphen_values = true)]
    radius: f64,
    /// How the numbers are stored and the formula is computed
    #[arg(long, value_name = "f32|f64", default_value = "f64", value_parser = Precision::named)]
    precision: Precision,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

fn magnitude(text: &str) -> Result<f64, String> {
    let literal = Literal::parse(text).map_err(|fault| fault.to_string())?;
    if literal.is_negative() {
        return Err("it must be zero or more".into());
    }
    literal.stored(Precision::F64).map(f64::abs).map_err(|fault| fault.to_string())
}

pub(super) fn run(Arguments { extent, radius, precision, json }: Arguments) -> Result<(), Failure> {
    let advice = advise(extent, radius, precision).map_err(Failure::Refused)?;
    let printed = if json {
        let object = serde_json::json!({
            "epsilon": advice.epsilon,
            "extent": extent,
            "radius": radius,
            "precision": precision.name(),
            "spacing": advice.spacing,
            "storage_error": advice.storage,
            "arithmetic_error": advice.arithmetic,
        });
        object.to_string()
    } else {
        format!("epsilon = {}\n{}", brief(advice.epsilon, 2), advice.reasons.join("\n"))
    };
    Ok(writeln!(io::stdout(), "{printed}")?)
}
