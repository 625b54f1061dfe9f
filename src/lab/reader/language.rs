//! The languages, and telling them apart.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    C,
    Cpp,
    CSharp,
    Java,
    /// With or without TypeScript's annotations.
    JavaScript,
    Python,
    GdScript,
    Lua,
    Rust,
}

impl Language {
    pub const ALL: [Self; 9] = [
        Self::C,
        Self::Cpp,
        Self::CSharp,
        Self::Java,
        Self::JavaScript,
        Self::Python,
        Self::GdScript,
        Self::Lua,
        Self::Rust,
    ];

    pub fn name(self) -> &'static str {
        ["C", "C++", "C#", "Java", "JavaScript", "Python", "GDScript", "Lua", "Rust"][self as usize]
    }
}

/// What the reader needs to know of a language's rules.
impl Language {
    /// Whether a declaration starts with its type.
    pub(super) fn is_c_like(self) -> bool {
        matches!(self, Self::C | Self::Cpp | Self::CSharp | Self::Java)
    }

    pub(super) fn is_c_or_cpp(self) -> bool {
        matches!(self, Self::C | Self::Cpp)
    }

    /// Whether a block is told by its indentation.
    pub(super) fn is_indented(self) -> bool {
        matches!(self, Self::Python | Self::GdScript)
    }

    /// Whether every number is computed as an `f64`.
    pub(super) fn has_only_doubles(self) -> bool {
        matches!(self, Self::JavaScript | Self::Python | Self::Lua)
    }

    /// Whether a variable keeps the type of its first value.
    pub(super) fn is_static(self) -> bool {
        self.is_c_like() || self == Self::Rust
    }

    /// Whether a method can name a member with no `this`.
    pub(super) fn has_implicit_this(self) -> bool {
        self.is_c_like() || self == Self::GdScript
    }
}
