//! The skills and the instruction block, by language.

use super::part::stamp::stamped;
use crate::hosts::Host;
use crate::messages::Lang;

/// Each skill's name and the text of its `SKILL.md`.
pub fn skills(lang: Lang) -> [(&'static str, String); 4] {
    lang.templates().skills.map(|(name, text)| (name, finished(text, lang)))
}

/// What goes between the markers of a file that these hosts read. A host that has it alone gets its own way of
/// naming a skill.
pub fn instructions(lang: Lang, readers: &[Host]) -> String {
    let skill = match readers {
        [Host::Claude | Host::Cursor] => "`/fw-",
        [Host::Codex] => "`$fw-",
        _ => "`fw-",
    };
    finished(&lang.templates().instructions.replace("`fw-", skill), lang)
}

fn finished(template: &str, lang: Lang) -> String {
    // The source may have been checked out with CRLF.
    stamped(&template.replace('\r', ""), lang)
}
