//! Flights as a person sees them: in `status`, in `report` and in the status line.

pub mod overview;
pub mod report;
pub mod statusline;
