//! Finds a flight, a candidate or a saved copy by the start of its id.

use super::bounded::excerpt;
use crate::error::{Error, Result};

pub(crate) fn one_by_prefix<T>(
    mut all: Vec<T>,
    id: fn(&T) -> &String,
    prefix: &str,
    noun: &str,
    command: &str,
) -> Result<T> {
    all.retain(|one| !prefix.is_empty() && id(one).starts_with(prefix));
    <[T; 1]>::try_from(all).map(|[one]| one).map_err(|all| {
        let fault = if all.is_empty() {
            format!("no {noun} has the id")
        } else {
            format!("more than one {noun}'s id starts with")
        };
        Error::new(format!("{fault} {:?}", excerpt(prefix, 80)))
            .hint(format!("list them with `git flightwake {command}`"))
    })
}
