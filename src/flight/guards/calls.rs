//! Judges a tool call before it runs.

use std::rc::Rc;

use super::carbon::Carbons;
use super::claims::Claims;
use super::events::look_at_files;
use super::habit::Habits;
use super::{Assessment, assess, file, words};
use crate::error::{Error, Result};
use crate::flight::pipeline::Moment;
use crate::flight::{digest, excerpt, keep_latest};
use crate::guard::command_table::Risk;
use crate::guard::limiter::{Limiter, Price};
use crate::guard::rules::Rule;
use crate::guard::shell::Command;
use crate::guard::verdict::{Mode, Phase, Severity, Verdict, judge};
use crate::guard::{Act, Attempt};
use crate::hosts::event::Call;

const MOST_RULES_SAID: usize = 3;
const MOST_FILES: usize = 50;

pub(super) fn before(moment: &mut Moment<'_>, call: &Call) -> Result<()> {
    let Assessment { attempt, limiter, mut price, rules, lifted } =
        assess(&moment.repo, &moment.head, &moment.event.cwd, call);
    if moment.flight.state.guards.is_halted() {
        if !is_allowed_in_halt(&attempt) {
            file(&mut moment.flight, "stall", (Severity::Stop, Phase::Before), &call.tool, "the flight is halted");
            moment.reply.deny = Some(words::halted(moment.lang));
        }
        return Ok(());
    }
    let (rules, fault) = rules.map_or_else(|fault: Error| (Vec::new(), Err(fault)), |rules| (rules, Ok(())));
    let is_edit = matches!(attempt.act, Act::Edit(_));
    let manifests = &moment.flight.state.guards.manifests;
    price
        .charges
        .retain(|charge| !(is_edit && charge.kind == Risk::Dependency && manifests.contains(&digest(&charge.subject))));

    let denial = reserved(moment, &attempt, lifted)
        .or_else(|| unread(moment, &attempt))
        .or_else(|| broken_rule(moment, &rules))
        .or_else(|| limit(moment, &limiter, &price, is_edit));
    if denial.is_some() {
        moment.reply.deny = denial;
        return fault;
    }
    recall_rules(moment, &rules);
    ask_for_claim(moment, &price);
    watch_files(moment, &attempt).and(fault)
}

fn is_allowed_in_halt(attempt: &Attempt) -> bool {
    let saves = |command: &Command| {
        command.program == "git-flightwake"
            && command.arguments.operands.first().is_some_and(|verb| verb == "checkpoint")
    };
    let harmless =
        |command: &Command| command.redirections.is_empty() && (saves(command) || !command.may_change_something());
    match &attempt.act {
        Act::Shell(script) => {
            !script.cut_short && script.commands.iter().any(saves) && script.commands.iter().all(harmless)
        }
        _ => {
            let tool = attempt.tool.to_lowercase();
            tool.ends_with("checkpoint") || tool.contains("notif") || matches!(&*tool, "toolsearch" | "sendmessage")
        }
    }
}

/// The commands that loosen the guards are a person's, even in a melee.
fn reserved(moment: &mut Moment<'_>, attempt: &Attempt, lifted: Option<Rule>) -> Option<String> {
    let command = attempt.commands().iter().find(|command| command.effects.reserved).map(Command::line);
    let command = excerpt(&command.or(lifted.map(|rule| format!("retire or revise {}", rule.id)))?, 120);
    file(
        &mut moment.flight,
        "controls",
        (Severity::Note, Phase::Before),
        &command,
        "the agent reached for a person's control",
    );
    if moment.flight.state.guards.autonomy.is_none() {
        moment.reply.notice = Some(format!("flightwake: the agent is changing its own guards: {command}"));
        return None;
    }
    Some(words::reserved(moment.lang, &command))
}

fn unread(moment: &mut Moment<'_>, attempt: &Attempt) -> Option<String> {
    matches!(&attempt.act, Act::Shell(script) if script.cut_short).then_some(())?;
    let verdict =
        file(&mut moment.flight, "limiter", (Severity::Stop, Phase::Before), attempt.tool, "too large to read");
    (verdict == Verdict::Deny).then(|| words::unread(moment.lang))
}

fn broken_rule(moment: &mut Moment<'_>, rules: &[(Rule, String)]) -> Option<String> {
    let mut denial = None;
    for (rule, subject) in rules {
        let severity = if rule.detector.deny { Severity::Stop } else { Severity::Warn };
        let observed = format!("matches rule {}: {}", rule.id, rule.text);
        if file(&mut moment.flight, "rules", (severity, Phase::Before), subject, &observed) == Verdict::Deny {
            denial.get_or_insert_with(|| {
                words::denied(moment.lang, &words::rule(moment.lang, rule, &excerpt(subject, 120)))
            });
        }
    }
    denial
}

/// Apart from the filing, so that a rule's one mention is not spent on a call that is then denied.
fn recall_rules(moment: &mut Moment<'_>, rules: &[(Rule, String)]) {
    let conditions = moment.flight.state.guards.conditions();
    if judge(Severity::Warn, Phase::Before, conditions) != Verdict::Advise || rules.is_empty() {
        return;
    }
    let (lang, flight, agent) = (moment.lang, &mut moment.flight, &moment.event.subagent);
    let unsaid = rules.iter().filter(|(rule, _)| flight.first_time(("rule", &rule.id, &rule.text, agent)));
    let said = unsaid.take(MOST_RULES_SAID).map(|(rule, subject)| words::rule(lang, rule, &excerpt(subject, 120)));
    moment.reply.context.extend(said.map(|text| format!("flightwake: {text}")));
}

