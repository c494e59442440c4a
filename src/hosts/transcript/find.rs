//! Where each host keeps its transcripts, and which of them belong to a repository.

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use super::{Host, LONGEST_LINE};
use crate::hosts::{folder, json};

/// The transcripts of sessions that were started in or below one of `worktrees`, subagents' included.
///
/// A repository nested in a worktree is another project, and its sessions are left out.
pub fn find(worktrees: &[PathBuf]) -> Vec<(Host, PathBuf)> {
    let roots: Vec<_> = worktrees.iter().flat_map(|root| [root.clone(), canonical(root)]).collect();
    let ours = |cwd: PathBuf| {
        let nearest = |dir: &&Path| roots.iter().any(|root| root == dir) || dir.join(".git").exists();
        canonical(&cwd).ancestors().find(nearest).is_some_and(|top| roots.iter().any(|root| root == top))
    };
    // Claude Code names a folder for its project, but `a-b` and `a/b` get the same name, and long names are cut.
    let slug = |root: &PathBuf| -> String {
        let units = root.to_string_lossy().encode_utf16().take(200).collect::<Vec<_>>();
        units
            .into_iter()
            .map(|unit| u8::try_from(unit).ok().filter(u8::is_ascii_alphanumeric).unwrap_or(b'-') as char)
            .collect()
    };
    let slugs: Vec<_> = roots.iter().map(slug).collect();
    let mut found = Vec::new();
    for host in [Host::Claude, Host::Codex, Host::Gemini] {
        let folders = children(&home(host)).filter(|folder| {
            let name = folder.file_name().unwrap_or_default().to_string_lossy();
            host != Host::Claude || slugs.iter().any(|slug| name.starts_with(slug))
        });
        let files = folders.flat_map(|folder| transcripts_below(&folder, 4));
        found.extend(files.filter(|file| started_in(host, file).is_some_and(ours)).map(|file| (host, file)));
    }
    found.sort();
    found
}

/// The transcript of one session, by the id that the host gave it.
pub fn of_session(host: Host, session: &str) -> Option<PathBuf> {
    let ending = match host {
        Host::Gemini => format!("-{}.jsonl", session.get(..8)?),
        _ => format!("{session}.jsonl"),
    };
    transcripts_below(&home(host), 4).into_iter().find(|file| file.to_string_lossy().ends_with(&ending))
}

fn home(host: Host) -> PathBuf {
    folder(host).join(match host {
        Host::Claude | Host::Cursor => "projects",
        Host::Codex => "sessions",
        Host::Gemini => "tmp",
    })
}

fn canonical(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

fn children(dir: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(dir).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn transcripts_below(path: &Path, depth: usize) -> Vec<PathBuf> {
    if path.extension().is_some_and(|extension| extension == "jsonl") {
        vec![path.to_owned()]
    } else if depth == 0 {
        Vec::new()
    } else {
        children(path).flat_map(|child| transcripts_below(&child, depth - 1)).collect()
    }
}

fn started_in(host: Host, transcript: &Path) -> Option<PathBuf> {
    if host == Host::Gemini {
        return gemini_project(transcript);
    }
    let lines = BufReader::new(super::open(transcript).ok()?.0.take(LONGEST_LINE)).split(b'\n');
    lines.map_while(Result::ok).find_map(|line| {
        let row = json::parse(&line).ok()?;
        json::string(&row, &["cwd"]).or(json::string(&row["payload"], &["cwd"])).map(PathBuf::from)
    })
}

/// Gemini CLI writes the project's path beside its `chats` folder, and nowhere in a transcript.
pub(super) fn gemini_project(transcript: &Path) -> Option<PathBuf> {
    let chats = transcript.ancestors().find(|dir| dir.ends_with("chats"))?;
    Some(fs::read_to_string(chats.with_file_name(".project_root")).ok()?.trim().into())
}
