//! A call's arguments, checked against its tool's parameters. A misspelt one is refused, so that its text is never
//! silently lost.

use rmcp::model::JsonObject;
use serde_json::Value;

use super::parameters::{Parameter, Shape};
use crate::entry::text::clip;
use crate::error::{Error, Result};

pub struct Arguments(JsonObject);

impl Arguments {
    pub fn check(tool: &str, parameters: &[Parameter], mut given: JsonObject) -> Result<Self> {
        given.retain(|_, value| !value.is_null());
        for (name, value) in &given {
            let Some((_, shape)) = parameters.iter().find(|(known, _)| known == name) else {
                let known: Vec<_> = parameters.iter().map(|(name, _)| *name).collect();
                let error = Error::usage(format!("{tool} has no argument {:?}", clip(name, 40)));
                return Err(error.hint(format!(
                    "it takes: {}",
                    if known.is_empty() { "nothing".into() } else { known.join(", ") }
                )));
            };
            let (fits, expected) = match shape {
                Shape::Required | Shape::Text => (value.is_string(), "a string".into()),
                // Models often pass a bare string where a list of one is meant.
                Shape::List | Shape::Texts => (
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
        let arguments = Self(given);
        for (name, _) in parameters.iter().filter(|(_, shape)| *shape == Shape::Required) {
            arguments.need(name)?;
        }
        Ok(arguments)
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.0.get(name)?.as_str()
    }

    pub fn owned(&self, name: &str) -> Option<String> {
        self.text(name).map(str::to_owned)
    }

    /// The text of an argument that must be given and not blank.
    pub fn need(&self, name: &str) -> Result<&str> {
        self.text(name)
            .filter(|text| !text.trim().is_empty())
            .ok_or_else(|| Error::usage(format!("{name} is missing or empty")))
    }

    pub fn list(&self, name: &str) -> Option<Vec<String>> {
        let value = self.0.get(name)?;
        let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        Some(values.iter().filter_map(Value::as_str).map(str::to_owned).collect())
    }

    pub fn flag(&self, name: &str) -> bool {
        self.0.get(name).is_some_and(|value| value == true)
    }

    pub fn number(&self, name: &str) -> Option<usize> {
        self.0.get(name)?.as_u64()?.try_into().ok()
    }
}
