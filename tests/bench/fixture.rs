//! Repositories of any size, with the mix of entries that daily use leaves, built through `git fast-import`.

use std::fmt::Write;

use flightwake::internals::entry::{Content, Entry, Field, Kind, Stored};
use flightwake::internals::git::{Oid, Time};
use flightwake::internals::recorder::Recorder;

use crate::harness::Bench;
use crate::support::{Repo, START};

const WORDS: [&str; 24] = [
    "cache",
    "queue",
    "retry",
    "schema",
    "index",
    "token",
    "parser",
    "timeout",
    "migration",
    "socket",
    "buffer",
    "deploy",
    "session",
    "worker",
    "config",
    "billing",
    "upload",
    "locale",
    "cursor",
    "thread",
    "backup",
    "router",
    "metric",
    "lock",
];

/// One stretch of work: ten entries on one commit.
const STRETCH: [Kind; 10] = [
    Kind::Decision,
    Kind::Decision,
    Kind::Decision,
    Kind::Decision,
    Kind::Decision,
    Kind::Discard,
    Kind::Fact,
    Kind::Trap,
    Kind::Record,
    Kind::State,
];

impl Bench {
    /// A clone with `commits` commits, and `entries` entries on the newest of them, all published, packed and indexed.
    /// Its files are `src/m0/f0.rs` to `src/m19/f199.rs`. `flags` are for `git clone`.
    pub fn store(&self, entries: usize, commits: usize, flags: &[&str]) -> Repo {
        let name = format!("{entries}-{commits}{}", flags.concat());
        if let Some(repo) = self.built.borrow().get(&name) {
            return repo.clone();
        }
        let remote = self.world.init(&format!("{name}.git"), &["--bare"]);
        remote.run("git", &["fast-import", "--quiet"], history(commits).as_bytes()).ok();
        remote.run("git", &["fast-import", "--quiet"], log(&remote, entries).as_bytes()).ok();
        let repo = self.world.clone_of(&remote, &name, flags);
        repo.ok(&["init", "--agents", "none"]);
        repo.git(&["gc", "--quiet"]);
        assert_eq!(repo.lag(), Some(0));
        self.built.borrow_mut().insert(name, repo.clone());
        repo
    }
}

pub fn file(number: usize) -> String {
    format!("src/m{}/f{}.rs", number % 20, number % 200)
}

fn data(text: &str) -> String {
    format!("data {}\n{text}\n", text.len())
}

fn history(commits: usize) -> String {
    (0..commits).fold(String::new(), |mut stream, n| {
        let who = format!("Test User <test@example.com> {} +0000", START - 60 * (commits - n) as i64);
        let (message, content) = (data(&format!("Change {n}")), data(&format!("pub const N: usize = {n};\n")));
        let _ = write!(stream, "commit refs/heads/main\ncommitter {who}\n{message}M 644 inline {}\n{content}", file(n));
        stream
    })
}

fn prose(seed: usize, words: usize) -> String {
    let word = |at: usize| {
        WORDS[(seed.wrapping_mul(2_654_435_761).wrapping_add(at).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40)
            % WORDS.len()]
    };
    format!("{} n{seed}", (0..words).map(word).collect::<Vec<_>>().join(" "))
}

fn log(remote: &Repo, entries: usize) -> String {
    let recorder = Recorder::open(&remote.path).unwrap();
    let commits = remote.git(&["rev-list", "--reverse", "-n", &(entries / STRETCH.len()).to_string(), "main"]);
    let mut stream =
        format!("commit refs/flightwake/log\ncommitter Test User <test@example.com> {START} +0000\n{}", data("log"));
    let (mut last, mut n) = (std::collections::HashMap::<Kind, Oid>::new(), 0);
    for (stretch, commit) in commits.lines().cycle().take(entries / STRETCH.len()).enumerate() {
        let anchor = recorder.history().anchor_at(commit.parse().unwrap()).unwrap();
        for kind in STRETCH {
            n += 1;
            let time: Time = chrono::DateTime::from_timestamp(START - (entries - n) as i64, 0).unwrap().fixed_offset();
            let mut entry = Entry::new(
                kind,
                time,
                "Test User <test@example.com>".into(),
                anchor.clone(),
                content(kind, n, stretch),
            );
            match kind {
                Kind::State => {
                    entry.header.follows.extend(last.get(&kind));
                    entry.header.record = last.get(&Kind::Record).copied();
                }
                Kind::Decision if n % 2 == 0 => entry.header.supersedes.extend(last.get(&kind)),
                _ => {}
            }
            let text = entry.encode();
            let stored = Stored { blob: recorder.repo().hash_blob(text.as_bytes()).unwrap(), entry };
            last.insert(kind, stored.blob);
            let _ = write!(stream, "M 644 inline {}\n{}", stored.path(), data(&text));
        }
    }
    stream
}

fn content(kind: Kind, n: usize, stretch: usize) -> Content {
    let text = |field: Field, words| {
        (
            field,
            prose(n * 64 + (flightwake::internals::entry::Key::quick(field.name().as_bytes()) % 64) as usize, words),
        )
    };
    let fields = match kind {
        Kind::State => {
            vec![text(Field::State, 40), text(Field::Doing, 8), text(Field::Next, 8), (Field::Health, "yellow".into())]
        }
        Kind::Record => vec![text(Field::Title, 8), text(Field::Summary, 40), (Field::File, file(stretch))],
        Kind::Trap => vec![
            (Field::Title, format!("trap-{n}")),
            (Field::Symptom, format!("It fails with `error E{n}: {}`", prose(n, 4))),
            text(Field::Cause, 12),
            text(Field::Fix, 12),
            (Field::Path, file(stretch)),
        ],
        Kind::Fact => vec![text(Field::Title, 12)],
        _ => vec![text(Field::Title, 8), text(Field::Why, 24)],
    };
    fields.into_iter().fold(Content::default(), |content, (field, value)| content.with(field, [value]))
}
