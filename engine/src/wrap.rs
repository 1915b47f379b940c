//! Putting a function behind a switch. Its old body stays as it is, under another name, and is the default.

use refactor_languages::phrase::Phrase;
use refactor_languages::syntax::Table;
use refactor_languages::tree::{Kind, Manner, Passing, Role};
use refactor_languages::wrap::Wrap;
use refactor_schemas::advice::Subject;
use refactor_schemas::code::{NewPath, Remark};

use crate::batch::Plan;
use crate::node::Node;
use crate::project::Project;

pub fn plan<'p>(project: &'p Project, name: Node<'p>, new_path: NewPath) -> Result<Plan, Remark> {
    let (function, file) = (name.parent(), name.file);
    let body = function.child(Role::Body);
    let first = body.and_then(|body| if file.syntax.has_braces() { Some(body) } else { body.children().next() });
    let first = first.filter(|_| function.kind() == Kind::Function && name.role() == Role::Name);
    let first = first.ok_or_else(|| name.remark("this is not the name of a function"))?;
    if let Some(fault) = fault(project, name, first) {
        return Err(name.remark(format!("`{}` {fault}", name.text())));
    }
    let private = |age: &str| file.syntax.spell(Subject::Function, &format!("{age} {}", name.text()), "_");
    let (old, new) = (private("old"), private("new"));
    let like = if file.syntax.is_all_in_classes() { crate::constant_style(project, file) } else { "" };
    let switch = file.syntax.spell(Subject::Constant, &format!("use new {}", function.dotted_name()), like);
    for word in [&old, &new, &switch] {
        if let Some(taken) = project.all_mentioning(word)?.iter().find_map(|file| file.named(word).next()) {
            return Err(taken.remark(format!("`{word}` is already a name")));
        }
    }

    let wrap = Wrap {
        head: ["", ""],
        parameters: function.parameters().filter_map(|it| Some((it.passing()?, it.name()))).collect(),
        declarations: function.parameters().map(Node::text).collect(),
        is_async: function.is(Manner::Async),
        documentation: None,
        body: "",
        name: name.text(),
        old: &old,
        new: &new,
        switch: &switch,
        new_path,
        indentation: [first.indentation(), file.level(function)],
        ending: file.ending(name.line()),
        opening: file.opens_on_own_line(),
    };
    let definition = file.syntax.define_constant(&switch, &file.write(Phrase::Truth(false)), "");
    if file.syntax.has_braces() {
        Ok(below_head(name, first, wrap, &definition))
    } else {
        in_front(name, first, wrap, definition)
    }
}

/// The new functions go in front of the old one, and the switch at the top level.
fn in_front<'p>(name: Node<'p>, first: Node<'p>, wrap: Wrap<'p>, definition: String) -> Result<Plan, Remark> {
    let (function, file, start) = (name.parent(), name.file, name.file.line_span(name.line()).start);
    let head_end = (name.line()..first.line()).rfind(|line| !file.is_blank(*line) && !file.is_comment(*line));
    let head_end = head_end.unwrap_or(name.line());
    let lines = |from, to| &file.text()[file.span_of(&(from..=to))];
    let is_documented = first.descendants().take(2).any(|it| it.kind() == Kind::Doc);
    let wrap = Wrap {
        head: [&file.text()[start..name.span().start], &file.text()[name.span().end..file.line_end(head_end)]],
        documentation: is_documented.then(|| lines(first.line(), first.last_line())),
        body: lines(head_end + 1, function.last_line()),
        ..wrap
    };
    let (mut plan, top) = (Plan::default(), function.top_statement());
    let above = file.line_span(top.first_line_with_comments().max(file.first_movable_line().min(top.line()))).start;
    plan.also(&file.path, above..above, definition + &wrap.ending.repeat(3));
    plan.also(&file.path, start..start, file.syntax.wrap(&wrap));
    plan.replace(name, wrap.old)?;
    Ok(plan)
}

/// The new methods go between the old one's head and its body, and the switch above that method.
fn below_head(name: Node, body: Node, wrap: Wrap, definition: &str) -> Plan {
    let (function, file, text) = (name.parent(), name.file, name.file.text());
    let marks_end = function
        .all(Role::Decorator)
        .last()
        .and_then(|it| text[it.span().end..].find(']').map(|at| it.span().end + at + 1));
    let head_end = text[..body.span().start].trim_end().len();
    let inner = [function.indentation(), wrap.indentation[1]].concat();
    let methods = file.syntax.wrap(&Wrap {
        head: [&text[marks_end.unwrap_or(function.span().start)..name.span().start], &text[name.span().end..head_end]],
        body: &text[head_end..function.span().end],
        indentation: [&inner, wrap.indentation[1]],
        ..wrap
    });
    let (mut plan, above) = (Plan::default(), file.line_span(function.first_line_with_comments()).start);
    plan.also(&file.path, above..above, [function.indentation(), definition, wrap.ending, wrap.ending].concat());
    // The body counts as moved, since its names now mean the parameters of another method.
    plan.rewrite(&file.path, head_end..function.span().end, methods + &text[head_end..function.span().end]);
    plan
}

