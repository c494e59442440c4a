//! Finds the lines of a command's output that say what went wrong.

use super::text::has_word;

/// How much a line must look like an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Threshold {
    /// It has the mark that a toolchain puts on errors. For output that may be of a command that succeeded.
    Marked,
    /// It has such a mark, or any word of failure. For the output of a command that is known to have failed.
    Worded,
}

const MARKS: &str = "Error: |Exception: |panicked at |--- FAIL: |: not found|: command not found|\
    No such file or directory|Permission denied|Connection refused|Segmentation fault|No module named";
/// These are marks at the start of a word.
const LABELS: [&str; 6] = ["error: ", "error[E", "error TS", "ERROR: ", "fatal: ", "panic: "];
const WORDS: &str = "error|fatal|panic|panicked|exception|cannot|can't|could not|couldn't|unable to|not found|\
    no such|denied|refused|timed out|failed to|undefined|invalid|missing|already in use|locked|\
    failed:|segmentation fault|out of memory|econnrefused|econnreset|eaddrinuse|eacces|enoent|etimedout|\
    錯誤|错误|エラー";
/// A line that begins with one of these only says that something else has failed, or is no failure at all.
const CONSEQUENCES: &str = "make: ***|make[|error: test failed|error: test run failed|error: could not compile|\
    error: aborting|npm error code|npm ERR! code|warning|test ";
/// A line with one of these usually says no more than that, but may name the step that failed.
const SUMMARIES: [&str; 4] = ["Command failed", "exit code", "exit status", "test failed"];

/// Every such line, in order. A Rust panic comes with its message, which is on the next line.
pub(crate) fn all(output: &str, threshold: Threshold) -> impl Iterator<Item = &str> {
    let mut end = 0;
    output.split_inclusive('\n').filter_map(move |line| {
        let start = end;
        end += line.len();
        let next = output[end..].lines().next().filter(|_| line.contains("panicked at ")).unwrap_or_default();
        is_error(line.trim(), threshold).then(|| output[start..end + next.len()].trim())
    })
}

/// The line that gives the cause. Python puts it last, and nearly everything else first.
pub(crate) fn cause(output: &str, threshold: Threshold) -> Option<&str> {
    let is_exception = |line: &&str| {
        line.split_once(": ").is_some_and(|(name, _)| name.ends_with("Error") || name.ends_with("Exception"))
    };
    let raised = output.contains("Traceback").then(|| output.lines().rev().map(str::trim).find(is_exception));
    raised.flatten().or_else(|| all(output, threshold).next())
}

fn is_error(line: &str, threshold: Threshold) -> bool {
    let is_telling = match threshold {
        Threshold::Marked => is_marked(line) && !SUMMARIES.iter().any(|summary| line.contains(summary)),
        Threshold::Worded => line.len() >= 15 && (is_marked(line) || has_word_of_failure(line)),
    };
    is_telling && !CONSEQUENCES.split('|').any(|start| line.starts_with(start))
}

fn is_marked(line: &str) -> bool {
    let has_label = |label: &&str| line.find(label).is_some_and(|at| !line[..at].ends_with(char::is_alphanumeric));
    // Go writes `main.go:12:2: undefined: serve`.
    let place = line.split_once(".go:").and_then(|(_, rest)| rest.split_once(": ")?.0.split_once(':'));
    MARKS.split('|').any(|mark| line.contains(mark))
        || LABELS.iter().any(has_label)
        || place.is_some_and(|(row, column)| row.parse::<u32>().and(column.parse::<u32>()).is_ok())
}

/// Whether the text has a word with which programs report failure.
pub(crate) fn has_word_of_failure(line: &str) -> bool {
    let line = line.to_lowercase().replace('’', "'");
    WORDS.split('|').any(|word| line.contains(word) && (!word.is_ascii() || has_word(&line, word)))
}
