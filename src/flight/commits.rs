//! Which commits a flight made. HEAD's reflog tells a commit made here from one that a pull or a checkout brought.

use super::journal::What;
use super::journal::work::Commit;
use super::pipeline::Moment;
use super::{Flight, digest, excerpt};
use crate::error::Result;
use crate::git::{Oid, Repo};
use crate::hosts::event::{Action, EventKind};

const MOST_MOVES: usize = 200;

/// Logs the commits made since HEAD was last looked at, unless someone else made them.
pub fn notice(moment: &mut Moment<'_>) -> Result<()> {
    let head = moment.head.commit;
    let state = &mut moment.flight.state;
    let before = std::mem::replace(&mut state.head, head);
    let by_this_call = matches!(&moment.event.kind, EventKind::AfterTool(call, _) if may_commit(&call.action));
    let is_about_to = matches!(&moment.event.kind, EventKind::BeforeTool(call) if may_come_back(&call.action));
    let between_turns = matches!(moment.event.kind, EventKind::Start(_) | EventKind::Prompt(_)) && state.waiting;
    // Where the hooks were installed in mid-session, the first that is heard of a flight may be its commit.
    let opens_with_commit = moment.flight.is_new
        && by_this_call
        && matches!(&moment.event.kind, EventKind::AfterTool(_, outcome) if !outcome.failed);
    state.last_move.take_if(|_| between_turns);
    let may_hide_one = is_about_to || by_this_call && state.last_move.is_some() || opens_with_commit;
    if before == head && !may_hide_one || head.is_none() || between_turns {
        return Ok(());
    }
    let before = before.filter(|_| !opens_with_commit);
    let mut made = match made_since(&moment.repo, before, &mut state.last_move) {
        None if by_this_call && before != head => committed_by_me(&moment.repo, before)?,
        made => made.unwrap_or_default(),
    };
    made.retain(|commit| !opens_with_commit || commit.id == head);
    if made.is_empty() {
        return Ok(());
    }
    for other in moment.flights.here().iter().filter(|other| other.id != state.id) {
        let theirs = other.committing && !by_this_call && other.is_live();
        made.retain(|commit| !theirs && !other.work.commits.iter().any(|known| known.id == commit.id));
    }
    log(&mut moment.flight, made);
    Ok(())
}

/// Logs the commits made up to `head`, from inside the command that may have made them.
pub fn log_own(repo: &Repo, flight: &mut Flight, head: Option<Oid>) {
    let before = std::mem::replace(&mut flight.state.head, head);
    if before != head || flight.state.last_move.is_some() {
        let made = made_since(repo, before, &mut flight.state.last_move);
        log(flight, made.unwrap_or_default());
    }
}

fn log(flight: &mut Flight, commits: Vec<Commit>) {
    flight.state.commits += commits.len() as u32;
    commits.into_iter().for_each(|commit| flight.log(What::Commit(commit)));
}

pub fn may_commit(action: &Action) -> bool {
    has_any(action, &["commit", "cherry-pick", "revert"])
}

/// A command that commits and then passes through the old HEAD hides its commit, unless the reflog was read before it.
fn may_come_back(action: &Action) -> bool {
    may_commit(action) && has_any(action, &["checkout", "switch"])
}

fn has_any(action: &Action, verbs: &[&str]) -> bool {
    matches!(action, Action::Shell { command } if verbs.iter().any(|verb| command.contains(verb)))
}

/// Those after `last_move`, which is brought up to date, or else since HEAD was last at `before`. Oldest first, or none
/// where there is no reflog.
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

/// With no reflog, a command that commits is taken to have made the new commits that bear the user's name.
fn committed_by_me(repo: &Repo, before: Option<Oid>) -> Result<Vec<Commit>> {
    let range = before.map_or("HEAD".into(), |before| format!("{before}..HEAD"));
    let listed =
        repo.git().args(["rev-list", "-n200", "--first-parent", "--no-merges", "--reverse", &range, "--"]).text()?;
    let me = repo.author()?.email;
    let is_mine = |&id: &Oid| repo.commit(id).is_ok_and(|commit| commit.author.email == me);
    let mine = listed.lines().filter_map(|id| id.parse().ok()).filter(is_mine);
    Ok(mine.filter_map(|id| described(repo, id, false)).collect())
}
