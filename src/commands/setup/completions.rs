//! `completions`: printing a shell's completion script.

use clap_complete::Shell;

use crate::commands::{Context, Outcome};

/// git's own bash completion hands `git flightwake …` to a function of this name, with the words as typed.
const THROUGH_GIT: &str = r#"
_git_flightwake() {
    local at=${__git_cmd_idx:-1}
    local -a typed=("${COMP_WORDS[@]:at+1}")
    local COMP_WORDS=(git-flightwake "${typed[@]}") COMP_CWORD=$((COMP_CWORD - at))
    _gitflightwake git-flightwake "${COMP_WORDS[COMP_CWORD]}" "${COMP_WORDS[COMP_CWORD-1]}"
    local i
    for i in "${!COMPREPLY[@]}"; do COMPREPLY[i]+=" "; done
}
"#;

/// Print a shell's completion script
#[derive(clap::Args)]
pub(crate) struct Args {
    shell: Shell,
}

pub(crate) fn run(Args { shell }: Args, context: &Context, mut cli: clap::Command) -> Outcome {
    let mut script = Vec::new();
    // clap's bash script finds no subcommand of a program whose name has a hyphen.
    let name = if shell == Shell::Bash { "gitflightwake" } else { "git-flightwake" };
    clap_complete::generate(shell, &mut cli, name, &mut script);
    let mut script = String::from_utf8(script)?;
    if shell == Shell::Bash {
        script = script.replace(" gitflightwake\n", " git-flightwake\n") + THROUGH_GIT;
    }
    context.print(&script)
}
