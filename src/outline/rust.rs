//! Tells the walker how to outline Rust, including the items and paths inside macro calls.

use tree_sitter::Node;

use super::ImportedItem;
use super::walker::{Grammar, OutlineWalker, TrailNode, children, slot};

const MAX_USE_NESTING: usize = 32;

pub(crate) static GRAMMAR: Grammar = Grammar {
    names: &[
        "identifier",
        "type_identifier",
        "field_identifier",
        "shorthand_field_identifier",
        "self",
        "super",
        "crate",
    ],
    qualifiers: &[
        ("scoped_identifier", "path", "name"),
        ("scoped_type_identifier", "path", "name"),
        ("field_expression", "value", "field"),
    ],
    definitions: &[
        (("function_item", "name"), "function"),
        (("function_signature_item", "name"), "function"),
        (("struct_item", "name"), "struct"),
        (("enum_item", "name"), "enum"),
        (("union_item", "name"), "union"),
        (("trait_item", "name"), "trait"),
        (("type_item", "name"), "type"),
        (("associated_type", "name"), "type"),
        (("const_item", "name"), "constant"),
        (("static_item", "name"), "static"),
        (("enum_variant", "name"), "variant"),
        (("field_declaration", "name"), "field"),
    ],
    binders: &[
        ("let_declaration", "pattern"),
        ("let_condition", "pattern"),
        ("for_expression", "pattern"),
        ("parameter", "pattern"),
        ("closure_parameters", ""),
        ("match_pattern", ""),
    ],
    patterns: &[
        ("tuple_pattern", ""),
        ("tuple_struct_pattern", ""),
        ("struct_pattern", ""),
        ("field_pattern", "name"),
        ("field_pattern", "pattern"),
        ("slice_pattern", ""),
        ("ref_pattern", ""),
        ("mut_pattern", ""),
        ("reference_pattern", ""),
        ("captured_pattern", ""),
        ("or_pattern", ""),
    ],
    labels: &[("field_initializer", "field"), ("type_parameter", "name"), ("type_binding", "name"), ("attribute", "")],
    scopes: &[
        "function_item",
        "function_signature_item",
        "function_type",
        "closure_expression",
        "block",
        "match_arm",
        "for_expression",
        "if_expression",
        "while_expression",
    ],
    owners: &[("impl_item", "type"), ("trait_item", "name"), ("struct_item", "name"), ("enum_item", "name")],
    visit_special,
};

fn visit_special(walker: &mut OutlineWalker, trail: &[TrailNode]) -> bool {
    let TrailNode { node, kind, .. } = trail[trail.len() - 1];
    match kind {
        "use_declaration" | "extern_crate_declaration" => {
            let first = walker.outline.imports.len();
            match (node.child_by_field_name("argument"), walker.field(node, "name"), walker.field(node, "alias")) {
                (Some(tree), ..) => use_tree(walker, tree, &[]),
                (None, Some(name), Some(alias)) => drop(walker.import(name, ImportedItem::Module, alias, node)),
                _ => {}
            }
            let scope = walker.scope(trail);
            walker.outline.imports[first..].iter_mut().for_each(|import| import.scope.clone_from(&scope));
        }
        "identifier" if matches!(slot(trail), ("mod_item" | "macro_definition", "name")) => {
            let TrailNode { node: item, kind, .. } = trail[trail.len() - 2];
            let path = attribute(walker, item, "path").and_then(|path| path.child_by_field_name("value"));
            let is_in_a_file = kind == "mod_item" && item.child_by_field_name("body").is_none();
            let file = is_in_a_file.then(|| path.map_or("", |path| walker.unquoted(path)).into());
            let shares_macros =
                ["macro_use", "macro_export"].iter().any(|name| attribute(walker, item, name).is_some());
            let defined =
                walker.define(node, &trail[..trail.len() - 1], if kind == "mod_item" { "module" } else { "macro" }, "");
            (defined.file, defined.shares_macros) = (file, shares_macros);
        }
        // By convention a capital in a pattern is a constant or a variant, and binds nothing.
        "identifier" if slot(trail).0.ends_with("_pattern") && walker.text(node).starts_with(char::is_uppercase) => {
            walker.mention(trail, vec![walker.text(node)], node);
        }
        "macro_invocation" => {
            let is_item = !trail.iter().any(|step| GRAMMAR.scopes.contains(&step.kind));
            walker.outline.open |= is_item;
            if let Some(name) = node.child_by_field_name("macro") {
                let mut path: Vec<_> = walker.text(name).split("::").collect();
                path.push("!");
                walker.mention(trail, path, name);
            }
            return is_item && inside_braces(node).is_some_and(|range| walker.walk_embedded(range, trail));
        }
        "identifier" | "scoped_identifier" if slot(trail) == ("macro_invocation", "macro") => {}
        "token_tree" | "token_repetition" => {
            paths_in_tokens(walker, trail);
            return false;
        }
        "visibility_modifier" | "lifetime" | "label" | "token_tree_pattern" => {}
        _ => return matches!(slot(trail).0, "token_tree" | "token_repetition"),
    }
    true
}

