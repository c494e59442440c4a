//! A worktree's last 20 checkpoints, newest first.

use std::path::PathBuf;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::flight::Flights;
use crate::flight::journal::locked;
use crate::flight::journal::work::Draft;
use crate::git::Oid;
use crate::hosts::HostId;

pub const SIZE: usize = 20;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Checkpoint {
    pub flight: String,
    pub host: Option<HostId>,
    pub turn: u32,
    pub at: DateTime<Utc>,
    pub automatic: bool,
    pub head: Option<Oid>,
    pub branch: Option<String>,
    #[serde(flatten)]
    pub draft: Draft,
}

fn path(flights: &Flights) -> PathBuf {
    flights.file_of_worktree("checkpoints")
}

pub fn read(flights: &Flights) -> Vec<Checkpoint> {
    locked::peek(&path(flights)).unwrap_or_default()
}

/// A flight has one automatic save at most, and an automatic save gives way to any deliberate one.
pub fn push(flights: &Flights, checkpoint: Checkpoint) -> Result<()> {
    locked::update(&path(flights), |ring: &mut Vec<Checkpoint>| {
        ring.retain(|old| !(old.automatic && old.flight == checkpoint.flight));
        // The turn went on after a deliberate save, which is brought up to date rather than buried.
        let same_turn = |old: &&mut Checkpoint| old.flight == checkpoint.flight && old.turn == checkpoint.turn;
        if let Some(saved) = ring.iter_mut().find(same_turn).filter(|_| checkpoint.automatic) {
            *saved = Checkpoint { automatic: false, ..checkpoint };
            ring.sort_by_key(|checkpoint| std::cmp::Reverse(checkpoint.at));
            return;
        }
        ring.insert(0, checkpoint);
        if ring.len() > SIZE {
            ring.remove(ring.iter().rposition(|old| old.automatic).unwrap_or(SIZE));
        }
    })
}

pub fn forget_turns(flights: &Flights, flight: &str, turns: &[u32]) -> Result<()> {
    let undone = |checkpoint: &Checkpoint| checkpoint.flight == flight && turns.contains(&checkpoint.turn);
    locked::update(&path(flights), |ring: &mut Vec<Checkpoint>| ring.retain(|checkpoint| !undone(checkpoint)))
}
