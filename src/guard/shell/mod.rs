//! Reads a shell command into the simple commands that it would run. Nothing is ever executed.
//!
//! Quoted text, comments and here-documents are data until something consumes them as a script or a query.

mod embedded;
mod heredoc;
mod syntax;
mod wrappers;

use std::collections::HashMap;
use std::rc::Rc;

use super::tariff::{Arguments, Effects, Tariff, Tool};

/// The most that is parsed of one command, in bytes. Here-documents that are only data do not count.
pub const LONGEST: usize = 256 * 1024;
/// The deepest nesting that is followed.
pub const DEEPEST: usize = 64;
/// The most that is kept or copied, in bytes. A short script can stand for far more, since every command carries its
/// directory and redirections, and a function or a file can be run again and again.
const HEAVIEST: usize = 32 << 20;
/// What a command weighs before its words.
const COMMAND_WEIGHT: usize = 512;
/// More commands than are ever followed.
const TOO_MANY: usize = HEAVIEST / COMMAND_WEIGHT;

/// The program of a statement that a database client is given.
pub const SQL: &str = "<sql>";
/// The program of a function call in code that an interpreter is given.
pub const CALL: &str = "<call>";

#[derive(Clone, Debug, Default)]
pub struct Script {
    /// In the order in which they would start; a wrapper comes before what it wraps.
    pub commands: Vec<Command>,
    /// It went past [`LONGEST`] or [`DEEPEST`], or stands for too much, so `commands` is incomplete.
    pub cut_short: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Command {
    /// Without its directory. Empty for a bare redirection.
    pub program: String,
    /// With quotes removed. A wrapper keeps only its own.
    pub args: Vec<String>,
    pub arguments: Arguments,
    pub effects: Effects,
    /// `NAME=value` words that precede it.
    pub environment: Vec<String>,
    /// Files that its output is sent to.
    pub redirections: Vec<String>,
    /// Where an earlier `cd` has led, relative to where the script began. Empty if nowhere.
    pub directory: String,
    /// The index of the command that runs it.
    pub wrapper: Option<usize>,
    /// The index of the first command that it runs.
    pub first_inner: Option<usize>,
    /// The index of the command that reads its output.
    pub piped_to: Option<usize>,
    /// It is there to run other commands, which follow it in the script.
    pub wraps: bool,
    /// It runs on another machine.
    pub remote: bool,
}

/// Reads `source` with the built-in knowledge of tools.
pub fn read(source: &str) -> Script {
    read_with(source, &Tariff::default())
}

pub fn read_with(source: &str, tariff: &Tariff) -> Script {
    let mut reader = Reader::new(tariff);
    reader.script(&source.trim_start_matches('\u{feff}').replace("\r\n", "\n"), &Context::default());
    reader.found
}

/// The words of each command that would run, with wrappers taken away.
pub fn commands(source: &str) -> Vec<Vec<String>> {
    let run = read(source).commands.into_iter().filter(|command| !command.wraps && !command.program.is_empty());
    run.map(|command| std::iter::once(command.program).chain(command.args).collect()).collect()
}

impl Script {
    /// `command`, then the one that runs it, and so on outwards.
    pub fn lineage<'a>(&'a self, command: &'a Command) -> impl Iterator<Item = &'a Command> {
        std::iter::successors(Some(command), |inner| self.commands.get(inner.wrapper?))
    }

    /// Whether it is known to change nothing.
    pub fn only_reads(&self) -> bool {
        let harmless = |command: &Command| command.redirections.is_empty() && !command.acts();
        !self.cut_short && self.commands.iter().all(harmless)
    }

    /// The files on this machine that it is known to write, relative to where it began.
    pub fn written(&self) -> impl Iterator<Item = String> {
        self.commands.iter().filter(|command| !command.remote).flat_map(Command::written)
    }
}

impl Command {
    /// Whether the program itself may change something.
    pub fn acts(&self) -> bool {
        !self.effects.kinds.is_empty() || !(self.wraps || self.effects.only_reads || self.program.is_empty())
    }

    /// The files that it is known to write, relative to where the script began.
    pub fn written(&self) -> impl Iterator<Item = String> {
        let operands = self.effects.written.iter().flatten().filter(|file| !self.is_elsewhere(file));
        operands.chain(&self.redirections).filter(|file| !is_stream(file)).map(|file| join(&self.directory, file))
    }

    /// Whether an operand is a URL or a `host:path`. To any program that copies nothing between machines, `10:30.sql`
    /// is the name of a file.
    pub fn is_elsewhere(&self, operand: &str) -> bool {
        const COPIERS: &str = "scp sftp rsync rclone docker podman kubectl oc gcloud aws gsutil s3cmd az azcopy";
        let Some((host, rest)) = operand.split_once(':') else { return false };
        let is_copier = COPIERS.split(' ').any(|name| name == self.program);
        !host.contains('/') && !has_drive(operand) && (is_copier || rest.starts_with("//"))
    }

