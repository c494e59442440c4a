//! What an unattended agent may only propose, and who is told of rules.

use serde_json::json;

use crate::session::{Session, use_tool};
use crate::support::{Repo, World, assert_has, assert_lacks};
use crate::{assert_findings, rule, unattended};

/// How many rules match a command, which is not run.
fn matching(repo: &Repo, command: &str) -> usize {
    repo.json(&["rule", "test", command])["rules"].as_array().unwrap().len()
}

#[test]
fn an_unattended_rule_has_no_effect_until_a_person_accepts_it() {
    let repo = World::new().repo("r");
    let id = rule(&unattended(&repo), "Never lint", "make lint");
    let shown = repo.json(&["show", &id]);
    assert_eq!(shown["status"], "proposed");
    assert_has(shown["reason"].as_str().unwrap(), "unattended");
    assert_eq!(matching(&repo, "make lint"), 0);
    let brief = repo.ok(&["coldstart"]);
    assert_has(&brief, "git flightwake review");
    assert_lacks(&brief, &id[..8]);
    assert_findings(&repo, &[("unapproved", &id)]);

    for agent in [unattended(&repo), repo.with_env("GEMINI_CLI", "1"), repo.with_env("FLIGHTWAKE_AUTONOMY", "1")] {
        assert_has(&agent.fw(&["review", "--accept", &id]).fails(1), "only a person");
        agent.ok(&["review", "--keep", &id]);
        agent.ok(&["restore", &id]);
    }
    use_tool(&repo, "review", json!({"accept": id})).unwrap_err();
    use_tool(&repo, "memory", json!({"op": "accept", "id": id})).unwrap_err();
    use_tool(&repo, "review", json!({"keep": id})).unwrap();
    assert_eq!(repo.status_of(&id), "proposed");

    repo.ok(&["review", "--accept", &id]);
    assert_eq!((repo.status_of(&id).as_str(), matching(&repo, "make lint")), ("active", 1));
    assert_findings(&repo, &[]);
    assert_has(&repo.ok(&["coldstart"]), "Test User via unattended codex]");
    assert_has(&repo.ok(&["log"]), "(by unattended codex)");

    // Once accepted, it is no longer the agent's to change.
    unattended(&repo).ok(&["revise", &id, "--command", "make test"]);
    unattended(&repo).ok(&["retire", &id]);
    assert_eq!((matching(&repo, "make lint"), matching(&repo, "make test")), (1, 0));
}

#[test]
fn no_change_by_an_unattended_agent_disarms_someone_elses_rule() {
    let repo = World::new().repo("r");
    repo.git(&["branch", "side"]);
    repo.work("a");
    let (id, agent) = (rule(&repo, "Never deploy", "make deploy"), unattended(&repo));
    let other = agent.decide("Deploy freely");
    assert_has(&agent.ok(&["retire", &id, "--why", "in the way"]), "no effect until a person accepts");
    assert_eq!(agent.json(&["revise", &id, "--command", "nothing"])["status"], "proposed");
    agent.ok(&["revise", &other, "--supersedes", &id]);
    let fact = agent.id(&["remember", "Deploys are fine", "--supersedes", &id]);
    agent.fw(&["revise", &id, "--at", "side"]).fails(1);
    agent.fw(&["redact", &id, "--yes"]).fails(1);
    agent.fw(&["record", "-m", "Done", "--supersedes", &id]).fails(1);
    use_tool(&agent, "memory", json!({"op": "retire", "id": id})).unwrap();
    assert_eq!((repo.status_of(&id).as_str(), repo.status_of(&fact).as_str()), ("active", "proposed"));
    let flight = Session::unattended(&repo);
    assert_has(&flight.announce("make deploy").denial, "Never deploy");
    // This process is the flight's host, so its children are the agent's even with no variable set.
    assert_has(&repo.fw(&["review", "--accept", &id]).fails(1), "only a person");
    flight.end();

    assert_has(&repo.ok(&["review"]), "proposes retiring it (in the way)");
    repo.ok(&["review", "--refuse", &id, &fact]);
    assert_findings(&repo, &[]);
    assert_eq!((repo.status_of(&fact).as_str(), matching(&repo, "make deploy")), ("retired", 1));
}

