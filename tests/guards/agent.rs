//! A scripted Claude Code session, as its hook sees it. The commands that it announces are never run.

use std::sync::atomic::{AtomicU32, Ordering};

use serde_json::{Value, json};

use crate::support::Repo;

static CALLS: AtomicU32 = AtomicU32::new(0);

pub struct Agent {
    /// The repository with the host's environment.
    pub repo: Repo,
    pub session: String,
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

impl Agent {
    pub fn new(repo: &Repo, session: &str) -> Self {
        Self { repo: repo.clone(), session: session.into() }
    }

    pub fn attended(repo: &Repo) -> Self {
        let agent = Self::new(repo, "first");
        agent.start("startup");
        agent
    }

    pub fn unattended(repo: &Repo) -> Self {
        Self::attended(&repo.with_env("FLIGHTWAKE_AUTONOMY", "nightly run"))
    }

    pub fn send(&self, event: &str, mut payload: Value) -> Answer {
        payload["hook_event_name"] = event.into();
        payload["session_id"] = self.session.as_str().into();
        payload["cwd"] = json!(self.repo.path);
        let printed = self.repo.fw_stdin(&["hook", "agent", "--host", "claude"], payload.to_string()).ok();
        let answer: Value = serde_json::from_str(&printed).unwrap_or_default();
        let (specific, text) =
            (&answer["hookSpecificOutput"], |value: &Value| value.as_str().unwrap_or_default().into());
        assert!(matches!(specific["permissionDecision"].as_str(), None | Some("deny")), "{printed}");
        Answer {
            context: text(&specific["additionalContext"]),
            denial: text(&specific["permissionDecisionReason"]),
            block: text(&answer["reason"]),
            notice: text(&answer["systemMessage"]),
        }
    }

    pub fn start(&self, source: &str) -> String {
        self.send("SessionStart", json!({"source": source})).context
    }

    pub fn prompt(&self, text: &str) -> Answer {
        self.send("UserPromptSubmit", json!({"prompt": text, "prompt_id": unique()}))
    }

    pub fn stop(&self) -> Answer {
        self.send("Stop", json!({"stop_hook_active": false, "last_assistant_message": unique()}))
    }

    pub fn end(&self) {
        self.send("SessionEnd", json!({"reason": "other"}));
    }

    pub fn before(&self, tool: &str, input: Value) -> Answer {
        self.send("PreToolUse", json!({"tool_name": tool, "tool_input": input, "tool_use_id": unique()}))
    }

    pub fn after(&self, tool: &str, input: Value, output: &str) -> Answer {
        let response = json!({"stdout": output, "stderr": "", "interrupted": false});
        self.send(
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
        self.repo.json(&["status", "--flight", &self.session])["flights"][0]["guards"].take()
    }

    pub fn report(&self) -> String {
        self.repo.ok(&["report", "--flight", &self.session])
    }
}

fn unique() -> String {
    format!("id{}", CALLS.fetch_add(1, Ordering::Relaxed))
}
