use serde_json::{Value, json};

use crate::session::{Session, use_tool};
use crate::support::{Repo, World, assert_has};

const ERROR: &str = "Error: cannot open /tmp/a1/ledger.db: locked by pid 41";

fn candidates(repo: &Repo) -> Vec<Value> {
    repo.json(&["candidate", "list"]).as_array().unwrap().clone()
}

#[test]
fn an_error_and_its_fix_become_a_candidate_that_only_accepting_shares() {
    let repo = World::new().repo("a");
    let first = Session::working(&repo, "first", "Run the shop");
    let said = [
        first.ran("make run", 2, ERROR),
        first.ran("ls", 0, ""),
        first.ran("./unlock", 0, ""),
        first.ran("make run", 0, ""),
    ];
    assert_eq!(said.concat(), "");
    assert_has(&use_tool(&first.repo, "record", json!({"summary": "Ran it"})).unwrap(), "went away after: `./unlock`");
    assert_eq!(repo.titles(&["--kind", "trap"]), [""; 0]);

    let second = Session::working(&repo, "second", "Run it again");
    assert_has(&second.ran("make run", 2, "Error: cannot open /var/b/ledger.db: locked by pid 977"), "`./unlock`");
    assert_eq!(second.ran("make run", 2, ERROR), "");

    repo.ok(&["candidate", "accept", candidates(&repo)[0]["id"].as_str().unwrap(), "--cause", "A dead worker"]);
    let third = Session::working(&repo, "third", "Once more");
    assert_has(
        &third.ran("make", 2, "Error: cannot open /srv/ledger.db: locked by pid 5"),
        "suspected cause: A dead worker",
    );
    assert!(candidates(&repo).is_empty());
}

#[test]
fn an_error_in_two_flights_is_a_candidate_and_a_dismissed_one_stays_away() {
    let repo = World::new().repo("a");
    let meet = |id: &str| Session::working(&repo, id, "Run the shop").ran("make run", 2, ERROR);
    meet("first");
    assert!(candidates(&repo).is_empty());
    assert_has(&meet("second"), "met in 2 flights");
    repo.ok(&["candidate", "dismiss", candidates(&repo)[0]["id"].as_str().unwrap()]);
    assert_eq!(meet("third"), "");
    assert!(candidates(&repo).is_empty());
}

#[test]
fn everyday_stumbles_teach_nothing() {
    let repo = World::new().repo("a");
    for id in ["first", "second"] {
        let session = Session::working(&repo, id, "Please fix the build. Should we always use tabs?");
        let mut said = session.ran("cat nothing.txt", 1, "cat: nothing.txt: No such file or directory");
        said += &session.ran("cargo build", 101, "error[E0425]: cannot find value `total` in this scope");
        said += &session.edit("main.rs");
        said += &session.ran("cargo build", 0, "");
        said += &session.ran("./flaky", 1, &format!("error: the {id} mirror timed out"));
        said += &session.ran("./flaky", 0, "");
        assert_eq!(said, "");
        session.send("SessionEnd", serde_json::json!({"reason": "exit"}));
    }
    assert_eq!(candidates(&repo), [Value::Null; 0]);
}

#[test]
fn a_plain_decision_in_a_prompt_is_a_candidate() {
    let repo = World::new().repo("a");
    let session = Session::working(&repo, "s", "We decided to keep prices in whole cents. Fix the cart.");
    let id = candidates(&repo)[0]["id"].clone();
    use_tool(&session.repo, "memory", json!({"op": "accept", "id": id, "why": "Floats round"})).unwrap();
    assert_eq!(repo.titles(&["--kind", "decision"]), ["We decided to keep prices in whole cents."]);
}

#[test]
fn going_in_circles_on_one_file_is_said_once() {
    let session = Session::working(&World::new().repo("a"), "s", "Fix carts");
    let round = |exit| session.edit("cart.py") + &session.ran("pytest", exit, "");
    assert_eq!([round(1), round(1), round(0), round(1), round(1)].concat(), "");
    assert_has(&round(1), "3 rounds of edits to cart.py");
    assert_eq!(round(1), "");
}
