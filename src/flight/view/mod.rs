//! Flights as a person sees them: in `status`, in `report` and in the status line.

pub(crate) mod overview;
pub(crate) mod report;
pub(crate) mod statusline;
