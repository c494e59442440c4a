//! The text that agents read, in each language. The translations are model-written.
//!
//! Each language has a folder in `templates/`, and its `messages.rs` is a list of `key = "text";` lines. The lists
//! are compiled into constants, so a hook parses no catalogue when it starts.
//!
//! To add a message, give it a line in every language's `messages.rs`. Then write `lang.messages().key` for a fixed
//! text, or `say!(lang, key, count)` for a text with a `{count}` in it. The build fails if a language lacks a key or
//! if a call does not fill exactly the English placeholders. A test checks the other languages' placeholders.

mod catalogue;
mod lang;
pub(crate) mod placeholders;

pub use lang::Lang;

/// Returns a message with its placeholders filled in: `say!(lang, brief_lag, lag)`, or
/// `say!(lang, brief_lag, lag = standing.lag())` when no variable has the placeholder's name.
macro_rules! say {
    ($lang:expr, $key:ident $(, $name:ident $(= $value:expr)?)* $(,)?) => {{
        const _: () = assert!(
            $crate::messages::placeholders::are_exactly(
                $crate::messages::Lang::En.messages().$key,
                &[$(stringify!($name)),*],
            ),
            concat!("the arguments differ from the placeholders of the message `", stringify!($key), "`"),
        );
        $crate::messages::placeholders::fill(
            $lang.messages().$key,
            &[$((stringify!($name), &$crate::messages::say!(@value $name $($value)?))),*],
        )
    }};
    (@value $name:ident) => { $name };
    (@value $name:ident $value:expr) => { $value };
}

pub(crate) use say;
