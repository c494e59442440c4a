//! What an agent is told of other flights and other branches.

use serde_json::json;

use crate::session::{Session, faults};
use crate::support::{Repo, World, assert_has, assert_lacks};

fn worktree(repo: &Repo, branch: &str) -> Repo {
    repo.git(&["worktree", "add", "-q", "-b", branch, &format!("../{branch}")]);
    repo.at(&format!("../{branch}"))
}

#[test]
fn the_brief_names_a_live_flights_branch_and_files_but_not_its_prompts() {
    let repo = World::new().repo("a");
    let other = Session::working(&worktree(&repo, "coupons"), "other", "Surprise Kim with a discount");
    (0..7).for_each(|n| _ = other.edit(&format!("shop/{n}.py")));
    let brief = Session::new(&repo, "mine").start("startup");
    assert_has(
        &brief,
        "claude on coupons, in another worktree; has changed shop/6.py, shop/5.py, shop/4.py, shop/3.py, shop/2.py, +2",
    );
    assert_lacks(&brief, "Kim");
    assert_lacks(&brief, "claude on main");

    other.send("SessionEnd", json!({"reason": "exit"}));
    assert_lacks(&Session::new(&repo, "mine").start("compact"), "Other agents");
    assert_eq!(faults(&repo), "");
}

#[test]
fn each_of_two_flights_that_edit_one_file_hears_of_it_once() {
    let repo = World::new().repo("a");
    let (first, second) = (Session::working(&repo, "first", "Carts"), Session::working(&repo, "second", "Taxes"));
    assert_eq!([first.edit("cart.py"), first.edit("price.py"), second.edit("tax.py")], [""; 3]);
    assert_has(&second.edit("cart.py"), "(claude on main, in this worktree) has also changed cart.py");
    assert_has(&first.edit("cart.py"), "has also changed cart.py");
    assert_eq!([second.edit("cart.py"), first.edit("cart.py")], [""; 2]);

    first.send("SessionEnd", json!({"reason": "exit"}));
    assert_eq!(second.edit("price.py"), "");
}

#[test]
fn two_flights_that_carry_on_take_different_steps() {
    let repo = World::new().repo("a");
    repo.ok(&["record", "-m", "Began", "--next", "Add coupons", "--next", "Add taxes"]);
    let first = Session::working(&repo, "first", "carry on");
    let second = Session::new(&repo, "second");
    assert_has(&second.start("startup"), "has taken: Add coupons");
    second.prompt("Continue, please.");
    assert_eq!([&first, &second].map(|it| it.repo.json(&["checkpoint"])["task"].clone()), ["Add coupons", "Add taxes"]);
}

#[test]
fn a_pushed_branch_is_named_while_it_has_open_work_of_its_own() {
    let world = World::new();
    let remote = world.remote();
    let (kim, lee) = (world.clone_of(&remote, "kim", &[]), world.clone_of(&remote, "lee", &[]));
    let publish = |branch: &str| {
        kim.git(&["push", "-q", "origin", branch]);
        kim.wait_for_publishing();
        kim.ok(&["sync"]);
    };
    let brief = || {
        lee.git(&["fetch", "-q", "--prune"]);
        lee.ok(&["sync"]);
        lee.ok(&["coldstart"])
    };
    kim.ok(&["record", "-m", "Planned", "--doing", "Inherited item"]);
    publish("main");
    for (branch, entry) in [
        ("abandoned", &["record", "-m", "r", "--doing", "Try floats"][..]),
        ("finished", &["record", "-m", "r"]),
        ("taxes", &["handoff", "--scope", "Tax tables", "--done-when", "they load", "--next", "Load them"]),
        ("coupons", &["record", "-m", "r", "--doing", "Expire coupons"]),
    ] {
        kim.git(&["switch", "-qc", branch, "main"]);
        kim.work(branch);
        kim.ok(entry);
        publish(branch);
    }
    // A later STATE carries the open item by reference.
    kim.work("more");
    kim.record("More coupons");
    publish("coupons");
    kim.git(&["push", "-q", "origin", ":abandoned"]);
    world.advance(3 * 24 * 3600);

    let shown = brief();
    let author = kim.git(&["log", "-1", "--format=%an"]);
    assert_has(&shown, &format!("- origin/coupons ({}, 3 days ago) [", author.trim()));
    assert_lacks(&shown, "Expire coupons");
    assert_has(&shown, "- origin/taxes (");
    assert_lacks(&shown, "origin/finished");
    assert_lacks(&shown, "origin/abandoned");
    assert_lacks(&kim.ok(&["coldstart"]), "origin/coupons");

    kim.git(&["switch", "-q", "main"]);
    kim.git(&["merge", "-q", "--squash", "coupons"]);
    kim.git(&["commit", "-qm", "Add coupons"]);
    publish("main");
    assert_lacks(&brief(), "origin/coupons");
    world.advance(12 * 24 * 3600);
    assert_lacks(&brief(), "origin/taxes");
}
