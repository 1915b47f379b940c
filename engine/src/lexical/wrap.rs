//! Putting a function behind a switch. Its old body stays as it is, under another name, and is the default.

use refactor_languages::lexical::{Lasting, Piece};
use refactor_languages::phrase::Phrase;
use refactor_languages::syntax::Table;
use refactor_languages::tree::{Kind, Manner, Role};
use refactor_schemas::advice::Subject;
use refactor_schemas::code::{NewPath, Remark};

use super::is_free;
use crate::batch::Plan;
use crate::node::Node;
use crate::project::Project;

pub fn wrap<'p>(project: &'p Project, name: Node<'p>, new_path: NewPath) -> Result<Plan, Remark> {
    let (function, file, is_method) = (name.parent(), name.file, name.class().is_some());
    let is_plain = function.kind() == Kind::Function
        && function.is_statement()
        && function.starts_line()
        && !function.is_constructor()
        && !function.is(Manner::Property);
    let body = function.child(Role::Body).filter(|_| is_plain && function.child(Role::Decorator).is_none());
    let body = body.ok_or_else(|| name.remark(format!("`{}` is not a plain function or method", name.text())))?;
    let uses_object = function.descendants().any(|it| it.is_identifier() && it.is_in(Table::Receiver));
    let mut defaults = function.parameters().flat_map(Node::descendants);
    if function.is(Manner::Lazy) || is_method && !uses_object || defaults.any(|it| it.kind() == Kind::Call) {
        let fault = "yields, has a default that calls something, or may be called without its object";
        return Err(name.remark(format!("`{}` {fault}, which cannot be handed on", name.text())));
    }
    let private = |age: &str| file.syntax.spell(Subject::Function, &format!("{age} {}", name.text()), "_");
    let (old, new) = (private("old"), private("new"));
    let switch = file.syntax.spell(Subject::Constant, &format!("use new {}", function.dotted_name()), "");
    for word in [&old, &new, &switch] {
        is_free(project, file.root(), word)?;
        if let Some(taken) = file.named(word).next() {
            return Err(taken.remark(format!("`{word}` is already a name")));
        }
    }

    let (indent, level, ending) = (function.indentation(), file.level(function), file.ending(name.line()));
    let inner = [indent, level].concat();
    let hand_to = |callee: &str| {
        let member = file.write(Phrase::Member { object: file.syntax.table(Table::Receiver), name: callee });
        file.piece(Piece::Statement(&file.write(Phrase::Return(&[&file.piece(Piece::HandOn(if is_method {
            &member
        } else {
            callee
        }))]))))
    };
    let block = |lines: &[String], indent: &str| {
        file.braced(indent, &Vec::from_iter(lines.iter().map(|it| [indent, level, it].concat())), ending)
    };
    let head_end = file.text()[..body.span().start].trim_end().len();
    let head = |name_of: &str| {
        let head = Piece::Head {
            name: name_of,
            is_method,
            is_static: function.is(Manner::Static),
            is_async: function.is(Manner::Async),
            yields: false,
        };
        [ending, ending, indent, &file.piece(head), &file.text()[name.span().end..head_end]].concat()
    };
    let new_body = match new_path {
        NewPath::Undecided => {
            block(&[file.piece(Piece::Fail(&format!("{switch} is on, and {new} is not written yet")))], indent)
        }
        NewPath::Rewrite => file.text()[head_end..function.span().end].into(),
        NewPath::NewBehaviour => block(
            &[file.piece(Piece::Comment("New behaviour goes around this call, or takes its place.")), hand_to(&old)],
            indent,
        ),
    };
    let directives = body.children().take_while(|it| it.kind() == Kind::Doc).map(|it| it.text().to_owned());
    let choice = [file.write(Phrase::If(&switch)) + &block(&[hand_to(&new)], &inner), hand_to(&old)];
    let mut plan = Plan::default();
    plan.rewrite(
        &file.path,
        head_end..head_end,
        [block(&Vec::from_iter(directives.chain(choice)), indent), head(&new), new_body, head(&old)].concat(),
    );
    // Being hoisted, it reads as off even before its line has run.
    let definition = file.piece(Piece::Declare {
        lasting: Lasting::Function,
        target: &switch,
        value: &file.write(Phrase::Truth(false)),
    });
    let above =
        file.line_span(function.top_statement().first_line_with_comments().max(file.first_movable_line())).start;
    plan.also(&file.path, above..above, [&definition, ending, ending].concat());
    Ok(plan)
}
