use std::process::ExitCode;

fn main() -> ExitCode {
    flightwake::commands::main(&std::env::args_os().collect::<Vec<_>>())
}
