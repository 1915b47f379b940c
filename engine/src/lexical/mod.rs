//! Refactorings for a language whose functions are values, close over declared variables, and are hoisted.

mod constant;
mod extract;
mod inject;
mod reach;
mod rename;
mod text;
mod wrap;

pub use constant::{define_constant, stays_literal};
pub use extract::{extract, traffic};
pub use inject::inject;
use refactor_languages::lexical::Piece;
use refactor_languages::syntax::Table;
use refactor_languages::tree::{Kind, Manner, Role};
use refactor_schemas::code::Remark;
pub use rename::rename;
pub use wrap::wrap;

use crate::file::File;
use crate::node::Node;
use crate::project::Project;
use crate::rename::strings;

impl File {
    fn piece(&self, piece: Piece<'_>) -> String {
        let mut dialect = self.tree.dialect;
        dialect.omits_semicolons &= self.open_starts() == 0;
        self.syntax.lexical().map(|it| it.write(piece, dialect)).unwrap_or_default()
    }

    fn continues(&self, line: &str) -> bool {
        self.syntax.lexical().is_some_and(|it| it.continues(line))
    }

    /// How many statements would go on with the one above them, if that were left unfinished.
    pub(crate) fn open_starts(&self) -> usize {
        let all = self.syntax.lexical().into_iter().flat_map(|_| self.root().descendants());
        all.filter(|it| it.is_statement() && self.continues(it.text())).count()
    }

    /// What follows a head that stands at `indent`. The lines are indented already.
    fn braced(&self, indent: &str, lines: &[String], ending: &str) -> String {
        let gap = if self.opens_on_own_line() { [ending, indent].concat() } else { " ".into() };
        format!("{gap}{{{ending}{}{ending}{indent}}}", lines.join(ending))
    }
}

impl Node<'_> {
    /// The code, made safe to stand at the start of this statement.
    fn opening(self, code: String) -> String {
        let previous = self.parent().children().take_while(|it| *it != self).last();
        let is_open = |it: Node| {
            !it.text().ends_with(';')
                && (!it.text().ends_with('}') || it.child(Role::Body).is_none_or(|it| it.is(Manner::Bare)))
        };
        if self.file.continues(&code) && previous.is_some_and(is_open) { format!(";{code}") } else { code }
    }

    /// The function or class that gives `this` and `arguments` their meaning here.
    fn context(self) -> Option<Self> {
        self.owners().find(|it| it.kind() != Kind::File && !it.is(Manner::Borrowing))
    }

    fn is_body(self) -> bool {
        let is_of_function = self.role() == Role::Body && matches!(self.parent().kind(), Kind::Function | Kind::Lambda);
        self.kind() == Kind::File || self.kind() == Kind::Block && is_of_function
    }

    /// Whether it is a variable's name, and not a member's.
    fn is_variable(self) -> bool {
        matches!(self.kind(), Kind::Name(_))
            && self.binding().is_none_or(|it| it.owner().kind() != Kind::Class || it.scope() != self.scope())
    }
}

/// No code in there may look up variables by names that are only known as it runs.
fn is_static(code: Node) -> Result<(), Remark> {
    let is_dynamic = |it: &Node| {
        it.kind() == Kind::With
            || it.kind() != Kind::Label && it.call().is_some() && it.is_identifier() && it.is_in(Table::ReadsAnyScope)
    };
    code.descendants()
        .find(is_dynamic)
        .map_or(Ok(()), |it| Err(it.remark("this looks up variables while the program runs")))
}

/// Nothing may notice a new declaration in that body, or hide it.
fn is_free(project: &Project, body: Node, name: &str) -> Result<(), Remark> {
    let whole = body.parent();
    is_static(whole)?;
    if let Some(taken) = body.file.named(name).find(|it| it.is_variable() && whole.contains(*it)) {
        return Err(taken.remark(format!("`{name}` is already a name here")));
    }
    if body.kind() == Kind::File && body.file.tree.dialect.shares_globals {
        is_free_everywhere(project, body, name)
    } else {
        Ok(())
    }
}

/// The same for a variable that all scripts share.
fn is_free_everywhere(project: &Project, at: Node, name: &str) -> Result<(), Remark> {
    if [Table::Builtins, Table::ProtocolMembers].into_iter().any(|table| at.file.syntax.lists(table, name)) {
        return Err(at.remark(format!("`{name}` may be a global that a browser already has")));
    }
    let mut named = project.scripts_mentioning(name)?.into_iter().flat_map(|file| file.named(name));
    match named.find(|it| is_global(*it) || is_on_global_object(*it)) {
        Some(taken) => Err(taken.remark(format!("`{name}` is already a global name"))),
        None => strings::not_beside_source(project, at.file, name),
    }
}

fn is_global(name: Node) -> bool {
    let is_shared = |it: crate::Binding| it.owner().kind() == Kind::File && name.file.tree.dialect.shares_globals;
    name.is_variable() && name.binding().is_none_or(is_shared)
}

/// For a label, or the key of an index. Wrappers get that object under any name, and plain functions as `this`.
fn is_on_global_object(key: Node) -> bool {
    key.parent().child(Role::Object).is_some_and(|object| {
        let is_passed = object.binding().is_some_and(|it| it.parameter().is_some() && it.owner().is(Manner::Immediate));
        let is_own = object.is_in(Table::Receiver) && object.context().is_none_or(|it| it.is(Manner::Immediate));
        object.is_identifier()
            && (is_passed || is_own || object.is_in(Table::GlobalObject) && object.binding().is_none())
    })
}
