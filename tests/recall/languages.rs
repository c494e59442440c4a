//! Each language's rules for imports. Every project here has a file that only shares a word with the one asked about.

use crate::each;
use crate::support::{Repo, World};

pub fn project(files: &[(&str, &str)]) -> Repo {
    let repo = World::new().repo("app");
    files.iter().for_each(|(path, text)| repo.write(path, text));
    repo
}

/// In order of name, with a space between them.
pub fn dependents(repo: &Repo, path: &str) -> String {
    let mut paths = each(&repo.json(&["deps", "impact", path])["dependents"], "path");
    paths.sort();
    paths.join(" ")
}

/// As `path:line`, with a space between them.
pub fn places(repo: &Repo, symbol: &str, list: &str) -> String {
    let map = repo.json(&["deps", "map", symbol]);
    let places =
        map[list].as_array().unwrap().iter().map(|at| format!("{}:{}", at["path"].as_str().unwrap(), at["line"]));
    places.collect::<Vec<_>>().join(" ")
}

#[test]
fn rust_follows_modules_crates_globs_and_re_exports() {
    let repo = project(&[
        ("core/Cargo.toml", "[package]\nname = \"job-core\"\n"),
        ("core/src/lib.rs", "pub mod store;\nmod other;\npub use store::queue::Queue;\n"),
        ("core/src/store.rs", "cfg_io! { pub mod queue; }\n#[path = \"odd.rs\"]\nmod more;\n"),
        ("core/src/store/queue.rs", "pub struct Queue;\npub fn drain() {}\n"),
        (
            "core/src/odd.rs",
            "use super::queue::*;\nimpl Queue { pub fn new() -> Self { Self } pub fn len(&self) {} }\n",
        ),
        ("core/src/other.rs", "// Queue\nstruct Queue;\nfn f(drain: u8) -> Queue { let queue = drain; \"Queue\" }\n"),
        (
            "cli/Cargo.toml",
            "[package]\nname = \"cli\"\n[dependencies]\njobs = { package = \"job-core\", path = \"../core\" }\n",
        ),
        ("cli/src/main.rs", "use jobs::{Queue as Q};\nfn main() {\n let q = Q::new();\n q.len();\n}\n"),
        ("cli/tests/run.rs", "fn t() { assert!(job_core::store::queue::drain()); }\n"),
    ]);
    assert_eq!(
        dependents(&repo, "core/src/store/queue.rs"),
        "cli/src/main.rs cli/tests/run.rs core/src/lib.rs core/src/odd.rs core/src/store.rs"
    );
    assert_eq!(dependents(&repo, "core/src/odd.rs"), "cli/src/main.rs core/src/store.rs");
    assert_eq!(places(&repo, "drain", "references"), "cli/tests/run.rs:1");
    assert_eq!(places(&repo, "Queue::len", "references"), "cli/src/main.rs:4");
    assert_eq!(places(&repo, "queue::Queue", "definitions"), "core/src/store/queue.rs:1");
}

#[test]
fn a_rust_macro_reaches_only_as_far_as_it_is_shared() {
    let repo = project(&[
        ("src/main.rs", "#[macro_use]\nmod log;\nmod help;\nmod run;\n"),
        ("src/log.rs", "macro_rules! note { () => {} }\n"),
        ("src/help.rs", "macro_rules! write { () => {} }\n"),
        ("src/run.rs", "fn run() { note!(); write!(); }\n"),
    ]);
    assert_eq!(dependents(&repo, "src/log.rs"), "src/main.rs src/run.rs");
    assert_eq!(dependents(&repo, "src/help.rs"), "src/main.rs");
}

#[test]
fn python_follows_packages_relative_imports_and_the_path() {
    let repo = project(&[
        ("pyproject.toml", "[project]\nname = \"shop\"\n"),
        ("src/shop/__init__.py", "from .cart import total\n"),
        ("src/shop/cart.py", "import json\n\ndef total(): pass\n"),
        ("src/shop/json.py", "def other(total):\n    return total  # cart\n"),
        ("src/shop/web/views.py", "from .. import cart as c\n\ndef view():\n    return c.total()\n"),
        ("tests/test_cart.py", "import shop.cart\nshop.cart.total()\n"),
        ("tools/report.py", "from shop import total\nimport cart\nprint(total(), total=1)\n"),
    ]);
    assert_eq!(dependents(&repo, "src/shop/cart.py"), "src/shop/__init__.py src/shop/web/views.py tests/test_cart.py");
    assert_eq!(dependents(&repo, "src/shop/json.py"), "");
    assert_eq!(each(&repo.json(&["deps", "impact", "src/shop/cart.py"])["indirect"], "path"), ["tools/report.py"]);
    let expected =
        "src/shop/__init__.py:1 src/shop/web/views.py:4 tests/test_cart.py:2 tools/report.py:1 tools/report.py:3";
    assert_eq!(places(&repo, "total", "references"), expected);
}

