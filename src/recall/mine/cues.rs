//! Reading a conversation's text for what kind of thing it says, and a command's output for its error.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;
use serde::Serialize;

use crate::entry::secrets;
use crate::recall::error_lines::{self, Threshold};

const MAX_ERROR_BYTES: usize = 240;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, clap::ValueEnum, strum::IntoStaticStr, strum::EnumString)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Kind {
    Decision,
    NextStep,
    Error,
    Narration,
}

/// `<` and `>` stand for ASCII word boundaries, which keep the regex engine on its fast path in any script.
fn pattern(text: &str) -> Regex {
    Regex::new(&text.replace(['<', '>'], r"(?-u:\b)")).expect("the patterns are tested")
}

static KINDS: LazyLock<[(Kind, Regex); 3]> = LazyLock::new(|| {
    let decision = "<(decided|decision|chose|opted|settled on|go(ing)? with|went with|instead of|rather than|let.s (use|keep)\
        |(we|i)(.ll| will) (use|keep)|switch(ed|ing) to|from now on)>|決定|决定|改用|採用|采用|而不是|ことにし|採用し|代わりに";
    let error = "<(errors?|fail(s|ed|ing|ure)|panic(s|ked)?|crash(es|ed)?|exception|traceback|root cause|broken)>\
        |錯誤|错误|失敗|失败|報錯|报错|エラー";
    let next_step = "<(next steps?|next[,:] ?(i|we)?|todo|follow-up|still needs? to|left to do|remaining work)>\
        |下一步|接下來|接下来|待辦|待办|次は|次のステップ";
    [(Kind::Decision, pattern(decision)), (Kind::Error, pattern(error)), (Kind::NextStep, pattern(next_step))]
});

pub(crate) fn kind_of(prose: &str) -> Kind {
    let lower = prose.to_ascii_lowercase();
    KINDS.iter().find(|(_, cues)| cues.is_match(&lower)).map_or(Kind::Narration, |(kind, _)| *kind)
}

/// The line of a command's output that says what went wrong, masked.
pub(crate) fn error_line(output: &str) -> Option<String> {
    let line = error_lines::cause(output, Threshold::Marked)?;
    Some(head(line.trim_start_matches("E  ").trim(), MAX_ERROR_BYTES).replace('\n', " "))
}

static INCIDENTAL: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"[^ '"`(]*[/\\]|<(0x[0-9a-f]+|[0-9a-f]{7,}|[0-9][0-9.]*m?s?)>"#));

/// An error without the folders, hashes and numbers that differ from one occurrence to the next.
pub(crate) fn signature(error: &str) -> Cow<'_, str> {
    INCIDENTAL.replace_all(error, |found: &regex::Captures| if found.get(1).is_some() { "#" } else { "" })
}

/// Whether the command's output is only what it read: the contents of files, the environment, or our own answers.
pub(crate) fn prints_stored_text(command: &str) -> bool {
    const READERS: &str = "cat head tail sed awk less nl bat grep rg jq env printenv export set echo ls find diff show flightwake git-flightwake";
    command.split(['&', ';', '\n']).any(|part| {
        let program = part.split_whitespace().find(|word| !matches!(*word, "git" | "sudo")).unwrap_or_default();
        READERS.split(' ').any(|reader| reader == program)
    })
}

/// What makes two runs the same command: `cd app && cargo test 2>&1 | tail` is `cargo test`.
pub(crate) fn core_command(command: &str) -> &str {
    let last = command.rsplit("&&").next().unwrap_or(command);
    last.split('|').next().unwrap_or(last).trim().trim_end_matches("2>&1").trim()
}

/// The first `bytes` of a text, masked. Whole lines are masked before the cut, so that no secret is cut in two.
pub(crate) fn head(text: &str, bytes: usize) -> String {
    let cut = text.floor_char_boundary(bytes);
    let masked = secrets::mask(&text[..text[cut..].find('\n').map_or(text.len(), |length| cut + length)]);
    let kept = &masked[..masked.floor_char_boundary(bytes)];
    if cut < text.len() { format!("{kept}…") } else { kept.into() }
}

/// The first and last `bytes` of a text, masked.
pub(crate) fn head_and_tail(text: &str, bytes: usize) -> String {
    // A key is the one secret that spans lines.
    let text = if text.contains("PRIVATE KEY") { secrets::mask(text) } else { text.into() };
    if text.len() <= 2 * bytes {
        return head(&text, 2 * bytes);
    }
    let cut = text.floor_char_boundary(text.len() - bytes);
    let tail = secrets::mask(&text[text[..cut].rfind('\n').unwrap_or(0)..]);
    format!("{}{}", head(&text, bytes), &tail[tail.ceil_char_boundary(tail.len().saturating_sub(bytes))..])
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn finds_the_concrete_error_of_each_toolchain() {
        for (output, expected) in [
            (
                "error[E0502]: cannot borrow `q`\n --> src/a.rs:3:1\nerror: could not compile `x`",
                "error[E0502]: cannot borrow `q`",
            ),
            (
                "thread 'a' (71) panicked at src/q.rs:9:5:\nqueue is empty\nnote: run",
                "thread 'a' (#) panicked at q.rs:#:#: queue is empty",
            ),
            ("Traceback (most recent call last):\nOSError: x\n\nKeyError: 'port'", "KeyError: 'port'"),
            ("src/a.ts(3,1): error TS2304: Cannot find name 'b'.", "a.ts(#,#): error TS2304: Cannot find name 'b'."),
            ("# app\n./cmd/main.go:12:2: undefined: serve", "main.go:#:#: undefined: serve"),
            ("bash: line 1: pnpm: command not found", "bash: line #: pnpm: command not found"),
        ] {
            assert_eq!(signature(&error_line(output).unwrap()), expected);
        }
        assert_eq!(error_line("3 failed\nerror: test failed, to rerun pass `--lib`"), None);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(7), ..Default::default() })]
        #[test]
        fn no_cut_leaves_part_of_a_secret(before in "([ \n快]|error: |\\PC){0,60}", after in "[ \n快a]{0,120}") {
            let text = format!("{before} ghp_{} {after}", "Zq7".repeat(12));
            for kept in [head(&text, 40), head_and_tail(&text, 40), error_line(&text).unwrap_or_default()] {
                prop_assert!(!kept.contains("Zq7"), "{kept}");
            }
        }
    }
}
