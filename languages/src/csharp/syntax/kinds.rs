//! What each of tree-sitter's C# nodes is in the common tree, and what its parts are to it.

use tree_sitter::Node as Raw;

use crate::tree::{Kind, Manner, Role};

pub fn has(raw: Raw, kind: &str) -> bool {
    raw.children(&mut raw.walk()).any(|child| child.kind() == kind)
}

pub fn kind_of(raw: Raw, text: &str) -> Kind {
    let field = |name| raw.child_by_field_name(name).map_or("", |it| &text[it.byte_range()]);
    match raw.kind() {
        _ if !raw.is_named() => Kind::Operator,
        "compilation_unit" => Kind::File,
        "class_declaration"
        | "struct_declaration"
        | "record_declaration"
        | "interface_declaration"
        | "enum_declaration"
        | "union_declaration"
        | "delegate_declaration" => Kind::Class,
        "property_declaration" if !has_code(raw) => Kind::Assign,
        "method_declaration"
        | "constructor_declaration"
        | "destructor_declaration"
        | "operator_declaration"
        | "conversion_operator_declaration"
        | "property_declaration"
        | "indexer_declaration"
        | "event_declaration"
        | "local_function_statement" => Kind::Function,
        "lambda_expression" | "anonymous_method_expression" => Kind::Lambda,
        "query_expression" => Kind::Comprehension,
        "block"
        | "declaration_list"
        | "enum_member_declaration_list"
        | "switch_body"
        | "accessor_list"
        | "extension_body" => Kind::Block,
        "using_directive" | "extern_alias_directive" => Kind::Import,
        "expression_statement" | "field_declaration" | "event_field_declaration" | "local_declaration_statement" => {
            Kind::Statement
        }
        "assignment_expression" if field("operator") != "=" => Kind::Update,
        "assignment_expression" | "variable_declarator" | "enum_member_declaration" => Kind::Assign,
        "prefix_unary_expression" | "postfix_unary_expression" if has(raw, "++") || has(raw, "--") => Kind::Update,
        "prefix_unary_expression" if has(raw, "!") => Kind::Not,
        "prefix_unary_expression" if is_negative_number(raw) => Kind::Number,
        "prefix_unary_expression" => Kind::Arithmetic,
        "binary_expression" => match field("operator") {
            "&&" | "||" | "??" => Kind::Logic,
            "==" | "!=" | "<" | "<=" | ">" | ">=" => Kind::Compare,
            _ => Kind::Arithmetic,
        },
        "is_expression" | "is_pattern_expression" => Kind::Compare,
        "if_statement" | "conditional_expression" | "where_clause" => Kind::If,
        "foreach_statement" | "for_statement" | "from_clause" => Kind::ForEach,
        "while_statement" | "do_statement" => Kind::While,
        "try_statement" => Kind::Try,
        "catch_clause" => Kind::Handler,
        "using_statement" | "lock_statement" | "fixed_statement" => Kind::With,
        "catch_declaration" | "declaration_expression" | "declaration_pattern" => Kind::Alias,
        "switch_statement" | "switch_expression" => Kind::Switch,
        "switch_section" | "switch_expression_arm" => Kind::Case,
        "yield_statement" if !has(raw, "break") => Kind::Yield,
        "return_statement" | "yield_statement" => Kind::Return,
        "throw_statement" | "throw_expression" => Kind::Raise,
        "break_statement" => Kind::Break,
        "continue_statement" => Kind::Continue,
        "goto_statement" | "labeled_statement" => Kind::Goto,
        "empty_statement" => Kind::Pass,
        "await_expression" => Kind::Await,
        "invocation_expression" if field("function") == "nameof" => Kind::Echo,
        "invocation_expression"
        | "object_creation_expression"
        | "implicit_object_creation_expression"
        | "attribute" => Kind::Call,
        "argument" | "attribute_argument" | "with_initializer" => Kind::Keyword,
        "member_access_expression" | "member_binding_expression" | "qualified_name" => Kind::Member,
        "element_access_expression" | "element_binding_expression" => Kind::Index,
        "range_expression" => Kind::Slice,
        "initializer_expression" | "collection_expression" | "tuple_expression" => Kind::List,
        "spread_element" => Kind::Spread,
        "integer_literal" | "real_literal" => Kind::Number,
        "string_literal"
        | "verbatim_string_literal"
        | "raw_string_literal"
        | "character_literal"
        | "string_content" => Kind::Text,
        "interpolated_string_expression" => Kind::Template,
        "boolean_literal" | "null_literal" => Kind::Flag,
        _ => Kind::Other,
    }
}

