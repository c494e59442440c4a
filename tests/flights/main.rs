//! Flights: the journal, checkpoints, drafts, pressure, learning and reports.

mod captured;
mod checkpoints;
mod commands;
mod drafts;
mod evidence;
mod journal;
mod learning;
mod parallel;
mod plans;
mod pressure;
mod prompts;
#[path = "../agents/session.rs"]
mod session;
mod sparse;
#[path = "../support/mod.rs"]
mod support;
