//! A call's arguments, checked against its tool's parameters. A misspelt one is refused, so that its text is never
//! silently lost.

use rmcp::model::JsonObject;
use serde_json::Value;

use super::parameters::{Parameter, Shape};
use crate::entry::text::clip;
use crate::error::{Error, Result};

pub(crate) struct Arguments(JsonObject);

impl Arguments {
    pub(crate) fn new(mut given: JsonObject) -> Self {
        given.retain(|_, value| !value.is_null());
        Self(given)
    }

    /// Refuses an argument that is unknown or has the wrong type, and the lack of a required one.
    pub(crate) fn check(&self, tool: &str, parameters: &[Parameter]) -> Result<()> {
        if let Some(name) = self.0.keys().find(|name| parameters.iter().all(|known| known.name != **name)) {
            let known: Vec<_> = parameters.iter().map(|it| format!("{} ({})", it.name, it.help)).collect();
            let known = if known.is_empty() { "nothing".into() } else { known.join(", ") };
            let error = Error::usage(format!("{tool} has no argument {:?}", clip(name, 40)));
            return Err(error.hint(format!("it takes: {known}")));
        }
        self.check_known(parameters)
    }

    /// Like [`Self::check`], but passes over unknown arguments.
    pub(crate) fn check_known(&self, parameters: &[Parameter]) -> Result<()> {
        for Parameter { name, shape, .. } in parameters {
            let Some(value) = self.0.get(name) else { continue };
            let (fits, expected) = match shape {
                Shape::Text => (value.is_string(), "a string".into()),
                // Models often pass a bare string where a list of one is meant.
                Shape::List | Shape::ShortList => (
                    value.as_array().map_or(value.is_string(), |list| list.iter().all(Value::is_string)),
                    "a list of strings".into(),
                ),
                Shape::Flag => (value.is_boolean(), "true or false".into()),
                Shape::Number => (value.is_u64(), "a whole number from 0".into()),
                Shape::OneOf(words) => {
                    (words.iter().any(|word| value == word), format!("one of: {}", words.join(", ")))
                }
            };
            if !fits {
                return Err(Error::usage(format!("{name} must be {expected}")));
            }
        }
        parameters.iter().filter(|it| it.is_required).try_for_each(|it| self.need(&it.name).map(drop))
    }

    pub(crate) fn text(&self, name: &str) -> Option<&str> {
        self.0.get(name)?.as_str()
    }

    pub(crate) fn owned(&self, name: &str) -> Option<String> {
        self.text(name).map(str::to_owned)
    }

    pub(crate) fn nonblank(&self, name: &str) -> Option<&str> {
        self.text(name).filter(|text| !text.trim().is_empty())
    }

    /// The text of an argument that must be given and not blank. It may come as a list of one.
    pub(crate) fn need(&self, name: &str) -> Result<&str> {
        let text = match self.0.get(name).and_then(Value::as_array).map(Vec::as_slice) {
            Some([only]) => only.as_str().filter(|text| !text.trim().is_empty()),
            Some([_, _, ..]) => return Err(Error::usage(format!("give one {name} at a time"))),
            _ => self.nonblank(name),
        };
        text.ok_or_else(|| Error::usage(format!("{name} is missing or empty")))
    }

    /// An argument's values. A flag has the one value "true", or none if it is false.
    pub(crate) fn list(&self, name: &str) -> Option<Vec<String>> {
        let value = self.0.get(name)?;
        let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        let texts = values.iter().filter_map(|value| value.as_str().or((value == true).then_some("true")));
        Some(texts.map(str::to_owned).collect())
    }

    pub(crate) fn flag(&self, name: &str) -> bool {
        self.0.get(name).is_some_and(|value| value == true)
    }

    pub(crate) fn number(&self, name: &str) -> Option<usize> {
        self.0.get(name)?.as_u64()?.try_into().ok()
    }
}
