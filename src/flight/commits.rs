//! Which commits a flight made. HEAD's reflog tells a commit made here from one that a pull or a checkout brought.

use super::event::{Action, EventKind};
use super::journal::What;
use super::journal::work::Commit;
use super::pipeline::Moment;
use super::{Flight, excerpt};
use crate::error::Result;
use crate::git::{Oid, Repo};

/// Logs the commits made since HEAD was last looked at, unless someone else made them.
pub fn notice(moment: &mut Moment<'_>) -> Result<()> {
    let head = moment.head.commit;
    let state = &mut moment.flight.state;
    let before = std::mem::replace(&mut state.head, head);
    let by_this_call = matches!(&moment.event.kind, EventKind::AfterTool(call, _) if may_commit(&call.action));
    let between_turns = matches!(moment.event.kind, EventKind::Start(_) | EventKind::Prompt(_)) && state.waiting;
    // Where the hooks were installed in mid-session, the first that is heard of a flight may be its commit.
    let opens_with_commit = moment.flight.is_new
        && by_this_call
        && matches!(&moment.event.kind, EventKind::AfterTool(_, outcome) if !outcome.failed);
    if before == head && !opens_with_commit || head.is_none() || between_turns {
        return Ok(());
    }
    let mut made = match made_since(&moment.repo, before.filter(|_| !opens_with_commit))? {
        None if by_this_call => committed_by_me(&moment.repo, before.filter(|_| !opens_with_commit))?,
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
pub fn log_own(repo: &Repo, flight: &mut Flight, head: Option<Oid>) -> Result<()> {
    let before = std::mem::replace(&mut flight.state.head, head);
    if before != head {
        log(flight, made_since(repo, before)?.unwrap_or_default());
    }
    Ok(())
}

fn log(flight: &mut Flight, commits: Vec<Commit>) {
    flight.state.commits += commits.len() as u32;
    commits.into_iter().for_each(|commit| flight.log(What::Commit(commit)));
}

pub fn may_commit(action: &Action) -> bool {
    matches!(action, Action::Shell { command } if ["commit", "cherry-pick", "revert"].iter().any(|verb| command.contains(verb)))
}

/// Oldest first, or none where there is no reflog. This starts `git`, but only after HEAD has moved.
fn made_since(repo: &Repo, before: Option<Oid>) -> Result<Option<Vec<Commit>>> {
    let format = "--format=%H%x00%gs%x00%s";
    let reflog = repo.git().args(["log", "-g", "-n200", "--no-show-signature", format, "HEAD", "--"]).text()?;
    let moves = reflog.lines().filter_map(|line| {
        let mut fields = line.split('\0');
        Some((fields.next()?.parse::<Oid>().ok()?, fields.next()?, fields.next()?))
    });
    let mut made: Vec<_> = moves
        .take_while(|(id, ..)| Some(*id) != before)
        .filter(|(_, how, _)| ["commit", "cherry-pick", "revert", "am:"].iter().any(|verb| how.starts_with(verb)))
        .map(|(id, how, subject)| Commit {
            id: Some(id),
            subject: excerpt(subject, 160),
            amends: how.starts_with("commit (amend)"),
        })
        .collect();
    made.reverse();
    Ok((!reflog.is_empty()).then_some(made))
}

/// With no reflog, a command that commits is taken to have made the new commits that bear the user's name.
fn committed_by_me(repo: &Repo, before: Option<Oid>) -> Result<Vec<Commit>> {
    let range = before.map_or("HEAD".into(), |before| format!("{before}..HEAD"));
    let listed =
        repo.git().args(["rev-list", "-n200", "--first-parent", "--no-merges", "--reverse", &range, "--"]).text()?;
    let me = repo.author()?.email;
    let commits = listed.lines().filter_map(|id| repo.commit(id.parse().ok()?).ok());
    Ok(commits
        .filter(|commit| commit.author.email == me)
        .map(|commit| Commit { id: Some(commit.id), subject: excerpt(commit.subject(), 160), amends: false })
        .collect())
}
