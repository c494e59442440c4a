//! The languages of what agents read. The translations are model-written.

use strum::{Display, EnumString, IntoStaticStr};

use crate::git::Repo;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, IntoStaticStr, clap::ValueEnum)]
#[strum(ascii_case_insensitive)]
pub enum Lang {
    #[default]
    #[strum(serialize = "en")]
    En,
    #[strum(serialize = "zh-TW")]
    #[value(name = "zh-TW")]
    ZhTw,
    #[strum(serialize = "zh-CN")]
    #[value(name = "zh-CN")]
    ZhCn,
    #[strum(serialize = "ja")]
    Ja,
}

impl Lang {
    pub const SETTING: &str = "flightwake.lang";
    pub const ALL: [Lang; 4] = [Lang::En, Lang::ZhTw, Lang::ZhCn, Lang::Ja];

    /// From the setting; English if it names none that we know.
    pub fn of(repo: &Repo) -> Self {
        repo.config(Self::SETTING).and_then(|name| name.parse().ok()).unwrap_or_default()
    }

    pub fn code(self) -> &'static str {
        self.into()
    }

    /// One of four texts, in the order of [`Self::ALL`].
    pub fn pick<T: Copy>(self, texts: [T; 4]) -> T {
        texts[self as usize]
    }
}

/// Formats the one of four templates that is in the given language: `say!(lang, "en", "zh-TW", "zh-CN", "ja")`.
#[macro_export]
macro_rules! say {
    ($lang:expr, $en:literal, $tw:literal, $cn:literal, $ja:literal $(,)?) => {
        match $lang {
            $crate::render::Lang::En => format!($en),
            $crate::render::Lang::ZhTw => format!($tw),
            $crate::render::Lang::ZhCn => format!($cn),
            $crate::render::Lang::Ja => format!($ja),
        }
    };
}
