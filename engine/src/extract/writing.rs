//! The new function, and the call that takes the place of its lines.

use refactor_languages::phrase::Phrase;
use refactor_languages::tree::{Access, Kind, Role};

use super::home::Home;
use super::passing::{Exit, Passing, Way};
use super::region::Region;
use crate::batch::{Edit, Plan};
use crate::bindings::Binding;
use crate::file::File;
use crate::meaning::Meaning;
use crate::node::Node;
use crate::project::Project;
use crate::source::has_word;

/// How the caller learns which way the lines were left.
#[derive(Clone, Copy, PartialEq)]
enum Signal {
    /// There is only one way.
    Needless,
    /// What is to be returned is never nothing, so nothing means to go on.
    Value,
    /// A first result says so.
    Flag,
}

struct Writer<'a, 'p> {
    file: &'p File,
    region: &'a Region<'p>,
    passing: &'a Passing<'p>,
    /// The results that are handed back.
    results: &'a [Binding<'p>],
    signal: Signal,
    /// Whether the lines return a value from the function that they are in.
    returns_value: bool,
    /// Where they stand, and where they go.
    indents: [&'a str; 2],
}

pub fn plan<'p>(project: &'p Project, region: &Region<'p>, passing: &Passing<'p>, home: &Home<'p, '_>) -> Plan {
    let (file, indent) = (region.owner.file, home.body_indentation());
    let mut returned = passing.exits.iter().filter(|it| it.way == Way::Return).map(|it| it.jump?.child(Role::Value));
    let returns_value = returned.clone().any(|value| value.is_some());
    let is_something = |value: Option<Node<'p>>| {
        value.is_some_and(|it| match it.kind() {
            Kind::Flag => it.text() != file.write(Phrase::Nothing),
            kind => kind == Kind::Not || project.meaning(it) == Meaning::Plain,
        })
    };
    let signal = match passing.ways[..] {
        [Way::Return, _] if passing.results.is_empty() && returned.all(is_something) => Signal::Value,
        [_, _] => Signal::Flag,
        _ => Signal::Needless,
    };
    let (results, indents) = (&passing.results[..], [region.first().indentation(), &indent]);
    let writer = Writer { file, region, passing, results, signal, returns_value, indents };

    let given: Vec<Binding> = passing.parameters.iter().copied().filter(|it| Some(*it) != home.receiver).collect();
    let mut plan = Plan::default();
    plan.rewrite(&file.path, file.span_of(&region.lines), writer.call(&home.callee(), &given));
    writer.spare_declarations().for_each(|span| plan.also(&file.path, span, String::new()));
    let own = region.owner.child(Role::Annotation).filter(|it| !region.yields() && home.can_share(*it));
    let returns = own.and_then(|own| match (signal, returns_value) {
        (Signal::Needless, true) => Some(own.text().to_owned()),
        (Signal::Needless, false) if results.is_empty() => Some(file.write(Phrase::Nothing)),
        _ => None,
    });
    home.define(&mut plan, &given, returns.as_deref(), region.waits(), &writer.body());
    plan
}

