//! Tells the walker how to outline Python.

use super::ImportedItem;
use super::walker::{Grammar, OutlineWalker, TrailNode, children, slot};

pub(crate) static GRAMMAR: Grammar = Grammar {
    names: &["identifier"],
    qualifiers: &[("attribute", "object", "attribute")],
    definitions: &[(("function_definition", "name"), "function"), (("class_definition", "name"), "class")],
    binders: &[
        ("assignment", "left"),
        ("for_statement", "left"),
        ("for_in_clause", "left"),
        ("named_expression", "name"),
        ("as_pattern_target", ""),
        ("parameters", ""),
        ("lambda_parameters", ""),
        ("typed_parameter", ""),
        ("default_parameter", "name"),
        ("typed_default_parameter", "name"),
    ],
    patterns: &[
        ("pattern_list", ""),
        ("tuple_pattern", ""),
        ("list_pattern", ""),
        ("list_splat_pattern", ""),
        ("dictionary_splat_pattern", ""),
    ],
    labels: &[("keyword_argument", "name")],
    scopes: &[
        "function_definition",
        "lambda",
        "list_comprehension",
        "set_comprehension",
        "dictionary_comprehension",
        "generator_expression",
    ],
    owners: &[("class_definition", "name")],
    visit_special,
};

fn visit_special(walker: &mut OutlineWalker, trail: &[TrailNode]) -> bool {
    let TrailNode { node, kind, .. } = trail[trail.len() - 1];
    match kind {
        "import_statement" | "import_from_statement" => import(walker, node),
        "future_import_statement" => {}
        "type_alias_statement" => {
            if let Some(name) = node.child_by_field_name("left") {
                let definition = walker.define(name, trail, "type", "");
                definition.name.truncate(definition.name.find('[').unwrap_or(definition.name.len()));
            }
            return false;
        }
        "call" => {
            let is_import = matches!(walker.field(node, "function"), Some("importlib.import_module" | "import_module"));
            let argument = node.child_by_field_name("arguments").and_then(|list| list.named_child(0));
            if let Some(module) = argument.filter(|argument| is_import && argument.kind() == "string") {
                walker.import(walker.unquoted(module), ImportedItem::Module, "", node);
            }
            return false;
        }
        "identifier" => {
            let name = walker.text(node);
            let is_module_hook = name == "__getattr__" && trail.len() == 3 && slot(trail).1 == "name";
            walker.outline.open |= is_module_hook || name == "globals";
            return false;
        }
        _ => return false,
    }
    true
}

fn import(walker: &mut OutlineWalker, statement: tree_sitter::Node) {
    let from = walker.field(statement, "module_name");
    for clause in children(statement).into_iter().skip(usize::from(from.is_some())) {
        let name = walker.field(clause, "name").unwrap_or(walker.text(clause));
        let alias = walker.field(clause, "alias");
        match (from, alias, name.split_once('.')) {
            (Some(module), ..) if name == "*" => walker.import(module, ImportedItem::Everything, "", clause),
            (Some(module), ..) => walker.import(module, ImportedItem::Name(name.into()), alias.unwrap_or(name), clause),
            // `import a.b` depends on `a.b` and binds `a`. Line 0 marks the binding as no dependency of its own.
            (None, None, Some((package, _))) => {
                walker.import(package, ImportedItem::Module, package, clause).line = 0;
                walker.import(name, ImportedItem::Module, "", clause)
            }
            (None, ..) => walker.import(name, ImportedItem::Module, alias.unwrap_or(name), clause),
        };
    }
}