fn fault(project: &Project, name: Node, first: Node) -> Option<&'static str> {
    let (function, syntax) = (name.parent(), name.file.syntax);
    let has_object = function.parameters().next().and_then(Node::passing) == Some(Passing::Receiver);
    let yields = function.descendants().any(|it| it.kind() == Kind::Yield && it.function() == Some(function));
    let mut defaults = function.parameters().filter_map(|it| it.child(Role::Value)).flat_map(Node::descendants);
    let shares_line = |it: Node| !it.starts_line() || it.next_sibling().is_some_and(|next| !next.starts_line());
    if syntax.objection_to(name.text()).is_some() {
        Some("has a name that the language itself gives a meaning")
    } else if name.binding().is_some_and(|binding| binding.writes().count() > 1) {
        Some("has several definitions")
    } else if yields && function.is(Manner::Async) {
        Some("both waits and yields, which cannot be handed on")
    } else if syntax.has_braces() {
        fault_of_member(project, name, first)
    } else if function.class().is_some() && (!has_object || function.child(Role::Decorator).is_some()) {
        Some("is not a plain method")
    } else if defaults.any(|it| it.kind() == Kind::Call) {
        Some("has a default that calls something, and would do so again for each path")
    } else {
        shares_line(first).then_some("has a first statement that shares its line")
    }
}

fn fault_of_member(project: &Project, name: Node, body: Node) -> Option<&'static str> {
    let (function, file) = (name.parent(), name.file);
    let is_generic = function.children().any(|it| it.role() == Role::TypeParameters && it.id > name.id);
    // An interface's name, or a result that is a reference, would have to be taken out or handed on.
    let is_dressed = function.children().take_while(|it| *it != name).any(|it| it.role() == Role::Part);
    let is_plain = name.is_write() && !function.is(Manner::Property) && !is_dressed && !function.is(Manner::Refers);
    let head = function.span().start..body.span().start;
    let asks_name = |it: Node| {
        it.is_identifier() && it.is_in(Table::CountsFrames)
            || it.kind() == Kind::Call && project.tells_callee(it, Table::ToldCaller)
    };
    if function.class().is_none_or(|it| it.is(Manner::Abstract))
        || !is_plain
        || is_generic && function.is(Manner::Overridable)
    {
        Some("is not a plain method")
    } else if body.descendants().any(asks_name) {
        Some("depends on its own name, which its old body would lose")
    } else if !function.starts_line() {
        Some("shares its first line")
    } else if file.tree.directives.iter().any(|it| it.selects && function.span().contains(&it.span.start)) {
        Some("has parts that are compiled only at times")
    } else {
        file.tree.comments.iter().any(|it| head.contains(&it.start)).then_some("has a comment in its head")
    }
}

#[cfg(test)]
mod tests {
    use refactor_schemas::code::Refactoring;

    use super::*;

    /// Wraps the last function.
    fn wrapped(code: &str, new_path: NewPath) -> Result<String, String> {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("a.py"), code).unwrap();
        let project = Project::open(folder.path());
        let at = project.file("a.py").unwrap().definitions().last().unwrap().child(Role::Name).unwrap().place();
        let mut batch = crate::apply_all(&project, &[Refactoring::Wrap { at, new_path }]);
        batch.outcomes.remove(0).map_err(|refusal| refusal.reason)?;
        Ok(String::from_utf8(batch.changes[0].apply(Some(code.as_bytes())).unwrap()).unwrap())
    }

    #[test]
    fn callers_keep_the_decorators_the_signature_and_the_documentation() {
        let code = "# Mail.\n@route\ndef send(to, *rest, copy=1, **more):\n  'Sends.'\n  return to\n";
        let wanted = "USE_NEW_SEND = False


# Mail.
@route
def send(to, *rest, copy=1, **more):
  'Sends.'
  if USE_NEW_SEND:
    return _new_send(to, *rest, copy=copy, **more)
  return _old_send(to, *rest, copy=copy, **more)


def _new_send(to, *rest, copy=1, **more):
  # New behaviour goes around this call, or takes its place.
  return _old_send(to, *rest, copy=copy, **more)


def _old_send(to, *rest, copy=1, **more):
  'Sends.'
  return to
";
        assert_eq!(wrapped(code, NewPath::NewBehaviour).unwrap(), wanted);
    }

    #[test]
    fn a_rewrite_of_a_method_begins_as_a_copy() {
        let code = "class Mail:\n\tasync def send(me, to):\n\t\treturn to\n";
        let wanted = "USE_NEW_MAIL_SEND = False


class Mail:
\tasync def send(me, to):
\t\tif USE_NEW_MAIL_SEND:
\t\t\treturn await me._new_send(to)
\t\treturn await me._old_send(to)

\tasync def _new_send(me, to):
\t\t# A rewrite: it must do just what _old_send does.
\t\treturn to

\tasync def _old_send(me, to):
\t\treturn to
";
        assert_eq!(wrapped(&code.replace('\n', "\r\n"), NewPath::Rewrite).unwrap(), wanted.replace('\n', "\r\n"));
    }

    #[test]
    fn what_cannot_be_handed_on_unchanged_is_refused() {
        for (code, wanted) in [
            ("def f(at=now()):\n    pass\n", "has a default that calls"),
            ("async def f():\n    yield 1\n", "both waits and yields"),
            ("class A:\n    @property\n    def f(self):\n        pass\n", "is not a plain method"),
            ("class A:\n    def __init__(self):\n        pass\n", "the language itself"),
            ("_old_f = 1\ndef f():\n    pass\n", "`_old_f` is already a name"),
            ("def f(): pass\n", "shares its line"),
        ] {
            let reason = wrapped(code, NewPath::Undecided).unwrap_err();
            assert!(reason.contains(wanted), "{reason}");
        }
    }
}