/// The range between the braces of `name! { … }`.
fn inside_braces(call: Node) -> Option<tree_sitter::Range> {
    let tokens = children(call).pop()?;
    let (open, close) = (tokens.child(0).filter(|open| open.kind() == "{")?, tokens.child(tokens.child_count() - 1)?);
    (open.end_byte() < close.start_byte()).then(|| tree_sitter::Range {
        start_byte: open.end_byte(),
        end_byte: close.start_byte(),
        start_point: open.end_position(),
        end_point: close.start_position(),
    })
}

/// The attribute called `name` on an item.
fn attribute<'t>(walker: &OutlineWalker, item: Node<'t>, name: &str) -> Option<Node<'t>> {
    std::iter::successors(item.prev_named_sibling(), Node::prev_named_sibling)
        .take_while(|sibling| sibling.kind() == "attribute_item" || sibling.is_extra())
        .filter_map(|item| item.named_child(0))
        .find(|attribute| attribute.named_child(0).is_some_and(|path| walker.text(path) == name))
}

/// Adds an import for each leaf of a `use` tree.
fn use_tree<'s>(walker: &mut OutlineWalker<'s>, tree: Node, prefix: &[&'s str]) {
    let written = match tree.kind() {
        "use_list" => None,
        "scoped_use_list" | "use_as_clause" => tree.child_by_field_name("path"),
        "use_wildcard" => tree.named_child(0),
        _ => Some(tree),
    };
    let segments = written.map_or("", |path| walker.text(path)).split("::");
    let mut path = prefix.to_vec();
    path.extend(segments.map(|segment| segment.trim().trim_start_matches("r#")).filter(|segment| !segment.is_empty()));
    match tree.kind() {
        "use_list" | "scoped_use_list" if path.len() < MAX_USE_NESTING => {
            let branches = children(tree.child_by_field_name("list").unwrap_or(tree));
            branches
                .into_iter()
                .filter(|branch| branch.kind() != "use_list")
                .for_each(|branch| use_tree(walker, branch, &path));
        }
        "use_wildcard" => drop(walker.import(&path.join("."), ImportedItem::Everything, "", tree)),
        _ => {
            let names_module = path.len() == 1 || path.pop_if(|last| *last == "self").is_some();
            let Some((last, module)) = path.split_last() else { return };
            let binding = walker.field(tree, "alias").unwrap_or(last);
            match names_module {
                true => walker.import(&path.join("."), ImportedItem::Module, binding, tree),
                false => walker.import(&module.join("."), ImportedItem::Name((*last).into()), binding, tree),
            };
        }
    }
}

/// A macro's arguments are bare tokens, so `a::b` and `a.b` are put together again here.
fn paths_in_tokens(walker: &mut OutlineWalker, trail: &[TrailNode]) {
    let tree = trail[trail.len() - 1].node;
    let tokens: Vec<_> = tree.children(&mut tree.walk()).collect();
    let is_name = |at: usize| {
        tokens.get(at).is_some_and(|token| GRAMMAR.names.contains(&token.kind()) || token.kind() == "metavariable")
    };
    let kind = |at: usize| tokens.get(at).map_or("", Node::kind);
    let mut at = 0;
    while at < tokens.len() {
        let start = at;
        at += 1;
        if !is_name(start) || matches!(kind(at), ":" | "=") {
            continue;
        }
        let mut path = match walker.text(tokens[start]) {
            "$crate" => vec!["crate"],
            "self" if kind(at) != "::" => vec![""],
            "Self" => vec![""],
            name if start > 0 && kind(start - 1) == "." => vec!["", name],
            name => vec![name],
        };
        while matches!(kind(at), "::" | ".") && is_name(at + 1) {
            path.push(walker.text(tokens[at + 1]));
            at += 2;
        }
        path.extend((kind(at) == "!").then_some("!"));
        walker.mention(trail, path, tokens[start]);
    }
}
