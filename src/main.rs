use std::process::ExitCode;

fn main() -> ExitCode {
    flightwake::main(&std::env::args_os().collect::<Vec<_>>())
}
