//! Renders the whole log as one self-contained HTML page.
//!
//! Stored text is either escaped by the template or sanitised by [`prose`]. The page's Content Security Policy also
//! allows only its own script and style, and no network request.

mod prose;

use std::collections::{BTreeSet, HashMap};

use base64::Engine;
use minijinja::{Environment, Value, context};

use super::brief::remedy_label;
use crate::entry::byline;
use crate::entry::text::clip;
use crate::entry::{Field, Id, Item, Kind};
use crate::error::Result;
use crate::messages::Lang;

/// Every page contains this, so that `export` can tell its own files from others.
pub const SIGNATURE: &str = r#"<meta name="generator" content="git flightwake">"#;

const SCRIPT: &str = include_str!("page.js");
const STYLE: &str = include_str!("page.css");
/// How many STATEs the chart of health shows.
const MAX_HEALTH_MARKS: usize = 90;

const SECTIONS: [(Kind, &str); 7] = [
    (Kind::Handoff, "Handoffs"),
    (Kind::Trap, "Traps"),
    (Kind::Decision, "Decisions"),
    (Kind::Record, "Timeline"),
    (Kind::Discard, "Discarded ideas"),
    (Kind::Fact, "Facts"),
    (Kind::Rule, "Rules"),
];

/// Renders the page. `states` are the current STATEs. `items` is everything to show, including earlier STATEs for the
/// chart of health. `linked` returns the items that an item names in `[[double brackets]]`.
pub fn page(name: &str, states: &[Item], items: &[Item], linked: &dyn Fn(&Item) -> Vec<Id>) -> Result<String> {
    let mut items: Vec<_> = items.iter().filter(|item| !item.header.redacted).collect();
    items.sort_by_key(|item| std::cmp::Reverse((item.header.time, item.id)));
    let (history, shown): (Vec<&Item>, Vec<&Item>) = items.iter().partition(|item| item.kind() == Kind::State);
    let cards = Cards {
        linked,
        by_id: shown.iter().map(|item| (item.id, *item)).collect(),
        state_of: history.iter().filter_map(|state| Some((state.header.record?, *state))).collect(),
    };

    let mut sections = vec![(Kind::State, "Where the work stands", states.iter().collect::<Vec<_>>())];
    let of_kind = |kind| shown.iter().copied().filter(|item| item.kind() == kind).collect();
    sections.extend(SECTIONS.map(|(kind, heading)| (kind, heading, of_kind(kind))));
    let sections = sections.iter().filter(|(.., items)| !items.is_empty()).map(|(kind, heading, items)| {
        context! { id => kind.name(), heading => *heading, entries => Value::from_iter(items.iter().map(|item| cards.card(item))) }
    });
    let healths = history.iter().take(MAX_HEALTH_MARKS).rev().filter_map(|state| {
        let record = state.header.record.filter(|id| cards.by_id.contains_key(id)).map(|id| id.to_string());
        Some(context! { health => state.content.health()?.to_string(), date => date(state), record })
    });
    let distinct = |values: &dyn Fn(&Item) -> Vec<String>| {
        Value::from_iter(shown.iter().copied().chain(states).flat_map(values).collect::<BTreeSet<_>>())
    };
    let values = context! {
        name,
        sections => Value::from_iter(sections),
        healths => Value::from_iter(healths),
        statuses => distinct(&|item| vec![item.status.to_string()]),
        tags => distinct(&|item| item.content.all(Field::Tag).to_vec()),
        authors => distinct(&|item| vec![item.author().into()]),
        script => Value::from_safe_string(SCRIPT.into()),
        style => Value::from_safe_string(STYLE.into()),
        script_hash => policy_hash(SCRIPT)?,
        style_hash => policy_hash(STYLE)?,
    };
    let page = Environment::new().render_named_str("page.html", include_str!("page.html"), values)?;
    Ok(format!("{}\n", page.trim_start()))
}

