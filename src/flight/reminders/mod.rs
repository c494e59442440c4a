//! Traps and decisions, said at the moment when they apply: as their file is touched, or as their error appears.

mod cues;

use std::collections::HashSet;

use self::cues::Failure;
use super::digest;
use super::pipeline::Moment;
use crate::entry::text::{one_line, short};
use crate::entry::{Field, Item, Kind, Status, glob};
use crate::error::Result;
use crate::hosts::event::{Action, Call, EventKind};
use crate::messages::say;
use crate::recall;
use crate::recorder::Recorder;
use crate::render::brief::item_line;
use crate::store::Store;

const MOST_AT_ONCE: usize = 3;
/// How many items are read, at most, to find those.
const WEIGHED: usize = 24;

pub(super) fn on_event(moment: &mut Moment<'_>) -> Result<()> {
    let event = moment.event;
    let paths: Vec<_> = match &event.kind {
        EventKind::BeforeTool(call) if event.carries_context() => match &call.action {
            Action::Edit { paths, .. } => paths.iter().filter_map(|path| moment.flights.relative(path)).collect(),
            _ => return Ok(()),
        },
        EventKind::AfterTool(call, outcome) => {
            for id in written_in(&outcome.output) {
                let mark = own_mark(moment, id);
                moment.flight.first_time(mark);
            }
            // Where the host does not give the exit code, as under Codex's sandbox, the output has to speak for itself.
            let may_have_failed =
                |ran: &super::facts::Ran| ran.failed || ran.exit.is_none() && !ran.script.only_reads();
            if let (Action::Shell { command }, true) =
                (&call.action, moment.facts.ran.as_ref().is_some_and(may_have_failed))
                && on_failure(moment, &Failure::new(command, &outcome.output))?
            {
                return Ok(());
            }
            [&moment.facts.edited[..], &moment.facts.read].concat()
        }
        _ => return Ok(()),
    };
    if paths.is_empty() { Ok(()) } else { on_files(moment, &paths) }
}

/// The short ids of the decisions and traps that a tool's reply says were written.
fn written_in(reply: &str) -> impl Iterator<Item = &str> {
    let after = |words: &'static str| reply.split(words).skip(1).take(MOST_AT_ONCE);
    ["Wrote decision ", "Wrote trap "].into_iter().flat_map(after).filter_map(|rest| rest.get(..8))
}

/// What an agent wrote is in its context until the next compaction, and needs no telling.
fn own_mark(moment: &Moment<'_>, short_id: &str) -> u64 {
    digest((short_id, &moment.event.subagent, moment.flight.state.compactions))
}

/// Whether anything was said.
fn on_failure(moment: &mut Moment<'_>, failure: &Failure) -> Result<bool> {
    let recorder = moment.recorder()?;
    let mut traps = Vec::new();
    for cue in recorder.store().cues()?.iter().filter(|cue| failure.is(cue)).take(WEIGHED) {
        traps.extend(recorder.item(cue.id)?.filter(|trap| trap.status == Status::Active));
    }
    moment.is_known_trap = !traps.is_empty();
    let heading = say!(moment.lang, error_matches_trap);
    Ok(tell(moment, &recorder, heading, traps, &[]))
}

fn on_files(moment: &mut Moment<'_>, paths: &[String]) -> Result<()> {
    let context = (&moment.event.subagent, moment.flight.state.compactions);
    let view = digest((Store::version_of(&moment.repo)?, &moment.head.branch, context));
    let is_new = |path: &&String| moment.flight.first_look((path, view));
    let new: Vec<_> = paths.iter().take(12).filter(is_new).collect();
    if new.is_empty() {
        return Ok(());
    }
    let recorder = moment.recorder()?;
    recorder.store().db().read(|| tell_about(moment, &recorder, &new, paths))
}

fn tell_about(moment: &mut Moment<'_>, recorder: &Recorder, new: &[&String], paths: &[String]) -> Result<()> {
    let (mut items, mut about) = (Vec::<Item>::new(), Vec::new());
    for path in new {
        let mut found = about_path(recorder, path)?;
        found.retain(|item| items.iter().all(|known| known.id != item.id));
        found.retain(|item| !moment.flight.has_said(own_mark(moment, &item.id.short())));
        about.extend((!found.is_empty()).then_some(path.as_str()));
        items.extend(found);
    }
    let about = short(&about.join(", "), 200);
    let heading = say!(moment.lang, on_record_about, about);
    tell(moment, recorder, heading, items, paths);
    Ok(())
}

