//! Tells the walker how to outline JavaScript and TypeScript, with both ES modules and CommonJS.

use tree_sitter::Node;

use super::ImportedItem;
use super::walker::{Grammar, OutlineWalker, TrailNode, children};

pub(crate) static GRAMMAR: Grammar = Grammar {
    names: &[
        "identifier",
        "type_identifier",
        "property_identifier",
        "private_property_identifier",
        "shorthand_property_identifier",
        "shorthand_property_identifier_pattern",
        "this",
    ],
    qualifiers: &[
        ("member_expression", "object", "property"),
        ("nested_identifier", "object", "property"),
        ("nested_type_identifier", "module", "name"),
    ],
    definitions: &[
        (("function_declaration", "name"), "function"),
        (("generator_function_declaration", "name"), "function"),
        (("function_signature", "name"), "function"),
        (("class_declaration", "name"), "class"),
        (("abstract_class_declaration", "name"), "class"),
        (("interface_declaration", "name"), "interface"),
        (("type_alias_declaration", "name"), "type"),
        (("enum_declaration", "name"), "enum"),
        (("internal_module", "name"), "namespace"),
        (("method_definition", "name"), "method"),
        (("method_signature", "name"), "method"),
        (("abstract_method_signature", "name"), "method"),
        (("field_definition", "property"), "field"),
        (("public_field_definition", "name"), "field"),
    ],
    binders: &[
        ("variable_declarator", "name"),
        ("formal_parameters", ""),
        ("required_parameter", "pattern"),
        ("optional_parameter", "pattern"),
        ("arrow_function", "parameter"),
        ("catch_clause", "parameter"),
        ("for_in_statement", "left"),
    ],
    patterns: &[
        ("object_pattern", ""),
        ("array_pattern", ""),
        ("rest_pattern", ""),
        ("pair_pattern", "value"),
        ("assignment_pattern", "left"),
        ("object_assignment_pattern", "left"),
    ],
    labels: &[
        ("pair", "key"),
        ("pair_pattern", "key"),
        ("property_signature", "name"),
        ("jsx_attribute", ""),
        ("jsx_closing_element", "name"),
        ("enum_body", "name"),
        ("enum_assignment", "name"),
        ("type_parameter", "name"),
        ("function_expression", "name"),
    ],
    scopes: &[
        "statement_block",
        "function_declaration",
        "generator_function_declaration",
        "function_expression",
        "function_signature",
        "arrow_function",
        "method_definition",
        "method_signature",
        "abstract_method_signature",
        "call_signature",
        "construct_signature",
        "function_type",
        "constructor_type",
        "catch_clause",
        "for_statement",
        "for_in_statement",
    ],
    owners: &[
        ("class_declaration", "name"),
        ("abstract_class_declaration", "name"),
        ("class", "name"),
        ("interface_declaration", "name"),
        ("type_alias_declaration", "name"),
        ("variable_declarator", "name"),
    ],
    visit_special,
};

fn visit_special(walker: &mut OutlineWalker, trail: &[TrailNode]) -> bool {
    let TrailNode { node, kind, .. } = trail[trail.len() - 1];
    match kind {
        "import_statement" => import(walker, node),
        "export_statement" => return export(walker, node),
        "variable_declarator" => return bind_required(walker, node).is_some(),
        "assignment_expression" => {
            commonjs_export(walker, trail);
            return false;
        }
        "call_expression" => match required_module(walker, node) {
            Some(module) => drop(walker.import(module, ImportedItem::Module, "", node)),
            None => return false,
        },
        "comment" => {
            let directive = walker.text(node).strip_prefix("/// <reference path=");
            if let Some(path) = directive.and_then(|rest| rest.split(['"', '\'']).nth(1)) {
                walker.import(&format!("./{path}"), ImportedItem::Module, "", node);
            }
        }
        _ => return false,
    }
    true
}

fn import(walker: &mut OutlineWalker, statement: Node) {
    let clause = children(statement).into_iter().find(|child| child.kind().ends_with("_clause"));
    let source = statement.child_by_field_name("source").or_else(|| clause?.child_by_field_name("source"));
    let Some(module) = source.map(|source| walker.unquoted(source)) else { return };
    let before = walker.outline.imports.len();
    for part in clause.map(children).unwrap_or_default() {
        match part.kind() {
            "identifier" => drop(walker.import(module, ImportedItem::Name("default".into()), walker.text(part), part)),
            "namespace_import" => whole_module(walker, module, part, false),
            "named_imports" => specifiers(walker, module, part, false),
            _ => {}
        }
    }
    if walker.outline.imports.len() == before {
        walker.import(module, ImportedItem::Module, "", statement);
    }
}

fn whole_module(walker: &mut OutlineWalker, module: &str, clause: Node, outward: bool) {
    let binding = clause.named_child(0).map_or("", |name| walker.text(name));
    walker.import(module, ImportedItem::Module, binding, clause).outward = outward;
}

