//! Finds the runs of numbers in a record, with the words before them and the brackets around them.

use crate::formula::{Literal, LiteralError};

/// Only this many of the words before a number can be its name, its owner and its type.
const MOST_WORDS: usize = 3;
/// Brackets deeper than this are passed over.
const DEEPEST: usize = 32;
/// The closing mark and the start of `[P: (0, 0), S: (4, 4)]`, `{X=0,Y=0,Width=4,Height=4}` and
/// `(x:0, y:0, width:4, height:4)`.
const ENGINES: [(char, &str); 4] = [(']', "P: "), ('}', "X="), ('}', "X:"), (')', "x:")];
/// What may be written straight after a number without making it another quantity.
const UNITS: [&str; 5] = ["px", "m", "deg", "°", "rad"];

/// What stands between two lists of numbers, from what ties them least to what ties them most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Separator {
    #[default]
    Space,
    Comma,
    Arrow,
}

/// Numbers that stand together, or else one `true` or `false`.
#[derive(Clone, Debug, Default)]
pub(super) struct Item<'a> {
    /// The nearest comes last.
    pub words: Vec<&'a str>,
    pub numbers: Vec<&'a str>,
    pub unit: &'a str,
    pub truth: Option<bool>,
    /// Whether the numbers fill a pair of brackets, whose words these then are.
    pub is_tuple: bool,
    /// Whether those brackets are square, with no space in them.
    pub is_tight_list: bool,
    pub separator: Separator,
    /// The other brackets around it, outermost first, as indices into [`Items::groups`].
    pub within: Vec<usize>,
}

pub(super) struct Group<'a> {
    pub words: Vec<&'a str>,
    /// Whether it opens as Godot, .NET and Unity print a rectangle.
    pub is_engines: bool,
    closer: char,
    is_tight: bool,
}

#[derive(Default)]
pub(super) struct Items<'a> {
    pub list: Vec<Item<'a>>,
    pub groups: Vec<Group<'a>>,
    /// The item that is being gathered.
    next: Item<'a>,
    /// Whether the innermost bracket has held nothing but that item's numbers.
    is_fresh: bool,
    /// JSON may have no spaces either, and is no engine's form.
    is_json: bool,
}

fn in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn starts_number(text: &str) -> bool {
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    digits.strip_prefix('.').unwrap_or(digits).starts_with(|c: char| c.is_ascii_digit())
}

fn truth(word: &str) -> Option<bool> {
    let word = word.strip_prefix("np.").map_or(word, |word| word.trim_end_matches('_'));
    [false, true].into_iter().find(|truth| word.eq_ignore_ascii_case(&truth.to_string()))
}

/// The length of a name such as `balls[3]->pos.x` or `getRadius()`.
fn word_length(text: &str) -> usize {
    let mut rest = text;
    loop {
        rest = rest.trim_start_matches(in_word);
        let indexed = rest.strip_prefix('[').map(|index| index.trim_start_matches(in_word));
        let indexed = indexed.and_then(|after| after.strip_prefix(']'));
        let named = indexed.filter(|after| after.starts_with(['.', '-', '=', ':']));
        rest = named.or(rest.strip_prefix("()")).unwrap_or(rest);
        let member = [".", "->", "::"].iter().find_map(|separator| rest.strip_prefix(separator));
        match member.filter(|member| member.starts_with(|c: char| c.is_alphabetic() || c == '_')) {
            Some(member) => rest = member,
            None => return text.len() - rest.len(),
        }
    }
}

/// The length of the digits, letters and exponent that start here, whether they are a number or not.
fn token_length(text: &str) -> usize {
    let mut before = 'e';
    let ends = |c: char| {
        let is_sign = "+-".contains(c) && "eEpP".contains(before);
        before = c;
        !(in_word(c) || is_sign || ".°".contains(c))
    };
    text.find(ends).unwrap_or(text.len())
}

/// The length of a time, a date or a ratio, if one starts here.
fn stamp_length(text: &str) -> Option<usize> {
    let after = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let goes_on = after.strip_prefix([':', '/', '-']).filter(|_| after.len() < text.len())?;
    if !goes_on.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let rest = text.trim_start_matches(|c| in_word(c) || ".:/-+".contains(c));
    // Python's logging sets the milliseconds off with a comma, and a space follows them.
    let millis =
        rest.strip_prefix(',').map(|it| it.trim_start_matches(|c: char| c.is_ascii_digit()));
    let millis = millis.filter(|it| rest.len() - it.len() == 4 && it.starts_with([' ', ']']));
    Some(text.len() - millis.unwrap_or(rest).len())
}

fn is_number(token: &str) -> bool {
    !matches!(Literal::parse(token), Err(LiteralError::Malformed(_)))
}

/// The number in NumPy's `np.float64(1.5)` or `np.int32(2)`, and the length of the whole.
fn boxed_number(text: &str) -> Option<(&str, usize)> {
    let kind = text.strip_prefix("np.")?;
    let bits = ["float", "int", "uint"].iter().find_map(|name| kind.strip_prefix(name))?;
    let inner = bits.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix('(')?;
    let (number, after) = inner.split_once(')')?;
    Some((number, text.len() - after.len()))
}

impl<'a> Items<'a> {
    pub fn of(record: &'a str) -> Self {
        let mut items = Self { is_json: record.contains("\":"), ..Self::default() };
        items.scan(record);
        items
    }

