//! JSON-RPC over standard input and output, such that every request gets exactly one answer.
//!
//! The library's own transport drops a line that it cannot parse, and the host then waits for ever. Here such a line is
//! answered with an error. Requests are served one at a time, so none is left over when the input ends.

use std::collections::VecDeque;
use std::io::{self, BufRead, Read, Write};

use rmcp::RoleServer;
use rmcp::model::{ClientJsonRpcMessage, ErrorCode, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use serde_json::{Value, json};

use crate::entry::MAX_BYTES;
use crate::hosts::json;
use crate::hosts::top_level::TopLevelScanner;

/// In bytes. It leaves room for the largest entry, escaped.
const LONGEST_MESSAGE: usize = 4 * MAX_BYTES;

/// Tools never yield, so an answer takes the scheduler a few turns however long the tool runs. After this many, the
/// task that should have answered has panicked or dropped the request.
const MOST_TURNS: usize = 10_000;

#[derive(Default)]
pub(crate) struct Stdio {
    /// The messages of the last line that are yet to be served.
    waiting: VecDeque<Value>,
    /// The id of the request that is being served, and how often the scheduler has been given a turn to answer it.
    serving: Option<(Value, usize)>,
    /// The answers so far, if the last line was a batch.
    batch: Option<Vec<Value>>,
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(&mut self, message: ServerJsonRpcMessage) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let sent = serde_json::to_value(message).map_err(io::Error::from).and_then(|message| {
            if message.get("method").is_some() {
                return print(&message);
            }
            self.serving = None;
            self.answer(message)
        });
        std::future::ready(sent)
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        while let Some((_, turns)) = self.serving.as_mut().filter(|(_, turns)| *turns < MOST_TURNS) {
            *turns += 1;
            tokio::task::yield_now().await;
        }
        if let Some((id, _)) = self.serving.take() {
            self.refuse(&id, ErrorCode::INTERNAL_ERROR, "the request failed inside flightwake").ok()?;
        }
        // Nothing else is under way now, so the read may block the only thread.
        self.next_message().ok()?
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Stdio {
    /// `None` at the end of the input.
    fn next_message(&mut self) -> io::Result<Option<ClientJsonRpcMessage>> {
        loop {
            while let Some(value) = self.waiting.pop_front() {
                if let Some(message) = self.accept(&value)? {
                    return Ok(Some(message));
                }
            }
            if let Some(answers) = self.batch.take().filter(|answers| !answers.is_empty()) {
                print(&answers.into())?;
            }
            if !self.read_line()? {
                return Ok(None);
            }
        }
    }

    /// Queues the next line's messages, or refuses it. False at the end of the input.
    fn read_line(&mut self) -> io::Result<bool> {
        let read_part = |part: &mut Vec<u8>| io::stdin().lock().take(LONGEST_MESSAGE as u64).read_until(b'\n', part);
        let is_cut = |part: &[u8]| part.len() == LONGEST_MESSAGE && !part.ends_with(b"\n");
        let mut line = Vec::new();
        if read_part(&mut line)? == 0 {
            return Ok(false);
        }
        if is_cut(&line) {
            // Some hosts put the id last.
            let mut scanner = TopLevelScanner::starting_with(&line);
            while is_cut(&line) {
                line.clear();
                read_part(&mut line)?;
                scanner.write_all(&line)?;
            }
            let reason = format!("the message is over the limit of {} MiB", LONGEST_MESSAGE >> 20);
            self.refuse(&scanner.finish()["id"], ErrorCode::INVALID_REQUEST, &reason)?;
            return Ok(true);
        }
        match json::parse(&line) {
            Ok(Value::Array(messages)) if !messages.is_empty() => {
                (self.waiting, self.batch) = (messages.into(), Some(Vec::new()));
            }
            Ok(message) => self.waiting.push_back(message),
            Err(_) if line.trim_ascii().is_empty() => {}
            Err(error) => {
                let reason = format!("the message is not JSON: {error}");
                self.refuse(&TopLevelScanner::starting_with(&line).finish()["id"], ErrorCode::PARSE_ERROR, &reason)?;
            }
        }
        Ok(true)
    }

    /// Parses a message that the server can handle. Any other is answered with an error, unless it expects no answer.
    fn accept(&mut self, value: &Value) -> io::Result<Option<ClientJsonRpcMessage>> {
        let (id, has_method) = (value.get("id"), value["method"].is_string());
        let is_response = !has_method && (value.get("result").is_some() || value.get("error").is_some());
        match (serde_json::from_value(value.clone()), id) {
            (Ok(request @ ClientJsonRpcMessage::Request(_)), Some(id)) => {
                self.serving = Some((id.clone(), 0));
                return Ok(Some(request));
            }
            (notification, None) if has_method => return Ok(notification.ok()),
            // The server asks nothing, so it has no use for a response.
            _ if is_response => {}
            (_, Some(id)) if has_method && value["jsonrpc"] == "2.0" && (id.is_string() || id.is_i64()) => {
                self.refuse(id, ErrorCode::INVALID_PARAMS, "the params do not fit the method")?;
            }
            _ => self.refuse(&value["id"], ErrorCode::INVALID_REQUEST, "the message is not a JSON-RPC 2.0 request")?,
        }
        Ok(None)
    }

    fn refuse(&mut self, id: &Value, code: ErrorCode, reason: &str) -> io::Result<()> {
        let id = Some(id).filter(|id| id.is_string() || id.is_number());
        self.answer(json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": reason}}))
    }

    fn answer(&mut self, answer: Value) -> io::Result<()> {
        match &mut self.batch {
            Some(answers) => answers.push(answer),
            None => print(&answer)?,
        }
        Ok(())
    }
}

fn print(message: &Value) -> io::Result<()> {
    let mut output = io::stdout().lock();
    output.write_all(format!("{message}\n").as_bytes())?;
    output.flush()
}
