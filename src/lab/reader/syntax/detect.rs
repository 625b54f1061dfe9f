//! Tells a text's language by how its functions are introduced, and by its telltale words.

use super::tokens::{Class, Token, tokens};
use super::tree::{ReadResult, Span};
use crate::lab::reader::Language;

/// Words that stand before a bracket and a brace, but name no function.
const CONTROL: [&str; 9] =
    ["if", "for", "while", "switch", "catch", "foreach", "return", "using", "else"];

/// A language, and whether the text could as well be in its neighbour.
pub struct Detected {
    pub language: Language,
    pub certain: bool,
}

struct Cues<'a> {
    text: &'a str,
    tokens: Vec<Token<'a>>,
}

/// In a pattern, `_` is any name, `Aa` one with a capital first, and `aa` one without.
fn fits(word: &str, token: &Token) -> bool {
    let capital = token.text.starts_with(char::is_uppercase);
    match word {
        "_" => token.class == Class::Name,
        "Aa" | "aa" => token.class == Class::Name && capital == (word == "Aa"),
        _ => token.text == word,
    }
}

impl Cues<'_> {
    fn find(&self, pattern: &str) -> impl Iterator<Item = usize> {
        let words: Vec<_> = pattern.split(' ').collect();
        (0..self.tokens.len().saturating_sub(words.len())).filter(move |&at| {
            words.iter().zip(&self.tokens[at..]).all(|(word, token)| fits(word, token))
        })
    }

    /// Whether any of the patterns, which `|` parts, occurs.
    fn any(&self, patterns: &str) -> bool {
        patterns.split('|').any(|pattern| self.find(pattern.trim()).next().is_some())
    }

    /// The tokens in the brackets that open at `open`, and the tokens after them.
    fn bracketed(&self, open: usize) -> (&[Token<'_>], &[Token<'_>]) {
        /// No list of parameters has more tokens.
        const LONGEST: usize = 400;
        let (rest, mut depth) = (&self.tokens[open + 1..], 1);
        let close = rest.iter().take(LONGEST).position(|token| {
            depth += i32::from(token.text == "(") - i32::from(token.text == ")");
            depth == 0
        });
        close.map_or((&[], &[]), |close| (&rest[..close], &rest[close + 1..]))
    }

    /// The language family of each `name(parameters) {`: whether its types come first.
    fn braced_headers(&self) -> impl Iterator<Item = bool> {
        self.find("_ (").filter_map(|at| {
            let (inside, after) = self.bracketed(at + 1);
            let opens = ["{", "=>", "const", "noexcept", "override", "throws", "->", ":"];
            let has_body = after.first().is_some_and(|token| opens.contains(&token.text))
                && after.iter().take(24).any(|token| matches!(token.text, "{" | "=>"));
            let before = at.checked_sub(1).map(|at| self.tokens[at]);
            let starts = before.is_none_or(|token| {
                token.class == Class::Name
                    || ["{", "}", ";", ",", "::", "*", "&", ">", ")", "]"].contains(&token.text)
            });
            let is_list = inside.iter().all(|token| token.class != Class::Number)
                || inside.iter().any(|token| token.text == "=" || token.text == "[");
            if !has_body || !starts || !is_list || CONTROL.contains(&self.tokens[at].text) {
                return None;
            }
            let typed = inside.windows(2).any(|pair| {
                pair[1].class == Class::Name
                    && (pair[0].class == Class::Name
                        || matches!(pair[0].text, "*" | "&" | ">" | "]"))
            }) && inside.iter().all(|token| token.text != ":");
            let script = ["static", "get", "set", "async", "public", "private", "protected"];
            let returns = before.is_some_and(|token| {
                self.tokens[at].indent.is_none()
                    && (token.text == "::"
                        || token.class == Class::Name && !script.contains(&token.text))
            });
            Some(typed || returns)
        })
    }

    fn lua_or_javascript(&self) -> Language {
        let braced = self.find("function").any(|at| {
            let open = self.tokens[at..].iter().take(24).position(|token| token.text == "(");
            let after = open.and_then(|open| self.bracketed(at + open).1.first());
            after.is_some_and(|token| matches!(token.text, "{" | ":"))
        });
        if braced { Language::JavaScript } else { Language::Lua }
    }

    fn c_family(&self) -> Detected {
        let sure = |language| Detected { language, certain: true };
        let includes = |headers: &[&str]| headers.iter().any(|header| self.text.contains(header));
        if self.any("boolean | Boolean | package _ | import _ . | @ Override | Math . aa | final _ _ | extends _") {
            return sure(Language::Java);
        }
        if self.any(
            ":: | template < | using namespace | auto | this -> | * this | constexpr | static_cast \
             | public : | private : | nullptr | noexcept | ) const | & _ , | & _ ) const | & _ ) {",
        ) && !self.any("( & _ , | , & _ , | typedef struct")
            || self.any(
                ":: | template < | auto _ = | this -> | ) const | const _ & | const & | constexpr",
            )
            || includes(&["<cmath>", "<algorithm>", "<iostream>", "<vector>"])
        {
            return sure(Language::Cpp);
        }
        if self.any("( in _ _ | , in _ _ | , out _ _ | MathF") {
            return sure(Language::CSharp);
        } else if self.any("_ -> _ . _ ( | _ -> _ (") || self.any("_ -> _") && self.any(". _ (") {
            return sure(Language::Cpp);
        }
        if self.any(
            "Mathf | MathF | Math . Aa | using _ | bool Aa ( this | var _ = | foreach | readonly \
             | => | out _ _ | ref _ _ | ( in _ _ | { get | internal | Vector2 . Aa | Vector3 . Aa \
             | sqrMagnitude | magnitude | . LengthSquared (",
        ) || self.any("public _ | private _ | protected _")
            && self.any("bool | Aa ( Aa | struct | . Aa")
        {
            return sure(Language::CSharp);
        }
        if self.any("public _ | private _ | protected _ | this . _ | new _ | PVector") {
            return sure(if self.any("bool") { Language::CSharp } else { Language::Java });
        }
        if self.any("class _ | namespace | . _ ( | -> _ ( | operator")
            || self.has_method_in_struct()
        {
            return sure(Language::Cpp);
        }
        let is_c = includes(&["<stdbool.h>", "<stdio.h>", "<stdlib.h>"])
            || self.any("typedef struct | ( struct | ( const struct | _Bool | restrict");
        // C's `abs` is for integers, so whoever calls it on floats is most likely writing C++.
        let overloads = !is_c && self.any("abs (");
        Detected { language: if overloads { Language::Cpp } else { Language::C }, certain: is_c }
    }

    fn has_method_in_struct(&self) -> bool {
        self.find("struct _ {").any(|at| {
            let body = self.tokens[at + 3..].iter().take_while(|token| token.text != "}");
            body.into_iter().any(|token| token.text == "{")
        })
    }
}

