//! Finds the handoffs and the "where we are" that later records seem to have overtaken, by the words that they share.

use std::collections::HashSet;

use super::concern::{Cause, Concern, MANY_RECORDS};
use crate::entry::{Field, Item, Kind, Status};
use crate::error::Result;
use crate::recall::text::Query;
use crate::recorder::{Filter, Recorder};

/// Only this many of the newest records, and of the newest handoffs, are compared.
const MOST_COMPARED: usize = 50;
/// One shared word is chance.
const LEAST_SHARED: usize = 2;
/// Only the opening of a long text is compared, since any record shares a few words with a whole page.
const MOST_SENTENCES: usize = 6;

/// Every overtaken handoff and "where we are" in force.
pub(super) fn all(recorder: &Recorder) -> Result<Vec<Concern>> {
    let plans = plans(recorder)?;
    let records = if plans.is_empty() { Vec::new() } else { newest(recorder, Kind::Record)? };
    let records: Vec<_> = records.iter().map(Work::of).collect();
    let concern = |plan: Item| {
        let later: Vec<_> = records.iter().filter(|work| work.record.header.time > plan.header.time).collect();
        let left_behind = (later.len() >= MANY_RECORDS).then_some(Cause::LeftBehind(later.len()));
        let causes = overtaking(&plan, &later).into_iter().chain(left_behind);
        causes.map(|cause| Concern { item: plan.clone(), cause }).next().filter(Concern::is_open)
    };
    Ok(plans.into_iter().filter_map(concern).collect())
}

/// Those that this record seems to have overtaken.
pub(super) fn by(recorder: &Recorder, record: &Item) -> Result<Vec<Concern>> {
    let work = Work::of(record);
    let earlier = plans(recorder)?.into_iter().filter(|plan| plan.header.time < record.header.time);
    Ok(earlier.filter_map(|item| Some(Concern { cause: overtaking(&item, &[&work])?, item })).collect())
}

/// The open handoffs, and the STATE that first said the current "where we are".
fn plans(recorder: &Recorder) -> Result<Vec<Item>> {
    let mut plans = newest(recorder, Kind::Handoff)?;
    if let Some(state) = recorder.standing()?.state()
        && let Some(text) = state.content.get(Field::State)
    {
        plans.extend(recorder.item(state.origin_of(Field::State, text).map_or(state.id, |origin| origin.id))?);
    }
    Ok(plans)
}

fn newest(recorder: &Recorder, kind: Kind) -> Result<Vec<Item>> {
    let mut items = recorder.items(&Filter { kinds: vec![kind], limit: Some(MOST_COMPARED), ..Filter::default() })?;
    items.retain(|item| item.status == Status::Active);
    Ok(items)
}

/// The newest of the later records that overtakes a plan.
fn overtaking(plan: &Item, later: &[&Work<'_>]) -> Option<Cause> {
    if later.is_empty() {
        return None;
    }
    let sentences = |field| {
        let text = plan.content.get(field).unwrap_or_default();
        text.split(". ").flat_map(|part| part.split(['\n', ';', '。', '；'])).take(MOST_SENTENCES).map(words)
    };
    let (aims, steps): (Vec<_>, Vec<_>) = match plan.kind() {
        // The rest of a scope tends to say what is left out.
        Kind::Handoff => (
            sentences(Field::Scope).take(1).chain(plan.content.get(Field::DoneWhen).map(words)).collect(),
            plan.content.all(Field::Next).iter().map(|step| words(step)).collect(),
        ),
        _ => (sentences(Field::State).collect(), Vec::new()),
    };
    let does_the_aim = |work: &&&Work<'_>| aims.iter().any(|aim| work.does(aim));
    let are_all_steps_done = steps.iter().all(|step| later.iter().any(|work| work.does(step)));
    let does_a_step = |work: &&&Work<'_>| are_all_steps_done && steps.iter().any(|step| work.does(step));
    let work = later.iter().find(|work| does_the_aim(work) || does_a_step(work))?;
    // A record that leaves some of the handoff's work open has only made progress on it.
    let is_unfinished = plan.kind() == Kind::Handoff && aims.iter().chain(&steps).any(|part| work.leaves_open(part));
    (!is_unfinished).then(|| Cause::OvertakenBy(Box::new(work.record.clone())))
}

type Words = HashSet<String>;

fn words(text: &str) -> Words {
    Query::new(text).stems().map(str::to_owned).collect()
}

/// What a record says was done, and what it says is left.
struct Work<'r> {
    record: &'r Item,
    done: Vec<Words>,
    open: Vec<Words>,
}

impl<'r> Work<'r> {
    fn of(record: &'r Item) -> Self {
        let of = |fields: [Field; 2]| {
            fields.into_iter().flat_map(|field| record.content.all(field)).map(|text| words(text)).collect()
        };
        Self { record, done: of([Field::Title, Field::Done]), open: of([Field::Next, Field::Doing]) }
    }

    fn does(&self, task: &Words) -> bool {
        self.done.iter().any(|done| are_alike(done, task))
    }

    fn leaves_open(&self, task: &Words) -> bool {
        self.open.iter().any(|open| are_alike(open, task))
    }
}

/// Whether two texts share at least half the words of the shorter one.
fn are_alike(one: &Words, other: &Words) -> bool {
    let shared = one.intersection(other).count();
    shared >= LEAST_SHARED && 2 * shared >= one.len().min(other.len())
}
