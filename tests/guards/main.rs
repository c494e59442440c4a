//! The guards: what a command costs, what rules see, and what a flight is told.

mod pricing;
