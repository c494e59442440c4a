//! Seeded properties of the pure core.

use flightwake::internals::entry::{Anchor, Content, Entry, Field, Kind, Status, Stored, fold, glob};
use flightwake::internals::git::Oid;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn stored(n: usize, kind: Kind, seconds: i64, follows: &[usize]) -> Stored {
    let id = |n: usize| Oid::digest([n.to_string()]);
    let time = chrono::DateTime::from_timestamp(seconds, 0).unwrap().fixed_offset();
    let content = Content::default().with([Field::Title, Field::Why][n % 2], [format!("from {n}")]);
    let mut entry = Entry::new(kind, time, String::new(), Anchor { trunk: n % 3 != 1, ..Anchor::default() }, content);
    entry.header.follows = follows.iter().map(|&n| id(n)).collect();
    match kind {
        _ if n == 0 => {}
        Kind::Decision => entry.header.supersedes.push(id(0)),
        _ => entry.header.target = Some(id(0)),
    }
    Stored { blob: id(n), entry }
}

fn entries() -> impl Strategy<Value = Vec<Stored>> {
    let kinds = prop::sample::select(&[Kind::Revise, Kind::Retire, Kind::Restore, Kind::Link, Kind::Decision][..]);
    prop::collection::vec((kinds, 0..4_i64, prop::collection::vec(0..12_usize, 0..3)), 0..12).prop_map(|changes| {
        let changes =
            changes.into_iter().enumerate().map(|(n, (kind, time, follows))| stored(n + 1, kind, time, &follows));
        [stored(0, Kind::Decision, 2, &[])].into_iter().chain(changes).collect()
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_fold_ignores_order_and_repetition((set, shuffled) in entries().prop_flat_map(|set| (Just(set.clone()), Just([set.clone(), set].concat()).prop_shuffle()))) {
        let holds = |anchor: &Anchor, _| anchor.trunk;
        prop_assert!(fold(set[0].blob, &set, &holds).is_some());
        prop_assert_eq!(fold(set[0].blob, &set, &holds), fold(set[0].blob, &shuffled, &holds));
    }

    #[test]
    fn a_change_that_follows_another_wins_whatever_the_clocks_said(times in prop::array::uniform3(0..100_i64)) {
        let set = [stored(0, Kind::Decision, times[0], &[]), stored(1, Kind::Retire, times[1], &[]), stored(2, Kind::Restore, times[2], &[1])];
        prop_assert_eq!(fold(set[0].blob, &set, &|_, _| true).unwrap().status, Status::Active);
    }

    #[test]
    fn any_text_survives_the_encoding(values in prop::collection::vec("(\\\\|#|##| |\n|\r|\\||-|title|中|🛫|\\PC){0,24}", 0..5)) {
        let mut entry = stored(1, Kind::Revise, 0, &[]).entry;
        entry.content.set(Field::Next, &values);
        entry.content.set(Field::Body, values.first());
        entry.content.clear(Field::Fix);
        prop_assert_eq!(Entry::decode(entry.encode().as_bytes()), Ok(entry));
    }

    #[test]
    fn a_damaged_blob_is_refused_or_read_as_what_it_encodes(edits in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 1..4)) {
        let mut bytes = stored(1, Kind::Revise, 0, &[2]).encode().into_bytes();
        for (at, byte) in edits {
            *at.get_mut(&mut bytes) = byte;
        }
        if let Ok(entry) = Entry::decode(&bytes) {
            prop_assert_eq!(Entry::decode(entry.encode().as_bytes()), Ok(entry));
        }
    }
}

#[test]
fn globs_name_files_as_people_expect() {
    let cases = [
        ("src/db", "src/db/pool.rs", true),
        ("src/db/", "src/db2/pool.rs", false),
        ("mod.rs", "src/mod.rs", false),
        ("*.sql", "db/migrations/1.sql", true),
        ("src/*.rs", "src/db/pool.rs", false),
        ("src/**/*.{rs,toml}", "src/lib.rs", true),
        ("app/[id]/page.tsx", "app/[id]/page.tsx", true),
        (".", "anything", true),
    ];
    for (pattern, path, expected) in cases {
        assert_eq!(glob::matches(pattern, path), expected, "{pattern} {path}");
        assert!(!expected || glob::folders_of(path).chain([""]).any(|folder| folder == glob::fixed_part(pattern)));
    }
}
