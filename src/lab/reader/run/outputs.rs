//! Finds the numbers that a function gives back besides its verdict.

use super::{Machine, Value};

impl<'a> Machine<'a> {
    pub(super) fn outputs(&mut self, _returned: Value<'a>) -> Vec<(String, usize)> {
        Vec::new()
    }
}