#[test]
fn an_import_by_an_unattended_agent_is_no_way_around() {
    let repo = World::new().repo("r");
    let id = repo.decide("Queue jobs in Postgres");
    repo.ok(&["export"]);
    let file = ".flightwake/DECISIONS.md";
    repo.write(file, repo.read(file).replace("in Postgres", "in Redis"));
    unattended(&repo).ok(&["import"]);
    assert_eq!(repo.json(&["show", &id])["title"], "Queue jobs in Postgres");
    repo.ok(&["review", "--accept", &id]);
    assert_eq!(repo.json(&["show", &id])["title"], "Queue jobs in Redis");
}

#[test]
fn superseding_waits_unless_the_decision_is_the_agents_own() {
    let repo = World::new().repo("r");
    let (old, agent) = (repo.decide("Tabs"), unattended(&repo));
    let new = agent.id(&["decide", "Spaces", "--why", "w", "--supersedes", &old]);
    assert_eq!([repo.status_of(&old), repo.status_of(&new)], ["active", "proposed"]);
    assert_findings(&repo, &[("unapproved", &new)]);
    repo.ok(&["review", "--accept", &new]);
    assert_eq!([repo.status_of(&old), repo.status_of(&new)], ["superseded", "active"]);

    let own = agent.decide("Retry twice");
    let next = agent.id(&["decide", "Give up at once", "--why", "w", "--supersedes", &own]);
    assert_eq!([repo.status_of(&own), repo.status_of(&next)], ["superseded", "active"]);
    let withdrawn = rule(&agent, "Never build", "make");
    agent.ok(&["retire", &withdrawn]);
    assert_findings(&repo, &[]);
    repo.with_env("GEMINI_CLI", "1").ok(&["retire", &new]);
    assert_eq!(repo.status_of(&new), "retired");
}

#[test]
fn a_person_is_told_once_of_a_rule_from_the_remote_and_approval_travels() {
    let world = World::new();
    let remote = world.remote();
    let ana = world.clone_of(&remote, "ana", &[]).with_env("GIT_AUTHOR_NAME", "Ana");
    let bo = world.clone_of(&remote, "bo", &[]);
    let id = rule(&ana, "Never deploy", "make deploy");
    assert_lacks(&ana.fw(&["sync"]).stderr, "New rule");
    assert_lacks(&bo.with_env("GEMINI_CLI", "1").fw(&["sync"]).stderr, "New rule");
    assert_has(&bo.fw(&["status"]).stderr, &format!("New rule {} from Ana: Never deploy", &id[..8]));
    assert_lacks(&bo.fw(&["sync"]).stderr, "New rule");

    let proposed = rule(&unattended(&ana), "Never lint", "make lint");
    ana.ok(&["sync"]);
    bo.with_env("GEMINI_CLI", "1").ok(&["sync"]);
    let start = |id| {
        let session = Session::new(&bo, id);
        let notice = session.answer("SessionStart", json!({"source": "startup"})).notice;
        session.end();
        notice
    };
    assert_has(&start("one"), "from Ana via unattended codex: Never lint (proposed");
    assert_lacks(&start("two"), "Never lint");
    bo.ok(&["review", "--accept", &proposed]);
    bo.ok(&["revise", &id, "--command", "make ship"]);
    bo.ok(&["sync"]);
    assert_has(&ana.fw(&["sync"]).stderr, "revised by Test User");
    assert_eq!(ana.status_of(&proposed), "active");
}

#[test]
fn an_unattended_agent_cannot_bring_back_a_persons_reverted_decision() {
    let repo = World::new().repo("r");
    repo.work("mongo");
    let id = repo.decide("Use Mongo");
    repo.git(&["revert", "--no-edit", "HEAD"]);
    assert_has(&unattended(&repo).fw(&["review", "--keep", &id]).fails(1), "may not bring back");
    assert_eq!(repo.status_of(&id), "proposed");
}

#[test]
fn obeying_a_rule_does_not_put_it_up_for_review() {
    let repo = World::new().repo("r");
    repo.commit("local.cfg", "debug\n", "Add settings");
    repo.ok(&["rule", "add", "Never commit `local.cfg`", "--why", "it is private", "--path", "local.cfg"]);
    repo.work("other");
    repo.git(&["rm", "-q", "local.cfg"]);
    repo.git(&["commit", "-qm", "Remove settings"]);
    assert_eq!(repo.json(&["review"]), json!([]));
}
