//! Imports and exports: those of the language, and a `require` whose result is named or taken apart.

use tree_sitter::Node as Raw;

use super::{Child, Item, Lowering, Mode};
use crate::javascript::syntax::kinds::has;
use crate::tree::{Import, Kind, Manner, NodeId, Role, Takes};

/// The last is that of the written tests.
const LOADERS: [&str; 3] = ["require", "import", "loadScript"];

impl Lowering<'_> {
    pub(super) fn module_statement<'t>(&mut self, item: Item<'t>, children: Vec<Child<'t>>) -> Vec<Item<'t>> {
        let (raw, is_default) = (item.raw, has(item.raw, "default"));
        if let [("declaration", declaration)] = children[..] {
            return vec![Item {
                raw: declaration,
                whole: Some(raw),
                marks: if is_default { &[] } else { &[Manner::Exported] },
                ..item
            }];
        }
        let source = raw.child_by_field_name("source");
        let is_import = raw.kind() == "import_statement";
        let parent = self.add(item, if is_import || source.is_some() { Kind::Import } else { Kind::Statement });
        let inner = Item { whole: None, parent, role: Role::Value, ..item };
        if !is_import && source.is_none() && !has(raw, "export_clause") {
            let marks = |field| if field == "declaration" && !is_default { &[Manner::Exported][..] } else { &[] };
            return children.into_iter().map(|(field, raw)| Item { raw, marks: marks(field), ..inner }).collect();
        }
        let source = source.or_else(|| children.first()?.1.child_by_field_name("source"));
        let module = source.map_or("", |it| self.text[it.byte_range()].trim_matches(['"', '\'']));
        let mut pending: Vec<Raw> = children.iter().rev().map(|it| it.1).collect();
        while let Some(part) = pending.pop() {
            match (part.kind(), part.child_by_field_name("name"), part.child_by_field_name("alias")) {
                ("import_specifier", Some(name), alias) => {
                    self.bind(inner, module, Some(name), alias.unwrap_or(name), &[Manner::Listed])
                }
                ("identifier", ..) if is_import => {
                    let is_default = part.parent().is_some_and(|it| it.kind() == "import_clause");
                    self.bind(inner, module, None, part, if is_default { &[Manner::Listed] } else { &[] });
                }
                ("export_specifier", Some(name), alias) if source.is_none() => {
                    let id = self.identifier(Item { raw: name, role: Role::Part, ..inner });
                    self.tree.manners.extend(
                        [(id, Manner::Listed)].into_iter().chain(alias.is_none().then_some((id, Manner::Shorthand))),
                    );
                    alias.into_iter().for_each(|raw| _ = self.add(Item { raw, role: Role::Key, ..inner }, Kind::Label));
                }
                ("identifier", ..) => _ = self.add(Item { raw: part, role: Role::Key, ..inner }, Kind::Label),
                ("string", ..) => _ = self.add(Item { raw: part, role: Role::Export, ..inner }, Kind::Text),
                _ => pending.extend(self.children(part).into_iter().rev().map(|it| it.1)),
            }
        }
        Vec::new()
    }

    /// `const a = require("x")`, or `const { a, b: c } = require("x")`.
    pub(super) fn required<'t>(&mut self, item: Item<'t>) -> Option<Vec<Item<'t>>> {
        let declarator = Some(item.raw)
            .filter(|it| it.kind() == "variable_declarator" && it.child_by_field_name("type").is_none())?;
        let (target, value) = (declarator.child_by_field_name("name")?, declarator.child_by_field_name("value")?);
        let call = if value.kind() == "await_expression" { value.named_child(0)? } else { value };
        let loader = &self.text[call.child_by_field_name("function")?.byte_range()];
        let path = call.child_by_field_name("arguments")?.named_child(0).filter(|it| it.kind() == "string")?;
        if !LOADERS.contains(&loader) || loader == "import" && call == value {
            return None;
        }
        let taken = |(_, part): Child<'t>| match (
            part.kind(),
            part.child_by_field_name("key").zip(part.child_by_field_name("value")),
        ) {
            ("shorthand_property_identifier_pattern", _) => Some((Some(part), part)),
            (_, Some((key, name))) if key.kind() == "property_identifier" && name.kind() == "identifier" => {
                Some((Some(key), name))
            }
            _ => None,
        };
        let names: Vec<_> = match target.kind() {
            "identifier" => vec![(None, target)],
            "object_pattern" => self.children(target).into_iter().map(taken).collect::<Option<_>>()?,
            _ => return None,
        };
        let inner = Item { whole: None, parent: self.add(item, Kind::Import), ..item };
        let module = self.text[path.byte_range()].trim_matches(['"', '\'']);
        names.into_iter().for_each(|(key, name)| self.bind(inner, module, key, name, item.marks));
        Some(vec![Item { raw: value, role: Role::Value, mode: Mode::Load, marks: &[], ..inner }])
    }

    /// Without a key, the name stands for the whole module.
    fn bind(&mut self, inner: Item, module: &str, key: Option<Raw>, name: Raw, marks: &'static [Manner]) {
        let label: Option<NodeId> =
            key.filter(|it| *it != name).map(|raw| self.add(Item { raw, role: Role::Key, ..inner }, Kind::Label));
        let mode = if inner.mode == Mode::Load { Mode::Declare(inner.scope) } else { inner.mode };
        let bound = self.identifier(Item { raw: name, role: Role::Target, mode, marks, ..inner });
        self.tree.manners.extend((key == Some(name)).then_some((bound, Manner::Shorthand)));
        let takes = key.map_or(Takes::Module, |_| Takes::Member(label.unwrap_or(bound)));
        self.tree.imports.push(Import { module: module.into(), bound, takes });
    }
}
