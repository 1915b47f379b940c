//! Giving a literal a name.

mod member;

use refactor_languages::syntax::Table;
use refactor_languages::tree::{Kind, Manner, Role};
use refactor_schemas::advice::Subject;
use refactor_schemas::code::Remark;

use crate::batch::Plan;
use crate::file::File;

use crate::node::Node;
use crate::project::Project;
use crate::rename::{capture, globals, reflection};
use crate::source::is_word_part;

/// How many files tell how a project spells its constants.
const STYLE_SAMPLE: usize = 9;

/// One that is declared so, or else a name that the top level of a file sets once, spelt as constants are.
#[derive(Clone, Copy)]
pub struct Constant<'p> {
    pub name: Node<'p>,
    pub value: Node<'p>,
}

pub fn constants(file: &File) -> impl Iterator<Item = Constant<'_>> {
    let top = file.root().children().filter(|_| !file.syntax.is_all_in_classes());
    top.filter_map(constant_of).chain(member::constants(file))
}

/// A name that is spelt as all the file's constants are, or else as most of the project's first few. May be empty.
pub fn constant_style<'p>(project: &'p Project, file: &'p File) -> &'p str {
    let style = |name: &str| file.syntax.spell(Subject::Constant, "some words", name);
    let names = |file| constants(file).map(|constant| constant.name.text());
    let mut own = names(file);
    if let Some(first) = own.next() {
        return if own.all(|name| style(name) == style(first)) { first } else { "" };
    }
    let words: Vec<String> = file.syntax.table(Table::ConstantWord).split_whitespace().map(Into::into).collect();
    if words.is_empty() {
        return "";
    }
    let others: Vec<&str> =
        project.mentioning_any(&words).filter_map(|it| names(it).next()).take(STYLE_SAMPLE).collect();
    let is_usual = |name: &&str| 2 * others.iter().filter(|other| style(other) == style(name)).count() > others.len();
    others.iter().copied().find(is_usual).unwrap_or_default()
}

fn constant_of(statement: Node<'_>) -> Option<Constant<'_>> {
    let name = statement.child(Role::Target)?;
    let is_constant = name.file.syntax.follows_convention(Subject::Constant, name.text());
    (is_constant && name.binding()?.writes().count() == 1).then_some(Constant { name, value: name.assigned()? })
}

/// The literals of its file that have the same value, and that a constant could stand for.
pub fn equal_literals<'p>(literal: Node<'p>, name: &str) -> Vec<Node<'p>> {
    let is_constant = |it: &Node| constants(literal.file).any(|constant| constant.value == *it);
    let is_free =
        |it: &Node| replaceable(*it, literal, name).is_ok() && it.ancestors().all(|it| it.kind() != Kind::Echo);
    let others = literal.file.root().descendants().filter(|it| it.is_literal() && *it != literal);
    [literal].into_iter().chain(others.filter(|it| it.equals(literal) && is_free(it) && !is_constant(it))).collect()
}

pub fn plan<'p>(project: &'p Project, literals: &[Node<'p>], name: &str) -> Result<Plan, Remark> {
    let Some(&first) = literals.iter().min_by_key(|literal| literal.span().start) else {
        return Err(Remark { path: String::new(), line: 1, reason: "no literal was given".into() });
    };
    let (file, mut plan) = (first.file, Plan::default());
    capture::usable(first, name)?;
    for &literal in literals {
        replaceable(literal, first, name)?;
        // `return"x"` and `1if x else 2` would run together.
        let gap = |touches: bool| if touches { " " } else { "" };
        let (before, after) = (&file.text()[..literal.span().start], &file.text()[literal.span().end..]);
        plan.replace(
            literal,
            [gap(before.ends_with(is_word_part)), name, gap(after.starts_with(is_word_part))].concat(),
        )?;
    }
    if file.syntax.is_all_in_classes() {
        member::define(project, literals, name, &mut plan)?;
    } else if file.syntax.lexical().is_some() {
        crate::lexical::define_constant(project, literals, name, &mut plan)?;
    } else if file.global(name).is_some() {
        reusable(project, first, name)?;
    } else {
        let set = head(first).last().copied().unwrap_or(file.root());
        free_at_top(project, set, name)?;
        let (at, definition) = definition(first, name)?;
        plan.also(&file.path, at..at, definition);
    }
    Ok(plan)
}

fn replaceable(literal: Node, first: Node, name: &str) -> Result<(), Remark> {
    let around = || literal.ancestors().chain([literal]);
    let objection = if !literal.is_literal() {
        "is not a number or a whole string"
    } else if literal.file.path != first.file.path || !literal.equals(first) {
        "is not the same value in the same file as the others"
    } else if literal.parent().kind() == Kind::Pattern {
        "is part of a pattern, where a name would capture instead of compare"
    } else if around().any(|node| matches!(node.role(), Role::Annotation | Role::TypeParameters | Role::Export)) {
        "has to stay a literal for the tools that read it"
    } else if literal.file.syntax.is_all_in_classes() {
        return member::home(literal, name).map(drop);
    } else if literal.file.syntax.lexical().is_some() && crate::lexical::stays_literal(literal) {
        "is a key or a path, which has to stay a literal"
    } else if let Some(inner) =
        literal.sees(name).filter(|it| it.owner().kind() != Kind::File && !it.owner().is(Manner::Immediate))
    {
        return Err(inner.first().remark(format!("this `{name}` would hide the constant")));
    } else {
        return Ok(());
    };
    Err(literal.remark(format!("`{}` {objection}", literal.text())))
}

