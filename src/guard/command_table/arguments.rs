//! A command's arguments, sorted into options and operands.

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Arguments {
    pub operands: Vec<String>,
    /// Where each operand stands among the words.
    pub positions: Vec<usize>,
    /// Each option with its dashes, and its value. `-rf` is two.
    pub options: Vec<(String, Option<String>)>,
    pub(super) caseless: bool,
}

impl Arguments {
    pub fn has(&self, option: &str) -> bool {
        self.options.iter().any(|(name, _)| name == option)
    }
}
