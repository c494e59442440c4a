//! Walks a syntax tree to build an outline. A [`Grammar`] table for each language says which names are definitions,
//! which are local variables, and which are mentions.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;
use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

use super::types::{Definition, Import, ImportedItem, Mention, Outline};
use crate::entry::secrets;

const MAX_DEPTH: usize = 300;
const MAX_ALIASES: usize = 6;
const MAX_SIGNATURE_CHARS: usize = 140;
const PARSE_DEADLINE: Duration = Duration::from_secs(10);

/// A position in the tree: the parent node's kind, and the field that holds the child. The field is empty for a child
/// that has none.
type ChildSlot = (&'static str, &'static str);

/// Describes one language's tree-sitter nodes to the walker.
pub(crate) struct Grammar {
    /// Kinds of leaf that are names.
    pub names: &'static [&'static str],
    /// `a.b`, as the node's kind, the field of `a` and the field of `b`.
    pub qualifiers: &'static [(&'static str, &'static str, &'static str)],
    /// Where a name is defined, and what to call the definition.
    pub definitions: &'static [(ChildSlot, &'static str)],
    /// Where a name, or a pattern of names, is bound as a variable.
    pub binders: &'static [ChildSlot],
    /// What such a pattern is built from.
    pub patterns: &'static [ChildSlot],
    /// Where a name refers to nothing in scope, such as a keyword argument.
    pub labels: &'static [ChildSlot],
    /// Kinds that end the life of a local variable.
    pub scopes: &'static [&'static str],
    /// Kinds whose definitions are members, with the field that names their owner.
    pub owners: &'static [ChildSlot],
    /// Handles what the tables cannot express, mainly imports. Returns true if the node needs no further visiting.
    pub visit_special: fn(&mut OutlineWalker, &[TrailNode]) -> bool,
}

/// One node of a trail, which is the path from the root down to the node being visited.
#[derive(Clone, Copy)]
pub(crate) struct TrailNode<'t> {
    pub node: Node<'t>,
    pub kind: &'t str,
    /// The field of its parent that holds it.
    pub field: &'t str,
}

struct LocalVariable<'s> {
    /// The bytes of the source in which the variable is visible.
    live_range: Range<usize>,
    /// Its declared type or the call that makes its value, with that text's byte offset.
    type_source: Option<(&'s str, usize)>,
}

/// A mention as it was seen, before local variables are replaced in it.
struct RawMention<'s> {
    scope: String,
    path: Vec<&'s str>,
    at: usize,
    line: u32,
}

/// The state of one walk over one file.
pub(crate) struct OutlineWalker<'s> {
    pub outline: Outline,
    source: &'s str,
    grammar: &'static Grammar,
    parser: Parser,
    locals: FxHashMap<&'s str, Vec<LocalVariable<'s>>>,
    raw_mentions: Vec<RawMention<'s>>,
    /// While walking a macro's body: the scope around the macro, and how many macro bodies deep we are.
    enclosing: (String, usize),
}

pub(crate) fn read(syntax: &tree_sitter::Language, grammar: &'static Grammar, source: &str) -> Outline {
    let mut parser = Parser::new();
    parser.set_language(syntax).expect("the grammars are built with this version of tree-sitter");
    let mut walker = OutlineWalker {
        outline: Outline::default(),
        source,
        grammar,
        parser,
        locals: FxHashMap::default(),
        raw_mentions: Vec::new(),
        enclosing: Default::default(),
    };
    let tree = walker.parse();
    walker.outline.open = tree.as_ref().is_none_or(|tree| tree.root_node().has_error());
    if let Some(tree) = tree {
        walker.walk(&tree);
    }
    walker.finish()
}

pub(crate) fn line_of(node: Node) -> u32 {
    node.start_position().row as u32 + 1
}

pub(crate) fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).filter(|child| !child.is_extra()).collect()
}

/// The slot in which the last node of `trail` stands.
pub(crate) fn slot<'t>(trail: &[TrailNode<'t>]) -> (&'t str, &'t str) {
    match trail {
        [.., parent, child] => (parent.kind, child.field),
        _ => ("", ""),
    }
}

