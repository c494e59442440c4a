use super::file::MAX_LINES;
use super::*;
use crate::entry::{Content, Field, Kind, Status};
use crate::markdown::cells::line_key;
use crate::markdown::layout;

fn read(file: &str, text: &str) -> ParsedFiles {
    let mut reading = ParsedFiles::default();
    add_file(&mut reading, layout::kind_of(file).unwrap(), file, &decode(text.as_bytes()).unwrap()).unwrap();
    reading
}

fn only(file: &str, text: &str) -> ParsedEntry {
    let [draft] = read(file, text).entries.try_into().unwrap();
    draft
}

/// Every value as `field=value`.
fn shown(content: &Content) -> Vec<String> {
    content.values().map(|(field, value)| format!("{field}={value}")).collect()
}

fn rows(text: &str) -> Vec<Vec<String>> {
    read("DECISIONS.md", text).entries.iter().map(|draft| shown(&draft.content)).collect()
}

const HEADER: &str = "# Decision Log\n\n| Date | Decision | Why | Re-evaluate when |\n|---|---|---|---|\n";

#[test]
fn front_matter_keeps_what_yaml_would_lose() {
    let text = "---\nrecord_id: 260301-ship\nsession: \"night shift: two people\"\ndate: 2026-03-01\nrepos: [shop, 倉 庫]\n\
        tests: 12 passed; PR #6 green\nprod_changes: \"none; config only\"\ntags: [\"a, b\", src/x y]\npaths:\n  - src/{a,b}/**\n---\n\
        # Ship\n\n**TL;DR**：Shipped\nat last.\n\n## 交付 / Commits\n\n<!-- 去重:細節 git 自己講 -->\n\nabc..HEAD(all)\n";
    let expected = [
        "title=Ship",
        "summary=Shipped\nat last.",
        "tests=12 passed; PR #6 green",
        "prod=none; config only",
        "body=## 交付 / Commits\n\nabc..HEAD(all)",
        "meta=record_id: 260301-ship",
        "meta=session: night shift: two people",
        "meta=repos: [shop, 倉 庫]",
        "path=src/{a,b}/**",
        "tag=a, b",
        "tag=src/x y",
    ];
    assert_eq!(shown(&only("records/260301-ship.md", text).content), expected);
}

#[test]
fn a_record_may_be_only_a_title_and_bullets_in_a_sub_folder() {
    let record = only("records/2026/260302-notes.md", "# Notes on the queue\n\n- one\n- two\n");
    assert_eq!(
        shown(&record.content),
        ["title=Notes on the queue", "body=- one\n- two", "meta=record_file: 2026/260302-notes"]
    );
    assert_eq!(record.date, "2026-03-02".parse().ok());
}

#[test]
fn a_context_file_is_a_handoff() {
    let text = "# 佇列 CONTEXT\n\n## Scope\n\n- 做佇列\n- **驗收**:測試全綠\n- 不做 UI\n\n## 已定案決策\n\n用 Postgres\n\n## 下一步\n\n1. 開 a.rs\n\n## 開放問題\n\n- 誰審?\n";
    let handoff = only("records/260302-queue-CONTEXT.md", text);
    assert_eq!(handoff.kind, Kind::Handoff);
    assert_eq!(
        shown(&handoff.content)[..6],
        [
            "title=佇列 CONTEXT",
            "scope=- 做佇列\n- 不做 UI",
            "done-when=測試全綠",
            "next=開 a.rs",
            "question=誰審?",
            "body=## 已定案決策\n\n用 Postgres"
        ]
    );
}

#[test]
fn rows_survive_pipes_blank_lines_and_placeholders() {
    let text = format!(
        "{HEADER}| {{{{YYYY-MM-DD}}}} | {{{{Chose X}}}} | {{{{Why}}}} | {{{{When (optional)}}}} |\n\n\
         | 2026-03-01 | Return `gone|unclear` | a \\| b<br>c `<br>` | — |\n\n\
         | 2026-03-01 | Three cells `x|y` | short |\n| 2026/3/2 | One ` tick | two ` ticks | later |\n"
    );
    let expected = [
        &["title=Return `gone|unclear`", "why=a | b\nc `<br>`"][..],
        &["title=Three cells `x|y`", "why=short"],
        &["title=One ` tick", "why=two ` ticks", "revisit=later"],
    ];
    assert_eq!(rows(&text), expected);
}

