//! What one source file defines, imports and names, read from its text alone.
//!
//! An outline depends on nothing but the file's bytes and language, which is why it can be cached by blob id.

mod go;
mod python;
mod reader;
mod rust;
mod script;

use serde::{Deserialize, Serialize};

/// Larger files are generated or bundled, and are not parsed.
pub const MAX_SOURCE_BYTES: u64 = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
pub enum Language {
    Rust,
    Python,
    JavaScript,
    TypeScript,
    Tsx,
    Go,
}

impl Language {
    pub fn of(path: &str) -> Option<Self> {
        Some(match path.rsplit_once('.')?.1 {
            "rs" => Self::Rust,
            "py" | "pyi" => Self::Python,
            "js" | "jsx" | "mjs" | "cjs" => Self::JavaScript,
            "ts" | "mts" | "cts" => Self::TypeScript,
            "tsx" => Self::Tsx,
            "go" => Self::Go,
            _ => return None,
        })
    }

    pub fn is_script(self) -> bool {
        matches!(self, Self::JavaScript | Self::TypeScript | Self::Tsx)
    }

    pub fn outline(self, source: &str) -> Outline {
        let (syntax, grammar) = match self {
            Self::Rust => (tree_sitter_rust::LANGUAGE, &rust::GRAMMAR),
            Self::Python => (tree_sitter_python::LANGUAGE, &python::GRAMMAR),
            Self::JavaScript => (tree_sitter_javascript::LANGUAGE, &script::GRAMMAR),
            Self::TypeScript => (tree_sitter_typescript::LANGUAGE_TYPESCRIPT, &script::GRAMMAR),
            Self::Tsx => (tree_sitter_typescript::LANGUAGE_TSX, &script::GRAMMAR),
            Self::Go => (tree_sitter_go::LANGUAGE, &go::GRAMMAR),
        };
        reader::read(&syntax.into(), grammar, source.trim_start_matches('\u{feff}'))
    }
}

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
    /// The type that it has, or that calling it gives, as written.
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

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Import {
    /// The module as written. Empty where a script exports one of its own names under another.
    pub module: String,
    pub item: Imported,
    /// The name that it goes by afterwards, if the statement says.
    pub binding: String,
    pub line: u32,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub scope: String,
    /// Whether other modules see the binding while this one does not, as with `export … from`.
    pub outward: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
pub enum Imported {
    #[default]
    Module,
    Name(String),
    Everything,
}

/// A name in use that no local variable accounts for.
#[derive(Debug, Serialize, Deserialize)]
pub struct Mention(
    /// The scope, as in [`Definition::scope`].
    pub String,
    /// The qualified name, joined by dots. A macro's ends in `.!`. A variable is replaced by where its type comes from
    /// and `.~`, or by nothing if that is not known: after `a := New()`, `a.b` is `New.~.b`.
    pub String,
    /// The lines.
    pub Vec<u32>,
);

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const PIECES: &[&str] = &[
        "use ",
        "mod ",
        "import ",
        "from ",
        "export ",
        "require(",
        "module.exports",
        "func ",
        "fn ",
        "class ",
        "impl ",
        "a",
        "b",
        "::",
        ".",
        "*",
        "{",
        "}",
        "(",
        ")",
        "'",
        "\"",
        "=",
        ";",
        ",",
        "\n",
        " as ",
        "!",
        "#[path",
        "]",
        "é",
        "\0",
    ];

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(7), ..Default::default() })]
        #[test]
        fn broken_source_gives_lines_that_exist(pieces in prop::collection::vec(prop::sample::select(PIECES), 0..40)) {
            let source = pieces.concat();
            for path in ["a.rs", "a.py", "a.js", "a.ts", "a.go"] {
                let outline = Language::of(path).unwrap().outline(&source);
                let lines = outline.definitions.iter().map(|d| d.line).chain(outline.imports.iter().map(|i| i.line));
                prop_assert!(lines.max().unwrap_or(0) as usize <= source.split('\n').count());
            }
        }
    }

    #[test]
    fn deep_nesting_is_cut_short_and_the_rest_is_read() {
        let source = format!("x = {}1{}\ndef after(): pass\n", "(".repeat(20_000), ")".repeat(20_000));
        assert!(Language::Python.outline(&source).definitions.iter().any(|found| found.name == "after"));
    }
}
