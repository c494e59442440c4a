//! Fits the brief's sections into a budget of characters. It cuts only between items, and says how many were left out.

use crate::messages::{Lang, say};

/// One part of the brief. Its items must already be safe to print: see [`crate::entry::text`].
#[derive(Clone, Debug, Default)]
pub struct Section {
    /// The heading without its `##`. Empty for lines that need none.
    pub heading: String,
    /// Most important first.
    pub items: Vec<String>,
    /// How many further items exist that are not in `items`.
    pub more: usize,
    /// The command that shows all of them. `git flightwake` is put before it unless it begins with `git`.
    pub command: String,
    /// The percentage of the budget that it may use until every section has had its turn.
    pub share: usize,
}

impl Section {
    pub fn new(heading: impl Into<String>, command: impl Into<String>, share: usize, items: Vec<String>) -> Self {
        Self { heading: heading.into(), items, more: 0, command: command.into(), share }
    }

    /// Sets how many items exist in all, including those that were not loaded.
    pub fn of(self, total: usize) -> Self {
        Self { more: total.saturating_sub(self.items.len()), ..self }
    }

    /// Formats all of its items.
    pub(super) fn whole(&self, lang: Lang) -> String {
        self.text(self.items.len(), lang)
    }

    /// Formats the first `shown` items, and a line that counts the rest.
    fn text(&self, shown: usize, lang: Lang) -> String {
        let (count, command) = (self.items.len() - shown + self.more, &self.command);
        let mut lines = self.items[..shown].to_vec();
        if count > 0 {
            let run = if command.starts_with("git ") { command.clone() } else { format!("git flightwake {command}") };
            lines.push(say!(lang, more_left_out, count, run));
        }
        match (lines.is_empty(), self.heading.is_empty()) {
            (true, _) => String::new(),
            (false, true) => lines.join("\n") + "\n",
            (false, false) => format!("\n## {}\n{}\n", self.heading, lines.join("\n")),
        }
    }
}

pub(super) fn chars(text: &str) -> usize {
    text.chars().count()
}

/// Joins the sections into at most `budget` characters. Each section first gets its share, so that a long STATE cannot
/// crowd out the traps. What is left of the budget then goes to the sections in order.
pub(crate) fn fit(sections: &[Section], budget: usize, lang: Lang) -> String {
    let size = |at: usize, shown: usize| sections[at].text(shown, lang).chars().count();
    let mut shown = vec![0; sections.len()];
    let mut sizes: Vec<_> = (0..sections.len()).map(|at| size(at, 0)).collect();
    if sizes.iter().sum::<usize>() > budget / 2 && sections.len() > 2 && budget < SMALL_BUDGET {
        return fit_with_one_count(sections, budget, lang);
    }
    for within_share in [true, false] {
        for (at, section) in sections.iter().enumerate() {
            // Showing the last item removes the line that counts the rest. So near the end of a section we keep trying,
            // because all of it may fit where a part does not.
            for count in shown[at] + 1..=section.items.len() {
                let grown = size(at, count);
                let is_allowed = !within_share || count == 1 || grown <= budget * section.share / 100;
                if is_allowed && sizes.iter().sum::<usize>() - sizes[at] + grown <= budget {
                    (shown[at], sizes[at]) = (count, grown);
                } else if section.items.len() - count > 2 {
                    break;
                }
            }
        }
    }
    if sizes.iter().sum::<usize>() > budget {
        return fit_with_one_count(sections, budget, lang);
    }
    sections.iter().zip(shown).map(|(section, shown)| section.text(shown, lang)).collect()
}

/// Below this budget, a line of counts for each section would leave too little room for the items.
pub(super) const SMALL_BUDGET: usize = 2000;

/// For a small budget: shows the first items that fit, and one count for all the rest.
fn fit_with_one_count(sections: &[Section], budget: usize, lang: Lang) -> String {
    let total: usize = sections.iter().map(|section| section.items.len() + section.more).sum();
    let rest = |count: usize| Section { more: count, command: "coldstart".into(), ..Section::default() }.text(0, lang);
    let (mut text, mut taken) = (String::new(), 0);
    'sections: for section in sections {
        for (at, item) in section.items.iter().enumerate() {
            let heading = if at == 0 && !section.heading.is_empty() {
                format!("\n## {}\n", section.heading)
            } else {
                String::new()
            };
            let longer = format!("{text}{heading}{item}\n");
            if longer.chars().count() + rest(total - taken - 1).chars().count() > budget {
                // If even the brief's title does not fit, skip it: the health line after it matters more.
                if taken == 0 && at == 0 {
                    continue;
                }
                break 'sections;
            }
            (text, taken) = (longer, taken + 1);
        }
    }
    (text + &rest(total - taken)).chars().take(budget).collect()
}
