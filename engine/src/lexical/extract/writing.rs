//! The new function, and the statements that call it.

use refactor_languages::lexical::{Lasting, Piece};
use refactor_languages::phrase::Phrase;
use refactor_languages::syntax::Table;
use refactor_languages::tree::{Kind, Manner, Role};
use refactor_schemas::code::Remark;

use super::Move;
use super::variables::lasting;
use super::ways::{Way, is_plain};
use crate::batch::Plan;
use crate::bindings::Binding;
use crate::node::Node;
use crate::source::has_word;

impl Move<'_, '_> {
    pub(super) fn plan(&self, name: &str) -> Result<Plan, Remark> {
        let (first, anchor) = (self.region.first(), self.anchor);
        let (file, ending) = (first.file, first.file.ending(first.line()));
        let (lines, call) = (file.span_of(&self.region.lines), self.call(name));
        let is_embedded = first.parent().is(Manner::Bare) && first.parent().parent().kind() != Kind::Case;
        if is_embedded && (call.len() > 1 || matches!(self.way, Way::Flag(_)) || call[0].starts_with(';')) {
            return Err(first.remark("several statements would stand here, so give this one a block"));
        }
        let is_torn = |it: &std::ops::Range<usize>| lines.contains(&it.start) != lines.contains(&(it.end - 1));
        let crowded = [self.region.last(), anchor].into_iter().find(|it| !file.ends_line(it.span().end));
        if let Some(crowded) = crowded.or(file.tree.comments.iter().any(is_torn).then_some(first)) {
            return Err(crowded.remark("this statement shares its last line"));
        }
        let mut plan = Plan::default();
        let indented: Vec<String> = call.iter().map(|line| [first.indentation(), line].concat()).collect();
        plan.rewrite(&file.path, lines.clone(), indented.join(ending));
        let at = file.line_end(anchor.last_line()).max(lines.end);
        plan.also(&file.path, at..at, [ending, ending, &self.definition(name)].concat());
        Ok(plan)
    }

    fn is_method(&self) -> bool {
        self.anchor.class().is_some()
    }

    /// A function that waits would also wait for a promise that it is only meant to hand back.
    fn gives_record(&self) -> bool {
        let is_settled = |it: Node| {
            it.assigned().is_none_or(|it| is_plain(it) || it.kind() == Kind::Await) && it.parent().kind() != Kind::Map
        };
        match self.variables.results[..] {
            [only] => self.waits && (self.variables.parameters.contains(&only) || !only.writes().all(is_settled)),
            _ => self.variables.results.len() > 1,
        }
    }

    fn call(&self, name: &str) -> Vec<String> {
        let (first, results) = (self.region.first(), &self.variables.results);
        let (file, ending) = (first.file, first.file.ending(first.line()));
        let receiver = file.syntax.table(Table::Receiver);
        let (callee, object) = match (self.is_method(), self.uses_object) {
            (true, _) => (file.write(Phrase::Member { object: receiver, name }), None),
            (_, true) => (file.piece(Piece::CallOn(name)), Some(receiver)),
            _ => (name.into(), None),
        };
        let arguments: Vec<&str> =
            object.into_iter().chain(self.variables.parameters.iter().map(|it| it.name())).collect();
        let before =
            [(self.waits, Phrase::Awaiting), (self.region.yields(), Phrase::Delegating)].into_iter().find(|it| it.0);
        let call =
            &format!("{}{callee}({})", before.map(|it| file.write(it.1)).unwrap_or_default(), arguments.join(", "));
        let statement = |code: &str| file.piece(Piece::Statement(code));
        let store = |lasting: Option<Lasting>, target: &str, value: &str| match lasting {
            Some(lasting) => file.piece(Piece::Declare { lasting, target, value }),
            None => statement(&file.write(Phrase::Assign { targets: &[target], value })),
        };
        let branch = |condition: &str, jump: &str| {
            let inside = [first.indentation(), file.level(first), &statement(jump)].concat();
            file.write(Phrase::If(condition)) + &file.braced(first.indentation(), &[inside], ending)
        };
        let mut spares = (1..).map(|number| if number == 1 { "result".into() } else { format!("result{number}") });
        let spare: &String = &spares
            .find(|it| !has_word(self.region.owner.top_statement().text(), it) && it != name)
            .unwrap_or_default();
        let lastings: Vec<_> = results.iter().map(|it| lasting(self.region, *it)).collect();
        let record = file.piece(Piece::Record(&Vec::from_iter(results.iter().map(|it| it.name()))));
        let is_alike = lastings.windows(2).all(|pair| pair[0] == pair[1]);
        match (self.way, &results[..]) {
            (Way::Returns, _) => vec![statement(&file.write(Phrase::Return(&[call])))],
            (Way::Flag(jump), _) => vec![branch(call, jump.text())],
            (Way::Value, _) => {
                let found = branch(&file.write(Phrase::IsSomething(spare)), &file.write(Phrase::Return(&[spare])));
                vec![store(Some(Lasting::Fixed), spare, call), found]
            }
            (_, []) => vec![statement(call)],
            (_, [only]) if !self.gives_record() => vec![store(lastings[0], only.name(), call)],
            _ if is_alike && file.tree.dialect.is_modern => match lastings[0] {
                None => {
                    vec![first.opening(statement(&format!("({})", store(None, &record, call).trim_end_matches(';'))))]
                }
                lasting => vec![store(lasting, &record, call)],
            },
            _ => {
                let taken = |(it, lasting): (&Binding, _)| {
                    store(lasting, it.name(), &file.write(Phrase::Member { object: spare, name: it.name() }))
                };
                [store(Some(Lasting::Fixed), spare, call)]
                    .into_iter()
                    .chain(results.iter().zip(lastings).map(taken))
                    .collect()
            }
        }
    }

