//! Splits a command's words into options and operands, as the program itself would.

use super::arguments::Arguments;
use super::row::Directive;
use super::tool::Tool;

impl Arguments {
    pub fn parse(words: &[String], tool: &Tool) -> Self {
        let style = |name| tool.patterns(Directive::Style).any(|styles| styles.words().any(|word| word == name));
        let (clusters, plus) = (!style("words"), style("plus"));
        let mut parsed = Self { caseless: style("caseless"), ..Self::default() };
        let mut words = words.iter().enumerate();
        let mut options_ended = false;
        while let Some((position, word)) = words.next() {
            let is_option = word.len() > 1 && (word.starts_with('-') || plus && word.starts_with('+'));
            if options_ended || !is_option {
                parsed.operands.push(word.clone());
                parsed.positions.push(position);
                continue;
            }
            options_ended = word == "--";
            let mut next = || words.next().map(|(_, word)| word.clone());
            if parsed.takes_value(tool, word) {
                parsed.options.push((word.clone(), next()));
            } else if clusters && word.starts_with('-') && !word.starts_with("--") {
                parsed.push_cluster(tool, &word[1..], next);
            } else {
                match word.split_once('=') {
                    Some((_, "false" | "none")) => {}
                    Some((name, value)) => parsed.options.push((name.into(), Some(value.into()))),
                    None => parsed.options.push((word.clone(), None)),
                }
            }
        }
        parsed
    }

    /// `-sXPOST` is `-s`, then `-X` with the value `POST`.
    fn push_cluster(&mut self, tool: &Tool, letters: &str, next: impl FnOnce() -> Option<String>) {
        for (at, letter) in letters.char_indices().take_while(|(_, letter)| letter.is_ascii_alphanumeric()) {
            let name = format!("-{letter}");
            if self.takes_value(tool, &name) {
                let rest = letters[at + 1..].trim_start_matches('=');
                self.options.push((name, if rest.is_empty() { next() } else { Some(rest.into()) }));
                return;
            }
            self.options.push((name, None));
        }
    }

    fn takes_value(&self, tool: &Tool, option: &str) -> bool {
        tool.patterns(Directive::Values).any(|row| {
            let in_scope = |scope: &str| match scope {
                "^" => self.operands.is_empty(),
                _ => self.operands.first().is_some_and(|first| scope.split('|').any(|name| name == first)),
            };
            row.words().next().is_some_and(|first| first.starts_with(['-', '+']) || in_scope(first))
                && row.words().any(|name| name == option || self.caseless && name.eq_ignore_ascii_case(option))
        })
    }
}
