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