/// The closest and newest traps and decisions in force on a path. No number of other entries there crowds a trap out.
fn about_path(recorder: &Recorder, path: &str) -> Result<Vec<Item>> {
    // The index knows neither this branch nor a revision's paths, so each is checked.
    let holds = |item: &Item| {
        matches!(item.kind(), Kind::Trap | Kind::Decision)
            && item.status == Status::Active
            && item.content.all(Field::Path).iter().any(|own| glob::matches(own, path))
    };
    let named = recorder.store().naming_path(path, WEIGHED)?;
    let items = named.into_iter().filter_map(|id| recorder.item(id).transpose());
    items.filter(|item| item.as_ref().map_or(true, holds)).take(2 * MOST_AT_ONCE).collect()
}

/// Says the best few that have not been said. The rest do not take their place the next time: they stay unsaid.
fn tell(
    moment: &mut Moment<'_>,
    recorder: &Recorder,
    heading: String,
    mut items: Vec<Item>,
    touched: &[String],
) -> bool {
    let lang = moment.lang;
    items.sort_by_key(|item| {
        std::cmp::Reverse((item.kind() == Kind::Trap, item.content.confidence(), item.header.time))
    });
    items.truncate(MOST_AT_ONCE);
    // A subagent has a context of its own, so it is told for itself.
    items.retain(|item| moment.flight.first_time((item.id, &moment.event.subagent)));
    let line = |item: &Item| match rewritten_file(recorder, item, touched) {
        Some(file) => item_line(item, lang) + &say!(lang, suffix_file_changed, file),
        None => item_line(item, lang),
    };
    if !items.is_empty() {
        moment.reply.context.push([heading].into_iter().chain(items.iter().map(line)).collect::<Vec<_>>().join("\n"));
    }
    !items.is_empty()
}

/// A file of a trap's that has lost more than half of the lines that it had when the trap was last touched.
fn rewritten_file(recorder: &Recorder, trap: &Item, touched: &[String]) -> Option<String> {
    if trap.kind() != Kind::Trap {
        return None;
    }
    let repo = recorder.repo();
    let then = recorder.versions(trap.id).ok()?.last()?.entry.header.anchor.commit()?;
    let then = repo.try_commit(recorder.history().locate(then).ok()?.unwrap_or(then)).ok()??;
    let now = repo.commit(recorder.head().commit?).ok().filter(|now| now.tree != then.tree)?;
    let lines = |blob| {
        let bytes =
            repo.size_of(blob).ok()?.filter(|&size| size < 256 << 10).and_then(|_| repo.try_blob(blob).ok()?)?;
        let lines = bytes.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).filter(|line| !line.is_empty());
        Some(lines.map(digest).collect::<HashSet<_>>())
    };
    let is_rewritten = |path: &&String| {
        let compare = || {
            let old = repo.tree_entry(then.tree, path).ok()??;
            let Some(new) = repo.tree_entry(now.tree, path).ok()? else { return Some(true) };
            let (old, new) = (lines(Some(old).filter(|&old| old != new)?)?, lines(new)?);
            Some(old.intersection(&new).count() * 2 < old.len())
        };
        compare().unwrap_or(false)
    };
    // A trap that names a folder or a pattern is judged by the file at hand.
    let globs = trap.content.all(Field::Path);
    let at_hand = touched.iter().filter(|path| globs.iter().any(|own| glob::matches(own, path)));
    at_hand.chain(globs).take(4).find(is_rewritten).map(|path| one_line(path))
}

/// With recall on: that a widely used file is being edited, or that an edit imports a name that nothing defines.
pub(super) fn on_edit(moment: &mut Moment<'_>) -> Result<()> {
    let EventKind::AfterTool(Call { action: Action::Edit { written, .. }, .. }, _) = &moment.event.kind else {
        return Ok(());
    };
    if !recall::is_enabled(&moment.repo) {
        return Ok(());
    }
    // A patch's added lines are not told apart by file, so they are checked only when it has one.
    let written = if moment.facts.edited.len() == 1 { written } else { "" };
    for path in moment.facts.edited.iter().take(MOST_AT_ONCE) {
        let is_first = moment.flight.first_look(("dependents", path));
        let notice = recall::deps::notice(&moment.repo, path, written, is_first).ok().flatten();
        moment.reply.context.extend(notice.filter(|notice| moment.flight.first_time(notice)));
    }
    Ok(())
}