    fn definition(&self, name: &str) -> String {
        let (first, anchor, is_method) = (self.region.first(), self.anchor, self.is_method());
        let (file, indent, ending) = (first.file, anchor.indentation(), first.file.ending(first.line()));
        let inner = [indent, file.level(first)].concat();
        let returning = |value: &str| file.piece(Piece::Statement(&file.write(Phrase::Return(&[value]))));
        let truth = |truth| returning(&file.write(Phrase::Truth(truth)));
        let names: Vec<&str> = self.variables.results.iter().map(|it| it.name()).collect();
        let (edits, end) = match (self.way, &names[..]) {
            (Way::Flag(_), _) => (self.region.jumps().map(|it| (it.span(), truth(true))).collect(), Some(truth(false))),
            (_, []) => (Vec::new(), None),
            (_, [only]) if !self.gives_record() => (Vec::new(), Some(returning(only))),
            _ => (Vec::new(), Some(returning(&file.piece(Piece::Record(&names))))),
        };
        let strict = (is_strict(first) && !is_strict(anchor)).then(|| file.piece(Piece::Strict));
        let doubled = self
            .variables
            .doubled
            .iter()
            .map(|it| file.piece(Piece::Declare { lasting: Lasting::Block, target: it.name(), value: "" }));
        let indented = |line: String| [&inner, line.as_str()].concat();
        let moved = file.shifted(file.span_of(&self.region.lines), [first.indentation(), &inner], edits);
        let body: Vec<String> =
            strict.into_iter().chain(doubled).map(indented).chain([moved]).chain(end.map(indented)).collect();

        let receiver = Some(file.piece(Piece::Receiver)).filter(|it| self.uses_object && !is_method && !it.is_empty());
        let parameter = |it: &Binding| file.piece(Piece::Parameter { name: it.name(), r#type: self.type_of(*it) });
        let parameters: Vec<String> =
            receiver.into_iter().chain(self.variables.parameters.iter().map(parameter)).collect();
        let head = Piece::Head {
            name,
            is_method,
            is_static: anchor.is(Manner::Static),
            is_async: self.waits,
            yields: self.region.yields(),
        };
        let (result, body) = (self.result_type(), file.braced(indent, &body, ending));
        format!("{indent}{}({}){result}{body}", file.piece(head), parameters.join(", "))
    }

    /// What the function declares, since the compiler may infer a wider type from what the lines return.
    fn result_type(&self) -> String {
        let owner = self.region.owner;
        let hands_back = matches!(self.way, Way::Returns | Way::Value) && !self.region.yields();
        let Some(declared) = owner.child(Role::Annotation).filter(|_| hands_back) else { return String::new() };
        let fits = self.way == Way::Returns && self.waits == owner.is(Manner::Async) && self.is_known(declared);
        owner.file.piece(Piece::Result { r#type: fits.then(|| declared.text()), is_async: self.waits })
    }

    /// An inner function takes the types of its parameters from the value that it is handed to.
    pub(super) fn keeps_types(&self) -> Result<(), Remark> {
        let is_untyped = |it: &Node| it.passing().is_some() && it.child(Role::Annotation).is_none();
        let leans = self.region.nodes().any(|it| is_untyped(&it)) && self.anchor.file.tree.dialect.is_typed;
        let Some(unknown) = self.variables.parameters.iter().find(|it| leans && self.type_of(**it).is_none()) else {
            return Ok(());
        };
        Err(unknown
            .first()
            .remark(format!("declare the type of `{}`, since an inner function may rest on it", unknown.name())))
    }

    /// Whether the type means the same beside the new function.
    fn is_known(&self, r#type: Node) -> bool {
        let home = self.anchor.class().unwrap_or(self.anchor);
        r#type.descendants().all(|it| {
            it.binding().is_none_or(|own| home.sees(it.text()).is_some_and(|it| it.first().id == own.first().id))
        })
    }

    /// As it is declared, if that means the same beside the new function, or else as its first value shows.
    fn type_of<'p>(&self, variable: Binding<'p>) -> Option<&'p str> {
        let name = variable.first();
        let is_optional = name.file.text()[name.span().end..].starts_with('?');
        match name.parent().child(Role::Annotation) {
            Some(declared) => Some(declared.text()).filter(|_| self.is_known(declared) && !is_optional),
            None => name
                .file
                .syntax
                .type_of(name.assigned().filter(|it| it.is_literal() || it.kind() == Kind::Flag)?.text()),
        }
    }
}

fn is_strict(node: Node) -> bool {
    let says_so = |body: Node| {
        body.is_body()
            && body.children().take_while(|it| it.kind() == Kind::Doc).any(|it| it.text().contains("use strict"))
    };
    node.file.tree.dialect.is_strict || node.ancestors().any(|it| it.kind() == Kind::Class || says_so(it))
}
