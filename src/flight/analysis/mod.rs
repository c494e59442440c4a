//! Pure analysis of captured text: what a reply or a prompt says, why a command failed, and how its tests went.

pub mod check_command;
pub mod plan;
pub mod prose;
mod runner_summary;
pub mod symptom;
pub mod test_run;