/// `index` counts the parts that the common tree keeps.
pub fn role_of(parent: &str, kind: Kind, field: &str, index: usize, part: Raw) -> Role {
    match (kind, field) {
        _ if part.kind() == "attribute_list" => Role::Decorator,
        _ if part.kind() == "base_list" => Role::Base,
        _ if part.kind().starts_with("type_parameter") => Role::TypeParameters,
        (Kind::Call, "function" | "type" | "name") => Role::Callee,
        (Kind::Call, _) => Role::Argument,
        // The size in `new int[5]` is part of the type.
        (_, "type") if parent == "array_creation_expression" || parent == "stackalloc_expression" => Role::Part,
        (_, "type" | "returns") => Role::Annotation,
        (_, "body" | "consequence" | "accessors") if kind != Kind::Assign => Role::Body,
        (Kind::Function, "value") => Role::Body,
        (Kind::Lambda | Kind::With, "") if part.kind() == "block" || part.kind().ends_with("_statement") => Role::Body,
        (_, "alternative") => Role::Otherwise,
        (Kind::If | Kind::While | Kind::ForEach, "condition") | (Kind::If, "") => Role::Condition,
        (_, "operator") | (_, "accessors") => Role::Part,
        (Kind::Assign | Kind::Update | Kind::ForEach | Kind::Alias, "left" | "name") => Role::Target,
        (Kind::Update, "") if part.is_named() => Role::Target,
        (Kind::Keyword, "") if parent == "with_initializer" && index == 0 => Role::Name,
        (Kind::Member | Kind::Keyword | Kind::Class | Kind::Function | Kind::Parameter(_), "name") => Role::Name,
        (Kind::Member, _) | (Kind::Index, "expression") => Role::Object,
        (Kind::Index, _) => Role::Key,
        (Kind::Switch, "") if index == 0 => Role::Value,
        (Kind::Case, _) if parent == "switch_expression_arm" && part.next_named_sibling().is_none() => Role::Value,
        (Kind::ForEach, "") if parent == "from_clause" => Role::Value,
        (Kind::Assign | Kind::Update | Kind::ForEach, "right") | (Kind::Switch | Kind::Assign, "value") => Role::Value,
        (Kind::Assign | Kind::Keyword | Kind::Parameter(_), "") => Role::Value,
        (Kind::Alias, "") if parent == "variable_declarator" => Role::Value,
        (Kind::Return | Kind::Raise | Kind::Yield | Kind::Spread, _) => Role::Value,
        _ => Role::Part,
    }
}

pub fn manners_of(raw: Raw, kind: Kind, text: &str) -> Vec<Manner> {
    let mut cursor = raw.walk();
    let modifiers = raw.children(&mut cursor).filter(|it| it.kind() == "modifier");
    let modifiers: Vec<&str> = modifiers.map(|it| &text[it.byte_range()]).collect();
    let says = |words: &str| words.split(' ').any(|word| modifiers.contains(&word));
    let is = |kinds: &str| kinds.split(' ').any(|it| it == raw.kind());
    let is_hidden = || {
        let owner = raw.parent().and_then(|body| body.parent()).map_or("", |owner| owner.kind());
        let is_member = matches!(owner, "class_declaration" | "struct_declaration" | "record_declaration");
        is_member && !says("public protected internal") && !has(raw, "explicit_interface_specifier")
    };
    let is_declared = matches!(kind, Kind::Class | Kind::Function) || raw.kind().ends_with("_declaration");
    let all = [
        (Manner::Async, says("async") || kind != Kind::Await && has(raw, "await")),
        (Manner::Lazy, kind == Kind::Comprehension),
        (Manner::Private, is_declared && is_hidden()),
        (Manner::Static, says("static const") || is("enum_member_declaration")),
        (Manner::Constant, says("const") || is("enum_member_declaration")),
        (Manner::Fixed, says("readonly const")),
        (Manner::Split, says("partial")),
        (Manner::Overridable, says("virtual abstract override")),
        (Manner::Constructor, is("constructor_declaration")),
        (Manner::Property, is("property_declaration indexer_declaration event_declaration")),
        (Manner::Builds, is("object_creation_expression implicit_object_creation_expression")),
        (Manner::Refers, kind == Kind::Function && has(raw, "ref_type")),
        (Manner::Breakable, is("switch_statement")),
        (Manner::Scoped, is("local_declaration_statement") && has(raw, "using")),
        (
            Manner::Abstract,
            is("interface_declaration enum_declaration delegate_declaration")
                || kind == Kind::Function && !has_code(raw),
        ),
    ];
    all.into_iter().filter(|(_, holds)| *holds).map(|(manner, _)| manner).collect()
}

/// Whether a member, or one of its accessors, has a body.
fn has_code(member: Raw) -> bool {
    let has_body = |it: Raw| it.child_by_field_name("body").is_some() || has(it, "arrow_expression_clause");
    let accessors = member.child_by_field_name("accessors");
    has_body(member) || accessors.is_some_and(|list| list.children(&mut list.walk()).any(has_body))
}

fn is_negative_number(raw: Raw) -> bool {
    let number = raw.child(1).filter(|it| matches!(it.kind(), "integer_literal" | "real_literal"));
    has(raw, "-") && number.is_some_and(|it| it.start_byte() == raw.start_byte() + 1)
}
