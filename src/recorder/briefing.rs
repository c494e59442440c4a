//! Gathering the brief: choosing, from a store of any size, the few items that matter to the files in play.

use std::collections::{BTreeMap, BTreeSet};

use super::base::Recorder;
use super::read::Filter;
use crate::entry::text::short;
use crate::entry::{Field, Id, Item, Kind, Status};
use crate::error::Result;
use crate::messages::say;
use crate::render::brief::{Brief, Selection};
use crate::render::standing::Standing;

const UNRECORDED_SHOWN: usize = 10;
const MAX_FILES_IN_PLAY: usize = 100;
const READ_PER_FILE: usize = 20;
/// How many of the newest items of a kind are read beyond those shown for being new, in case they name a file in play.
const READ_BESIDES: usize = 16;
/// More of one kind than any budget has room for.
const MAX_CHOSEN: usize = 60;

/// Why a file is *in play*, that is, part of the current work. The number is its weight.
#[derive(Clone, Copy)]
enum Closeness {
    LastRecord = 1,
    Unrecorded = 2,
    Uncommitted = 4,
}

impl Recorder {
    /// Gathers the brief. It runs `git status`, and otherwise costs the same however large the store and the history
    /// are.
    pub fn brief(&self) -> Result<Brief> {
        let status = self.repo().start_status();
        let (repo, lang, standing) = (self.repo(), self.lang(), self.standing()?);
        let mut notices: Vec<_> = self.loss_notice()?.or(self.unfetched_notice()?).into_iter().collect();
        let stranded = self.reading(|| self.stranded_notice())?;
        let newest = |kind, shown| self.reading(|| Newest::read(self, kind, shown));
        let (handoffs, rules) = (newest(Kind::Handoff, 3)?, newest(Kind::Rule, MAX_CHOSEN)?);
        let (facts, traps) = (newest(Kind::Fact, 20)?, newest(Kind::Trap, 20)?);
        let (decisions, discards) = (newest(Kind::Decision, 8)?, newest(Kind::Discard, 5)?);

        let uncommitted = status().unwrap_or_else(|_| {
            notices.push(say!(lang, git_status_failed));
            Vec::new()
        });
        notices.extend(stranded);
        if standing.state().is_none() {
            notices.extend(self.elsewhere_notice()?);
        }
        let lagging = standing.lag.iter().flat_map(|lag| &lag.commits).take(UNRECORDED_SHOWN);
        let unrecorded = lagging.map(|&commit| repo.commit(commit)).collect::<Result<Vec<_>>>()?;

        let mut files: Vec<_> = uncommitted.iter().map(|file| (file.path.clone(), Closeness::Uncommitted)).collect();
        for commit in
            unrecorded.iter().map(|commit| commit.id).chain(self.head().commit.filter(|_| standing.state().is_none()))
        {
            files.extend(self.files_of(commit)?.into_iter().map(|file| (file, Closeness::Unrecorded)));
        }
        let recorded = standing.record.iter().flat_map(|record| record.content.all(Field::File));
        files.extend(recorded.map(|file| (file.clone(), Closeness::LastRecord)));
        let mut seen = BTreeSet::new();
        files.retain(|(file, _)| seen.len() < MAX_FILES_IN_PLAY && seen.insert(file.clone()));

        self.reading(|| {
            let chooser = Chooser::new(self, &standing, files)?;
            Ok(Brief {
                lang,
                now: repo.now(),
                recorded_elsewhere: self.history.recorded_elsewhere(&standing.states)?,
                handoffs: chooser.choose(handoffs)?,
                rules: chooser.choose(rules)?,
                facts: chooser.choose(facts)?,
                traps: chooser.choose(traps)?,
                decisions: chooser.choose(decisions)?,
                discards: chooser.choose(discards)?,
                extra: Vec::new(),
                notices,
                unrecorded,
                uncommitted,
                standing,
            })
        })
    }

    /// A notice that names the entries whose commits have left this branch, as after a reset, which the user may not
    /// have meant.
    fn stranded_notice(&self) -> Result<Option<String>> {
        let (mut stranded, here) = (Vec::new(), self.head().branch);
        let is_stranded = |item: &Item| {
            item.status == Status::Proposed && self.history.was_written_on(item.anchor(), here.as_deref())
        };
        for kind in [Kind::Record, Kind::Decision, Kind::Handoff, Kind::Rule] {
            for listed in self.store().newest(kind, true, 2)? {
                // A published entry may only be ahead of this clone.
                if !self.history.is_item_published(listed.id)? {
                    stranded.extend(self.item(listed.id)?.filter(is_stranded).map(|item| item.id.short()));
                }
            }
        }
        let ids = stranded.join(", ");
        Ok((!stranded.is_empty()).then(|| say!(self.lang(), entries_left_branch, ids)))
    }

