//! Tests of the hosts' transcript formats, through the registry.

use std::io::Write;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use tempfile::NamedTempFile;

use super::transcript::reader::MAX_LINE_BYTES;
use super::transcript::{Bookmark, Item, Want};
use super::{HostId, hook};
use crate::hosts::event::{Action, Outcome};

fn file(lines: &[Value]) -> NamedTempFile {
    let mut file = NamedTempFile::new().unwrap();
    lines.iter().for_each(|line| writeln!(file, "{line}").unwrap());
    file
}

fn items(host: &str, file: &NamedTempFile, bookmark: &mut Bookmark) -> Vec<Item> {
    let mut items = Vec::new();
    host.parse::<HostId>()
        .unwrap()
        .read_transcript(file.path(), bookmark, Want::Everything, &mut |line| items.push(line.item))
        .unwrap();
    items
}

fn claude(kind: &str, id: &str, parent: Option<&str>, content: Value) -> Value {
    json!({"parentUuid": parent, "type": kind, "uuid": id, "message": {"content": content}})
}

fn claude_session() -> Vec<Value> {
    let call = json!([{"type": "tool_use", "id": "t", "name": "Bash", "input": {"command": "make"}}]);
    let result = json!([{"type": "tool_result", "tool_use_id": "t", "is_error": true, "content": "Exit code 2\nno"}]);
    vec![
        claude("user", "a", None, json!("Build it")),
        claude("assistant", "b", Some("a"), call),
        claude("user", "c", Some("b"), result),
        claude("user", "d", Some("c"), json!("Try Rust")),
        claude("assistant", "e", Some("d"), json!([{"type": "text", "text": "完成了"}])),
        claude("user", "f", Some("c"), json!("Try Go")),
    ]
}

#[test]
fn claude_lines_without_ids_or_parents_are_read_in_order_and_are_no_rewind() {
    let prompt = |text| json!({"type": "user", "message": {"content": text}});
    let reply = |tokens| json!({"type": "assistant", "message": {"usage": {"input_tokens": tokens}}});
    let lines = file(&[prompt("Build it"), reply(10), prompt("Test it"), reply(20)]);
    let read = items("claude", &lines, &mut Bookmark::default());
    let [Item::Prompt { .. }, Item::Usage(_), Item::Prompt { .. }, Item::Usage(last)] = &read[..] else {
        panic!("{read:?}")
    };
    assert_eq!(last.context, 20);
}

#[test]
fn a_fork_undoes_the_turn_that_it_replaces() {
    let items = items("claude", &file(&claude_session()), &mut Bookmark::default());
    let Item::Tool(call, outcome) = &items[1] else { panic!("{items:?}") };
    assert_eq!(call.action, Action::Shell { command: "make".into() });
    assert_eq!(*outcome, Outcome::of_command(Some(2), "no"));
    assert_eq!(items[4], Item::Rewound(vec!["d".into()]));
    assert_eq!(items.len(), 6);
}

#[test]
fn reading_in_two_parts_gives_the_same_wherever_the_file_is_cut() {
    let whole = file(&claude_session());
    let bytes = std::fs::read(whole.path()).unwrap();
    let expected = items("claude", &whole, &mut Bookmark::default());
    for cut in 0..bytes.len() {
        let (mut growing, mut bookmark) = (file(&[]), Bookmark::default());
        let mut seen = Vec::new();
        for part in [&bytes[..cut], &bytes[cut..]] {
            growing.write_all(part).unwrap();
            seen.extend(items("claude", &growing, &mut bookmark));
        }
        assert_eq!(seen, expected, "cut at {cut}");
    }
}

#[test]
fn huge_and_broken_lines_are_counted_and_passed_over() {
    let mut file = file(&[json!("x".repeat(MAX_LINE_BYTES as usize + 5))]);
    writeln!(file, "{{\"type\":\"user\",\"mess\n{}", claude("user", "a", None, json!("Go on"))).unwrap();
    let mut bookmark = Bookmark::default();
    assert_eq!(items("claude", &file, &mut bookmark), [Item::Prompt { text: "Go on".into(), turn: "a".into() }]);
    assert_eq!(bookmark.skipped, 2);
}

#[test]
fn a_rewritten_gemini_message_is_given_once() {
    let message = |status: &str| {
        let call = json!({"id": "c", "name": "write_file", "status": status, "args": {"file_path": "/p/a"}});
        json!({"id": "m", "type": "gemini", "content": "On it", "tokens": {"input": 9, "output": 1}, "toolCalls": [call]})
    };
    let file = file(&[message("scheduled"), message("success"), message("success")]);
    let items = items("gemini", &file, &mut Bookmark::default());
    assert!(matches!(items[..], [Item::Usage(_), Item::Reply(_), Item::Tool(..)]), "{items:?}");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_damage_to_a_line_makes_a_reader_or_an_adapter_panic(
        damage in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 0..6),
    ) {
        let hook = json!({"hook_event_name": "AfterTool", "session_id": "s", "tool_name": "run_shell_command",
            "tool_input": {"command": "é"}, "tool_response": {"llmContent": "Output: \\ud83d\nExit Code: 1"}});
        let codex = json!({"type": "response_item", "payload": {"type": "custom_tool_call",
            "input": "tools.update_plan({plan: [{step: '步', status: 'pending'}]})"}});
        for line in claude_session().into_iter().chain([hook, codex]) {
            let mut bytes = line.to_string().into_bytes();
            for (at, byte) in &damage {
                *at.get_mut(&mut bytes) = *byte;
            }
            let _ = hook::parse(&bytes, None);
            let mut file = file(&[]);
            file.write_all(&[&bytes[..], b"\n"].concat()).unwrap();
            for host in ["claude", "codex", "gemini"] {
                let mut bookmark = Bookmark::default();
                items(host, &file, &mut bookmark);
                prop_assert_eq!(bookmark.offset, bytes.len() as u64 + 1);
            }
        }
    }
}