fn reusable<'p>(project: &'p Project, first: Node<'p>, name: &str) -> Result<(), Remark> {
    let Some(binding) = first.file.global(name) else { return Ok(()) };
    let Some(constant) = constants(first.file).find(|it| it.name.text() == name && it.value.equals(first)) else {
        return Err(binding.first().remark(format!("`{name}` is taken, and is no constant of this value")));
    };
    // Code between the two could call the function before the constant is set.
    let (used, defined) = (first.top_statement().span(), constant.name.parent().span());
    let mut between =
        first.file.root().descendants().filter(|node| (used.start..defined.end).contains(&node.span().start));
    let runs = |node: Node| {
        node.function().is_none() && (node == first || node.kind() == Kind::Call || node.role() == Role::Decorator)
    };
    if between.any(runs) {
        return Err(constant.name.remark(format!("`{name}` is set only after this value may be needed")));
    }
    let file = first.file;
    let later_star = globals::unknown_stars(project, file).find(|star| star.span().start > defined.start);
    if later_star.is_some() || !project.starred(file, name).is_empty() {
        return Err(constant.name.remark(format!("an import of everything may give `{name}` another value")));
    }
    reflection::scope_is_unread(project, file.root())?;
    if let Some(pick) = globals::picks_from(project, file).find(|pick| !pick.name.is_some_and(Node::is_literal)) {
        return Err(pick.at.remark(format!("`{}` may change `{name}`", pick.at.topic())));
    }
    let references = project.references(binding)?;
    if let Some(write) =
        references.iter().find(|node| node.kind() == Kind::Label && node.expression().role() == Role::Target)
    {
        return Err(write.remark(format!("`{name}` is changed here, so it is no constant")));
    }
    // A test may patch it by its name, unless that string is just its value.
    if first.content() == name { Ok(()) } else { reflection::not_in_strings(project, first.file, name) }
}

/// Nothing may notice a new name at the top of a file. It gets its value after `set`.
pub fn free_at_top<'p>(project: &'p Project, set: Node<'p>, name: &str) -> Result<(), Remark> {
    let file = set.file;
    globals::free_in(project, file, name, set)?;
    globals::free_in_star_importers(project, file, name, None)?;
    let lists_names = |node: &Node| node.function().is_none() || !project.is(*node, Table::ReadsOwnScope);
    let listings =
        [Table::ReadsFileScope, Table::ReadsOwnScope].into_iter().flat_map(|table| project.uses_of(file, table));
    let is_whole = |node: &Node| {
        node.call().is_some_and(|call| call.positional().next().is_none() && call.parent().kind() != Kind::Index)
    };
    if let Some(listing) = listings.filter(is_whole).find(lists_names) {
        return Err(listing.remark(format!("`{}` would list the new name", listing.parent().text())));
    }
    let from_outside = globals::picks_from(project, file).find(|pick| pick.name.is_none());
    from_outside.map_or(Ok(()), |pick| Err(pick.at.remark(format!("`{}` would list the new name", pick.at.text()))))
}

/// The statements before the first use, and before anything is defined that could lead to one.
fn head(first: Node<'_>) -> Vec<Node<'_>> {
    first.file.root().children().take_while(|it| !it.is_definition() && !it.contains(first)).collect()
}

/// Where the definition goes, and its text: below the file's first constants, else below its imports.
fn definition(first: Node, name: &str) -> Result<(usize, String), Remark> {
    let (file, head) = (first.file, head(first));
    let is_heading = |statement: &Node| {
        let is_special = |target: Node| target.is_identifier() && file.syntax.objection_to(target.text()).is_some();
        let imports = statement.descendants().any(|node| node.kind() == Kind::Import);
        imports || constant_of(*statement).is_some() || statement.child(Role::Target).is_some_and(is_special)
    };
    // A table stays together with the statements that fill it.
    let last = head.iter().rposition(is_heading).map(|index| {
        let table = head[index].child(Role::Target).and_then(Node::binding);
        let fills = |it: &&Node| table.is_some_and(|table| table.mentions().any(|mention| it.contains(mention)));
        index + head[index + 1..].iter().take_while(fills).count()
    });
    let neighbour = last.map(|index| head[index]).filter(|statement| constant_of(*statement).is_some());
    let documentation = head.iter().skip(last.map_or(0, |index| index + 1)).take_while(|it| it.kind() == Kind::Doc);
    let anchor = documentation.last().copied().or(last.map(|index| head[index]));
    let next = file.root().children().find(|it| anchor.is_none_or(|anchor| it.id > anchor.id)).unwrap_or(first);
    let above = anchor.map_or_else(|| last_header_line(next), Node::last_line);
    if above >= next.line() {
        return Err(next.remark("this statement shares its line, so no constant can go before it"));
    }
    let ending = file.ending(above);
    let joins_block = neighbour.is_some_and(|it| Some(it) == anchor && it.line() == above);
    let blanks = (above + 1..next.line()).take_while(|line| file.line(*line).trim().is_empty()).count();
    let wanted = if joins_block { 0 } else { 1 + usize::from(next.is_definition()) };
    let text = [
        ending.repeat(usize::from(above > 0 && !joins_block)),
        file.syntax.define_constant(name, first.text(), neighbour.map_or("", Node::text)),
        ending.repeat(1 + if blanks > 0 && anchor.is_some() { 0 } else { wanted.saturating_sub(blanks) }),
    ];
    Ok((file.line_span(above + 1).start, text.concat()))
}

/// The last of the comments that open a file and are not about its first statement. Zero if there are none.
pub fn last_header_line(first_statement: Node) -> u32 {
    let file = first_statement.file;
    let is_its = |line: &u32| file.comment_on(*line).is_some() && *line >= file.first_movable_line();
    let mut lines = (1..first_statement.line()).rev().skip_while(is_its);
    lines.find(|line| file.comment_on(*line).is_some()).unwrap_or(0)
}
