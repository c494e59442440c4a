//! Parses front matter. It looks like YAML, but a YAML parser would cut `tests: PR #1 passed` at the `#`.

use super::parsed::{ParsedEntry, ParsedFiles};
use crate::entry::text::listing;
use crate::entry::yaml::{split_commas, unquote};
use crate::entry::{Field, Kind};
use crate::markdown::keys::{FIRST_SAID, NO_RECORD, SEE_VERIFY, UNKNOWN_FIELD, field_of, key_and_value, key_of};
use crate::markdown::syntax::lines::{self, Line};
use crate::markdown::syntax::{escape, words};

/// The front matter that `lines` begin with, and how many lines it takes. The closing `---` may be missing.
pub(crate) fn block<'l, 'a>(lines: &'l [Line<'a>]) -> Option<(&'l [Line<'a>], usize)> {
    let (_, inside) = lines.split_first().filter(|(first, _)| first.is_horizontal_rule())?;
    let first = inside.iter().find(|line| !line.text.is_empty() && !line.text.starts_with("# "));
    first.map_or(Some(()), |line| key_and_value(line.text).map(drop))?;
    let mut after_blank = false;
    for (at, line) in inside.iter().enumerate() {
        if lines::is_horizontal_rule(line.text) {
            return Some((&inside[..at], at + 2));
        }
        let belongs = line.text.is_empty() || line.text.starts_with([' ', '\t']) || key_and_value(line.text).is_some();
        if !belongs && (after_blank || line.text.starts_with("**")) {
            return Some((&inside[..at], at + 1));
        }
        after_blank = line.text.is_empty();
    }
    Some((inside, lines.len()))
}

/// Puts each value of a front matter block into `parsed`.
pub(crate) fn read(block: &[Line], parsed: &mut ParsedEntry, output: &mut ParsedFiles) {
    for pair in block.chunk_by(|_, next| key_and_value(next.text).is_none()) {
        let texts = |lines: &[Line]| lines.iter().map(|line| line.text).collect::<Vec<_>>().join("\n");
        match key_and_value(pair[0].text) {
            Some((key, value)) => {
                if let Some(problem) = assign(parsed, key, &Value { first: value, more: &texts(&pair[1..]) }) {
                    output.notice(&parsed.file, pair[0].number, problem);
                }
            }
            None => parsed.note("comment", texts(pair).trim().trim_start_matches('#')),
        }
    }
}

/// What follows a key: the rest of its line, and the lines up to the next key.
struct Value<'a> {
    first: &'a str,
    more: &'a str,
}

impl Value<'_> {
    fn whole(&self) -> String {
        let lines = [self.first].into_iter().chain(self.more.lines().map(str::trim));
        lines.collect::<Vec<_>>().join("\n").trim().to_owned()
    }

    fn text(&self) -> String {
        if !matches!(self.first, "|" | "|-" | "|+" | ">" | ">-" | ">+") {
            let whole = self.whole();
            return if lines::is_placeholder(&whole) { String::new() } else { escape::restore(&unquote(&whole)) };
        }
        let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
        let margin = self.more.lines().filter(|line| !line.is_empty()).map(indent).min().unwrap_or(0);
        let lines: Vec<_> = self.more.lines().map(|line| line.get(margin..).unwrap_or_default()).collect();
        escape::restore(&lines.join(if self.first.starts_with('|') { "\n" } else { " " }))
    }

    fn list(&self, field: Field) -> Vec<String> {
        let whole = self.whole();
        let bracketed = whole.strip_prefix('[').and_then(|inside| inside.strip_suffix(']'));
        let items = match bracketed {
            Some(inside) => split_commas(inside),
            None if self.first.is_empty() => whole.lines().map(|line| lines::list_item(line).unwrap_or(line)).collect(),
            None if matches!(field, Field::Tag | Field::Path | Field::Commands) => split_commas(&whole),
            None => return vec![self.text()],
        };
        let real = items.into_iter().map(str::trim).filter(|item| !lines::is_placeholder(item));
        real.map(|item| escape::restore(&unquote(item))).collect()
    }

    /// Splits off a trailing `# comment`. A comment that came from the template is dropped.
    fn commented(&self) -> (Value<'_>, String) {
        let is_quoted = unquote(self.first) != self.first;
        let hash =
            self.first.match_indices('#').find(|&(at, _)| at == 0 || self.first[..at].ends_with(char::is_whitespace));
        let (first, comment) = self.first.split_at(hash.filter(|_| !is_quoted).map_or(self.first.len(), |(at, _)| at));
        let mut parts: Vec<_> = [comment].into_iter().chain(self.more.lines()).map(str::trim).collect();
        if words::begins(&parts.join(" "), "legend") {
            parts.retain(|line| !line.starts_with('#'));
        }
        let comment = parts.iter().map(|line| line.trim_start_matches('#').trim()).collect::<Vec<_>>().join(" ");
        (Value { first: first.trim(), more: "" }, comment)
    }
}

