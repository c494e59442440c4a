//! The programming languages that can be outlined, and the grammar for each.

use super::types::Outline;
use super::{go, javascript, python, rust, walker};

/// Larger files are generated or bundled, and are not parsed.
pub(crate) const MAX_SOURCE_BYTES: u64 = 1 << 20;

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

    pub fn is_javascript_family(self) -> bool {
        matches!(self, Self::JavaScript | Self::TypeScript | Self::Tsx)
    }

    pub fn outline(self, source: &str) -> Outline {
        let (syntax, grammar) = match self {
            Self::Rust => (tree_sitter_rust::LANGUAGE, &rust::GRAMMAR),
            Self::Python => (tree_sitter_python::LANGUAGE, &python::GRAMMAR),
            Self::JavaScript => (tree_sitter_javascript::LANGUAGE, &javascript::GRAMMAR),
            Self::TypeScript => (tree_sitter_typescript::LANGUAGE_TYPESCRIPT, &javascript::GRAMMAR),
            Self::Tsx => (tree_sitter_typescript::LANGUAGE_TSX, &javascript::GRAMMAR),
            Self::Go => (tree_sitter_go::LANGUAGE, &go::GRAMMAR),
        };
        walker::read(&syntax.into(), grammar, source.trim_start_matches('\u{feff}'))
    }
}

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
