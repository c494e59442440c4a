//! The little of YAML that front matter needs: quoted values, and lists with commas.

/// The text without the quotes around it, if it has any.
pub(crate) fn unquote(text: &str) -> String {
    let inside = |open, close| text.strip_prefix(open)?.strip_suffix(close);
    let json = || text.starts_with('"').then(|| serde_json::from_str(text).ok())?;
    let single =
        || inside('\'', '\'').filter(|text| !text.replace("''", "").contains('\'')).map(|text| text.replace("''", "'"));
    let loose = || inside('"', '"').or(inside('“', '”')).filter(|text| !text.contains(['"', '“'])).map(str::to_owned);
    json().or_else(single).or_else(loose).unwrap_or_else(|| text.to_owned())
}

/// Splits at commas, but not within quotes or a glob's braces.
pub(crate) fn split_commas(text: &str) -> Vec<&str> {
    let (mut items, mut start, mut quote, mut depth, mut escaped, mut fresh) =
        (Vec::new(), 0, None, 0_usize, false, true);
    for (at, c) in text.char_indices() {
        match (quote, c) {
            (Some(_), _) if escaped => escaped = false,
            (Some('"'), '\\') => escaped = true,
            (Some(open), _) => quote = (c != open).then_some(open),
            (None, '"' | '\'') if fresh => quote = Some(c),
            (None, '{' | '(') => depth += 1,
            (None, '}' | ')') => depth = depth.saturating_sub(1),
            (None, ',' | '，' | '、') if depth == 0 => {
                items.push(&text[start..at]);
                (start, fresh) = (at + c.len_utf8(), true);
                continue;
            }
            _ => {}
        }
        fresh &= c.is_whitespace();
    }
    items.push(&text[start..]);
    items
}
