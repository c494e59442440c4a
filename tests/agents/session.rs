//! An agent's session, played by sending the hook what its host would send. Its commands are never run.

// Each test binary uses its own part of this.
#![allow(dead_code)]

use std::cell::Cell;
use std::io::Write;
use std::sync::atomic::{AtomicU32, Ordering};

use serde_json::{Value, json};

use crate::support::Repo;

pub struct Session {
    /// The repository, with the variable by which the agent's own commands know their flight.
    pub repo: Repo,
    pub id: String,
    turn: Cell<u32>,
}

/// A hook's answer. Each part is empty if it was not given.
#[derive(Debug, Default, PartialEq)]
pub struct Answer {
    pub context: String,
    pub denial: String,
    pub block: String,
    pub notice: String,
}

impl Answer {
    #[track_caller]
    pub fn is_silence(&self) {
        assert_eq!(*self, Self::default());
    }
}

/// What the model is told; empty for silence.
pub fn context(answer: &Value) -> String {
    answer["hookSpecificOutput"]["additionalContext"].as_str().unwrap_or_default().to_owned()
}

/// Sends one payload. Silence is null.
#[track_caller]
pub fn hook(repo: &Repo, flags: &[&str], payload: &Value) -> Value {
    let output = repo.fw_stdin(&[&["hook", "agent"], flags].concat(), payload.to_string());
    assert_eq!((output.code, output.stderr.as_str()), (0, ""));
    if output.stdout.is_empty() { Value::Null } else { serde_json::from_str(&output.stdout).unwrap() }
}

/// What hooks have swallowed.
pub fn faults(repo: &Repo) -> String {
    std::fs::read_to_string(repo.path.join(".git/flightwake/faults")).unwrap_or_default()
}

impl Session {
    /// A Claude Code session that has sent nothing yet.
    pub fn new(repo: &Repo, id: &str) -> Self {
        let repo = repo.with_env("CLAUDE_CODE_SESSION_ID", id).with_env("CLAUDE_PROJECT_DIR", &repo.path);
        Self::unannounced(&repo, id)
    }

    /// One whose id is not in the environment, so that commands run in `repo` are a person's.
    pub fn unannounced(repo: &Repo, id: &str) -> Self {
        Self { repo: repo.clone(), id: id.to_owned(), turn: Cell::new(0) }
    }

    pub fn attended(repo: &Repo) -> Self {
        let agent = Self::unannounced(repo, "first");
        agent.start("startup");
        agent
    }

    pub fn unattended(repo: &Repo) -> Self {
        Self::attended(&repo.with_env("FLIGHTWAKE_AUTONOMY", "nightly run"))
    }

    /// One that has started, and been given a task.
    pub fn working(repo: &Repo, id: &str, task: &str) -> Self {
        let session = Self::new(repo, id);
        session.start("startup");
        session.prompt(task);
        session
    }

    pub fn payload(&self, event: &str, mut fields: Value) -> Value {
        let common = json!({
            "session_id": self.id, "hook_event_name": event, "cwd": self.repo.path,
            "transcript_path": self.transcript(), "prompt_id": format!("turn-{}", self.turn.get()),
        });
        for (key, value) in common.as_object().unwrap() {
            fields.as_object_mut().unwrap().entry(key).or_insert(value.clone());
        }
        fields
    }

    #[track_caller]
    pub fn send(&self, event: &str, fields: Value) -> Value {
        hook(&self.repo, &["--host", "claude"], &self.payload(event, fields))
    }

    /// Sends an event, and takes the answer apart.
    #[track_caller]
    pub fn answer(&self, event: &str, fields: Value) -> Answer {
        let answer = self.send(event, fields);
        let (specific, text) =
            (&answer["hookSpecificOutput"], |value: &Value| value.as_str().unwrap_or_default().into());
        assert!(matches!(specific["permissionDecision"].as_str(), None | Some("deny")), "{answer}");
        Answer {
            context: text(&specific["additionalContext"]),
            denial: text(&specific["permissionDecisionReason"]),
            block: text(&answer["reason"]),
            notice: text(&answer["systemMessage"]),
        }
    }

    pub fn answer_to_prompt(&self, text: &str) -> Answer {
        self.answer("UserPromptSubmit", json!({"prompt": text, "prompt_id": unique()}))
    }

    pub fn answer_to_stop(&self) -> Answer {
        self.answer("Stop", json!({"stop_hook_active": false, "last_assistant_message": unique()}))
    }

    pub fn before(&self, tool: &str, input: Value) -> Answer {
        self.answer("PreToolUse", json!({"tool_name": tool, "tool_input": input, "tool_use_id": unique()}))
    }

    pub fn after(&self, tool: &str, input: Value, output: &str) -> Answer {
        let response = json!({"stdout": output, "stderr": "", "interrupted": false});
        self.answer(
            "PostToolUse",
            json!({"tool_name": tool, "tool_input": input, "tool_use_id": unique(), "tool_response": response}),
        )
    }

    pub fn announce(&self, command: &str) -> Answer {
        self.before("Bash", json!({"command": command}))
    }

    pub fn finish(&self, command: &str, output: &str) -> Answer {
        self.after("Bash", json!({"command": command}), output)
    }

