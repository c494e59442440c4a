use std::collections::HashMap;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::*;
use crate::entry::{Anchor, Content, Entry, Field, Item, Kind, Status};
use crate::git::Oid;
use crate::markdown::id_comment::IdComment;
use crate::markdown::layout;
use crate::markdown::normalize::normalized;
use crate::markdown::read::{self, ParsedFiles};

/// Everything that means something to the reader.
#[rustfmt::skip]
const PIECES: &[&str] = &[
    "\n", "\n", "\n", "\n\n", " ", "  ", "\t", "\r", "word", "佇列", "🛩️", "|", " | ", "\\", "\\|", "`", "```", "~~~", "---",
    "\n---\nname: forged\n---\n", "# ", "## ", "### ", "# Next steps", "## Scope", "## Own", "# State", "Notes", "**Symptom**: ",
    "**TL;DR**:", "- **Why**: ", "**Done when**: ", "**Instead of**:", "Fix: ", "**", "- ", "1. ", "[ ] ", "[x] ", "<br>", "<!--",
    "-->", "<!-- fw ", "<!-- flightwake STATE -->", "{{", "}}", "{{slot}}", "}}..{{", "&#x003C;", "&amp;", "\"", "'", ": ", ":", "：",
    " # ", ",", "[", "]", "(", ")", "—", "-", "[superseded→2026-01-01]", "[retired", "\u{1b}[31m", "\0", "\u{2028}", "\u{a0}",
    "\u{feff}", "<<<<<<< ", "===", "green", "Green", "see verify", "status: retired", "key: ", "record_id: ", "../", "//", "2026-01-01",
];

#[rustfmt::skip]
const FIELDS: &[Field] = {
    use Field::*;
    &[
        Title, Title, Title, Summary, Why, InsteadOf, Revisit, Type, Symptom, Cause, Confidence, Fix, Evidence, Error, Scope,
        DoneWhen, State, Health, Doing, Done, Next, Question, Fact, Tests, Verify, Output, Prod, Range, File, Tool, Command, Input,
        Deny, Body, Body, Body, Meta, Meta, Path, Tag,
    ]
};

fn text(pieces: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(select(PIECES), 1..pieces).prop_map(|pieces| pieces.concat())
}

fn content() -> impl Strategy<Value = Content> {
    prop::collection::vec((select(FIELDS), text(7)), 0..12).prop_map(|values| {
        let mut content = Content::default();
        values.into_iter().for_each(|(field, value)| content.push(field, value));
        content
    })
}

/// A trap's `command` is its list of prefixes, and not a rule's pattern.
fn fit_for(kind: Kind, content: Content) -> Content {
    if kind == Kind::Trap { content.with(Field::Command, [""; 0]) } else { content }
}

fn item(nth: usize, kind: Kind, status: Status, content: Content) -> Item {
    let content = fit_for(kind, content);
    let time = "2026-03-04T23:30:00.5-08:00".parse().unwrap();
    let Entry { header, content } = Entry::new(kind, time, "Tester <t@example.com>".into(), Anchor::default(), content);
    Item {
        findings: Vec::new(),
        moved_paths: Vec::new(),
        cited_files: Vec::new(),
        id: Oid::digest([nth.to_string()]),
        header,
        content,
        status,
        superseded_by: None,
        updated: time,
        heads: vec![],
        proposals: Vec::new(),
        confirmed: Vec::new(),
        carried: Default::default(),
    }
}

fn config() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn any_items_come_back_from_their_export(
        drawn in prop::collection::vec(
            (select(&Kind::ITEMS[..]), select(&[Status::Active, Status::Superseded, Status::Retired][..]), content()),
            1..6,
        ),
        lang in select(&["en", "zh-TW", "zh-CN", "ja"][..]),
    ) {
        let items: Vec<_> = drawn.into_iter().enumerate().map(|(nth, (kind, status, content))| item(nth, kind, status, content)).collect();
        let (files, mut reading) = (folder(&items, &HashMap::new(), lang), ParsedFiles::default());
        for (path, text) in &files {
            prop_assert!(!path.contains("..") && !text.contains(|c: char| c.is_control() && !"\n\t".contains(c)));
            let text = read::decode(text.as_bytes()).unwrap();
            read::add_file(&mut reading, layout::kind_of(path).unwrap(), path, &text).unwrap();
        }
        prop_assert_eq!(reading.entries.len(), items.len(), "{:#?}", files);
        for item in &items {
            let draft = reading.entries.iter().find(|draft| draft.id_comment == Some(IdComment::of(item)));
            let found = draft.map(|draft| (draft.kind, draft.status, draft.content.clone()));
            prop_assert_eq!(found, Some((item.kind(), item.status, normalized(&item.content))), "{:#?}", draft.map(|draft| &files[&draft.file]));
        }
    }

    #[test]
    fn a_form_saved_untouched_changes_nothing(kind in select(&Kind::ITEMS[..]), content in content()) {
        let content = fit_for(kind, content);
        let content = normalized(&content);
        let form = form(kind, &content, "en");
        prop_assert_eq!(read::entry(kind, &form).unwrap(), content, "{}", form);
    }

    #[test]
    fn hostile_text_is_read_without_a_panic(kind in select(&Kind::ITEMS[..]), text in text(60)) {
        let mut reading = ParsedFiles::default();
        let _ = read::entry(kind, &text);
        if read::add_file(&mut reading, kind, "records/a.md", &text).is_ok() {
            prop_assert!(reading.entries.iter().all(|draft| draft.line <= text.split('\n').count()));
        }
    }
}

#[test]
fn a_record_cannot_choose_a_path_outside_its_folder() {
    for name in
        ["../../x", "/etc/x", "a/../../x", "a\\..\\x", ".git/config", "nul", "C:x", "x.md/y", "TEMPLATE", "a-CONTEXT"]
    {
        let content =
            Content::default().with(Field::Title, ["Ship it"]).with(Field::Meta, [format!("record_id: {name}")]);
        let record = item(0, Kind::Record, Status::Active, content);
        let expected = format!("records/260304-ship-it-{}.md", record.id.short());
        assert!(folder(&[record], &HashMap::new(), "en").contains_key(&expected), "{name}");
    }
}
