//! The top-level help, with the commands in groups, and the message for a wrong command line.

use std::ffi::OsString;

use clap::error::{ContextKind, ContextValue, ErrorKind};

/// Each heading of the help, with its commands, in the order shown.
pub const GROUPS: [(&str, &[&str]); 6] = [
    (
        "Write",
        &[
            "record",
            "decide",
            "discard",
            "remember",
            "trap",
            "handoff",
            "state",
            "revise",
            "retire",
            "restore",
            "review",
            "redact",
            "candidate",
        ],
    ),
    ("Read", &["coldstart", "status", "show", "log", "search", "why", "mine", "deps"]),
    ("Share", &["check", "sync", "export", "import"]),
    (
        "Fly",
        &["checkpoint", "report", "mode", "melee", "release", "rule", "claim", "verify", "mount", "carbon", "habit"],
    ),
    ("Set up", &["init", "update", "uninstall", "doctor", "tour", "manual", "completions"]),
    ("Called by tools", &["hook", "statusline", "mcp"]),
];

/// Gives `command` a help text that lists its subcommands under [`GROUPS`].
pub(crate) fn grouped(command: clap::Command) -> clap::Command {
    let header = *command.get_styles().get_header();
    // Subcommands are defined lazily, so their summaries exist only after a full build.
    let mut built = command.clone();
    built.build();
    let mut listing = String::new();
    for (group, names) in GROUPS {
        listing += &format!("{header}{group}:{header:#}\n");
        for found in names.iter().filter_map(|name| built.find_subcommand(name)) {
            listing += &format!(
                "  {:<12} {}\n",
                found.get_name(),
                found.get_about().map(ToString::to_string).unwrap_or_default()
            );
        }
        listing.push('\n');
    }
    command.help_template(format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{listing}{header}Options:{header:#}\n{{options}}\n\n\
         Start with `git flightwake tour`. For one command's flags: `git flightwake COMMAND -h`.\n"
    ))
}

/// Words clap's error about a wrong command line.
pub(crate) fn usage_error(mut error: clap::Error, args: &[OsString]) -> String {
    if error.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand {
        return format!("name a command\n\n{}", error.render().to_string().trim_end());
    }
    // Of a word such as `-O2`, clap names only the first letter, and its tip would then lose the rest.
    let named = error.get(ContextKind::InvalidArg).map(ToString::to_string).filter(|name| name.starts_with('-'));
    let typed = named.and_then(|name| args.iter().map(|arg| arg.to_string_lossy()).find(|arg| arg.starts_with(&name)));
    if let Some(word) = typed.filter(|_| error.kind() == ErrorKind::UnknownArgument) {
        error.insert(ContextKind::InvalidArg, ContextValue::String(word.into_owned()));
        if error.get(ContextKind::Suggested).is_some_and(|tip| tip.to_string().contains("as a value")) {
            let tip = "if it is text and no option, put `--` before it, and any options before that";
            error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
        }
    }
    // git takes `--help` for itself, and may have no man page to show.
    error.render().to_string().trim_start_matches("error: ").trim_end().replace("try '--help'", "try '-h'")
}