#[test]
fn javascript_follows_both_kinds_of_module() {
    let repo = project(&[
        ("package.json", r##"{"name": "shop", "imports": {"#lib/*": "./lib/*/index.js"}}"##),
        ("lib/cart/index.js", "function total() {}\nmodule.exports = { sum: total, clear() {}, size: () => 0 }\n"),
        ("a.js", "const { sum } = require('./lib/cart')\nsum()\n"),
        ("b.mjs", "import * as cart from '#lib/cart'\ncart.size()\n"),
        ("c.js", "async function f() { await import(`./lib/cart/index.js`) }\nrequire('./prices.json')\n"),
        ("d.js", "// require('./lib/cart')\nconst cart = require('cart'), total = 1\ncart.size(total)\n"),
        ("prices.json", "{}"),
    ]);
    assert_eq!(dependents(&repo, "lib/cart/index.js"), "a.js b.mjs c.js");
    assert_eq!(dependents(&repo, "prices.json"), "c.js");
    assert_eq!(places(&repo, "size", "references"), "b.mjs:2");
    assert_eq!(places(&repo, "total", "references"), "a.js:1 a.js:2 lib/cart/index.js:2");
}

#[test]
fn typescript_follows_aliases_barrels_and_workspace_packages() {
    let repo = project(&[
        ("tsconfig.base.json", "\u{feff}{ // aliases\r\n\"compilerOptions\": {\"paths\": {\"@/*\": [\"./app/*\"],}}}"),
        ("app/tsconfig.json", r#"{"extends": "../tsconfig.base"}"#),
        (
            "app/page.tsx",
            "import { Button } from '@acme/ui'\nimport type { Id } from '@/id.js'\nconst page = <Button id={1 as Id} />\n",
        ),
        ("app/id.ts", "export type Id = number\n"),
        ("app/other.ts", "interface Id { Button: string }\nlet id: Id\n"),
        ("ui/package.json", r#"{"name": "@acme/ui", "exports": {".": {"import": "./dist/index.js"}}}"#),
        ("ui/src/index.ts", "export * from './parts'\n"),
        ("ui/src/parts/index.ts", "export { default as Button } from './button'\nexport * from '..'\n"),
        ("ui/src/parts/button.tsx", "export default function Button() { return <b /> }\n"),
    ]);
    assert_eq!(dependents(&repo, "app/id.ts"), "app/page.tsx");
    assert_eq!(dependents(&repo, "ui/src/index.ts"), "app/page.tsx ui/src/parts/index.ts");
    let expected = "app/page.tsx:1 app/page.tsx:3 ui/src/parts/button.tsx:1 ui/src/parts/index.ts:1";
    assert_eq!(places(&repo, "Button", "references"), expected);
}

#[test]
fn go_follows_modules_and_the_names_that_a_package_shares() {
    let repo = project(&[
        ("go.mod", "module example.com/shop // ours\r\n"),
        ("store/cart.go", "package storage\ntype Cart struct{}\nfunc NewCart() *Cart { return nil }\n"),
        ("store/total.go", "package storage\nfunc (c *Cart) Total() int { return 0 }\n"),
        ("store/cart_test.go", "package storage\nfunc use() {\n c := NewCart()\n c.Total()\n}\n"),
        ("store/other.go", "package storage\nfunc other(Cart int) int { return Cart }\n"),
        ("main.go", "package main\nimport \"example.com/shop/store\"\nvar c = storage.NewCart()\n"),
        ("lone/lone.go", "package lone\nimport \"example.com/shopping/store\"\nvar c = store.NewCart()\n"),
    ]);
    assert_eq!(dependents(&repo, "store/cart.go"), "main.go store/cart_test.go store/total.go");
    assert_eq!(places(&repo, "NewCart", "references"), "main.go:3 store/cart_test.go:3");
    assert_eq!(places(&repo, "Cart.Total", "references"), "store/cart_test.go:4");
}
