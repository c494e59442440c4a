//! The words for a concern: its evidence, and the one call that would settle it.

use serde_json::{Value, json};

use super::concern::{Cause, Concern};
use super::sayings::Sayings;
use crate::entry::text::short;
use crate::entry::{Field, Item, Kind, Stored, byline};
use crate::messages::{Lang, say};
use crate::render::findings::sentence;
use crate::render::json;

/// Whether calls are spelled for a shell or for the MCP tools.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Caller {
    Shell,
    Tools,
}

impl Caller {
    fn either(self, command: String, tool: &str, arguments: Value) -> String {
        if self == Self::Shell { format!("`git flightwake {command}`") } else { format!("{tool} {arguments}") }
    }

    pub(crate) fn keep(self, id: &str) -> String {
        self.either(format!("review --keep {id}"), "review", json!({"keep": [id]}))
    }

    pub(super) fn retire(self, item: &Item) -> String {
        let id = item.id.short();
        match item.kind() {
            Kind::State => self.either("state set \"…\"".into(), "memory", json!({"op": "state", "text": "…"})),
            _ => self.either(format!("retire {id}"), "memory", json!({"op": "retire", "id": [id]})),
        }
    }

    pub(super) fn revise(self, item: &Item) -> String {
        if item.kind() == Kind::Handoff {
            return self.retire(item);
        }
        self.set(item, "why", "why", "…")
    }

    fn set(self, item: &Item, flag: &str, argument: &str, value: &str) -> String {
        let id = item.id.short();
        let arguments = json!({"op": "revise", "id": [id], argument: value});
        self.either(format!("revise {id} --{flag} {value}"), "memory", arguments)
    }
}

/// The text by which a concern names its item: for a STATE, its "where we are".
pub(super) fn subject(item: &Item) -> &str {
    item.content.get(Field::State).filter(|_| item.kind() == Kind::State).unwrap_or(item.title())
}

/// When to look at an item again. Version 0.1 imported flightwake's `retire_when` as mere front matter.
fn revisit(item: &Item) -> Option<&str> {
    let imported = || item.content.all(Field::Meta).iter().find_map(|pair| pair.strip_prefix("retire_when: "));
    item.content.get(Field::Revisit).or_else(imported)
}

impl Concern {
    pub(crate) fn evidence(&self, lang: Lang) -> String {
        let named = |item: &Item| (item.id.short(), short(item.title(), 120));
        match &self.cause {
            Cause::Unapproved => self.item.proposals.iter().map(|it| proposal(it, lang)).collect::<Vec<_>>().join("; "),
            Cause::Reverted(finding) => sentence(finding, lang),
            Cause::Gone(findings) => findings.iter().map(|it| sentence(it, lang)).collect::<Vec<_>>().join("; "),
            Cause::Similar(older) => {
                let (id, title) = named(older);
                say!(lang, evidence_similar, id, title)
            }
            Cause::OvertakenBy(record) => {
                let (id, title) = named(record);
                say!(lang, evidence_overtaken, id, title)
            }
            Cause::LeftBehind(count) => say!(lang, evidence_left_behind, count),
            Cause::Unreachable => say!(lang, evidence_unreachable),
            Cause::LongSuspected(days) => say!(lang, evidence_long_suspected, days),
            Cause::SaidOften(count) => say!(lang, evidence_said_often, count, date = self.item.updated.date_naive()),
        }
    }

    /// The call that most likely settles it.
    pub(crate) fn action(&self, caller: Caller) -> String {
        let (item, id) = (&self.item, self.item.id.short());
        match &self.cause {
            // No tool accepts a proposal.
            Cause::Unapproved => format!("`git flightwake review --accept {id}`"),
            Cause::Similar(older) => caller.set(item, "supersedes", "supersedes", &older.id.short()),
            Cause::Unreachable => caller.set(item, "path", "paths", "GLOB"),
            Cause::LongSuspected(_) => caller.set(item, "confidence", "confidence", "probable"),
            _ => caller.retire(item),
        }
    }

    /// A few lines: the finding and the item, then the evidence, the proposed call, and what else helps to decide.
    pub(crate) fn text(&self, sayings: &Sayings, caller: Caller, lang: Lang) -> String {
        let item = &self.item;
        let title = short(subject(item), 200);
        let mut lines = vec![format!("{}: {} {} {title}", self.finding(), item.kind(), item.id.short())];
        lines.push(self.evidence(lang));
        lines.extend(revisit(item).map(|when| say!(lang, revisit_when, when = short(when, 300))));
        let (author, date) = (byline::writer(&item.header), item.header.time.date_naive());
        lines.push(say!(lang, written_and_said, author, date, count = sayings.of(item.id).total()));
        let call = self.action(caller);
        lines.push(match self.cause {
            Cause::Unapproved => say!(lang, proposed_for_person, call),
            _ => say!(lang, proposed_call, call),
        });
        lines.join("\n    ") + "\n"
    }

    pub(crate) fn json(&self, sayings: &Sayings) -> Value {
        let item = &self.item;
        let mut value = json!({
            "id": item.id,
            "finding": self.finding(),
            "kind": item.kind(),
            "title": subject(item),
            "evidence": self.evidence(Lang::En),
            "action": self.action(Caller::Shell).trim_matches('`'),
            "said": sayings.of(item.id).total(),
            "revisit": revisit(item),
            "author": item.header.author,
            "via": item.header.via,
        });
        match &self.cause {
            Cause::Similar(other) | Cause::OvertakenBy(other) => value["other"] = json!(other.id),
            Cause::Unapproved => value["proposals"] = item.proposals.iter().map(json::proposal).collect(),
            _ => {}
        }
        value
    }
}

fn proposal(entry: &Stored, lang: Lang) -> String {
    let (header, author) = (&entry.header, byline::writer(&entry.header));
    let why = entry.content.get(Field::Why).filter(|_| header.kind != Kind::Revise);
    let why = why.map(|why| format!(" ({})", short(why, 300))).unwrap_or_default();
    let ids = header.supersedes.iter().map(|id| id.short()).collect::<Vec<_>>().join(", ");
    let what = match (header.kind, header.successor) {
        (Kind::Retire, Some(successor)) => say!(lang, proposes_successor, author, id = successor.short()),
        (Kind::Retire, None) => say!(lang, proposes_retiring, author),
        (Kind::Restore, _) => say!(lang, proposes_restoring, author),
        (Kind::Revise, _) => {
            let field =
                |(field, values): (Field, &[String])| format!("{field}: \"{}\"", short(&values.join(", "), 300));
            say!(
                lang,
                proposes_revising,
                author,
                fields = entry.content.fields().map(field).collect::<Vec<_>>().join(", ")
            )
        }
        _ if ids.is_empty() => say!(lang, proposes_item, author),
        _ => say!(lang, proposes_superseding, author, ids),
    };
    what + &why
}
