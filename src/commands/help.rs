//! The top-level help, with the commands in groups.

/// In the order shown.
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

pub fn grouped(command: clap::Command) -> clap::Command {
    let header = *command.get_styles().get_header();
    // A subcommand's definition is put off until it is used, and its summary is part of that.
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
