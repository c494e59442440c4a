//! Reading and pricing commands, and rules' detectors. No command is ever run.

use flightwake::internals::guard::{Act, Attempt, CommandTable, Detector, Limiter, Risk, Rule, Rulebook};
use serde_json::Value;

use crate::APART;

fn attempt<'a>(limiter: &Limiter, command: &str, input: &'a Value) -> Attempt<'a> {
    Attempt::new("Bash", input, limiter.read(command), "/repo/src".as_ref(), "/repo".as_ref())
}

pub fn commands() -> Vec<Vec<u8>> {
    let rows = include_str!("../guards/commands.tsv").lines().filter_map(|row| row.split_once('\t'));
    rows.map(|(_, command)| command.replace("\\n", "\n").into()).collect()
}

pub fn pricing(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    let limiter = Limiter { production: vec!["prod".into()], ..Limiter::default() };
    let kinds = |command: &str| {
        let attempt = attempt(&limiter, command, &Value::Null);
        for (at, command) in attempt.commands().iter().enumerate() {
            assert!(command.wrapper.is_none_or(|wrapper| wrapper < at));
            let later = at + 1..attempt.commands().len();
            assert!(command.first_inner.iter().chain(&command.piped_to).all(|next| later.contains(next)));
        }
        attempt.paths_outside_tree();
        let is_whole = matches!(&attempt.act, Act::Shell(script) if !script.cut_short);
        is_whole.then(|| limiter.price(&attempt).kinds())
    };
    // The shell runs a line before it reads the next, so nothing later can hide it.
    assert!(kinds(&format!("git push\n{text}")).is_none_or(|kinds| kinds.contains(&Risk::Outward)));
    // No shell is given a NUL.
    if !text.contains('\0') {
        assert!(kinds(&format!("echo '{}'", text.replace('\'', r"'\''"))).is_none_or(|kinds| kinds.is_empty()));
    }
    if !text.contains("END") {
        assert_eq!(kinds(&format!("cat > f <<'END'\n{text}\nEND\ngit push")), Some(vec![Risk::Outward]));
    }
}

pub fn rules() -> Vec<Vec<u8>> {
    let rules = [
        ["cd a && sudo git -C b push", r"^git\s+(push|pull)$", "", "", "outward git fetch"],
        ["echo x >> ../db/a/1.sql", "", "db/**/*.{sql,txt}", "", "runs echo"],
        ["psql -c 'DROP TABLE t' | cat", "(?i)drop table", "", "TABLE [a-z]+", "psql *"],
    ];
    rules.map(|parts| parts.join(&APART.to_string()).into()).into()
}

/// The quick look for literals never passes over a rule that matches.
pub fn detecting(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    let [command, pattern, glob, in_input, setting] = text.splitn(5, APART).collect::<Vec<_>>()[..] else { return };
    // Settings are the user's own, and short.
    let setting = &setting[..setting.floor_char_boundary(200)];
    let given = |text: &str| (!text.is_empty()).then(|| text.to_owned());
    let (paths, setting) = (Vec::from_iter(given(glob)), Vec::from_iter(given(setting)));
    let detector = Detector { command: given(pattern), paths, input: given(in_input), ..Detector::default() };
    let limiter = Limiter {
        table: CommandTable::with_rows(setting.clone()),
        allow: setting.clone(),
        production: setting,
        ..Limiter::default()
    };
    let arguments = serde_json::json!({"command": command});
    let attempt = attempt(&limiter, command, &arguments);
    assert!(limiter.price(&attempt).points() <= 9);
    let subject = detector.detect(&attempt);
    let rule = Rule { id: "id".into(), text: text.to_string(), why: String::new(), author: String::new(), detector };
    assert_eq!(Rulebook::new([&rule]).matching(&attempt).pop().map(|(_, subject)| subject), subject);
}