/// `None` when the text has no function.
pub fn detect(text: &str) -> ReadResult<Option<Detected>> {
    let cues = Cues { text, tokens: tokens(text, None) };
    let other = |name: &str, pattern: &str| {
        let span = cues.find(pattern).next().map_or(Span::default(), |at| cues.tokens[at].span);
        let known = Language::ALL.map(Language::name).join(", ");
        Err(span.beyond(format!("this looks like {name}; the languages that are read are {known}")))
    };
    let language = if cues.any("def _ ( | = lambda _") {
        Language::Python
    } else if cues.any("fn _ ( | fn _ <") {
        Language::Rust
    } else if cues.any("fun _ ( | fun _ . _ (") {
        return other("Kotlin", "fun");
    } else if cues.any("func _ ( | func ( _ _ ) _ ( | func ( _ * _ ) _ (") {
        let braced = cues.find("func _ (").any(|at| {
            let mut after = cues.bracketed(at + 2).1.iter();
            after
                .find(|token| matches!(token.text, ":" | "{"))
                .is_some_and(|token| token.text == "{")
        });
        if braced || !cues.any("func _ (") {
            return other("Go or Swift", "func");
        }
        Language::GdScript
    } else if cues.any("function ( | function _ ( | function _ . _ | function _ : _ | function _ <")
    {
        cues.lua_or_javascript()
    } else {
        let (typed, untyped): (Vec<bool>, _) = cues.braced_headers().partition(|&typed| typed);
        let arrow = cues.any("const _ = ( | let _ = ( | var _ = ( | const _ : | const _ = _ =>")
            && cues.any("=>");
        if typed.len() > untyped.len()
            || !typed.is_empty() && cues.any("float | double | bool | void _ | int _")
        {
            return Ok(Some(cues.c_family()));
        } else if untyped.is_empty() && !arrow {
            return Ok(None);
        }
        Language::JavaScript
    };
    Ok(Some(Detected { language, certain: true }))
}

/// Whether a line starts with an `if` that compares something, as no formula or log does.
pub fn has_if_statement(text: &str) -> bool {
    let tokens = tokens(text, None);
    let is_if = |at: usize| {
        tokens[at].text == "if" && (tokens[at].indent.is_some() || tokens[at - 1].text == ";")
    };
    (0..tokens.len()).find(|&at| is_if(at)).is_some_and(|at| {
        let has = |any: &[&str]| tokens[at..].iter().any(|token| any.contains(&token.text));
        has(&["<", "<=", ">", ">=", "==", "==="]) && has(&["(", "{", ":", "then"])
    })
}

/// The likeliest language of statements that have no function around them.
pub fn detect_fragment(text: &str) -> Detected {
    let cues = Cues { text, tokens: tokens(text, None) };
    let has_colon = text.lines().any(|line| line.trim_end().ends_with(':'));
    let language = match () {
        () if cues.any("then | local _") => Language::Lua,
        () if has_colon && cues.any("var _ | . distance_to") && !cues.any("pygame | math .") => {
            Language::GdScript
        }
        () if has_colon || cues.any("and | or | math .") && !cues.any(";") => Language::Python,
        () if cues.any("let mut | f32 | f64 | . powi | . sqrt ( ) | . abs ( )") => Language::Rust,
        () if cues.any(
            "float _ | double _ | int _ | bool _ | boolean _ | auto _ | Mathf | Math . Aa",
        ) =>
        {
            return cues.c_family();
        }
        () if cues.any("var _ | let _ | const _ = | === | Math . | this .") => Language::JavaScript,
        () => return cues.c_family(),
    };
    Detected { language, certain: true }
}
