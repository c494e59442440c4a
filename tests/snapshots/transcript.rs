//! Runs commands and writes down what a user would see, with the parts that differ between runs replaced.

use std::fmt::{self, Write};

use regex::{Captures, Regex};

use crate::support::Repo;

/// The commands that one test ran, each with its standard output, standard error and exit status.
#[derive(Default)]
pub struct Transcript {
    text: String,
}

impl Transcript {
    /// Runs `git flightwake` with these arguments, which are split as a shell would split them.
    pub fn run(&mut self, repo: &Repo, arguments: &str) -> &mut Self {
        let words = shlex::split(arguments).unwrap();
        let output = repo.fw(&words.iter().map(String::as_str).collect::<Vec<_>>());
        let mut text = format!("$ git flightwake {arguments}\n");
        for (name, stream) in [("stdout", &output.stdout), ("stderr", &output.stderr)] {
            if !stream.is_empty() {
                write!(text, "--- {name}\n{stream}").unwrap();
            }
        }
        writeln!(text, "--- exit {}\n", output.code).unwrap();
        self.text += &text.replace(repo.world.path().to_str().unwrap(), "[TMP]");
        self
    }
}

/// Each object id becomes `[id N]`, numbered in order of appearance, so that a snapshot still shows which are the same.
impl fmt::Display for Transcript {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut seen: Vec<String> = Vec::new();
        let number_id = |found: &Captures| {
            let prefix = &found[0][..7];
            let index = seen.iter().position(|id| id == prefix).unwrap_or_else(|| {
                seen.push(prefix.to_owned());
                seen.len() - 1
            });
            format!("[id {}]", index + 1)
        };
        let text = Regex::new(r"\b[0-9a-f]{7,64}\b").unwrap().replace_all(&self.text, number_id);
        out.write_str(&text.replace(env!("CARGO_PKG_VERSION"), "[VERSION]"))
    }
}
