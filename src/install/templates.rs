//! The skills and the instruction block, by language.

use super::part::stamp::stamped;
use crate::hosts::Host;
use crate::render::Lang;

/// A file of `templates/<lang>/`.
macro_rules! template {
    ($lang:expr, $($name:literal),+) => {
        match $lang {
            Lang::En => include_str!(concat!("../../templates/en/", $($name),+)),
            Lang::ZhTw => include_str!(concat!("../../templates/zh-TW/", $($name),+)),
            Lang::ZhCn => include_str!(concat!("../../templates/zh-CN/", $($name),+)),
            Lang::Ja => include_str!(concat!("../../templates/ja/", $($name),+)),
        }
    };
}

/// Each skill's name and the text of its `SKILL.md`.
pub fn skills(lang: Lang) -> [(&'static str, String); 4] {
    macro_rules! skill {
        ($name:literal) => {
            ($name, finished(template!(lang, "skills/", $name, ".md"), lang))
        };
    }
    [skill!("fw-coldstart"), skill!("fw-record"), skill!("fw-trap"), skill!("fw-handoff")]
}

/// What goes between the markers of a file that these hosts read. A host that has it alone gets its own way of
/// naming a skill.
pub fn instructions(lang: Lang, readers: &[Host]) -> String {
    let skill = match readers {
        [Host::Claude | Host::Cursor] => "`/fw-",
        [Host::Codex] => "`$fw-",
        _ => "`fw-",
    };
    finished(&template!(lang, "instructions.md").replace("`fw-", skill), lang)
}

fn finished(template: &str, lang: Lang) -> String {
    // The source may have been checked out with CRLF.
    stamped(&template.replace('\r', ""), lang)
}