    /// The command as one would type it.
    pub fn line(&self) -> String {
        let program = Some(self.program.clone()).filter(|name| !matches!(name.as_str(), "" | SQL | CALL));
        let args = self.args.iter().map(|arg| if arg.contains(' ') { format!("{arg:?}") } else { arg.clone() });
        let redirections = self.redirections.iter().map(|file| format!("> {file}"));
        program.into_iter().chain(args).chain(redirections).collect::<Vec<_>>().join(" ")
    }
}

fn is_stream(file: &str) -> bool {
    matches!(file, "-" | "/dev/null" | "/dev/stdout" | "/dev/stderr" | "/dev/tty" | "$null" | "NUL" | "nul")
        || file.starts_with("/dev/fd/")
}

/// `path` as seen from `directory`, with `.` and `..` worked out as text.
pub fn join(directory: &str, path: &str) -> String {
    match path {
        _ if path.starts_with('/') => crate::entry::path::join("/", path),
        _ if has_drive(path) || starts_outside(path) => crate::entry::path::join("", path),
        _ => crate::entry::path::join(directory, path),
    }
}

/// Whether it starts as `C:\` or `C:/` does.
pub fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic())
}

/// Whether it starts at a home folder, or at a place that only the environment or another command knows. `~lock.docx`
/// and `$id.tsx` are plain names.
fn starts_outside(path: &str) -> bool {
    let first = path.split(['/', '\\']).next().unwrap_or(path);
    if let Some(user) = first.strip_prefix('~') {
        return user.is_empty() || (first != path && user.bytes().all(|byte| byte.is_ascii_alphanumeric()));
    }
    first.strip_prefix('$').is_some_and(|name| {
        let is_environment = !name.is_empty() && name.bytes().all(|b| matches!(b, b'A'..=b'Z' | b'0'..=b'9' | b'_'));
        is_environment || name.starts_with(['{', '(']) || name.starts_with("env:")
    })
}

/// What surrounds a command.
#[derive(Clone, Debug, Default)]
struct Context {
    /// Its standard input, where the script itself spells it out.
    input: Option<Rc<str>>,
    redirections: Vec<String>,
    /// Words after a redirection, which the grammar takes for part of it.
    late_args: Vec<String>,
    environment: Vec<String>,
    wrapper: Option<usize>,
    remote: bool,
}

impl Context {
    /// For a command that runs in the same place, with streams of its own.
    fn beside(&self) -> Self {
        Self { wrapper: self.wrapper, remote: self.remote, ..Self::default() }
    }

    fn weight(&self) -> usize {
        weight(&self.redirections) + weight(&self.late_args) + weight(&self.environment)
    }
}

fn weight(words: &[String]) -> usize {
    words.iter().map(|word| size_of::<String>() + word.len()).sum()
}

/// What a command prints, where the script itself spells it out.
type Output = Option<Rc<str>>;

struct Reader<'a> {
    tariff: &'a Tariff,
    tools: HashMap<String, Rc<Tool<'a>>>,
    found: Script,
    heredocs: Vec<heredoc::Heredoc>,
    variables: HashMap<String, String>,
    functions: HashMap<String, String>,
    /// Files that the script has written, in case it goes on to run one.
    files: HashMap<String, Rc<str>>,
    directory: String,
    depth: usize,
    bytes_left: usize,
    weight_left: usize,
}

impl<'a> Reader<'a> {
    fn new(tariff: &'a Tariff) -> Self {
        Self {
            tariff,
            tools: HashMap::new(),
            found: Script::default(),
            heredocs: Vec::new(),
            variables: HashMap::new(),
            functions: HashMap::new(),
            files: HashMap::new(),
            directory: String::new(),
            depth: 0,
            bytes_left: LONGEST,
            weight_left: HEAVIEST,
        }
    }

    fn tool(&mut self, program: &str) -> Rc<Tool<'a>> {
        self.tools.entry(program.into()).or_insert_with(|| Rc::new(self.tariff.tool(program))).clone()
    }

    /// Runs `read` one level further in, unless that is too deep.
    fn nested<T: Default>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        if self.depth >= DEEPEST {
            self.found.cut_short = true;
            return T::default();
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    /// Runs `read` as a child process would, so that its `cd` does not last.
    fn in_subshell<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let directory = self.directory.clone();
        let result = read(self);
        self.directory = directory;
        result
    }

    /// Adds to the weight so far. None once that is too much, and from then on nothing is weighed.
    fn carry(&mut self, weight: impl FnOnce(&Self) -> usize) -> Option<()> {
        if self.weight_left > 0 {
            self.weight_left = self.weight_left.saturating_sub(weight(self));
        }
        self.found.cut_short |= self.weight_left == 0;
        (self.weight_left > 0).then_some(())
    }

    fn afford(&mut self, bytes: usize) -> bool {
        self.found.cut_short |= bytes >= self.bytes_left;
        self.bytes_left = self.bytes_left.saturating_sub(bytes);
        self.bytes_left > 0
    }
}