/// The hash by which the Content Security Policy allows a script or style. Browsers convert CRLF to LF before hashing,
/// and our source may have been checked out with CRLF.
fn policy_hash(text: &str) -> Result<Value> {
    let mut hasher = gix::hash::hasher(gix::hash::Kind::Sha256);
    hasher.update(text.replace("\r\n", "\n").as_bytes());
    let hash = base64::engine::general_purpose::STANDARD.encode(hasher.try_finalize()?.as_bytes());
    Ok(Value::from_safe_string(format!("sha256-{hash}")))
}

fn date(item: &Item) -> String {
    item.header.time.date_naive().to_string()
}

/// Builds the template's values for each item's card.
struct Cards<'a> {
    linked: &'a dyn Fn(&Item) -> Vec<Id>,
    by_id: HashMap<Id, &'a Item>,
    /// The STATE that was written with each record.
    state_of: HashMap<Id, &'a Item>,
}

impl Cards<'_> {
    fn card(&self, item: &Item) -> Value {
        let health = item.content.health().or_else(|| self.state_of.get(&item.id)?.content.health());
        let is_state = item.kind() == Kind::State;
        let is_title = |values: &[String]| !is_state && values == [first_line(item)];
        let fields = item.content.fields().filter(|(field, values)| {
            !matches!(field, Field::Tag | Field::Health | Field::Confidence | Field::Type)
                && !values.is_empty()
                && !is_title(values)
        });
        let fields = fields.map(|(field, values)| {
            let shown =
                |text: &String| context! { html => value(field, text), by => byline::if_other(item, field, text) };
            context! { label => label(item, field), values => Value::from_iter(values.iter().map(shown)) }
        });
        context! {
            id => item.id.to_string(),
            title => if is_state { "STATE".into() } else { title(first_line(item)) },
            status => item.status.to_string(),
            findings => item.findings.iter().map(|it| super::findings::sentence(it, crate::messages::Lang::En)).collect::<Vec<_>>(),
            health => health.map(|health| health.to_string()),
            confidence => (item.kind() == Kind::Trap).then(|| item.content.confidence().to_string()),
            type => item.content.get(Field::Type).filter(|name| *name != "trap"),
            exit => item.header.run.map(|run| run.exit.to_string()),
            links => self.links(&(self.linked)(item)),
            time => item.header.time.to_rfc3339(),
            date => date(item),
            author => item.author(),
            commit => item.anchor().commit().map(|commit| commit.short()),
            tags => Value::from_iter(item.content.all(Field::Tag).iter().map(String::as_str)),
            fields => Value::from_iter(fields),
            supersedes => self.links(&item.header.supersedes),
            superseded_by => self.links(item.superseded_by.as_slice()),
        }
    }

    fn links(&self, ids: &[Id]) -> Value {
        let known = ids.iter().filter_map(|id| self.by_id.get(id));
        known.map(|item| context! { id => item.id.to_string(), title => title(&clip(first_line(item), 200)) }).collect()
    }
}

fn first_line(item: &Item) -> &str {
    item.title().lines().next().unwrap_or_default()
}

fn title(line: &str) -> Value {
    Value::from_safe_string(prose::inline(line))
}

fn label(item: &Item, field: Field) -> String {
    let name = match field {
        Field::Body => "details",
        Field::Fix => remedy_label(item.content.confidence(), Lang::En),
        Field::Tests => "tests (stated)",
        Field::Verify => "measured by",
        _ => field.name(),
    };
    name[..1].to_uppercase() + &name[1..].replace('-', " ")
}

/// Paths, patterns and commands are not Markdown, and would lose their stars and underscores to it.
fn value(field: Field, text: &str) -> Value {
    use Field::{Command, Error, File, Input, Output, Path, Range, Tool, Verify};
    let escaped = minijinja::HtmlEscape(text);
    Value::from_safe_string(match field {
        Output => format!("<pre>{escaped}</pre>"),
        Command | Error | File | Input | Path | Range | Tool | Verify => format!("<code>{escaped}</code>"),
        _ => prose::block(text),
    })
}
