//! Go's syntax.

use super::Imported;
use super::reader::{Grammar, Reader, Step, slot, type_name};

pub static GRAMMAR: Grammar = Grammar {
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
    special,
};

fn special(reader: &mut Reader, trail: &[Step]) -> bool {
    let Step { node, kind, .. } = trail[trail.len() - 1];
    match (kind, trail) {
        ("package_clause", _) => {
            reader.outline.package = node.named_child(0).map_or("", |name| reader.text(name)).into()
        }
        ("import_spec", _) => {
            let module = node.child_by_field_name("path").map_or("", |path| reader.unquoted(path));
            match reader.field(node, "name").unwrap_or_default() {
                "." => reader.import(module, Imported::Everything, "", node),
                alias => reader.import(module, Imported::Module, alias, node),
            };
        }
        ("identifier", _) if reader.text(node) == "_" => {}
        ("field_identifier", [.., method, _]) if slot(trail) == ("method_declaration", "name") => {
            let receiver = method.node.child_by_field_name("receiver").and_then(|list| list.named_child(0));
            let owner = receiver.and_then(|receiver| reader.field(receiver, "type")).map_or("", type_name);
            reader.define(node, &trail[..trail.len() - 1], "method", owner);
        }
        // The key in `T{key: value}` is a field of `T`, unless `T` is a map or an array.
        ("identifier", [.., literal, _, _, element, _]) if element.field == "key" => {
            let owner = reader.field(literal.node, "type").unwrap_or_default();
            if owner.starts_with("map[") || owner.starts_with('[') {
                return false;
            }
            reader.mention(trail, vec![type_name(owner), "~", reader.text(node)], node);
        }
        _ => return false,
    }
    true
}