impl<'p> Writer<'_, 'p> {
    fn body(&self) -> String {
        let (file, region, [_, indent]) = (self.file, self.region, self.indents);
        let mut lines = Vec::new();
        for access in [Access::Global, Access::Outer] {
            let names: Vec<&str> = self.passing.declared.iter().filter(|it| it.0 == access).map(|it| it.1).collect();
            lines.extend((!names.is_empty()).then(|| indent.to_owned() + &file.write(Phrase::Declare(access, &names))));
        }
        let (mut edits, mut last): (Vec<Edit>, _) = (Vec::new(), None);
        for exit in &self.passing.exits {
            match (exit.jump, self.last_assignment(exit)) {
                (Some(jump), _) => edits.push((jump.span(), self.handing_back(exit))),
                (None, Some(value)) => {
                    let value = file.shifted(value.outer_span(), self.indents, Vec::new());
                    edits.push((region.last().span(), file.write(Phrase::Return(&[&value]))));
                }
                (None, None) => {
                    last = Some(self.handing_back(exit)).filter(|it| *it != file.write(Phrase::Return(&[])))
                }
            }
        }
        lines.push(file.shifted(file.span_of(&region.lines), self.indents, edits));
        lines.extend(last.map(|last| indent.to_owned() + &last));
        lines.join(file.ending(region.first().line()))
    }

    /// The value that the last statement gives to the only result, which may as well be returned at once.
    fn last_assignment(&self, end: &Exit<'p>) -> Option<Node<'p>> {
        let ([result], Signal::Needless, last) = (self.results, self.signal, self.region.last()) else { return None };
        let target =
            last.child(Role::Target).filter(|it| last.kind() == Kind::Assign && it.binding() == Some(*result))?;
        let value = last.child(Role::Value).filter(|it| !matches!(it.kind(), Kind::Assign | Kind::Yield))?;
        let mut others = result.mentions().filter(|it| self.region.contains(*it) && *it != target);
        let stays_bound = self.passing.parameters.contains(result)
            || result.writes().any(|it| self.region.contains(it) && it != target);
        let is_unmissed = others.all(|it| stays_bound && it.function() == last.function());
        Some(value).filter(|_| is_unmissed && end.known.contains(result) && last.child(Role::Annotation).is_none())
    }

    /// The statement that stands for an exit in the new function.
    fn handing_back(&self, exit: &Exit<'p>) -> String {
        let (file, nothing) = (self.file, self.file.write(Phrase::Nothing));
        let value = exit.jump.and_then(|jump| jump.child(Role::Value)).map(|value| {
            let text = file.shifted(value.outer_span(), self.indents, Vec::new());
            let is_bare_list = value.kind() == Kind::List
                && value.outer_span() == value.span()
                && value.children().next().is_some_and(|it| it.outer_span().start == value.span().start);
            if is_bare_list && self.signal == Signal::Flag { format!("({text})") } else { text }
        });
        let flag = (self.signal == Signal::Flag).then(|| file.write(Phrase::Truth(exit.way == self.passing.ways[0])));
        let is_implied = self.signal == Signal::Needless || !self.returns_value;
        let value = value.or((!is_implied).then(|| nothing.clone()));
        let results = self.results.iter().map(|it| if exit.known.contains(it) { it.name() } else { &nothing });
        let parts: Vec<&str> = flag.as_deref().into_iter().chain(value.as_deref()).chain(results).collect();
        file.write(Phrase::Return(&parts))
    }

    fn call(&self, callee: &str, given: &[Binding<'p>]) -> String {
        const CALL: &str = "\0";
        let (file, region, ways) = (self.file, self.region, &self.passing.ways[..]);
        let (flag, value) = (self.unused_name(flag_name(ways)), self.unused_name("result"));
        let has_value = self.returns_value && self.signal != Signal::Needless;
        let signals = [(self.signal == Signal::Flag).then_some(&*flag), has_value.then_some(&*value)];
        let targets: Vec<&str> = signals.into_iter().flatten().chain(self.results.iter().map(|it| it.name())).collect();
        let jump = |way| match way {
            Way::Return if has_value => Some(file.write(Phrase::Return(&[&value]))),
            Way::Return if self.passing.is_tail && self.signal == Signal::Needless => None,
            Way::Return => Some(file.write(Phrase::Return(&[]))),
            Way::Break => Some(file.write(Phrase::Break)),
            Way::Continue => Some(file.write(Phrase::Continue)),
            Way::Onward => None,
        };
        let operand = if region.yields() { format!("({CALL})") } else { CALL.into() };
        let store = file.write(Phrase::Assign { targets: &targets, value: CALL });
        let branch = |condition: &str| {
            let taken = jump(ways[0]).map(|jump| file.level(region.owner).to_owned() + &jump);
            [Some(file.write(Phrase::If(condition))), taken, jump(ways[1])].into_iter().flatten()
        };
        let lines: Vec<String> = match self.signal {
            Signal::Needless if self.returns_value => vec![file.write(Phrase::Return(&[&operand]))],
            Signal::Needless => {
                let first = if targets.is_empty() { CALL.into() } else { store };
                [first].into_iter().chain(ways.first().copied().and_then(jump)).collect()
            }
            Signal::Flag if targets.len() == 1 => branch(&operand).collect(),
            Signal::Flag => [store].into_iter().chain(branch(&flag)).collect(),
            Signal::Value => [store].into_iter().chain(branch(&file.write(Phrase::IsSomething(&value)))).collect(),
        };
        let manner = [(region.yields(), Phrase::Delegating), (region.waits(), Phrase::Awaiting)];
        let manner: String = manner.into_iter().filter(|it| it.0).map(|it| file.write(it.1)).collect();
        let (indent, arguments) = (self.indents[0], Vec::from_iter(given.iter().map(|it| it.name().to_owned())));
        let spell = |line: &String| match line.split_once(CALL) {
            Some((before, after)) => {
                let head = [before, &manner, callee].concat();
                indent.to_owned() + &file.bracketed(region.first(), indent, [&head, after], &arguments)
            }
            None => [indent, line].concat(),
        };
        lines.iter().map(spell).collect::<Vec<_>>().join(file.ending(region.first().line()))
    }

    fn unused_name(&self, wanted: &str) -> String {
        let mut names = (1..).map(|number| if number == 1 { wanted.into() } else { format!("{wanted}_{number}") });
        names.find(|name| !has_word(self.region.owner.text(), name)).unwrap_or_default()
    }

    /// The lines that declare only names which have moved out.
    fn spare_declarations(&self) -> impl Iterator<Item = std::ops::Range<usize>> {
        let (file, region) = (self.file, self.region);
        let has_moved = move |name: Node| {
            let mut uses = file.named(name.text()).filter(|it| region.owner.contains(*it) && *it != name);
            self.passing.declared.iter().any(|it| it.1 == name.text()) && uses.all(|it| region.contains(it))
        };
        let top = region.owner.child(Role::Body).into_iter().flat_map(Node::children);
        let is_alone = |it: &Node| it.starts_line() && it.next_sibling().is_some_and(Node::starts_line);
        let spare =
            top.filter(move |it| it.kind() == Kind::Declare && !region.contains(*it) && it.children().all(has_moved));
        spare.filter(is_alone).filter(|it| file.comment_on(it.last_line()).is_none()).map(|it| {
            let next = (it.last_line() + 1..).find(|line| it.id > it.parent().id + 1 || !file.is_blank(*line));
            file.line_span(it.line()).start..file.line_span(next.unwrap_or_default()).start
        })
    }
}

fn flag_name(ways: &[Way]) -> &'static str {
    match ways.first() {
        Some(Way::Break) => "should_stop",
        Some(Way::Continue) => "should_skip",
        _ => "should_return",
    }
}