#[test]
fn only_the_bracket_prefix_supersedes_a_decision() {
    let text = format!(
        "{HEADER}| 2026-03-01 | [superseded→2026-03-04 by the queue] Poll | a | |\n| 2026-03-02 | 取代 cron, which is superseded | b | |\n"
    );
    let drafts = read("DECISIONS.md", &text).entries;
    assert_eq!((drafts[0].status, drafts[0].successor.as_deref()), (Status::Superseded, Some("2026-03-04")));
    assert_eq!(shown(&drafts[0].content), ["title=Poll", "why=a", "meta=superseded: 2026-03-04 by the queue"]);
    assert_eq!(drafts[1].status, Status::Active);
    assert_eq!(drafts[0].line_key, line_key("| 2026-03-01 | Poll | an older reason |"));
}

#[test]
fn decisions_may_be_a_list_or_headings_or_have_other_columns() {
    let forms = [
        "- 2026-03-01 | Poll | Simple\n",
        "2026-03-01 | Poll | Simple\n",
        "- **2026-03-01**: Poll — Simple\n",
        "## 2026-03-01\n\n* Poll\n  - Why: Simple\n",
        "## 2026年3月1日 — Poll\n\n**なぜ**：Simple\n",
        "| 为什么 | 决策 | 日期 |\n|:-|:-|:-|\n| Simple | Poll | March 1, 2026 |\n",
        "| Date | Choice made | Grounds |\n|-|-|-|\n| 2026-03-01 | Poll |\nSimple |\n",
    ];
    for text in forms {
        let decision = only("DECISIONS.md", text);
        assert_eq!(shown(&decision.content), ["title=Poll", "why=Simple"], "{text}");
        assert_eq!(decision.date, "2026-03-01".parse().ok(), "{text}");
    }
}

#[test]
fn what_has_no_place_is_kept_and_reported() {
    let reading = read("DECISIONS.md", &format!("{HEADER}| 01/02/2026 | Poll | a | b | extra |\n\nAsk ops first.\n"));
    assert_eq!(shown(&reading.entries[0].content)[3..], ["body=extra", "meta=date_note: 01/02/2026"]);
    assert_eq!(shown(&reading.entries[1].content), ["title=Ask ops first.", "tag=unplaced"]);
    assert_eq!(reading.notices.iter().map(|notice| notice.line).collect::<Vec<_>>(), [5, 5, 7]);
}

#[test]
fn traps_keep_qualifiers_comments_and_extra_labels() {
    let text = "<!-- 條目採 OKF 式慣例:可用 [[名稱]] 互連。 -->\n\n# 坑 Registry\n\n\
        ---\nname: {{kebab-case-slug}}\ntype: trap   # trap | gotcha\nstatus: active\ntags: [{{標籤}}]\n---\n\n**症狀**:{{看到什麼}}\n\n\
        ---\nname: cold-cache\ntype: gotcha  # trap | gotcha | constraint\nstatus: superseded  # false alarm\n\
        confidence: confirmed  # toggled\n     # twice\nretire_when: v2 ships\ndiscovered: 2026-03-01\n---\n\n\
        **[superseded — 假警報]**\n**症狀**：prints `{{a\nb}}`\n```\n---\nname: quoted\n---\n```\n**根因(推測)**:cache\n\
        **解法(未做)**:warm it\n**繞法**:retry\n**佐證**:[[260301-x]]\n- log\n\n**2026-03-02 更新**:still there\n\n---\n";
    let trap = only("TRAPS.md", text);
    let expected = [
        "title=cold-cache",
        "revisit=v2 ships",
        "type=gotcha",
        "symptom=prints `{{a\nb}}`\n```\n---\nname: quoted\n---\n```",
        "cause=(推測) cache",
        "confidence=confirmed",
        "fix=(未做) warm it\n**繞法**:retry",
        "evidence=[[260301-x]]\n- log\n\n**2026-03-02 更新**:still there",
        "body=**[superseded — 假警報]**",
        "meta=status_note: false alarm",
        "meta=confidence_note: toggled twice",
    ];
    assert_eq!(shown(&trap.content), expected);
    assert_eq!((trap.status, trap.successor, trap.line), (Status::Superseded, None, 15));
}

#[test]
fn a_trap_keeps_text_under_a_legend_and_keys_without_a_name() {
    let trap = only("TRAPS.md", "---\nname: a\ntype: gotcha # trap | gotcha\n  # more\n  only on CI\n---\n");
    assert_eq!(shown(&trap.content), ["title=a", "type=gotcha", "meta=type_note: only on CI"]);
    assert_eq!(shown(&only("TRAPS.md", "---\nname:\nseen: on CI\n---\n").content)[1..], ["meta=seen: on CI"]);
}

