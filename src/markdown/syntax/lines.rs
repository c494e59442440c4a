//! Classifies single lines of Markdown. A heading, label or list counts only at the left margin and outside code
//! fences.

use super::words;

pub(crate) const ID_COMMENT_START: &str = "<!-- fw ";

/// No comment in flightwake's templates is longer.
const TEMPLATE_COMMENT_LINES: usize = 8;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
    /// Whether the line is inside a code fence, or opens or closes one.
    pub fenced: bool,
}

impl<'a> Line<'a> {
    /// The line's text, unless it is in a code fence.
    pub(crate) fn outside_fence(&self) -> Option<&'a str> {
        (!self.fenced).then_some(self.text)
    }

    pub(crate) fn is_horizontal_rule(&self) -> bool {
        self.outside_fence().is_some_and(is_horizontal_rule)
    }

    pub(crate) fn heading(&self) -> Option<(usize, &'a str)> {
        heading(self.outside_fence()?)
    }
}

/// Splits text into lines, noting which are in code fences. A fence that is never closed is treated as text, so that it
/// cannot swallow the entries after it.
pub(crate) fn split(text: &str) -> Vec<Line<'_>> {
    let line = |(at, text)| Line { number: at + 1, text: str::trim_end(text), fenced: false };
    let mut lines: Vec<_> = text.split('\n').enumerate().map(line).collect();
    let fences: Vec<_> = lines.iter().enumerate().filter_map(|(at, line)| Some((at, fence(line.text)?))).collect();
    // For each fence, the longest later one of its character that could close it.
    let (mut longest, mut closable) = ([0, 0], vec![false; fences.len()]);
    for (nth, (_, fence)) in fences.iter().enumerate().rev() {
        let longest = &mut longest[usize::from(fence.tildes)];
        closable[nth] = *longest >= fence.length;
        *longest = if fence.closes { fence.length.max(*longest) } else { *longest };
    }
    let mut open: Option<(usize, &Fence)> = None;
    for ((at, fence), closable) in fences.iter().zip(closable) {
        match open {
            None if closable => open = Some((*at, fence)),
            Some((from, first)) if fence.closes && fence.tildes == first.tildes && fence.length >= first.length => {
                lines[from..=*at].iter_mut().for_each(|line| line.fenced = true);
                open = None;
            }
            _ => {}
        }
    }
    lines
}

/// Like [`split`], but drops the instructions that templates and export add as comments.
pub(crate) fn without_boilerplate(text: &str) -> Vec<Line<'_>> {
    let all = split(text);
    let (mut kept, mut at) = (Vec::<Line>::with_capacity(all.len()), 0);
    while let Some(line) = all.get(at) {
        let ends = || all[at..].iter().take(TEMPLATE_COMMENT_LINES).position(|line| line.text.contains("-->"));
        let last =
            line.outside_fence().filter(|text| opens_boilerplate(text)).and_then(|_| ends()).map(|length| at + length);
        match last.filter(|&last| all[last].text.split_once("-->").is_some_and(|(_, after)| after.is_empty())) {
            Some(last) => {
                let between_blanks = [kept.last(), all.get(last + 1)].iter().flatten().all(|line| line.text.is_empty());
                at = last + usize::from(between_blanks);
            }
            None => kept.push(*line),
        }
        at += 1;
    }
    kept
}

pub(crate) fn opens_boilerplate(line: &str) -> bool {
    line.strip_prefix("<!--").is_some_and(|comment| words::begins(comment, "template"))
}

/// A line of backticks or tildes that may open or close a code block.
pub(crate) struct Fence {
    tildes: bool,
    length: usize,
    closes: bool,
}

pub(crate) fn fence(line: &str) -> Option<Fence> {
    let sign = line.chars().next().filter(|c| matches!(c, '`' | '~'))?;
    let info = line.trim_start_matches(sign);
    let length = line.len() - info.len();
    (length >= 3 && !info.contains('`')).then_some(Fence { tildes: sign == '~', length, closes: info.is_empty() })
}

