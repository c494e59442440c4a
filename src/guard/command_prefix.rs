//! Whether a script runs a command that begins with a given prefix. The shell parser reads both, so wrappers, chains
//! and variables do not hide a command, and quoted text is not mistaken for one.

use super::shell::{self, Command, Script};

/// Programs whose first operand is the script that really runs.
const INTERPRETERS: [&str; 11] = ["bash", "sh", "zsh", "dash", "python", "node", "ruby", "perl", "php", "pwsh", "."];

/// Whether the script runs every command of the prefix, with the wrappers and variables that the prefix gives it.
pub(crate) fn is_run_by(prefix: &str, script: &Script) -> bool {
    let prefix = shell::read(prefix);
    // The agent may be in the right folder already.
    let is_wanted = |command: &&Command| {
        !command.wraps && !command.program.is_empty() && (command.program != "cd" || prefix.commands.len() == 1)
    };
    let mut wanted = prefix.commands.iter().filter(is_wanted).peekable();
    let is_run = |wanted: &Command| {
        script.commands.iter().any(|given| {
            let is_wrapped_in = |wrapper| script.lineage(given).skip(1).any(|outer| begins_with(outer, wrapper));
            let variables = script.lineage(given).flat_map(|command| &command.environment);
            let variables: Vec<_> = variables.chain(script.exports.iter().map(|(_, word)| word)).collect();
            begins_with(given, wanted)
                && prefix.lineage(wanted).skip(1).all(is_wrapped_in)
                && wanted.environment.iter().all(|variable| variables.contains(&variable))
        })
    };
    wanted.peek().is_some() && wanted.all(is_run)
}

/// Whether `given` has the program and leading operands of `wanted`, and its options in any place.
fn begins_with(given: &Command, wanted: &Command) -> bool {
    let runs_it_as_script = INTERPRETERS.contains(&program(given)) && program(given) != program(wanted);
    let script = runs_it_as_script.then_some(&wanted.program);
    if !runs_it_as_script && program(given) != program(wanted) {
        return false;
    }
    let mut operands = given.arguments.operands.iter().zip(&given.arguments.positions);
    // The parser does not know every program's options, so the word after one may be its value: `-p /dev/tty0`.
    let may_be_value = |at: usize| at > 0 && given.args[at - 1].starts_with('-') && !given.args[at - 1].contains('=');
    // Settings such as `ENV=prod` and `if=a.img` may stand anywhere.
    let is_setting = |word: &str| word.contains('=');
    let mut comes_next = |is_wanted: &dyn Fn(&str) -> bool| {
        operands
            .find(|&(word, &at)| is_wanted(word) || !(may_be_value(at) || is_setting(word)))
            .is_some_and(|(word, _)| is_wanted(word))
    };
    let has_option = |(name, value): &(String, Option<String>)| {
        let has_value = |other: &Option<String>| match (value, other) {
            (Some(value), None) => given.args.contains(value),
            _ => value.is_none() || value == other,
        };
        given.arguments.options.iter().any(|(other, other_value)| other == name && has_value(other_value))
    };
    script.is_none_or(|name| comes_next(&|word| word.rsplit('/').next() == Some(name)))
        && wanted.arguments.operands.iter().all(|wanted| comes_next(&|word| is_same_word(word, wanted)))
        && wanted.arguments.options.iter().all(has_option)
        && (!only_rehearses(given) || only_rehearses(wanted))
}

/// Whether the command only shows help, or what it would do.
fn only_rehearses(command: &Command) -> bool {
    let n_means_dry_run = ["make", "rsync"].contains(&program(command))
        || (program(command) == "git" && command.args.iter().any(|word| word == "clean" || word == "push"));
    command.args.iter().any(|word| ["--help", "-help", "--dry-run"].contains(&word.as_str()))
        || (n_means_dry_run && command.arguments.has("-n"))
}

fn program(command: &Command) -> &str {
    if command.program == "source" { "." } else { &command.program }
}

/// Words are equal, or are the same path from another folder or from the home folder.
fn is_same_word(given: &str, wanted: &str) -> bool {
    fn bare(word: &str) -> &str {
        let starts = ["./", "~/", "$HOME/", "${HOME}/"];
        starts.iter().find_map(|start| word.strip_prefix(start)).unwrap_or(word).trim_end_matches('/')
    }
    let ends_path = |path: &str, end: &str| path.strip_suffix(end).is_some_and(|folder| folder.ends_with('/'));
    let is_path = wanted.contains(['/', '.']);
    let (given, wanted) = (bare(given), bare(wanted));
    given == wanted || is_path && (ends_path(given, wanted) || given.contains('.') && ends_path(wanted, given))
}