fn specifiers(walker: &mut OutlineWalker, module: &str, list: Node, outward: bool) {
    for specifier in children(list) {
        let Some(name) = walker.field(specifier, "name") else { continue };
        let binding = walker.field(specifier, "alias").unwrap_or(name);
        walker.import(module, ImportedItem::Name(name.into()), binding, specifier).outward = outward;
    }
}

/// Returns whether nothing is left to read in the statement.
fn export(walker: &mut OutlineWalker, statement: Node) -> bool {
    let module = statement.child_by_field_name("source").map_or("", |source| walker.unquoted(source));
    let parts: Vec<_> = statement.children(&mut statement.walk()).collect();
    let part = |kind: &str| parts.iter().copied().find(|part| part.kind() == kind);
    if let Some(list) = part("export_clause") {
        specifiers(walker, module, list, true);
    } else if let Some(clause) = part("namespace_export") {
        whole_module(walker, module, clause, true);
    } else if !module.is_empty() {
        walker.import(module, ImportedItem::Everything, "", statement).outward = true;
    } else {
        walker.outline.open |= part("=").is_some();
        if let Some(value) = part("default").or(part("=")).and_then(|keyword| keyword.next_named_sibling()) {
            export_as(walker, "default", value);
        }
        return false;
    }
    true
}

/// Records that `value` is exported as `exported`. Returns false if it is neither a named item nor another module.
fn export_as(walker: &mut OutlineWalker, exported: &str, value: Node) -> bool {
    let name = match value.kind() {
        "identifier" | "shorthand_property_identifier" => Some(value),
        kind if kind.ends_with("_declaration") => value.child_by_field_name("name"),
        _ => None,
    };
    let import = match (name, required_module(walker, value)) {
        (Some(name), _) => walker.import("", ImportedItem::Name(walker.text(name).into()), exported, name),
        (None, Some(module)) if exported == "default" => walker.import(module, ImportedItem::Everything, "", value),
        (None, Some(module)) => walker.import(module, ImportedItem::Module, exported, value),
        (None, None) => return false,
    };
    import.outward = true;
    true
}

/// Records the exports of `module.exports = …` and `exports.name = …`.
fn commonjs_export(walker: &mut OutlineWalker, trail: &[TrailNode]) -> Option<()> {
    let assignment = trail[trail.len() - 1].node;
    let (target, value) = (assignment.child_by_field_name("left")?, assignment.child_by_field_name("right")?);
    let exported = walker.text(target).trim_start_matches("module.").strip_prefix("exports")?;
    let members = match exported {
        "" if value.kind() == "object" => children(value),
        "" => {
            walker.outline.open = true;
            if !export_as(walker, "default", value) {
                let name = value.child_by_field_name("name")?;
                walker.define(name, trail, if value.kind() == "class" { "class" } else { "function" }, "");
                export_as(walker, "default", name);
            }
            return Some(());
        }
        _ if exported.rfind('.') == Some(0) => vec![assignment],
        _ => return None,
    };
    for member in members {
        walker.outline.open |= member.kind() == "spread_element";
        let (name, value) = match member.kind() {
            "assignment_expression" => (target.child_by_field_name("property")?, value),
            "pair" => (member.child_by_field_name("key")?, member.child_by_field_name("value")?),
            _ => continue,
        };
        if !export_as(walker, walker.unquoted(name), value) {
            let kind = if value.kind().contains("function") { "function" } else { "variable" };
            walker.define(name, &[TrailNode { node: member, kind: "", field: "" }], kind, "");
        }
    }
    Some(())
}

/// The module that `require("…")`, `import("…")` or `await import("…")` names.
fn required_module<'s>(walker: &OutlineWalker<'s>, expression: Node) -> Option<&'s str> {
    let call = if expression.kind() == "await_expression" { expression.named_child(0)? } else { expression };
    walker.field(call, "function").filter(|function| matches!(*function, "require" | "import"))?;
    let argument = *children(call.child_by_field_name("arguments")?).first()?;
    matches!(argument.kind(), "string" | "template_string").then(|| walker.unquoted(argument))
}

/// Records the imports of `const a = require("…")`, `const a = require("…").b` and `const { a, b: c } = require("…")`.
fn bind_required(walker: &mut OutlineWalker, declarator: Node) -> Option<()> {
    let (pattern, value) = (declarator.child_by_field_name("name")?, declarator.child_by_field_name("value")?);
    let member = walker.field(value, "property");
    let module = required_module(walker, value.child_by_field_name("object").unwrap_or(value))?;
    match (pattern.kind(), member) {
        ("identifier", Some(name)) => {
            walker.import(module, ImportedItem::Name(name.into()), walker.text(pattern), pattern);
        }
        ("identifier", None) => drop(walker.import(module, ImportedItem::Module, walker.text(pattern), pattern)),
        ("object_pattern", None) if pattern.named_child_count() > 0 => {
            for part in children(pattern) {
                let name = walker.field(part, "key").or(walker.field(part, "left")).unwrap_or(walker.text(part));
                let item =
                    if part.kind() == "rest_pattern" { ImportedItem::Module } else { ImportedItem::Name(name.into()) };
                walker.import(module, item, walker.field(part, "value").unwrap_or(name), part);
            }
        }
        _ => return None,
    }
    Some(())
}
