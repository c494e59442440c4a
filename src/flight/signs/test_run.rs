//! Whether a shell command ran tests, and whether they passed.
//!
//! An exit code is believed only where it is the runner's own: after `cargo test | tail` it is `tail`'s. Elsewhere the
//! runner's summary decides, and with neither there is no verdict.

use crate::entry::text::tail;
use crate::flight::event::Outcome;
use crate::flight::excerpt;
use crate::guard::shell::{Command, Script};

#[derive(Debug, PartialEq)]
pub struct Verdict {
    pub passed: bool,
    pub summary: Option<String>,
    /// The command went on to change files, so the run is not of the tree that it left.
    pub outdated: bool,
    /// Where the runner ran, relative to where the command began.
    pub directory: String,
}

pub fn of(source: &str, script: &Script, outcome: &Outcome) -> Option<Verdict> {
    if matches!(outcome.exit, Some(126 | 127)) {
        return None;
    }
    // `mount` exits 0 whatever became of its command.
    let is_mounted = |command| script.lineage(command).any(|outer| outer.program == "git-flightwake");
    let at =
        script.commands.iter().rposition(|command| !command.remote && runs_tests(command) && !is_mounted(command))?;
    let (runner, later) = (&script.commands[at], &script.commands[at + 1..]);
    let joints = source.trim().replace("&&", "").replace(">&", "");
    let is_negated = joints.split_whitespace().any(|word| word == "!");
    let comes_last = later.is_empty() && !is_negated && !joints.contains("||") && !joints.ends_with('&');
    let all_had_to_succeed = !is_negated && !joints.contains([';', '\n', '|', '&']);
    let beheaded = runner.piped_to.is_some_and(|reader| script.commands[reader].program != "tail")
        && later.iter().any(|command| matches!(command.program.as_str(), "head" | "grep" | "rg"));

    let said = Summary::of(&outcome.output);
    let passed = match outcome.exit {
        Some(0) if comes_last || all_had_to_succeed => true,
        Some(_) if comes_last => false,
        _ if said.failed.is_some() => false,
        _ if said.passed.is_some() && !beheaded && (outcome.exit.is_some() || outcome.finished) => true,
        _ => return None,
    };
    if passed && said.empty && said.passed.is_none() {
        return None;
    }
    let summary = if passed { said.passed } else { said.failed };
    let outdated = later.iter().any(|command| command.program != "tee" && command.written().next().is_some());
    Some(Verdict {
        passed,
        summary: summary.map(|line| excerpt(line, 100)),
        outdated,
        directory: runner.directory.clone(),
    })
}

fn runs_tests(command: &Command) -> bool {
    const NOT_A_RUN: [&str; 8] =
        ["--help", "-h", "--version", "--no-run", "--list", "--collect-only", "--co", "--dry-run"];
    let has = |words: &[&str]| command.args.iter().any(|arg| words.contains(&arg.as_str()));
    let names_tests = |word: &str| word.split([':', '-', '_', '.']).any(|part| matches!(part, "test" | "tests"));
    let mut operands = command.arguments.operands.iter().map(String::as_str).filter(|word| !word.starts_with('+'));
    let first = operands.clone().next().unwrap_or_default();
    !has(&NOT_A_RUN)
        && match command.program.as_str() {
            "pytest" | "py.test" | "unittest" | "tox" | "nox" | "jest" | "vitest" | "mocha" | "ctest" | "rspec"
            | "phpunit" | "gotestsum" | "bats" => true,
            "cargo" => matches!(first, "test" | "t") || first == "nextest" && has(&["run"]),
            "npm" | "pnpm" | "yarn" | "bun" | "composer" => {
                let script = operands.find(|word| !matches!(*word, "run" | "run-script")).unwrap_or_default();
                matches!(script, "t" | "jest" | "vitest") || names_tests(script)
            }
            "make" | "gmake" | "just" | "task" | "rake" | "ninja" | "gradle" | "gradlew" | "mvn" | "mvnw" | "sbt" => {
                operands.any(|target| {
                    names_tests(target) && !target.contains("clean") || matches!(target, "check" | "verify")
                })
            }
            "go" | "deno" | "dotnet" | "swift" | "mix" | "bazel" | "flutter" | "dart" | "meson" | "playwright"
            | "rails" | "manage.py" | "stack" | "cabal" => first == "test",
            "zig" => has(&["test"]),
            "node" => has(&["--test"]),
            "python" | "python3" => {
                has(&["-m"]) && has(&["pytest", "unittest"]) || first.ends_with("manage.py") && has(&["test"])
            }
            "sh" | "bash" => first.ends_with(".sh") && names_tests(first.rsplit('/').next().unwrap_or_default()),
            program => program.ends_with(".sh") && names_tests(program),
        }
}