fn limit(moment: &mut Moment<'_>, limiter: &Limiter, price: &Price, is_edit: bool) -> Option<String> {
    let worst = price.charges.iter().rev().max_by_key(|charge| charge.points)?;
    let before = moment.flight.state.guards.score;
    let (severity, score) = (limiter.severity(before, price), before.saturating_add(price.points()));
    let kinds = price.kinds().iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
    let observed = format!("{kinds}: +{}", price.points());
    let verdict = file(&mut moment.flight, "limiter", (severity, Phase::Before), &worst.subject, &observed);
    let lang = moment.lang;
    let charge = words::charge(lang, &excerpt(&worst.subject, 120), &observed, score, limiter.stop_at);
    if verdict == Verdict::Deny {
        return Some(format!("{} {}", words::denied(lang, &charge), words::how_to_permit(lang)));
    }
    let guards = &mut moment.flight.state.guards;
    guards.score = score;
    if let Some(manifest) = price.charges.iter().find(|charge| is_edit && charge.kind == Risk::Dependency) {
        keep_latest(&mut guards.manifests, digest(&manifest.subject), 16);
    }
    let unattended = guards.autonomy.is_some();
    if verdict == Verdict::Advise && moment.flight.first_time(("limiter", &kinds, severity as u8)) {
        let mut advice = vec![format!("flightwake: {charge}"), words::caution(lang, unattended)];
        if price.is_risky() && !unattended && moment.flight.first_time("melee") {
            advice.push(words::declare_a_melee(lang));
        }
        moment.reply.context.push(advice.join(" "));
    }
    None
}

fn ask_for_claim(moment: &mut Moment<'_>, price: &Price) {
    let conditions = moment.flight.state.guards.conditions();
    let Some(charge) = price.charges.first().filter(|_| price.is_risky() && !conditions.in_melee) else { return };
    if conditions.mode == Mode::Strike
        && Claims::of(&moment.repo).open_in(&moment.flight.state.id).is_empty()
        && moment.flight.first_time("no claim")
    {
        file(
            &mut moment.flight,
            "gate",
            (Severity::Warn, Phase::Before),
            &charge.subject,
            "a risky call with no claim",
        );
        moment.reply.context.push(words::make_a_claim(moment.lang));
    }
}

/// What concerns the files that the call touches: whether they were asked for, copies of drafts, and corrections.
fn watch_files(moment: &mut Moment<'_>, attempt: &Attempt) -> Result<()> {
    let inside = |paths: Vec<String>| -> Vec<String> {
        paths.iter().filter_map(|path| attempt.in_tree(path)).take(MOST_FILES).map(String::from).collect()
    };
    let written = inside(attempt.written());
    let (read, writes_unseen) = match &attempt.act {
        Act::Read(path) => (inside(vec![attempt.absolute(path)]), false),
        Act::Shell(script) => (Vec::new(), !script.only_reads()),
        Act::Edit(_) => (Vec::new(), false),
        Act::Other => (Vec::new(), is_mcp(attempt.tool)),
    };
    if matches!(attempt.act, Act::Edit(_)) {
        written.iter().for_each(|path| note_unasked(moment, path));
    }
    let repo = Rc::clone(&moment.repo);
    if moment.flight.state.guards.mode == Mode::Cruise {
        let carbons = Carbons::of(&repo);
        for copy in written.iter().filter_map(|path| carbons.keep_draft(path).transpose()) {
            let copy = copy?;
            file(
                &mut moment.flight,
                "carbon",
                (Severity::Note, Phase::Before),
                &copy.path,
                &format!("kept as {}", copy.id),
            );
        }
    }
    look_at_files(moment)?;
    for path in written.iter().chain(&read) {
        let habits = Habits::of(&repo);
        let change = match habits.unseen(&mut moment.flight.state, path) {
            None if !written.is_empty() => habits.unexplained(&moment.flight.state, path, moment.head.commit)?,
            unseen => unseen,
        };
        let Some(change) = change else { continue };
        let observed = if change.by_a_person { "corrected by a person" } else { "changed since an agent wrote it" };
        if file(&mut moment.flight, "habit", (Severity::Warn, Phase::Before), path, observed) == Verdict::Advise {
            moment.reply.context.push(words::changed(moment.lang, &excerpt(path, 200), &change));
        }
    }
    moment.flight.state.guards.watch.call_begins(&written, writes_unseen);
    Ok(())
}

/// Such a tool may write any file, as a command may.
pub(super) fn is_mcp(tool: &str) -> bool {
    tool.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("mcp"))
}

fn note_unasked(moment: &mut Moment<'_>, path: &str) {
    let state = &moment.flight.state;
    let name = digest(path.rsplit('/').next().unwrap_or(path).to_lowercase());
    let unasked = state.guards.named.as_ref().is_some_and(|named| !named.contains(&name));
    if unasked && !state.work.files.iter().any(|edited| edited == path) {
        file(&mut moment.flight, "limiter", (Severity::Note, Phase::Before), path, "no prompt named this file: +0");
    }
}
