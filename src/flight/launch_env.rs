//! The two environment variables with which a person starts an unattended flight.

use super::bounded::excerpt;
use crate::error::Error;

/// The value of `FLIGHTWAKE_AUTONOMY`, which marks a flight as unattended and says why. `0`, `false`, `no` and `off`
/// count as unset.
pub(crate) fn autonomy() -> Option<String> {
    let reason = std::env::var_os("FLIGHTWAKE_AUTONOMY")?.to_string_lossy().into_owned();
    let is_no = ["", "0", "false", "no", "off"].iter().any(|no| reason.trim().eq_ignore_ascii_case(no));
    (!is_no).then(|| excerpt(&reason, 100))
}

/// The value of `FLIGHTWAKE_BUDGET`: how many tool calls the flight may make.
pub(crate) fn budget() -> Result<Option<u64>, Error> {
    let text = std::env::var("FLIGHTWAKE_BUDGET").unwrap_or_default();
    match text.trim() {
        "" | "0" => Ok(None),
        calls => calls.parse().map(Some).map_err(|_| {
            Error::new(format!("FLIGHTWAKE_BUDGET={calls:?} is ignored: it is not a whole number of tool calls"))
        }),
    }
}