/// The name in a type as written: `&mut a::B<C>` gives `a::B`.
pub(crate) fn type_name(written: &str) -> &str {
    let bare = written.trim_start_matches([':', ' ', '*', '&']).trim_start_matches("mut ").trim_start_matches("dyn ");
    &bare[..bare.find(|c: char| !c.is_alphanumeric() && !"_.:".contains(c)).unwrap_or(bare.len())]
}

impl<'s> OutlineWalker<'s> {
    fn parse(&mut self) -> Option<Tree> {
        let started = Instant::now();
        let mut watch = |_: &ParseState| match started.elapsed() < PARSE_DEADLINE {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(()),
        };
        let bytes = self.source.as_bytes();
        let options = ParseOptions::new().progress_callback(&mut watch);
        self.parser.parse_with_options(&mut |at, _| bytes.get(at..).unwrap_or_default(), None, Some(options))
    }

    /// Parses and walks a range that the grammar left as tokens, such as a macro's body. Returns false if it is not
    /// valid code.
    pub(crate) fn walk_embedded(&mut self, range: tree_sitter::Range, trail: &[TrailNode]) -> bool {
        if self.enclosing.1 >= 4 || self.parser.set_included_ranges(&[range]).is_err() {
            return false;
        }
        let Some(tree) = self.parse().filter(|tree| !tree.root_node().has_error()) else { return false };
        let inner = (self.scope(trail), self.enclosing.1 + 1);
        let enclosing = std::mem::replace(&mut self.enclosing, inner);
        self.walk(&tree);
        self.enclosing = enclosing;
        true
    }

