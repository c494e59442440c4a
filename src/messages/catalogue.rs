//! Declares [`Messages`], with one field for each key of the English catalogue.

macro_rules! catalogue {
    ($($key:ident = $text:literal;)*) => {
        /// Every message of one language. A field's documentation is its English text.
        pub struct Messages {
            $(#[doc = concat!("```text\n", $text, "\n```")] pub $key: &'static str,)*
        }

        #[cfg(test)]
        impl Messages {
            /// Every key with its text.
            pub(super) fn all(&self) -> Vec<(&'static str, &'static str)> {
                vec![$((stringify!($key), self.$key)),*]
            }
        }
    };
}

include!("../../templates/en/messages.rs");