/// Puts one value where it belongs. Returns what to tell the user, if anything.
fn assign(parsed: &mut ParsedEntry, key: &str, value: &Value) -> Option<String> {
    let (plain, comment) = value.commented();
    let lower = key.to_lowercase();
    match (lower.as_str(), field_of(key, parsed.kind)) {
        ("date" | "updated" | "discovered", _) if parsed.date.is_none() => return parsed.set_date(&value.text()),
        ("author", _) => parsed.author = Some(value.text()).filter(|name| !name.is_empty()),
        ("superseded_by", _) => parsed.successor = Some(value.text()),
        ("latest_record", _) if parsed.kind == Kind::State => {
            parsed.latest_record = Some(plain.text()).filter(|name| !name.is_empty() && name != NO_RECORD);
            parsed.note("latest_record_note", &comment);
        }
        (FIRST_SAID, _) if parsed.kind == Kind::State => {}
        ("status", _) => {
            let problem = parsed.set_status(&plain.text());
            parsed.note("status_note", &comment);
            return problem;
        }
        ("tests", _) if value.first.starts_with(SEE_VERIFY) && words::qualified(value.first).0 == SEE_VERIFY => {}
        (_, Some(field)) if field.choices().is_some() => {
            let problem = set_choice(parsed, field, &plain);
            parsed.note(&format!("{field}_note"), &comment);
            return problem;
        }
        (_, Some(field @ (Field::Tag | Field::Path | Field::Commands)))
            if plain.first.ends_with(']') && !value.first.ends_with(']') =>
        {
            plain.list(field).iter().for_each(|item| parsed.add(field, item));
            parsed.note(&format!("{}_note", key_of(field, parsed.kind)), &comment);
        }
        (_, Some(field)) if field.is_list() || key.starts_with(UNKNOWN_FIELD) => {
            value.list(field).iter().for_each(|item| parsed.add(field, item))
        }
        (_, Some(field)) => parsed.add(field, &value.text()),
        _ => {
            let text = value.text();
            if !lines::is_placeholder(text.trim_matches(['[', ']'])) {
                parsed.note(key, &text);
            }
        }
    }
    None
}

/// Reads a field that takes one of a few words, as in `health: 🟢 green (since Tuesday)`.
fn set_choice(parsed: &mut ParsedEntry, field: Field, value: &Value) -> Option<String> {
    let text = value.text();
    let (word, rest) = words::first_word(&text);
    let choices = field.choices().unwrap_or_default();
    let known = choices.contains(&word.as_str());
    // Export quotes whatever is not exactly one of the words.
    if known && !value.first.starts_with('"') {
        parsed.add(field, &word);
        parsed.note(&format!("{field}_note"), rest);
    } else {
        parsed.add(field, &text);
    }
    (!known && !text.is_empty()).then(|| format!("{field} is not {}; kept as written", listing(choices, "or")))
}
