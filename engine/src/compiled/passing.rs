//! How each variable gets into the new method and out of it, and how its caller learns the way to go.

use refactor_languages::compiler::{Mode, Statements, Variable, Way};
use refactor_schemas::code::Remark;

use crate::node::Node;

pub struct Passing<'a> {
    pub parameters: Vec<(&'a Variable, Mode)>,
    /// The variable whose value is returned.
    pub result: Option<&'a Variable>,
    /// Those that the two functions each have their own of, so that one needs a declaration.
    pub doubled: Vec<&'a Variable>,
    pub signal: Signal,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Signal {
    /// The caller goes on.
    Needless,
    /// The caller always takes this jump.
    Always(Way),
    /// It takes it if the result is true. A value to return comes through a parameter.
    Flag(Way),
    /// What is to be returned is never nothing, so nothing means to go on.
    Value,
}

impl<'a> Passing<'a> {
    /// `first` is the first of the statements.
    pub fn of(facts: &'a Statements, first: Node) -> Result<Self, Remark> {
        let signal = signal(facts).map_err(|reason| first.remark(reason))?;
        let is_free = !facts.yields && matches!(signal, Signal::Needless | Signal::Always(Way::Break | Way::Continue));
        let leaves_function = signal == Signal::Always(Way::Return);
        let is_wanted = |it: &Variable| it.flows_out && !leaves_function;
        let wanted = || facts.variables.iter().filter(|it| is_wanted(it) && !it.is_watched && !it.is_read_only);
        let pure = only(wanted().filter(|it| !is_input(it, true)));
        let result = only(wanted()).or(pure).filter(|it| is_free && (facts.jumps.is_empty() || is_input(it, true)));
        let mut passing = Self { parameters: Vec::new(), result, doubled: Vec::new(), signal };
        for variable in &facts.variables {
            passing.add(facts, variable, is_wanted(variable)).map_err(|fault| Remark {
                line: variable.line,
                ..first.remark(format!("`{}` {fault}", variable.name))
            })?;
        }
        passing.parameters.sort_by_key(|(_, mode)| *mode == Mode::Out);
        if passing.hands_value_out(facts) && facts.waits {
            return Err(first.remark("these lines wait, and return a value on only some of their ways"));
        }
        if passing.returns_value(facts) && facts.returns.as_deref() == Some("") {
            return Err(first.remark("these lines give a value whose type is missing or has no name"));
        }
        Ok(passing)
    }

    /// Whether the new method gives what its caller returns, or yields.
    pub fn returns_value(&self, facts: &Statements) -> bool {
        let returns = matches!(self.signal, Signal::Always(Way::Return) | Signal::Flag(Way::Return) | Signal::Value);
        facts.returns.is_some() && (returns || facts.yields)
    }

    pub fn hands_value_out(&self, facts: &Statements) -> bool {
        self.signal == Signal::Flag(Way::Return) && facts.returns.is_some()
    }

    fn add(&mut self, facts: &Statements, variable: &'a Variable, is_wanted: bool) -> Result<(), &'static str> {
        let is_result = self.result.is_some_and(|it| std::ptr::eq(it, variable));
        if variable.r#type.is_none() {
            return Err("has a type that is missing or has no name, so it cannot be passed");
        }
        if variable.is_kept {
            return Err("is kept by an inner function or a reference, which would no longer see it change");
        }
        let mode = match (variable.is_watched || is_wanted && !is_result, variable.is_read_only) {
            (true, true) if variable.is_changed => return Err("is changed in place, and is read-only"),
            (true, true) => Some(Mode::In),
            (true, false) if variable.is_watched && variable.is_set_before => Some(Mode::Ref),
            (true, false) if is_input(variable, true) => Some(Mode::Ref),
            (true, false) if variable.is_set_before && !facts.jumps.is_empty() => Some(Mode::Ref),
            (true, false) => Some(Mode::Out),
            (false, _) => is_input(variable, is_wanted).then_some(Mode::Value),
        };
        if mode.is_some_and(|it| it != Mode::Value) && (facts.waits || facts.yields) {
            return Err("would have to be passed by reference, and a function that can be suspended takes nothing so");
        }
        if mode.is_some_and(|it| it != Mode::Value) && variable.is_captured {
            return Err("would have to be passed by reference, and an inner function cannot use it then");
        }
        if (is_result || mode == Some(Mode::Out)) && !variable.is_set_after && facts.reaches_end {
            return Err("is set only on some ways through these lines");
        }
        if variable.is_inner && mode.is_some() && variable.undeclared.is_none() {
            return Err("is declared in a way that cannot become a parameter; give it a declaration of its own");
        }
        self.parameters.extend(mode.map(|mode| (variable, mode)));
        self.doubled.extend(Some(variable).filter(|it| mode.is_none() && !(it.is_inner && is_result)));
        Ok(())
    }
}

/// Whether its value from before is read, or may be the one that is handed back.
fn is_input(variable: &Variable, is_wanted: bool) -> bool {
    variable.is_set_before && (variable.flows_in || !variable.is_changed || is_wanted && !variable.is_always_set)
}

fn only<T>(mut all: impl Iterator<Item = T>) -> Option<T> {
    all.next().filter(|_| all.next().is_none())
}

fn signal(facts: &Statements) -> Result<Signal, &'static str> {
    let Some(way) = facts.jumps.first().map(|jump| jump.way) else {
        let only_throws = !facts.reaches_end && facts.returns.is_some() && !facts.yields;
        return Ok(if only_throws { Signal::Always(Way::Return) } else { Signal::Needless });
    };
    if facts.jumps.iter().any(|jump| jump.way != way) {
        return Err("these lines are left in several ways, which one result cannot tell apart");
    }
    let has_value = way == Way::Return && facts.returns.is_some() && !facts.yields;
    Ok(if facts.ends_like == Some(way) && !has_value && (way == Way::Return || !facts.yields) {
        Signal::Needless
    } else if facts.yields {
        return Err("these lines yield, so they cannot also tell their caller which way to go");
    } else if !facts.reaches_end {
        Signal::Always(way)
    } else if has_value && facts.jumps.iter().all(|jump| jump.is_something) {
        Signal::Value
    } else {
        Signal::Flag(way)
    })
}