    fn walk(&mut self, tree: &Tree) {
        let mut cursor = tree.walk();
        let mut trail = Vec::new();
        loop {
            let node = cursor.node();
            if node.is_named() {
                trail.push(TrailNode { node, kind: node.kind(), field: cursor.field_name().unwrap_or_default() });
                if self.visit(&trail) && trail.len() < MAX_DEPTH && cursor.goto_first_child() {
                    continue;
                }
                trail.pop();
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return;
                }
                trail.pop();
            }
        }
    }

    /// Returns whether to go on to the node's children.
    fn visit(&mut self, trail: &[TrailNode]) -> bool {
        if (self.grammar.visit_special)(self, trail) {
            return false;
        }
        let is_name = self.grammar.names.contains(&trail[trail.len() - 1].kind);
        if is_name {
            self.visit_name(trail);
        }
        !is_name
    }

    fn visit_name(&mut self, trail: &[TrailNode]) {
        let grammar = self.grammar;
        let (node, here) = (trail[trail.len() - 1].node, slot(trail));
        if let Some((_, kind)) = grammar.definitions.iter().find(|(slot, _)| *slot == here) {
            return self.declare(node, &trail[..trail.len() - 1], kind, true);
        }
        let mut pattern = trail;
        while grammar.patterns.contains(&slot(pattern)) {
            pattern = &pattern[..pattern.len() - 1];
        }
        if grammar.binders.contains(&slot(pattern)) {
            return self.declare(node, &pattern[..pattern.len() - 1], "variable", false);
        }
        if grammar.labels.contains(&here) {
            return;
        }
        match grammar.qualifiers.iter().find(|(kind, _, tail)| (*kind, *tail) == here) {
            Some((_, head, _)) if self.starts_with_name(trail[trail.len() - 2].node.child_by_field_name(head)) => {}
            Some(_) => self.mention(trail, vec!["", self.text(node)], node),
            None => self.qualified_mention(trail),
        }
    }

    /// Whether the node is `a` or `a.b.c`, which is recorded whole from its first name.
    fn starts_with_name(&self, mut node: Option<Node>) -> bool {
        for _ in 0..MAX_DEPTH {
            let Some(current) = node else { break };
            match self.grammar.qualifiers.iter().find(|(kind, ..)| *kind == current.kind()) {
                Some((_, head, _)) => node = current.child_by_field_name(head),
                None => return self.grammar.names.contains(&current.kind()),
            }
        }
        false
    }

    fn qualified_mention(&mut self, trail: &[TrailNode]) {
        let node = trail[trail.len() - 1].node;
        let mut path = vec![self.text(node)];
        let mut enclosing = trail;
        while let Some((.., tail)) =
            self.grammar.qualifiers.iter().find(|(kind, head, _)| (*kind, *head) == slot(enclosing))
        {
            enclosing = &enclosing[..enclosing.len() - 1];
            path.extend(enclosing[enclosing.len() - 1].node.child_by_field_name(tail).map(|tail| self.text(tail)));
        }
        let is_module_path = slot(trail).1 == "path" && path[0] == "self";
        if matches!(path[0], "self" | "Self" | "this" | "cls") && !is_module_path {
            if path.len() == 1 {
                return;
            }
            let owner = trail.iter().rev().find_map(|step| self.owner_name(step));
            path.splice(..1, owner.map_or(vec![""], |owner| vec![owner, "~"]));
        }
        self.mention(trail, path, node);
    }

    fn owner_name(&self, step: &TrailNode) -> Option<&'s str> {
        let (_, field) = self.grammar.owners.iter().find(|(kind, _)| *kind == step.kind)?;
        type_name(self.field(step.node, field)?).rsplit(':').next()
    }

    /// Records `name`, introduced by the last node of `trail`, as a definition or, inside a scope, as a local.
    fn declare(&mut self, name: Node, trail: &[TrailNode], kind: &str, is_item: bool) {
        let grammar = self.grammar;
        let declaration = trail[trail.len() - 1].node;
        // A function's name belongs to the scope around it, and its parameters to its own.
        let around = &trail[..trail.len() - usize::from(is_item)];
        let is_boundary = |step: &&TrailNode| grammar.scopes.contains(&step.kind) || self.owner_name(step).is_some();
        match around.iter().rfind(is_boundary) {
            Some(scope) if grammar.scopes.contains(&scope.kind) => {
                // In `let a = a.b()` the second `a` is still the outer one.
                let value = ["value", "right"].iter().find_map(|field| declaration.child_by_field_name(field));
                let value = value.filter(|_| !is_item && declaration.kind() != "for_in_clause");
                let live_range = value.map_or(scope.node.start_byte(), |value| value.end_byte())..scope.node.end_byte();
                let declared = self.field(declaration, "type").filter(|_| !is_item).map(type_name);
                let type_source = declared
                    .or_else(|| self.constructor_of(value?))
                    .map(|type_source| (type_source, declaration.start_byte()));
                self.locals.entry(self.text(name)).or_default().push(LocalVariable { live_range, type_source });
            }
            owner => {
                let owner = owner.and_then(|step| self.owner_name(step)).unwrap_or_default();
                self.define(name, trail, if kind == "function" && !owner.is_empty() { "method" } else { kind }, owner);
            }
        }
    }

    /// The function or type in `a.b(…)`, `new A(…)` or `&A{…}`.
    fn constructor_of(&self, mut value: Node) -> Option<&'s str> {
        while matches!(value.kind(), "expression_list" | "unary_expression") && value.named_child_count() == 1 {
            value = value.named_child(0)?;
        }
        let written = ["function", "constructor", "type", "name"].iter().find_map(|field| self.field(value, field))?;
        (type_name(written) == written).then_some(written)
    }

    /// Adds a definition of `name`, whose declaration is the last node of `trail`.
    pub(crate) fn define(&mut self, name: Node, trail: &[TrailNode], kind: &str, owner: &str) -> &mut Definition {
        let declaration = trail[trail.len() - 1].node;
        let end = declaration.child_by_field_name("body").map_or(declaration.end_byte(), |body| body.start_byte());
        let start = declaration.start_byte().max(name.start_byte() - name.start_position().column);
        let head = self.source.get(start..end).unwrap_or_default();
        let head = if end == declaration.end_byte() { head.lines().next().unwrap_or_default() } else { head };
        let words = head.split_whitespace().flat_map(|word| word.chars().chain([' ']));
        // A constant's value may be a secret, which is masked before the cut can take its end off.
        let words: String = words.take(3 * MAX_SIGNATURE_CHARS).collect();
        let signature: String = secrets::mask(&words).chars().take(MAX_SIGNATURE_CHARS).collect();
        let yields = ["return_type", "result", "type"].iter().find_map(|field| self.field(declaration, field));
        let yields = yields.map(|written| type_name(written.trim_start_matches('('))).filter(|_| kind != "type");
        let definition = Definition {
            yields: yields.unwrap_or_default().replace("Self", owner).replace("::", "."),
            name: self.text(name).into(),
            kind: kind.into(),
            line: line_of(name),
            signature: signature.trim_end_matches([' ', ':', '{', ';']).into(),
            owner: owner.into(),
            scope: self.scope(&trail[..trail.len() - 1]),
            ..Definition::default()
        };
        self.outline.definitions.push_mut(definition)
    }

    pub(crate) fn import(&mut self, module: &str, item: ImportedItem, binding: &str, at: Node) -> &mut Import {
        let import =
            Import { module: module.into(), item, binding: binding.into(), line: line_of(at), ..Import::default() };
        self.outline.imports.push_mut(import)
    }

    pub(crate) fn mention(&mut self, trail: &[TrailNode], path: Vec<&'s str>, at: Node) {
        self.raw_mentions.push(RawMention { scope: self.scope(trail), path, at: at.start_byte(), line: line_of(at) });
    }

    /// The inline Rust modules that are open at the end of `trail`.
    pub(crate) fn scope(&self, trail: &[TrailNode]) -> String {
        let modules =
            trail.iter().filter(|step| step.kind == "mod_item").filter_map(|step| self.field(step.node, "name"));
        modules.fold(self.enclosing.0.clone(), |scope, name| crate::entry::path::join(&scope, name))
    }

    pub(crate) fn text(&self, node: Node) -> &'s str {
        self.source.get(node.byte_range()).unwrap_or_default().trim_start_matches("r#")
    }

    pub(crate) fn field(&self, node: Node, field: &str) -> Option<&'s str> {
        node.child_by_field_name(field).map(|child| self.text(child))
    }

    /// The contents of a string literal.
    pub(crate) fn unquoted(&self, node: Node) -> &'s str {
        self.text(node).trim_matches(['"', '\'', '`'])
    }

    /// Rewrites a path that starts with a local variable as [`Mention`] describes. Returns `None` for a bare variable.
    fn without_locals(&self, RawMention { path, at, .. }: &RawMention) -> Option<String> {
        let (mut path, mut at) = (path.join(".").replace("::", "."), *at);
        for _ in 0..MAX_ALIASES {
            let (head, members) = path.split_once('.').unwrap_or((&path, ""));
            let locals = self.locals.get(head).into_iter().flatten().filter(|local| local.live_range.contains(&at));
            let Some(local) = locals.max_by_key(|local| local.live_range.start).filter(|_| members != "!") else {
                break;
            };
            (path, at) = match local.type_source {
                _ if members.is_empty() => return None,
                Some((type_source, at)) if !type_source.is_empty() => {
                    (format!("{}.~.{members}", type_source.replace("::", ".")), at)
                }
                _ => (format!(".{members}"), at),
            };
        }
        Some(path)
    }

    fn finish(mut self) -> Outline {
        let mut lines: BTreeMap<(String, String), Vec<u32>> = BTreeMap::new();
        for mention in &self.raw_mentions {
            let Some(path) = self.without_locals(mention) else { continue };
            let seen = lines.entry((mention.scope.clone(), path)).or_default();
            if seen.last() != Some(&mention.line) {
                seen.push(mention.line);
            }
        }
        self.outline.mentions = lines.into_iter().map(|((scope, path), lines)| Mention(scope, path, lines)).collect();
        self.outline
    }
}
