//! A trap's commands: the beginnings of the shell commands at which it is shown.

use super::yaml::{split_commas, unquote};
use super::{Content, Field, Kind};

impl Content {
    /// Version 0.1 imported a trap's `commands:` as text in [`Field::Meta`]. This moves it to the field that it means.
    pub(super) fn move_commands_out_of_meta(&mut self, kind: Kind) {
        if kind != Kind::Trap {
            return;
        }
        let list_in = |pair: &str| {
            let (key, list) = pair.split_once(':')?;
            key.eq_ignore_ascii_case("commands").then(|| items(list.trim()))
        };
        let Some(commands) = self.all(Field::Meta).iter().find_map(|pair| list_in(pair)) else { return };
        let others: Vec<_> = self.all(Field::Meta).iter().filter(|pair| list_in(pair).is_none()).cloned().collect();
        self.set(Field::Meta, others);
        self.set(Field::Commands, commands);
    }
}

/// The items of `[a, b]  # comment`, of `a, b`, or of lines that begin with a dash.
fn items(list: &str) -> Vec<String> {
    let items = if let Some(opened) = list.strip_prefix('[') {
        let is_end = |&at: &usize| opened[at + 1..].trim_start().chars().next().is_none_or(|next| next == '#');
        split_commas(&opened[..opened.match_indices(']').map(|(at, _)| at).find(is_end).unwrap_or(opened.len())])
    } else if list.starts_with("- ") {
        list.lines().filter_map(|line| line.trim().strip_prefix("- ")).collect()
    } else {
        split_commas(list)
    };
    items.into_iter().map(|item| unquote(item.trim())).collect()
}

/// The word under which the index files a prefix. Every command that has the prefix has this among its [`keys`].
pub(crate) fn key(prefix: &str) -> String {
    // The last word is the most particular one. Its folder may be spelled in many ways, and options may be clustered.
    let operands = prefix.split_whitespace().rev().filter(|word| !word.starts_with('-'));
    let mut names = operands.filter_map(|word| word.trim_end_matches('/').rsplit(['/', '\\']).next());
    let word = names.find_map(|name| words(name).next()).unwrap_or_default();
    // A program's version is not compared: `python3` is `python`.
    let is_program = prefix.split_whitespace().filter(|word| !word.starts_with('-')).count() == 1;
    if is_program { without_version(&word).to_owned() } else { word }
}

/// The words of a command in lower case, each with and without a number at its end.
pub(crate) fn keys(command: &str) -> impl Iterator<Item = String> {
    words(command).flat_map(|word| [without_version(&word).to_owned(), word])
}

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase)
}

fn without_version(word: &str) -> &str {
    word.trim_end_matches(|c: char| c.is_ascii_digit())
}
