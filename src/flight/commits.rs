//! Works out which commits a flight made. HEAD's reflog distinguishes them from commits that a pull or a checkout
//! brought.

use super::Flight;
use super::bounded::excerpt;
use super::hook_run::HookRun;
use super::journal::{Activity, Commit};
use crate::error::Result;
use crate::git::{Oid, Repo};
use crate::hosts::digest;
use crate::hosts::event::{Action, EventKind};

const MOST_MOVES: usize = 200;

/// Logs the commits made since HEAD was last looked at, unless someone else made them.
pub(crate) fn notice(hook: &mut HookRun<'_>) -> Result<()> {
    let head = hook.head.commit;
    let state = &mut hook.flight.state;
    let before = std::mem::replace(&mut state.git.head, head);
    let by_this_call = matches!(&hook.event.kind, EventKind::AfterTool(call, _) if may_commit(&call.action));
    let is_about_to = matches!(&hook.event.kind, EventKind::BeforeTool(call) if may_come_back(&call.action));
    let between_turns = matches!(hook.event.kind, EventKind::Start(_) | EventKind::Prompt(_)) && state.turn.waiting;
    // If the hooks were installed in mid-session, the flight's first event may be the end of a commit.
    let opens_with_commit = hook.flight.is_new
        && by_this_call
        && matches!(&hook.event.kind, EventKind::AfterTool(_, outcome) if !outcome.failed);
    state.git.last_move.take_if(|_| between_turns);
    let may_hide_one = is_about_to || by_this_call && state.git.last_move.is_some() || opens_with_commit;
    if before == head && !may_hide_one || head.is_none() || between_turns {
        return Ok(());
    }
    let before = before.filter(|_| !opens_with_commit);
    let mut made = match made_since(&hook.repo, before, &mut state.git.last_move) {
        None if by_this_call && before != head => committed_by_me(&hook.repo, before)?,
        made => made.unwrap_or_default(),
    };
    made.retain(|commit| !opens_with_commit || commit.id == head);
    if made.is_empty() {
        return Ok(());
    }
    for other in hook.flights.here().iter().filter(|other| other.id != state.id) {
        let theirs = other.git.committing && !by_this_call && other.is_live();
        made.retain(|commit| !theirs && !other.work.commits.iter().any(|known| known.id == commit.id));
    }
    log(&mut hook.flight, made);
    Ok(())
}

/// Logs the commits made up to `head`. It is called by a command that runs inside the tool call which may have made
/// them.
pub(crate) fn log_own(repo: &Repo, flight: &mut Flight, head: Option<Oid>) {
    let before = std::mem::replace(&mut flight.state.git.head, head);
    if before != head || flight.state.git.last_move.is_some() {
        let made = made_since(repo, before, &mut flight.state.git.last_move);
        log(flight, made.unwrap_or_default());
    }
}

fn log(flight: &mut Flight, commits: Vec<Commit>) {
    flight.state.git.commits += commits.len() as u32;
    commits.into_iter().for_each(|commit| flight.log(Activity::Commit(commit)));
}

pub(crate) fn may_commit(action: &Action) -> bool {
    has_any(action, &["commit", "cherry-pick", "revert"])
}

/// Whether a command may commit and then return to the old HEAD. The reflog has to be read before such a command runs,
/// or its commit would be missed.
fn may_come_back(action: &Action) -> bool {
    may_commit(action) && has_any(action, &["checkout", "switch"])
}

fn has_any(action: &Action, verbs: &[&str]) -> bool {
    matches!(action, Action::Shell { command } if verbs.iter().any(|verb| command.contains(verb)))
}

/// The commits made after the reflog line `last_move`, or else since HEAD was last at `before`, oldest first. Updates
/// `last_move`. Returns `None` if there is no reflog.
fn made_since(repo: &Repo, before: Option<Oid>, last_move: &mut Option<u64>) -> Option<Vec<Commit>> {
    let moves = repo.recent_moves("HEAD", MOST_MOVES);
    let known = last_move.replace(digest(moves.first()?));
    let end = known.and_then(|known| moves.iter().position(|step| digest(step) == known));
    let end = end.or_else(|| moves.iter().position(|step| Some(step.to) == before)).unwrap_or(moves.len());
    let made = moves[..end].iter().rev().filter(|step| step.is_commit());
    Some(made.filter_map(|step| described(repo, step.to, step.is_amend())).collect())
}

fn described(repo: &Repo, id: Oid, amends: bool) -> Option<Commit> {
    Some(Commit { id: Some(id), subject: excerpt(repo.commit(id).ok()?.subject(), 160), amends })
}

/// The fallback without a reflog: the new commits whose author is the user.
fn committed_by_me(repo: &Repo, before: Option<Oid>) -> Result<Vec<Commit>> {
    let listed = repo.first_parent_commits_after(before, MOST_MOVES)?;
    let me = repo.author()?.email;
    let is_mine = |&id: &Oid| repo.commit(id).is_ok_and(|commit| commit.author.email == me);
    let mine = listed.into_iter().filter(is_mine);
    Ok(mine.filter_map(|id| described(repo, id, false)).collect())
}
