//! Tells the walker how to outline Go.

use super::ImportedItem;
use super::walker::{Grammar, OutlineWalker, TrailNode, slot, type_name};

pub(crate) static GRAMMAR: Grammar = Grammar {
    names: &["identifier", "type_identifier", "field_identifier", "package_identifier"],
    qualifiers: &[("selector_expression", "operand", "field"), ("qualified_type", "package", "name")],
    definitions: &[
        (("function_declaration", "name"), "function"),
        (("type_spec", "name"), "type"),
        (("type_alias", "name"), "type"),
        (("const_spec", "name"), "constant"),
        (("field_declaration", "name"), "field"),
        (("method_elem", "name"), "method"),
    ],
    binders: &[
        ("var_spec", "name"),
        ("short_var_declaration", "left"),
        ("range_clause", "left"),
        ("receive_statement", "left"),
        ("type_switch_statement", "alias"),
        ("parameter_declaration", "name"),
        ("variadic_parameter_declaration", "name"),
        ("type_parameter_declaration", "name"),
    ],
    patterns: &[("expression_list", "")],
    labels: &[],
    scopes: &[
        "function_declaration",
        "method_declaration",
        "func_literal",
        "function_type",
        "method_elem",
        "block",
        "if_statement",
        "for_statement",
        "type_switch_statement",
    ],
    owners: &[("type_spec", "name")],
    visit_special,
};

fn visit_special(walker: &mut OutlineWalker, trail: &[TrailNode]) -> bool {
    let TrailNode { node, kind, .. } = trail[trail.len() - 1];
    match (kind, trail) {
        ("package_clause", _) => {
            walker.outline.package = node.named_child(0).map_or("", |name| walker.text(name)).into()
        }
        ("import_spec", _) => {
            let module = node.child_by_field_name("path").map_or("", |path| walker.unquoted(path));
            match walker.field(node, "name").unwrap_or_default() {
                "." => walker.import(module, ImportedItem::Everything, "", node),
                alias => walker.import(module, ImportedItem::Module, alias, node),
            };
        }
        ("identifier", _) if walker.text(node) == "_" => {}
        ("field_identifier", [.., method, _]) if slot(trail) == ("method_declaration", "name") => {
            let receiver = method.node.child_by_field_name("receiver").and_then(|list| list.named_child(0));
            let owner = receiver.and_then(|receiver| walker.field(receiver, "type")).map_or("", type_name);
            walker.define(node, &trail[..trail.len() - 1], "method", owner);
        }
        // The key in `T{key: value}` is a field of `T`, unless `T` is a map or an array.
        ("identifier", [.., literal, _, _, element, _]) if element.field == "key" => {
            let owner = walker.field(literal.node, "type").unwrap_or_default();
            if owner.starts_with("map[") || owner.starts_with('[') {
                return false;
            }
            walker.mention(trail, vec![type_name(owner), "~", walker.text(node)], node);
        }
        _ => return false,
    }
    true
}
