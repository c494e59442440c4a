//! What a discard or a decision turns down, as names that a dependency could have.

use super::prefilter::lowercase;
use super::{Field, Item, Kind};

/// In a decision's title, what follows one of these was turned down.
const AGAINST: &str = " instead of | rather than |, not | but not |; not | and not |do not use |don't use |never use |do not add |\
    don't add |stop using |no longer use |avoid | without |而非|而不是|不用|不使用|不採用|不采用|不引入|不依賴|不依赖";
/// In Japanese, it comes before one of these.
const AGAINST_AFTER: &str = "ではなく|の代わりに|は使わない|を使わない";
/// What follows one of these is a purpose or a reason, not the thing itself.
const ENDS: &str = " for | because | since | so | which | when | until |, use |;|. |: |。|\u{ff0c}|\u{ff1b}";
const MOST_WORDS: usize = 12;

/// The options that the item turns down, each as the names in its wording.
pub(crate) fn options(item: &Item) -> Vec<Vec<String>> {
    let title = format!(" {}", lowercase(item.title()));
    let (chosen, in_title) = match item.kind() {
        Kind::Discard => match replacement(&title) {
            Some((old, new)) => (old, Some(new)),
            None => {
                around(&title, " instead of | rather than ").map_or(("", Some(&*title)), |(new, old)| (old, Some(new)))
            }
        },
        Kind::Decision => {
            let split = replacement(&title).or_else(|| around(&title, AGAINST_AFTER)).map(|(old, new)| (new, old));
            split.or_else(|| around(&title, AGAINST)).map_or((&*title, None), |(new, old)| (new, Some(old)))
        }
        _ => return Vec::new(),
    };
    let chosen: Vec<_> = names(chosen).collect();
    let listed = item.content.all(Field::InsteadOf).iter().map(|option| lowercase(option));
    let names_of = |option: String| {
        let thing = around(&option, ENDS).map_or(&*option, |(thing, _)| thing);
        names(thing).filter(|name| !chosen.contains(name)).take(MOST_WORDS).collect()
    };
    in_title.map(String::from).into_iter().chain(listed).map(names_of).collect()
}

/// The old and the new thing of "replace A with B" or "move from A to B".
fn replacement(title: &str) -> Option<(&str, &str)> {
    let replaced = around(title, " replace | replacing ").and_then(|(_, rest)| around(rest, " with | by "));
    replaced.or_else(|| {
        let (verb, rest) = around(title, " from ")?;
        ["switch", "mov", "migrat"].iter().any(|it| verb.contains(it)).then(|| around(rest, " to "))?
    })
}

/// The text before and after the first of the `|`-separated marks.
fn around<'t>(text: &'t str, marks: &str) -> Option<(&'t str, &'t str)> {
    marks.split('|').filter_map(|mark| text.split_once(mark)).min_by_key(|(before, _)| before.len())
}

fn names(text: &str) -> impl Iterator<Item = String> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c));
    words.map(plain_name).filter(|name| name.len() > 1)
}

/// One spelling for `Moment.js` and `moment`, or for `serde_yaml` and `serde-yaml`.
pub(crate) fn plain_name(name: &str) -> String {
    let name = name.trim_matches(['.', '-', '_']).to_ascii_lowercase().replace('_', "-");
    name.strip_suffix(".js").unwrap_or(&name).to_owned()
}