    /// A notice that names other branches with a STATE. Without it, the main line would look as if nobody had recorded
    /// anything until the first such branch is merged.
    fn elsewhere_notice(&self) -> Result<Option<String>> {
        let mut branches = BTreeSet::new();
        for listed in self.store().newest(Kind::State, true, 5)? {
            branches.extend(self.item(listed.id)?.and_then(|state| state.anchor().branch.clone()));
        }
        branches.retain(|branch| Some(branch) != self.head().branch.as_ref());
        let names = branches.iter().map(|name| short(name, 60)).collect::<Vec<_>>().join(", ");
        Ok((!branches.is_empty()).then(|| say!(self.lang(), work_on_other_branches, names)))
    }
}

/// The newest items of a kind, of which `recent` are shown merely for being new.
struct Newest {
    kind: Kind,
    recent: usize,
    items: Vec<Item>,
}

impl Newest {
    fn read(recorder: &Recorder, kind: Kind, recent: usize) -> Result<Self> {
        let filter = Filter { kinds: vec![kind], limit: Some(recent + READ_BESIDES), ..Filter::default() };
        Ok(Self { kind, recent, items: recorder.items(&filter)? })
    }
}

/// Ranks items by how much they concern the files in play.
struct Chooser<'r> {
    recorder: &'r Recorder,
    files: Vec<(String, Closeness)>,
    /// The items whose globs match a file in play, or that the STATE or the last record links to.
    scored: BTreeMap<Id, (usize, Item)>,
    closed_elsewhere: Vec<Item>,
}

impl<'r> Chooser<'r> {
    fn new(recorder: &'r Recorder, standing: &Standing, files: Vec<(String, Closeness)>) -> Result<Self> {
        let mut scored = BTreeMap::<Id, (usize, Item)>::new();
        let mut add = |item: Item, points: usize| scored.entry(item.id).or_insert((0, item)).0 += points;
        for (file, closeness) in &files {
            recorder.naming(file, READ_PER_FILE)?.into_iter().for_each(|item| add(item, 4 * *closeness as usize));
        }
        for (_, linked) in standing.states.iter().chain(&standing.record).flat_map(|item| recorder.links(item)) {
            linked.into_iter().for_each(|item| add(item, 4));
        }
        Ok(Self { recorder, files, scored, closed_elsewhere: recorder.history.closed_elsewhere()? })
    }

    /// Those in force that concern the files in play, best first, then up to `recent` of the newest others.
    fn choose(&self, Newest { kind, recent, items: newest }: Newest) -> Result<Selection> {
        let reopened = self.closed_elsewhere.iter().filter(|item| item.kind() == kind).count();
        let mut total = self.recorder.store().count_live(kind)? + reopened;
        // What another branch proposes is not left out of this one's brief: it has no place in it.
        total = total.saturating_sub(newest.iter().filter(|item| item.status == Status::Proposed).count());
        let unscored = newest.into_iter().filter(|item| !self.scored.contains_key(&item.id)).map(|item| (0, item));
        let mut ranked: Vec<_> =
            self.scored.values().filter(|(_, item)| item.kind() == kind).cloned().chain(unscored).collect();
        ranked.retain(|(_, item)| item.status == Status::Active);
        for (points, item) in &mut ranked {
            *points += self.mentions(item);
        }
        ranked.sort_by_key(|(points, item)| std::cmp::Reverse((*points, item.header.time)));
        let relevant = ranked.iter().take_while(|(points, _)| *points > 0).count();
        let items = ranked.into_iter().take(MAX_CHOSEN.min(relevant.max(recent))).map(|(_, item)| item).collect();
        Ok(Selection { items, total })
    }

    /// Points for the files in play that an item's text names.
    fn mentions(&self, item: &Item) -> usize {
        let text = item.content.values().map(|(_, text)| text).collect::<Vec<_>>().join("\n");
        let named = self.files.iter().filter(|(file, _)| file.contains(['.', '/']) && text.contains(file.as_str()));
        named.map(|(_, closeness)| *closeness as usize).sum()
    }
}
