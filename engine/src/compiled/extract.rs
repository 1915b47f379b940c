//! Moving statements into a method whose parameters have types.

use std::ops::{Range, RangeInclusive};

use refactor_languages::compiler::{Code, Jump, Mode, Question, Statements, Variable, Way};
use refactor_languages::phrase::Phrase;
use refactor_schemas::code::Remark;

use super::member::{Layout, Method};
use super::passing::{Passing, Signal};
use super::{Compiled, hazards};
use crate::batch::{Edit, Plan};
use crate::extract::{Region, Traffic};
use crate::file::File;
use crate::rename::capture;
use crate::source::has_word;

/// Stands for code that stays as it is, inside a phrase.
const KEPT: &str = "\0";

pub fn plan(compiled: Compiled, file: &File, lines: RangeInclusive<u32>, name: &str) -> Result<Plan, Remark> {
    let region = Region::on(file, lines)?;
    capture::usable(region.first(), name)?;
    let facts = facts(compiled, &region, name)?;
    let (passing, layout) =
        (Passing::of(&facts, region.first())?, Layout::new(compiled, region.first(), &facts.home.member));
    let indents = [region.first().indentation(), &layout.deeper(layout.indent)];
    let spare = unused_name(&file.text()[facts.home.member.clone()], if facts.yields { "item" } else { "result" });
    Writer { file, region: &region, facts: &facts, passing, layout: &layout, indents, spare }.plan(name)
}

/// What would go in and out, for the search for good lines.
pub fn traffic(compiled: Compiled, region: &Region) -> Option<Traffic> {
    let facts = facts(compiled, region, "").ok()?;
    let passing = Passing::of(&facts, region.first()).ok()?;
    let named = |modes: [Mode; 2]| passing.parameters.iter().filter(move |it| modes.contains(&it.1)).map(|it| it.0);
    let results = passing.result.into_iter().chain(named([Mode::Ref, Mode::Out])).map(|it| it.name.clone());
    Some(Traffic {
        parameters: named([Mode::Value, Mode::Ref]).map(|it| it.name.clone()).collect(),
        results: results.chain(passing.hands_value_out(&facts).then(|| "result".into())).collect(),
        forks: matches!(passing.signal, Signal::Flag(_) | Signal::Value),
    })
}

fn facts(compiled: Compiled, region: &Region, name: &str) -> Result<Statements, Remark> {
    let (first, last, file) = (region.first(), region.last(), region.first().file);
    let span = first.span().start..last.span().end;
    let facts: Statements = compiled.ask(&Question::Statements { path: &file.path, span: span.clone(), name })?;
    hazards::none(&facts.findings)?;
    // Whole lines move, so nothing else may stand on them, not even part of a comment.
    let lines = file.span_of(&region.lines);
    let is_torn = |it: &Range<usize>| lines.contains(&it.start) != lines.contains(&(it.end - 1));
    if file.tree.comments.iter().any(is_torn) || !file.ends_line(span.end) {
        return Err(last.remark("this statement shares its line"));
    }
    Ok(facts)
}

fn unused_name(text: &str, wanted: &str) -> String {
    let mut names = (1..).map(|number| if number == 1 { wanted.into() } else { format!("{wanted}{number}") });
    names.find(|name| !has_word(text, name)).unwrap_or_default()
}

struct Writer<'a> {
    file: &'a File,
    region: &'a Region<'a>,
    facts: &'a Statements,
    passing: Passing<'a>,
    layout: &'a Layout<'a>,
    /// Where the lines stand, and where they go.
    indents: [&'a str; 2],
    /// A name for what is returned or yielded.
    spare: String,
}