    pub fn announce_write(&self, path: &str) -> Answer {
        self.before("Write", json!({"file_path": self.repo.path.join(path), "content": "text"}))
    }

    /// Really writes the file, between the two events. Gives the answer to the first.
    pub fn write(&self, path: &str, content: &str) -> Answer {
        let answer = self.announce_write(path);
        self.repo.write(path, content);
        self.after("Write", json!({"file_path": self.repo.path.join(path), "content": content}), "");
        answer
    }

    pub fn guards(&self) -> Value {
        self.repo.json(&["status", "--flight", &self.id])["flights"][0]["guards"].take()
    }

    pub fn report(&self) -> String {
        self.repo.ok(&["report", "--flight", &self.id])
    }

    pub fn start(&self, source: &str) -> String {
        context(&self.send("SessionStart", json!({ "source": source })))
    }

    pub fn prompt(&self, text: &str) -> String {
        self.turn.set(self.turn.get() + 1);
        context(&self.send("UserPromptSubmit", json!({ "prompt": text })))
    }

    /// The events before and after a tool; all that they say.
    pub fn tool(&self, name: &str, input: Value, after: &str, result: Value) -> String {
        let mut call = json!({"tool_name": name, "tool_input": input, "tool_use_id": unique()});
        let before = context(&self.send("PreToolUse", call.clone()));
        call[if after == "PostToolUse" { "tool_response" } else { "error" }] = result;
        before + &context(&self.send(after, call))
    }

    pub fn edit(&self, path: &str) -> String {
        self.tool("Edit", json!({"file_path": self.repo.path.join(path), "new_string": "x"}), "PostToolUse", json!({}))
    }

    pub fn read(&self, path: &str) -> String {
        self.tool("Read", json!({"file_path": self.repo.path.join(path)}), "PostToolUse", json!({}))
    }

    /// Reports a command as having run. Nothing is run.
    pub fn ran(&self, command: &str, exit: i32, output: &str) -> String {
        let input = json!({ "command": command });
        match exit {
            0 => self.tool("Bash", input, "PostToolUse", json!({ "stdout": output })),
            _ => self.tool("Bash", input, "PostToolUseFailure", format!("Exit code {exit}\n{output}").into()),
        }
    }

    pub fn todos(&self, todos: &[(&str, &str)]) {
        let todos: Vec<_> = todos.iter().map(|(text, status)| json!({"content": text, "status": status})).collect();
        self.tool("TodoWrite", json!({ "todos": todos }), "PostToolUse", json!({}));
    }

    /// The reason, if the stop is blocked.
    pub fn stop(&self, reply: &str) -> Option<String> {
        let answer = self.send("Stop", json!({"stop_hook_active": false, "last_assistant_message": reply}));
        (answer["decision"] == "block").then(|| answer["reason"].as_str().unwrap().to_owned())
    }

    pub fn end(&self) {
        self.send("SessionEnd", json!({"reason": "other"}));
    }

    pub fn transcript(&self) -> std::path::PathBuf {
        self.repo.world.path().join(format!("{}.jsonl", self.id))
    }

    pub fn transcribe(&self, line: &Value) {
        let mut file = std::fs::File::options().create(true).append(true).open(self.transcript()).unwrap();
        writeln!(file, "{line}").unwrap();
    }

    /// The model answers with this much in its context.
    pub fn fills(&self, tokens: u64) {
        let message =
            json!({"id": format!("m{tokens}"), "model": "m", "content": [], "usage": {"input_tokens": tokens}});
        self.transcribe(&json!({"type": "assistant", "uuid": format!("u{tokens}"), "message": message}));
    }
}

/// An id that no other event of this test has.
fn unique() -> String {
    static NEXT: AtomicU32 = AtomicU32::new(0);
    format!("id{}", NEXT.fetch_add(1, Ordering::Relaxed))
}

/// Starts the MCP server, sends it these requests, and returns each one's response.
pub fn mcp(repo: &Repo, requests: &[(&str, Value)]) -> Vec<Value> {
    use std::io::{BufRead, BufReader};
    use std::process::Stdio;

    let mut server = repo.command(crate::support::BINARY);
    let mut server = server.arg("mcp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut output) = (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()).lines());
    let hello =
        json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
    let mut responses = Vec::new();
    for (id, (method, params)) in [("initialize", hello)].iter().chain(requests).enumerate() {
        writeln!(input, "{}", json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params})).unwrap();
        responses.push(serde_json::from_str(&output.next().unwrap().unwrap()).unwrap());
        if id == 0 {
            writeln!(input, "{}", json!({"jsonrpc": "2.0", "method": "notifications/initialized"})).unwrap();
        }
    }
    drop(input);
    assert!(server.wait().unwrap().success());
    responses.split_off(1)
}

/// A tool's answer, or its refusal.
pub fn use_tool(repo: &Repo, name: &str, arguments: Value) -> Result<String, String> {
    let response = mcp(repo, &[("tools/call", json!({"name": name, "arguments": arguments}))]).remove(0);
    let text = response["result"]["content"][0]["text"].as_str().unwrap_or_else(|| panic!("{response}")).to_owned();
    if response["result"]["isError"] == true { Err(text) } else { Ok(text) }
}
