//! Converts stored Markdown to HTML that can load nothing and run nothing.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd, html};

/// Deeper quotes and lists are flattened, because browsers handle extreme nesting by moving elements out of their card.
const MAX_DEPTH: usize = 40;

/// Converts text that may have paragraphs, lists and tables.
pub(crate) fn block(markdown: &str) -> String {
    to_html(safe_events(markdown))
}

/// Emphasis and code only, for a line that is already inside a link or a heading.
pub(crate) fn inline(markdown: &str) -> String {
    let is_inline = |tag: TagEnd| matches!(tag, TagEnd::Emphasis | TagEnd::Strong);
    to_html(safe_events(markdown).filter(|event| match event {
        Event::Start(tag) => is_inline(tag.to_end()),
        Event::End(tag) => is_inline(*tag),
        other => matches!(other, Event::Text(_) | Event::Code(_)),
    }))
}

fn to_html<'a>(events: impl Iterator<Item = Event<'a>>) -> String {
    let mut out = String::new();
    html::push_html(&mut out, events);
    out
}

/// HTML becomes text, an image becomes a link, and only links to the web stay links.
fn safe_events(markdown: &str) -> impl Iterator<Item = Event<'_>> {
    // For each open element, the event to emit when it ends.
    let mut open: Vec<Option<Event>> = Vec::new();
    let events = Parser::new_ext(markdown, Options::ENABLE_TABLES).into_offset_iter();
    events.filter_map(move |(event, at)| match event {
        Event::Html(text) | Event::InlineHtml(text) => Some(Event::Text(text)),
        Event::SoftBreak => Some(Event::HardBreak),
        // In these entries an underscore is far more often part of a name like `__init__.py` than emphasis.
        Event::Start(tag @ (Tag::Emphasis | Tag::Strong)) if markdown[at.start..].starts_with('_') => {
            open.push_mut(Some(Event::Text(if tag == Tag::Strong { "__" } else { "_" }.into()))).clone()
        }
        Event::Start(tag) => {
            let tag = match tag {
                _ if open.len() >= MAX_DEPTH => None,
                Tag::HtmlBlock | Tag::CodeBlock(_) => Some(Tag::CodeBlock(CodeBlockKind::Indented)),
                // Alignment would be written as a style attribute, which the page's policy forbids.
                Tag::Table(_) => Some(Tag::Table(Vec::new())),
                Tag::Link { link_type, dest_url, title, id } | Tag::Image { link_type, dest_url, title, id } => {
                    let is_web = dest_url.starts_with("https://") || dest_url.starts_with("http://");
                    is_web.then_some(Tag::Link { link_type, dest_url, title, id })
                }
                other => Some(other),
            };
            open.push(tag.as_ref().map(|tag| Event::End(tag.to_end())));
            tag.map(Event::Start)
        }
        Event::End(_) => open.pop().flatten(),
        other => Some(other),
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const PIECES: &[&str] = &[
        "<script>",
        "<img src=x>",
        "<!--",
        "![a](https://example.com/a)",
        "[a](javascript:b)",
        "<javascript:b>",
        "\n",
        "\n\n",
        "```",
        "\"",
        "> ",
        "- ",
        "|a|\n|:-|\n",
        "[",
        "](",
        ")",
        "*",
    ];

    #[test]
    fn code_that_looks_like_markup_keeps_its_characters() {
        assert_eq!(
            inline("Keep __init__.py and Vec<T> **small**"),
            "Keep __init__.py and Vec&lt;T&gt; <strong>small</strong>"
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(7), ..Default::default() })]
        #[test]
        fn nothing_stored_can_load_or_run(pieces in prop::collection::vec(prop::sample::select(PIECES), 0..24)) {
            for html in [block(&pieces.concat()), inline(&pieces.concat())] {
                let rest = html.replace("<a href=\"https://", "");
                prop_assert!(["<script", "<img", "<!--", "<a ", " style="].iter().all(|tag| !rest.contains(tag)), "{html}");
            }
        }
    }
}