    /// Adds a cell of a table, under its column's name.
    pub fn add_cell(&mut self, name: &'a str, cell: &'a str) {
        self.next = Item { words: vec![name], ..Item::default() };
        self.scan(cell);
    }

    fn scan(&mut self, mut rest: &'a str) {
        while let Some(first) = rest.chars().next() {
            let length = match first {
                _ if starts_number(rest) => self.number(rest),
                _ if let Some((number, length)) = boxed_number(rest) => {
                    self.next.numbers.push(number);
                    length
                }
                _ if in_word(first) => self.word(&rest[..word_length(rest)]),
                _ => self.mark(first, &rest[first.len_utf8()..]),
            };
            rest = &rest[length..];
        }
        self.end_item();
    }

    /// These three return how many bytes they took.
    fn number(&mut self, rest: &'a str) -> usize {
        if let Some(length) = stamp_length(rest) {
            self.end_item();
            return length;
        }
        let token = rest[..token_length(rest)].trim_end_matches('.');
        // In `0x10` the x is a radix, and in `16x16` it parts two sides.
        let digits = token.find(|c: char| c.is_alphabetic() && !"eE".contains(c) || c == '°');
        let (head, tail) = token.split_at(digits.unwrap_or(token.len()));
        let side = tail.strip_prefix('x').filter(|side| is_number(side));
        let is_name = rest[token.len()..].starts_with(['=', ':']) || truth(tail).is_some();
        match side {
            _ if is_number(token) => self.next.numbers.push(token),
            _ if !is_number(head) => self.end_item(),
            Some(side) => self.next.numbers.extend([head, side]),
            None if UNITS.contains(&tail) => {
                self.next.numbers.push(head);
                self.next.unit = tail;
            }
            // GDScript's `print` puts nothing between its arguments.
            None if is_name => {
                self.next.numbers.push(head);
                return head.len();
            }
            // A quantity such as 16ms is no part of a shape.
            None => self.end_item(),
        }
        token.len()
    }

    fn word(&mut self, word: &'a str) -> usize {
        if ["nan", "inf", "infinity"].iter().any(|name| word.eq_ignore_ascii_case(name)) {
            self.next.numbers.push(word);
            return word.len();
        }
        if !self.next.numbers.is_empty() {
            if ["deg", "degrees", "radians"].contains(&word) {
                self.next.unit = word;
                return word.len();
            }
            self.end_item();
        }
        self.is_fresh = false;
        self.next.truth = truth(word);
        if self.next.truth.is_some() {
            self.end_item();
        } else {
            let words = &mut self.next.words;
            words.drain(..words.len().saturating_sub(MOST_WORDS - 1));
            words.push(word);
        }
        word.len()
    }

    fn mark(&mut self, mark: char, after: &'a str) -> usize {
        let closer = match mark {
            '(' => Some(')'),
            '[' => Some(']'),
            '{' => Some('}'),
            '<' if after.starts_with(|c| in_word(c) || c == '-') => Some('>'),
            _ => None,
        };
        let closes = |&group: &usize| self.groups[group].closer == mark;
        if self.next.numbers.is_empty() && ",-→".contains(mark) {
            self.next.separator = if mark == ',' { Separator::Comma } else { Separator::Arrow };
        }
        match (closer, self.next.within.iter().rposition(closes)) {
            (Some(closer), _) => self.open(closer, after),
            (_, Some(depth)) if mark != '>' || depth + 1 == self.next.within.len() => {
                self.close(depth)
            }
            _ if mark == '∞' => self.next.numbers.push("∞"),
            // A list's commas and spaces stand between its numbers; anything else ends it.
            _ if ",;|".contains(mark) && self.next.numbers.is_empty() => self.next.words.clear(),
            _ if self.next.numbers.is_empty() || mark.is_whitespace() => {}
            _ if ",;|.".contains(mark) || after.starts_with(['n', 'i', '∞']) && mark == '-' => {}
            _ => self.end_item(),
        }
        mark.len_utf8()
    }

    fn open(&mut self, closer: char, after: &str) {
        if !self.next.numbers.is_empty() {
            self.end_item();
        }
        if self.next.within.len() < DEEPEST {
            self.next.within.push(self.groups.len());
            let is_engines = ENGINES.iter().any(|it| it.0 == closer && after.starts_with(it.1));
            let is_tight =
                closer == ']' && after.split([' ', ']']).next() == after.split(']').next();
            let words = std::mem::take(&mut self.next.words);
            self.groups.push(Group { words, is_engines, closer, is_tight });
            self.is_fresh = true;
        }
    }

    fn close(&mut self, depth: usize) {
        if self.is_fresh
            && let Some(own) = self.next.within.pop()
        {
            (self.next.words, self.next.is_tuple) = (self.groups[own].words.clone(), true);
            self.next.is_tight_list = self.groups[own].is_tight && !self.is_json;
        }
        self.end_item();
        self.next.within.truncate(depth);
    }

    fn end_item(&mut self) {
        let next = Item { within: self.next.within.clone(), ..Item::default() };
        let ended = std::mem::replace(&mut self.next, next);
        if !ended.numbers.is_empty() || ended.truth.is_some() {
            self.list.push(ended);
        }
        self.is_fresh = false;
    }
}