#[test]
fn a_trap_may_be_a_heading_with_plain_labels() {
    let drafts =
        read("TRAPS.md", "## one\nSymptom: a\nError: b\nCause: c\n\n## two\n- **Symptom:** d\n- **Fix:** e\n").entries;
    assert_eq!(shown(&drafts[0].content), ["title=one", "symptom=a\nError: b", "cause=c"]);
    assert_eq!(shown(&drafts[1].content), ["title=two", "symptom=d", "fix=e"]);
}

#[test]
fn a_state_is_read_through_edited_headings_and_drifting_lists() {
    let text = "\u{feff}---\r\nupdated: 2026-03-01\r\nlatest_record: (尚無)\r\nhealth: Yellow  # not deployed\r\n---\r\n\
        ## 📍 Where we are\r\n\r\nHalf way.\r\n\r\n## 進行中（等審查）\r\n\r\nIn order:\r\n\r\n- [x] schema\r\n- [ ] worker,\r\n  wrapped\r\n\r\n\
        - [ ] Nothing in progress; see next\r\n\r\n## 次の入口\r\n\r\n0. zero\r\n\r\n- one\r\n  - nested\r\n1. {{placeholder}}\r\n\r\n## Contacts\r\n\r\nops\r\n";
    let expected = [
        "state=Half way.",
        "health=yellow",
        "doing=worker,\nwrapped",
        "done=schema",
        "next=zero",
        "next=one\n- nested",
        "body=## Contacts\n\nops\n\nIn order:\n\nNothing in progress; see next",
        "meta=health_note: not deployed",
        "meta=heading: 進行中（等審查）",
    ];
    assert_eq!(shown(&only("STATE.md", text).content), expected);
}

#[test]
fn an_unfilled_template_is_no_entry() {
    let state = "---\nupdated: {{DATE}}\nhealth: green   # green | yellow | red\n---\n\n# 現在在哪\n\n{{一段話}}\n\n# 進行中\n\n- [ ] {{未完}}\n";
    let record = "---\nrecord_id: {{YYMMDD}}-{{slug}}\n---\n# {{Title}}\n\n**TL;DR**: {{Text}}\n\n## Commits\n\n{{a}}..{{b}} ({{c}})\n";
    for (file, text) in [("STATE.md", state), ("records/x.md", record), ("STATE.md", "")] {
        assert_eq!(read(file, text).entries, []);
    }
}

#[test]
fn plain_text_is_read_like_a_commit_message() {
    let cases = [
        (Kind::Decision, &["title=One\ntwo", "why=three"][..]),
        (Kind::Record, &["title=One", "summary=two\n\nthree"]),
        (Kind::Trap, &["title=One", "symptom=two\n\nthree"]),
        (Kind::Fact, &["title=One\ntwo\n\nthree"]),
        (Kind::State, &["state=One\ntwo\n\nthree"]),
        (Kind::Handoff, &["scope=One\ntwo\n\nthree"]),
    ];
    for (kind, expected) in cases {
        assert_eq!(shown(&entry(kind, "One\ntwo\n\nthree\n").unwrap()), expected);
    }
    assert_eq!(shown(&entry(Kind::Decision, "Poll\nWhy: simple\n").unwrap()), ["title=Poll", "why=simple"]);
    assert_eq!(
        shown(&entry(Kind::Decision, "| 2026-03-01 | Poll | simple | |\n").unwrap()),
        ["title=Poll", "why=simple"]
    );
}

#[test]
fn text_that_cannot_be_read_safely_is_refused_by_line() {
    assert_eq!(decode(b"fine\ncaf\xe9").unwrap_err().message, "line 2 is not UTF-8 text");
    assert_eq!(decode(b"\xff\xfea\0\r\0\n\0").unwrap(), "a\n");
    assert_eq!(entry(Kind::State, "a\n<<<<<<< HEAD\n").unwrap_err().message, "line 2 starts a merge conflict");
}

#[test]
fn colours_pasted_from_a_terminal_are_dropped() {
    assert_eq!(rows("\x1b[1;32m| 2026-03-01 | Poll | a\x1b[b |\x1b[0m\n"), [["title=Poll", "why=a\x1b[b"]]);
}

#[test]
fn a_field_given_in_very_many_parts_keeps_them_all() {
    let state = only("STATE.md", &format!("---\n{}", "state: v\n".repeat(20_000)));
    assert_eq!(state.content.all(Field::State), [["v"; 20_000].join("\n\n")]);
    assert_eq!(
        add_file(&mut ParsedFiles::default(), Kind::Fact, "", &"\n".repeat(MAX_LINES)).unwrap_err().message,
        "it is over the limit of 4000000 lines"
    );
}
