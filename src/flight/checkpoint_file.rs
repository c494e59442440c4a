//! The file that holds a worktree's last 20 checkpoints, newest first.

use std::path::PathBuf;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::journal::Progress;
use super::{Flights, private_file};
use crate::error::Result;
use crate::git::Oid;
use crate::hosts::HostId;

pub(crate) const MOST_KEPT: usize = 20;

/// A flight's progress at one moment, with the commit and branch that it was on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Checkpoint {
    pub flight: String,
    pub host: Option<HostId>,
    pub turn: u32,
    pub at: DateTime<Utc>,
    pub automatic: bool,
    pub head: Option<Oid>,
    pub branch: Option<String>,
    #[serde(flatten)]
    pub progress: Progress,
}

fn path(flights: &Flights) -> PathBuf {
    flights.file_of_worktree("checkpoints")
}

pub(crate) fn read(flights: &Flights) -> Vec<Checkpoint> {
    private_file::peek(&path(flights)).unwrap_or_default()
}

/// Adds a checkpoint. Each flight keeps at most one automatic checkpoint, and when the file is full automatic ones are
/// dropped before explicit ones.
pub(crate) fn push(flights: &Flights, checkpoint: Checkpoint) -> Result<()> {
    private_file::update(&path(flights), |list: &mut Vec<Checkpoint>| {
        list.retain(|old| !(old.automatic && old.flight == checkpoint.flight));
        // After an explicit save in the same turn, update that one instead of adding another.
        let same_turn = |old: &&mut Checkpoint| old.flight == checkpoint.flight && old.turn == checkpoint.turn;
        if let Some(saved) = list.iter_mut().find(same_turn).filter(|_| checkpoint.automatic) {
            *saved = Checkpoint { automatic: false, ..checkpoint };
            list.sort_by_key(|checkpoint| std::cmp::Reverse(checkpoint.at));
            return;
        }
        list.insert(0, checkpoint);
        if list.len() > MOST_KEPT {
            list.remove(list.iter().rposition(|old| old.automatic).unwrap_or(MOST_KEPT));
        }
    })
}

/// Drops the checkpoints of turns that the person has rewound.
pub(crate) fn forget_turns(flights: &Flights, flight: &str, turns: &[u32]) -> Result<()> {
    let undone = |checkpoint: &Checkpoint| checkpoint.flight == flight && turns.contains(&checkpoint.turn);
    private_file::update(&path(flights), |list: &mut Vec<Checkpoint>| list.retain(|checkpoint| !undone(checkpoint)))
}