impl Writer<'_> {
    fn plan(&self, name: &str) -> Result<Plan, Remark> {
        let (file, facts, layout, passing) = (self.file, self.facts, self.layout, &self.passing);
        let passed = |mode, r#type, name| layout.write(Code::Passed { mode, r#type, name });
        let own = passing.parameters.iter().map(|(it, mode)| (*mode, &it.r#type, &it.name, it.is_inner));
        let handed = passing.hands_value_out(facts).then_some((Mode::Out, &facts.returns, &self.spare, true));
        let (mut parameters, mut arguments, mut call) = (Vec::new(), Vec::new(), Vec::new());
        for (mode, r#type, name, is_new) in own.chain(handed) {
            let r#type = r#type.as_deref();
            parameters.push(passed(mode, r#type, name));
            arguments.push(passed(mode, r#type.filter(|_| is_new && facts.declares_in_calls), name));
            if is_new && !facts.declares_in_calls {
                call.push(layout.write(Code::Declare { r#type, name, value: None }));
            }
        }
        call.extend(self.call(&layout.callee(&facts.home, name, &parameters), &arguments));
        if facts.is_embedded && (call.len() > 1 || !matches!(passing.signal, Signal::Needless | Signal::Always(_))) {
            return Err(self.region.first().remark("several statements would stand here, so give this one a block"));
        }
        let mut plan = Plan::default();
        let span = file.span_of(&self.region.lines);
        plan.rewrite(&file.path, span, self.indents[0].to_owned() + &layout.lines(self.indents[0], &call));
        for variable in passing.doubled.iter().filter(|it| it.is_spare && !self.is_result(it)) {
            let removal = variable.undeclared.clone().filter(|it| it.0.end <= file.span_of(&self.region.lines).start);
            removal.into_iter().for_each(|(span, with)| plan.also(&file.path, span, with));
        }
        let gives = self.gives();
        let method = Method { name, is_overridable: false, is_async: facts.waits, gives: gives.as_deref(), parameters };
        layout.define(&mut plan, &facts.home, &method, &self.body());
        Ok(plan)
    }

    fn is_result(&self, variable: &Variable) -> bool {
        self.passing.result.is_some_and(|it| std::ptr::eq(it, variable))
    }

    fn gives(&self) -> Option<String> {
        let (facts, passing) = (self.facts, &self.passing);
        let plain = match passing.signal {
            Signal::Flag(_) => Some(self.layout.write(Code::Truth)),
            _ if passing.returns_value(facts) => facts.returns.clone(),
            _ => passing.result.and_then(|it| it.r#type.clone()),
        };
        let wrapper = [(facts.waits, &facts.task), (facts.yields, &facts.sequence)].into_iter().find(|it| it.0);
        wrapper.map(|(_, wrapper)| self.layout.write(Code::Generic(wrapper, plain.as_slice()))).or(plain)
    }

    /// The statements that take the place of the lines.
    fn call(&self, callee: &str, arguments: &[String]) -> Vec<String> {
        let (file, facts, layout, indent) = (self.file, self.facts, self.layout, self.indents[0]);
        let waiting = if facts.waits { file.write(Phrase::Awaiting) } else { String::new() };
        let (call, spare) = (&layout.list(indent, &(waiting + callee), arguments), self.spare.as_str());
        let plain = match self.passing.result {
            Some(it) if it.is_inner => {
                let r#type = it.r#type.as_deref().filter(|_| !it.is_inferred);
                layout.write(Code::Declare { r#type, name: &it.name, value: Some(call) })
            }
            Some(it) => file.write(Phrase::Assign { targets: &[&it.name], value: call }),
            None => layout.write(Code::Statement(call)),
        };
        let jump = |way| match way {
            Way::Return if facts.returns.is_some() => file.write(Phrase::Return(&[spare])),
            Way::Return => file.write(Phrase::Return(&[])),
            Way::Break => file.write(Phrase::Break),
            Way::Continue => file.write(Phrase::Continue),
        };
        let branch = |condition: &str, way| layout.branch(indent, &file.write(Phrase::If(condition)), &jump(way));
        let own = match self.passing.signal {
            _ if facts.yields => {
                let head = layout.write(Code::Each { name: spare, of: call });
                vec![layout.branch(indent, &head, &layout.write(Code::Yield(spare)))]
            }
            Signal::Needless => vec![plain],
            Signal::Always(Way::Return) if facts.returns.is_some() => vec![file.write(Phrase::Return(&[call]))],
            Signal::Always(way) => vec![plain, jump(way)],
            Signal::Flag(way) => vec![branch(call, way)],
            Signal::Value => vec![
                layout.write(Code::Declare { r#type: None, name: spare, value: Some(call) }),
                branch(&file.write(Phrase::IsSomething(spare)), Way::Return),
            ],
        };
        self.declarations(true).chain(own).collect()
    }

    /// Those of the variables that were declared on the other side.
    fn declarations(&self, of_inner: bool) -> impl Iterator<Item = String> {
        let doubled = self.passing.doubled.iter().filter(move |it| it.is_inner == of_inner);
        let undeclared = doubled.filter(|it| self.last_value().is_none() || !self.is_result(it));
        undeclared
            .map(|it| self.layout.write(Code::Declare { r#type: it.r#type.as_deref(), name: &it.name, value: None }))
    }

    /// The value of the result, if the last statement does nothing but store that.
    fn last_value(&self) -> Option<Range<usize>> {
        self.passing.result?.last_value.clone().filter(|_| self.facts.jumps.is_empty())
    }

    fn body(&self) -> String {
        let (file, facts, layout, passing) = (self.file, self.facts, self.layout, &self.passing);
        let blank = |name, r#type: &Option<String>| {
            let value = &layout.write(Code::Blank(r#type.as_deref().unwrap_or_default()));
            file.write(Phrase::Assign { targets: &[name], value })
        };
        let outs = || passing.parameters.iter().filter(|it| it.1 == Mode::Out).map(|it| it.0);
        let unset = outs().filter(|it| !facts.jumps.is_empty() && !it.is_always_set);
        let before = self.declarations(false).chain(unset.map(|it| blank(&it.name, &it.r#type)));

        let mut edits: Vec<Edit> = outs().filter(|it| it.is_inner).filter_map(|it| it.undeclared.clone()).collect();
        edits.extend(facts.jumps.iter().flat_map(|jump| self.leaving(jump)));
        let end = match passing.signal {
            _ if !facts.reaches_end => Vec::new(),
            Signal::Flag(_) => {
                let handed = passing.hands_value_out(facts).then(|| blank(&self.spare, &facts.returns));
                handed.into_iter().chain([file.write(Phrase::Return(&[&file.write(Phrase::Truth(false))]))]).collect()
            }
            Signal::Value => vec![file.write(Phrase::Return(&[&file.write(Phrase::Nothing)]))],
            _ => match self.last_value() {
                Some(value) => {
                    edits.extend(around(self.region.last().span(), Some(value), &file.write(Phrase::Return(&[KEPT]))));
                    Vec::new()
                }
                None => passing.result.iter().map(|it| file.write(Phrase::Return(&[&it.name]))).collect(),
            },
        };
        let moved = file.shifted(file.span_of(&self.region.lines), self.indents, edits);
        let indented = |line: String| [self.indents[1], &line].concat();
        let lines = before.map(indented).chain([moved]).chain(end.into_iter().map(indented));
        lines.collect::<Vec<_>>().join(layout.ending)
    }

    /// The edits that make a jump leave the new method.
    fn leaving(&self, jump: &Jump) -> Vec<Edit> {
        let (file, layout) = (self.file, self.layout);
        let returning = |values: &[&str]| file.write(Phrase::Return(values));
        let taken = returning(&[&file.write(Phrase::Truth(true))]);
        if self.passing.hands_value_out(self.facts) {
            let line = file.line_of(jump.span.start);
            let old = file.indentation(line);
            let own = old.strip_prefix(self.indents[0]).map_or(old.into(), |rest| [self.indents[1], rest].concat());
            let both = [file.write(Phrase::Assign { targets: &[&self.spare], value: KEPT }), taken];
            let (head, starts_line) = (
                file.text()[..jump.span.start].trim_end().len(),
                file.line_span(line).start + old.len() == jump.span.start,
            );
            let outer = own.strip_suffix(layout.level).filter(|_| file.comment_on(file.line_of(head - 1)).is_none());
            let (start, text) = match (jump.is_embedded, starts_line, outer) {
                (false, true, _) => (jump.span.start, layout.lines(&own, &both)),
                (false, false, _) => (jump.span.start, both.join(" ")),
                (true, true, Some(outer)) => (head, layout.block(outer, &(own.clone() + &layout.lines(&own, &both)))),
                (true, ..) => {
                    (jump.span.start, [layout.write(Code::Open), both.join(" "), layout.write(Code::Close)].join(" "))
                }
            };
            return around(start..jump.span.end, jump.value.clone(), &text);
        }
        match self.passing.signal {
            _ if jump.value.is_some() || self.facts.yields => Vec::new(),
            Signal::Flag(_) => vec![(jump.span.clone(), taken)],
            _ => vec![(jump.span.clone(), returning(self.passing.result.map(|it| it.name.as_str()).as_slice()))],
        }
    }
}

/// Puts `text` in the place of `whole`, and keeps `value` where the text says so.
fn around(whole: Range<usize>, value: Option<Range<usize>>, text: &str) -> Vec<Edit> {
    match value.zip(text.split_once(KEPT)) {
        Some((value, (before, after))) => {
            vec![(whole.start..value.start, before.into()), (value.end..whole.end, after.into())]
        }
        None => vec![(whole, text.into())],
    }
}