/// The last lines in which a runner reported passes and failures.
#[derive(Default)]
struct Summary<'a> {
    passed: Option<&'a str>,
    failed: Option<&'a str>,
    /// It reported that there was nothing to run.
    empty: bool,
}

impl<'a> Summary<'a> {
    fn of(output: &'a str) -> Self {
        const FAILURES: [&str; 8] = [
            "FAIL",
            "--- FAIL",
            "not ok ",
            "BUILD FAIL",
            "error: could not compile",
            "error: test failed",
            "make: ***",
            "npm error",
        ];
        let mut summary = Self::default();
        for line in tail(output, 32_000).lines() {
            let line = line.trim_matches(['=', ' ']);
            let (passes, failures) = (
                count(line, &["passed", "passing", "pass"]),
                count(line, &["failed", "failing", "fail", "failures", "failure", "errors", "error"]),
            );
            if failures.is_some_and(|count| count > 0) || FAILURES.iter().any(|opening| line.starts_with(opening)) {
                summary.failed = summary.failed.filter(|_| failures.is_none()).or(Some(line));
            } else if passes == Some(0)
                || ["no tests ran", "no tests to run", "Ran 0 tests"].iter().any(|none| line.contains(none))
            {
                summary.empty = true;
            } else if passes.is_some()
                || line.starts_with("ok  \t")
                || line.contains("BUILD SUCCESS")
                || line == "OK" && !summary.empty
            {
                summary.passed = Some(line);
            }
        }
        summary
    }
}

/// The number beside one of `labels`, as in `3 passed` or `# pass 3`.
fn count(line: &str, labels: &[&str]) -> Option<u64> {
    if !labels.iter().any(|label| line.contains(label)) {
        return None;
    }
    let words: Vec<_> = line.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let before = words.windows(2).filter(|pair| labels.contains(&pair[1])).filter_map(|pair| pair[0].parse().ok());
    before.max().or_else(|| match words[..] {
        [label, number] | ["ℹ", label, number] if labels.contains(&label) => number.parse().ok(),
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_verdict_needs_the_runners_own_exit_code_or_its_summary() {
        const OK: &str = "test result: ok. 3 passed; 0 failed; 0 ignored";
        const BAD: &str = "test result: FAILED. 2 passed; 1 failed; 0 ignored";
        for (command, exit, output, expected) in [
            ("cargo test", 0, OK, Some(true)),
            ("cargo +nightly test -p a", 101, BAD, Some(false)),
            ("cd web && CI=1 npm run test:unit", 0, "", Some(true)),
            ("uv run python -m pytest -q", 1, "=== 1 failed, 2 passed in 1s ===", Some(false)),
            ("go test ./... 2>&1", 0, "ok  \tshop\t0.1s", Some(true)),
            ("make -C sub check", 2, "", Some(false)),
            ("node --test | tail", 0, "# pass 4\n# fail 1", Some(false)),
            ("cargo test 2>&1 | tail -5", 0, BAD, Some(false)),
            ("cargo test 2>&1 | tail -5", 0, OK, Some(true)),
            ("cargo test | head", 0, OK, None),
            ("cargo test || true", 0, "", None),
            ("! cargo test", 0, BAD, Some(false)),
            ("pytest --color=yes | tail", 0, "\x1b[31m1 failed\x1b[0m, \x1b[32m2 passed", Some(false)),
            ("pytest; echo done", 0, "done", None),
            ("cargo test && git push", 1, OK, Some(true)),
            ("cargo test nothing", 0, "test result: ok. 0 passed; 0 failed", None),
            ("cargo test --no-run", 0, "", None),
            ("cat goal-test/out.txt", 0, OK, None),
            ("echo cargo test", 0, "cargo test", None),
            ("git commit -m 'make test pass'", 0, "", None),
            ("npm install test-utils", 0, "", None),
            ("git flightwake mount --as tests -- cargo test", 0, "", None),
            ("test -f a", 0, "", None),
            ("pytest", 127, "pytest: command not found", None),
        ] {
            let verdict = of(command, &crate::guard::shell::read(command), &Outcome::of_command(Some(exit), output));
            assert_eq!(verdict.map(|verdict| verdict.passed), expected, "{command}");
        }
    }
}
