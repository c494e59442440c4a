//! The parts of an outline. They are cached as JSON.

use serde::{Deserialize, Serialize};

/// What one source file defines, imports and mentions.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Outline {
    pub definitions: Vec<Definition>,
    pub imports: Vec<Import>,
    pub mentions: Vec<Mention>,
    /// Go's package clause.
    pub package: String,
    /// Whether it may define names that its text does not show, by a macro or at run time.
    pub open: bool,
}

/// A function, type, field or other named item.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Definition {
    pub name: String,
    pub kind: String,
    pub line: u32,
    pub signature: String,
    /// The type of which this is a member.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub owner: String,
    /// The type of a field or constant, or the return type of a function, as written.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub yields: String,
    /// The inline Rust modules around it, joined by `/`.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub scope: String,
    /// For a Rust `mod name;`, its `#[path]`, or an empty string without one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// Whether it is a Rust macro with `#[macro_export]`, or a module with `#[macro_use]`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub shares_macros: bool,
}

impl Definition {
    /// `name`, or `Owner.name` for a member.
    pub fn qualified_name(&self) -> String {
        if self.owner.is_empty() { self.name.clone() } else { format!("{}.{}", self.owner, self.name) }
    }
}

/// One imported name, module or glob.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Import {
    /// The module as written. Empty where a script exports one of its own names under another.
    pub module: String,
    pub item: ImportedItem,
    /// The name that it goes by afterwards, if the statement says.
    pub binding: String,
    pub line: u32,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub scope: String,
    /// Whether it is only a re-export, such as `export … from`: other modules see the binding and this one does not.
    pub outward: bool,
}

/// What an import takes from its module.
#[derive(Clone, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
pub enum ImportedItem {
    #[default]
    Module,
    Name(String),
    Everything,
}

/// A use of a name that is not a local variable.
#[derive(Debug, Serialize, Deserialize)]
pub struct Mention(
    /// The scope, as in [`Definition::scope`].
    pub String,
    /// The qualified name, joined by dots. A macro's name ends in `.!`. A leading local variable is replaced by the
    /// type or call that made it, followed by `.~`: after `a := New()`, `a.b` is `New.~.b`. If that is unknown, it is
    /// `.b`.
    pub String,
    /// The lines.
    pub Vec<u32>,
);
