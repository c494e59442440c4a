//! One small file that lists the clone's open flights and what they have edited.
//!
//! With it, an edit is checked against other flights by reading one file, however many flights the clone has had.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::flight::bounded::keep_latest;
use crate::flight::{FlightState, Flights, private_file};
use crate::hosts::digest;

const MOST_FLIGHTS: usize = 32;
const MOST_FILES: usize = 200;
const MOST_NAMED_FILES: usize = 5;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Member {
    pub id: String,
    /// A digest of each path that the flight has edited.
    edited: Vec<u32>,
    /// The last few of those paths, the latest last.
    pub latest_files: Vec<String>,
}

impl Member {
    pub(crate) fn has_edited(&self, path: &str) -> bool {
        self.edited.contains(&(digest(path) as u32))
    }

    pub(crate) fn file_count(&self) -> usize {
        self.edited.len()
    }

    /// The flight's state, if it is still live. A flight that was killed never takes itself off the roster.
    pub(crate) fn live_state(&self, flights: &Flights) -> Option<FlightState> {
        flights.get(&self.id).filter(FlightState::is_live)
    }
}

fn path(flights: &Flights) -> PathBuf {
    flights.root().join("roster.json")
}

pub(crate) fn read(flights: &Flights) -> Vec<Member> {
    private_file::peek(&path(flights)).unwrap_or_default()
}

/// Lists the flight, with these files among those that it has edited.
pub(crate) fn add(flights: &Flights, id: &str, edited: &[String]) -> Result<()> {
    private_file::update(&path(flights), |roster: &mut Vec<Member>| {
        let mut member = match roster.iter().position(|member| member.id == id) {
            Some(index) => roster.remove(index),
            None => {
                // A flight that is handling its first event has a folder, but no state yet.
                let may_be_live = |id: &str| flights.get(id).map_or_else(|| flights.has(id), |state| state.is_live());
                roster.retain(|member| may_be_live(&member.id));
                Member { id: id.to_owned(), ..Member::default() }
            }
        };
        for file in edited {
            if !member.has_edited(file) {
                keep_latest(&mut member.edited, digest(file.as_str()) as u32, MOST_FILES);
                keep_latest(&mut member.latest_files, file.clone(), MOST_NAMED_FILES);
            }
        }
        keep_latest(roster, member, MOST_FLIGHTS);
    })
}

pub(crate) fn remove(flights: &Flights, id: &str) -> Result<()> {
    private_file::update(&path(flights), |roster: &mut Vec<Member>| roster.retain(|member| member.id != id))
}
