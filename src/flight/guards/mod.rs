//! The guards' part in each event.

use serde::{Deserialize, Serialize};

use super::pipeline::Moment;
use crate::error::Result;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct State {}

pub fn on_event(_moment: &mut Moment<'_>) -> Result<()> {
    Ok(())
}
