//! A flight recorder for coding agents, kept in git.
//!
//! Modules are listed from the bottom up, and each imports only from those above it in this list.

pub mod error;

pub mod git;

pub mod entry;

pub mod store;

pub mod history;

pub mod messages;

pub mod markdown;

pub mod render;

pub mod recorder;

pub mod guard;

pub mod hosts;

pub mod recall;

pub mod flight;

pub mod install;

pub mod mcp;

pub mod commands;