pub(crate) fn is_horizontal_rule(line: &str) -> bool {
    line.len() >= 3 && line.bytes().all(|b| b == b'-')
}

pub(crate) fn is_conflict_marker(line: &str) -> bool {
    line.starts_with("<<<<<<< ")
}

/// A heading's level and text. Chinese and Japanese are often typed with no space after the `#`.
pub(crate) fn heading(line: &str) -> Option<(usize, &str)> {
    let text = line.trim_start_matches('#');
    let level = line.len() - text.len();
    let spaced = text.is_empty() || text.starts_with(|c: char| c.is_whitespace() || !c.is_ascii());
    ((1..=6).contains(&level) && spaced).then(|| (level, text.trim()))
}

/// The text after a bullet or a number.
pub(crate) fn list_item(line: &str) -> Option<&str> {
    let after_digits = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let text = match line.len() - after_digits.len() {
        0 => line.strip_prefix(['-', '*', '+', '•'])?,
        1..=9 if after_digits.starts_with('、') => return Some(after_digits['、'.len_utf8()..].trim_start()),
        1..=9 => after_digits.strip_prefix(['.', ')'])?,
        _ => return None,
    };
    (text.is_empty() || text.starts_with(char::is_whitespace)).then(|| text.trim_start())
}

/// Whether a list item is ticked, and its text after the box.
pub(crate) fn checkbox(item: &str) -> (bool, &str) {
    match item.split_at_checked(3) {
        Some((sign @ ("[ ]" | "[x]" | "[X]"), text)) if !text.starts_with('(') => (sign != "[ ]", text.trim_start()),
        _ => (false, item),
    }
}

/// `**Name (qualifier)**: rest`.
pub struct Label<'a> {
    pub name: &'a str,
    pub qualifier: &'a str,
    pub rest: &'a str,
    pub bulleted: bool,
}

/// Parses a labelled line. The colon may be ASCII or full-width, and inside the bold text or after it. With `plain`, a
/// label need not be bold.
pub(crate) fn label(line: &str, plain: bool) -> Option<Label<'_>> {
    const COLONS: [char; 2] = [':', '：'];
    let item = list_item(line).filter(|_| line.starts_with(['-', '*', '+']));
    let text = item.unwrap_or(line);
    let (inside, outside, rest) = match text.strip_prefix("**").and_then(|text| text.split_once("**")) {
        Some((inside, after)) if inside.ends_with(COLONS) || after.is_empty() => {
            (inside.trim_end_matches(COLONS), "", after)
        }
        Some((inside, after)) => {
            let (outside, rest) = after.split_once(COLONS)?;
            (words::qualified(outside).0.is_empty()).then_some((inside, outside.trim(), rest))?
        }
        None => text.split_once(COLONS).filter(|_| plain).map(|(name, rest)| (name, "", rest))?,
    };
    let (name, qualifier) = words::qualified(inside);
    let qualifier = match (qualifier, outside) {
        (only, "") | ("", only) => only,
        _ => return None,
    };
    // A name that starts with a date, as in `**2026-09-29 fix**`, is an update and not the field.
    let named = name.len() < 80 && !name.starts_with(|c: char| c.is_ascii_digit());
    named.then(|| Label { name, qualifier, rest: rest.trim(), bulleted: item.is_some() })
}

/// Whether the text is only a template's `{{placeholders}}`. With inner spaces, as in `{{ name }}`, it is taken to be
/// the user's own code.
pub(crate) fn is_placeholder(text: &str) -> bool {
    let is_filler = |text: &str| !text.contains(char::is_alphanumeric);
    let is_slot = |slot: &str| !slot.starts_with(' ') && slot.split_once("}}").is_some_and(|(_, gap)| is_filler(gap));
    !text.contains('\n') && text.strip_prefix("{{").is_some_and(|slots| slots.split("{{").all(is_slot))
}
