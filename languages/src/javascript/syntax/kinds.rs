//! What each of tree-sitter's nodes is in the common tree, and what its parts are to it.

use tree_sitter::Node as Raw;

use crate::tree::{Kind, Manner, Role};

pub fn has(raw: Raw, kind: &str) -> bool {
    raw.children(&mut raw.walk()).any(|child| child.kind() == kind)
}

pub fn is_function(kind: &str) -> bool {
    matches!(kind, "function_expression" | "generator_function" | "arrow_function" | "method_definition")
        || kind.ends_with("function_declaration")
}

pub fn kind_of(raw: Raw, text: &str) -> Kind {
    let operator = || raw.child_by_field_name("operator").map_or("", |it| &text[it.byte_range()]);
    match raw.kind() {
        _ if !raw.is_named() => Kind::Operator,
        "program" => Kind::File,
        "class" | "class_declaration" | "abstract_class_declaration" => Kind::Class,
        "function_declaration" | "generator_function_declaration" | "method_definition" | "function_signature" => {
            Kind::Function
        }
        "function_expression"
        | "generator_function"
        | "arrow_function"
        | "class_static_block"
        | "internal_module"
        | "module" => Kind::Lambda,
        "function_type"
        | "constructor_type"
        | "call_signature"
        | "construct_signature"
        | "method_signature"
        | "abstract_method_signature" => Kind::Lambda,
        "statement_block" | "class_body" | "switch_body" => Kind::Block,
        "expression_statement"
        | "lexical_declaration"
        | "variable_declaration"
        | "using_declaration"
        | "export_statement" => Kind::Statement,
        "assignment_expression" | "variable_declarator" | "field_definition" | "public_field_definition" => {
            Kind::Assign
        }
        "augmented_assignment_expression" | "update_expression" => Kind::Update,
        "unary_expression" => match operator() {
            "!" => Kind::Not,
            "delete" => Kind::Delete,
            "-" if raw.child(1).is_some_and(|it| it.kind() == "number" && it.start_byte() == raw.start_byte() + 1) => {
                Kind::Number
            }
            _ => Kind::Arithmetic,
        },
        "binary_expression" => match operator() {
            "&&" | "||" | "??" => Kind::Logic,
            "==" | "!=" | "===" | "!==" | "<" | "<=" | ">" | ">=" | "in" | "instanceof" => Kind::Compare,
            _ => Kind::Arithmetic,
        },
        // Like an operator of logic, it needs parentheses wherever it goes.
        "sequence_expression" => Kind::Logic,
        "if_statement" | "ternary_expression" => Kind::If,
        "for_statement" | "for_in_statement" => Kind::ForEach,
        "while_statement" | "do_statement" => Kind::While,
        "try_statement" => Kind::Try,
        "catch_clause" => Kind::Handler,
        "with_statement" => Kind::With,
        "switch_statement" => Kind::Switch,
        "switch_case" | "switch_default" => Kind::Case,
        "return_statement" => Kind::Return,
        "throw_statement" => Kind::Raise,
        _ if raw.child_by_field_name("label").is_some() => Kind::Goto,
        "break_statement" => Kind::Break,
        "continue_statement" => Kind::Continue,
        "empty_statement" => Kind::Pass,
        "yield_expression" => Kind::Yield,
        "await_expression" => Kind::Await,
        "call_expression" | "new_expression" => Kind::Call,
        "member_expression" | "nested_type_identifier" | "nested_identifier" => Kind::Member,
        "subscript_expression" => Kind::Index,
        "array" | "array_pattern" => Kind::List,
        "object" | "object_pattern" => Kind::Map,
        "pair" | "pair_pattern" => Kind::Pair,
        "spread_element" | "rest_pattern" => Kind::Spread,
        "number" => Kind::Number,
        "string" | "string_fragment" => Kind::Text,
        "template_string" => Kind::Template,
        "true" | "false" | "null" | "undefined" => Kind::Flag,
        _ => Kind::Other,
    }
}

pub fn role_of(parent: Raw, kind: Kind, field: &str, part: Raw, text: &str) -> Role {
    let is_type_name = || {
        let sides = ["left", "right"].into_iter().filter_map(|it| parent.child_by_field_name(it));
        part.kind() == "string" && { sides }
            .any(|it| it.kind() == "unary_expression" && text[it.byte_range()].starts_with("typeof"))
    };
    match (kind, field, part.kind()) {
        (_, _, "decorator") => Role::Decorator,
        (_, _, "class_heritage") => Role::Base,
        (_, _, "type_parameters" | "type_arguments") => Role::TypeParameters,
        (_, "type" | "return_type", _) => Role::Annotation,
        (Kind::Other, ..) => match parent.kind() {
            "interface_declaration" | "type_alias_declaration" | "enum_declaration" | "ambient_declaration"
                if field != "name" =>
            {
                Role::Annotation
            }
            "as_expression" | "satisfies_expression" if part.prev_named_sibling().is_some() => Role::Annotation,
            "jsx_attribute" if part.kind() == "string" => Role::Export,
            _ if field == "left" => Role::Target,
            _ => Role::Part,
        },
        (Kind::Compare, ..) if is_type_name() => Role::Export,
        (Kind::Call, "function" | "constructor", _) => Role::Callee,
        (Kind::Call, ..) => Role::Argument,
        (_, "body" | "consequence", _) => Role::Body,
        (_, "alternative", _) => Role::Otherwise,
        (_, "finalizer", _) => Role::Finally,
        (_, "condition", _) => Role::Condition,
        (_, "operator", _) => Role::Part,
        (
            Kind::Assign | Kind::Update | Kind::ForEach | Kind::Delete | Kind::Handler,
            "left" | "name" | "property" | "argument" | "parameter",
            _,
        ) => Role::Target,
        (Kind::Member, "object" | "module", _) | (Kind::Index, "object", _) => Role::Object,
        (Kind::Member, ..) | (Kind::Class | Kind::Function, "name", _) => Role::Name,
        (Kind::Index, ..) | (Kind::Pair, "key", _) => Role::Key,
        (Kind::Assign | Kind::Update | Kind::ForEach | Kind::Pair | Kind::Switch, "right" | "value", _) => Role::Value,
        (Kind::Return | Kind::Raise | Kind::Yield | Kind::Spread, ..) => Role::Value,
        _ => Role::Part,
    }
}

pub fn manners_of(raw: Raw, kind: Kind, text: &str) -> Vec<Manner> {
    if !matches!(
        kind,
        Kind::Function | Kind::Lambda | Kind::Assign | Kind::Statement | Kind::Call | Kind::Switch | Kind::ForEach
    ) {
        return Vec::new();
    }
    let manner = |part: Raw| match part.kind() {
        "async" | "await" => Some(Manner::Async),
        "static" => Some(Manner::Static),
        "get" | "set" => Some(Manner::Property),
        "const" => Some(Manner::Fixed),
        "using" => Some(Manner::Scoped),
        "new" => Some(Manner::Builds),
        "switch" => Some(Manner::Breakable),
        "=>" => Some(Manner::Borrowing),
        "*" => Some(Manner::Lazy),
        "accessibility_modifier" if &text[part.byte_range()] != "public" => Some(Manner::Private),
        _ => None,
    };
    let is_abstract = matches!(kind, Kind::Function | Kind::Lambda) && raw.child_by_field_name("body").is_none();
    raw.children(&mut raw.walk()).filter_map(manner).chain(is_abstract.then_some(Manner::Abstract)).collect()
}
