//! `check`'s verdict, as text and in the forms that GitHub Actions shows to reviewers.

use super::standing::Standing;
use super::terminal::{BAD, GOOD, ID, health, paint};
use super::{Lang, brief};
use crate::entry::secrets::mask;
use crate::entry::text::short;
use crate::entry::{Health, Item, Kind};
use crate::git::Commit;

/// The most items in a step summary, which GitHub limits to 1 MiB.
const MAX_SUMMARISED: usize = 200;

pub struct Verdict {
    pub standing: Standing,
    /// The newest of the commits that count as lag.
    pub unrecorded: Vec<Commit>,
    pub is_ci: bool,
}

impl Verdict {
    fn headline(&self) -> String {
        let threshold = self.standing.threshold;
        match self.standing.lag_count() {
            None => "no STATE holds here, so there is nothing to be stale".to_owned(),
            Some(1) => format!("1 unrecorded commit (threshold {threshold})"),
            Some(lag) => format!("{lag} unrecorded commits (threshold {threshold})"),
        }
    }

    fn remedy(&self) -> Option<&'static str> {
        self.standing.is_stale().then_some(if self.is_ci {
            "To mend it: on this branch run `git flightwake record -m TEXT`, then `git flightwake sync`, and run this job again."
        } else {
            "To mend it: `git flightwake record -m TEXT`"
        })
    }

    fn warning(&self) -> Option<String> {
        let is_doubtful = self.standing.health() == Some(Health::Green) && self.standing.evidence_is_outdated();
        is_doubtful.then(|| format!("health may no longer be green ({})", self.standing.evidence_text(Lang::En)))
    }

    fn commit_lines(&self, line: impl Fn(String, String) -> String) -> Vec<String> {
        let mut lines: Vec<_> =
            self.unrecorded.iter().map(|c| line(c.id.short(), short(&mask(c.subject()), 120))).collect();
        let more = self.standing.lag_count().unwrap_or(0).saturating_sub(lines.len());
        lines.extend((more > 0).then(|| line("…".to_owned(), format!("and {more} more"))));
        lines
    }

    pub fn text(&self) -> String {
        let word = if self.standing.is_stale() { paint(BAD, "Stale") } else { paint(GOOD, "Fresh") };
        let health = self.standing.state().map(|_| format!("; health {}", health(self.standing.health())));
        let mut lines = vec![format!("{word}: {}{}.", self.headline(), health.unwrap_or_default())];
        lines.extend(self.commit_lines(|id, subject| format!("  {} {subject}", paint(ID, id))));
        lines.extend(self.warning().map(|warning| format!("warning: {warning}")));
        lines.extend(self.standing.fetch_advice(Lang::En));
        lines.extend(self.remedy().map(str::to_owned));
        // A runner obeys this anywhere in a line, and `::` only at its start, where no stored text is.
        (lines.join("\n") + "\n").replace("##[", "## [")
    }

    pub fn annotations(&self) -> String {
        let stale = self.remedy().map(|remedy| {
            let lines = [
                vec![format!("STATE is stale: {}.", self.headline())],
                self.commit_lines(|id, subject| format!("{id} {subject}")),
            ];
            annotation("error", &format!("{}\n{remedy}", lines.concat().join("\n")))
        });
        stale.into_iter().chain(self.warning().map(|warning| annotation("warning", &warning))).collect()
    }

    /// `items` are those on the commits judged.
    pub fn step_summary(&self, items: &[Item]) -> String {
        let word = if self.standing.is_stale() { "stale" } else { "fresh" };
        let mut blocks = vec![format!("## flightwake: {word}"), format!("{}.", self.headline())];
        blocks.extend(
            self.standing
                .health()
                .map(|health| format!("Health {health}, {}.", literal(&self.standing.evidence_text(Lang::En)))),
        );
        blocks.push(self.commit_lines(|id, subject| format!("- {id} {}", literal(&subject))).join("\n"));
        blocks.extend(self.remedy().map(str::to_owned));
        let headings = [
            (Kind::Record, "Records"),
            (Kind::Decision, "Decisions"),
            (Kind::Trap, "Traps"),
            (Kind::Discard, "Discarded"),
            (Kind::Rule, "Rules"),
            (Kind::Handoff, "Handoffs"),
        ];
        for (kind, heading) in headings {
            let shown = items.iter().take(MAX_SUMMARISED).filter(|item| item.kind() == kind);
            let lines: Vec<_> = shown
                .map(|item| format!("- {}", literal(brief::item_line(item, Lang::En)["- ".len()..].trim_start())))
                .collect();
            blocks.extend((!lines.is_empty()).then(|| format!("### {heading}\n\n{}", lines.join("\n"))));
        }
        blocks.extend(
            (items.len() > MAX_SUMMARISED).then(|| format!("And {} more entries.", items.len() - MAX_SUMMARISED)),
        );
        blocks.retain(|block| !block.is_empty());
        blocks.join("\n\n") + "\n"
    }
}

/// One workflow command, whatever the message holds.
pub fn annotation(level: &str, message: &str) -> String {
    let escaped = message.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A").replace("##[", "## [");
    format!("::{level} title=flightwake::{escaped}\n")
}

/// Text that Markdown shows as it is: no tag, link, image, emphasis or list.
fn literal(text: &str) -> String {
    text.chars().fold(String::new(), |mut escaped, c| {
        match c {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            '-' | '+' | '.' | ')' if escaped.bytes().all(|b| b.is_ascii_digit()) => escaped.extend(['\\', c]),
            '\\' | '`' | '*' | '_' | '[' | ']' | '#' | '~' | '|' | '$' | '@' => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
        escaped
    })
}
