//! The skills and the instruction block, by language.

use super::stamp::stamped;
use crate::hosts::HostId;
use crate::messages::Lang;

/// Each skill's name and the text of its `SKILL.md`.
pub fn skills(lang: Lang) -> [(&'static str, String); 4] {
    lang.templates().skills.map(|(name, text)| (name, finished(text, lang)))
}

/// What goes between the markers of a file that these hosts read. A host that has it alone gets its own way of
/// naming a skill.
pub fn instructions(lang: Lang, readers: &[HostId]) -> String {
    let prefix = if let [only] = readers { only.setup().skill_prefix } else { "" };
    finished(&lang.templates().instructions.replace("`fw-", &format!("`{prefix}fw-")), lang)
}

fn finished(template: &str, lang: Lang) -> String {
    // The source may have been checked out with CRLF.
    stamped(&template.replace('\r', ""), lang)
}
