//! The two places outside `review` that ask for a decision: the reply to `record`, and a line in the brief.

use super::gather::{of_pairs, with_proposals};
use super::of_item::concerns_of;
use super::overtaken;
use super::sayings::Sayings;
use super::wording::{Caller, subject};
use crate::entry::text::short;
use crate::entry::{Field, Id, Item, Key, Kind};
use crate::error::Result;
use crate::git::Oid;
use crate::messages::say;
use crate::recall::similar;
use crate::recorder::Recorder;
use crate::render::brief::Brief;
use crate::render::findings::sentence;

/// The reply to `record` names this many entries, and leaves the rest to `review`.
const MOST_ASKED: usize = 6;
/// The most commits of one record that are looked through.
const MOST_COMMITS: usize = 250;
/// The index's key for the last answer of [`has_concern_between_items`].
const COMPARED: &str = "review compared";

/// Names the entries that the work of a record may have made untrue, each with the call that settles it. The record is
/// already stored, so a failure here is silence.
pub(crate) fn after_record(recorder: &Recorder, record: Id, caller: Caller) -> Option<String> {
    let (mut lines, lang) = (questions(recorder, record, caller).ok()?, recorder.lang());
    let count = lines.len().saturating_sub(MOST_ASKED);
    lines.truncate(MOST_ASKED);
    lines.extend((count > 0).then(|| say!(lang, more_to_review, count)));
    let keep = caller.keep("ID");
    (!lines.is_empty()).then(|| format!("{}\n{}", say!(lang, work_may_outdate, keep), lines.join("\n")))
}

fn questions(recorder: &Recorder, record: Id, caller: Caller) -> Result<Vec<String>> {
    let Some(record) = recorder.item(record)? else { return Ok(Vec::new()) };
    // A record that was written with `--at` says nothing of how things stand now.
    if record.anchor().commit() != recorder.head().commit {
        return Ok(Vec::new());
    }
    let lang = recorder.lang();
    let line = |item: &Item, evidence: String, call: String| {
        format!("- {} {} \"{}\": {evidence} → {call}", item.kind(), item.id.short(), short(subject(item), 80))
    };
    let overtaken = overtaken::by(recorder, &record)?;
    let mut lines = Vec::new();
    for touched in recorder.touched_by(&commits_of(recorder, &record)?, true)? {
        let item = &touched.item;
        let removed: Vec<_> = touched.findings.iter().filter(|finding| finding.is_doubt()).take(2).collect();
        if overtaken.iter().any(|concern| concern.item.id == item.id) {
            continue;
        } else if !removed.is_empty() {
            let evidence: Vec<_> = removed.iter().map(|finding| sentence(finding, lang)).collect();
            lines.push(line(item, evidence.join("; "), caller.retire(item)));
        } else if let Some(name) = touched.rewritten.first() {
            let evidence = say!(lang, cited_rewritten, name = short(name, 120));
            let call = if item.kind() == Kind::Trap { caller.retire(item) } else { caller.revise(item) };
            lines.push(line(item, evidence, call));
        }
    }
    let evidence = || say!(lang, overtaken_by_this_record);
    lines.splice(..0, overtaken.iter().map(|concern| line(&concern.item, evidence(), concern.action(caller))));
    Ok(lines)
}

fn commits_of(recorder: &Recorder, record: &Item) -> Result<Vec<Oid>> {
    let Some(range) = record.content.get(Field::Range) else { return Ok(Vec::new()) };
    let mut commits = recorder.commits_in(range)?;
    commits.truncate(MOST_COMMITS);
    Ok(commits)
}

/// The brief's line about `review`, if there is something to do. It judges the items that the brief has read anyway,
/// and the few that are out of force until they are answered.
pub(crate) fn line_for_brief(recorder: &Recorder, brief: &Brief) -> Result<Option<String>> {
    let sayings = if brief.traps.items.is_empty() { Sayings::default() } else { Sayings::read(recorder.repo()) };
    let proposed = [with_proposals(recorder)?, recorder.reverted()?].concat();
    let mut items = proposed.iter().chain(&brief.handoffs.items).chain(&brief.rules.items).chain(brief.indexed());
    let has_concern = items.any(|item| !concerns_of(item, &sayings, brief.now).is_empty())
        || has_concern_between_items(recorder, brief)?;
    Ok(has_concern.then(|| say!(brief.lang, review_has_work)))
}

/// Whether comparing items with each other raises a concern. The answer is kept for as long as the same items are in
/// force and no entry is added.
fn has_concern_between_items(recorder: &Recorder, brief: &Brief) -> Result<bool> {
    let (store, db) = (recorder.store(), recorder.store().db());
    let compared = || brief.indexed().chain(&brief.rules.items);
    let in_force = compared().chain(&brief.handoffs.items).chain(&brief.standing.states);
    let sum = in_force.fold(0_u64, |sum, item| sum.wrapping_add(Key::quick(item.id.as_bytes())));
    let inputs = format!("{} {sum} ", store.last_seq()?);
    if let Some(kept) = db.meta::<String>(COMPARED)?.and_then(|kept| kept.strip_prefix(&inputs)?.parse().ok()) {
        return Ok(kept);
    }
    let found = !overtaken::all(recorder)?.is_empty()
        || of_pairs(similar::pairs_among(compared().cloned().collect())).next().is_some();
    // It is only a cache, so a git dir that cannot be written costs time and nothing else.
    db.write(|| db.set_meta(COMPARED, format!("{inputs}{found}"))).ok();
    Ok(found)
}
