//! Where the new function goes: beside its caller as a method, or else above it.

use refactor_languages::phrase::Phrase;
use refactor_languages::syntax::Table;
use refactor_languages::tree::{FILE_SCOPE, Kind, Passing, Role};
use refactor_schemas::code::Remark;

use crate::batch::Plan;
use crate::bindings::Binding;
use crate::constant::free_at_top;
use crate::meaning::Meaning;
use crate::node::Node;
use crate::project::Project;
use crate::rename::capture;
use crate::rename::reflection::{self, Pick, may_spell};

pub struct Home<'p, 'n> {
    name: &'n str,
    /// The statement that it goes beside.
    neighbour: Node<'p>,
    /// For a method, what it is called on.
    pub receiver: Option<Binding<'p>>,
}

/// Why there can be no new method.
enum Obstacle {
    /// Another name would do.
    Name(Remark),
    Class(Remark),
}

impl<'p, 'n> Home<'p, 'n> {
    /// Code that uses its object becomes a method, where nothing out of sight could clash with one.
    pub fn choose(project: &'p Project, owner: Node<'p>, code: &[Node<'p>], name: &'n str) -> Result<Self, Remark> {
        let (first, file, nodes) = (code[0], owner.file, || code.iter().flat_map(|part| part.descendants()));
        usable(first, name)?;
        let class = owner.owners().find(|it| it.kind() == Kind::Class);
        let is_implicit = |it: &Node| {
            let is_bare_super =
                it.is_in(Table::Super) && it.call().is_none_or(|call| call.child(Role::Argument).is_none());
            matches!(it.kind(), Kind::Name(_))
                && (is_bare_super || it.is_in(Table::ClassOf) && file.syntax.is_private(it.text()))
        };
        let is_mangled =
            |it: &Node| it.is_identifier() && owner.class().is_some() && file.syntax.is_bound_to_class(it.text());
        let tie = nodes().find(|it| class.is_some() && is_implicit(it) || is_mangled(it));
        let uses_object = receiver_of(owner).is_some_and(|receiver| nodes().any(|it| it.binding() == Some(receiver)));
        if uses_object || tie.is_some() {
            match (Self::try_method(project, owner, name), tie) {
                (Ok(home), _) => return Ok(home),
                (Err(Obstacle::Name(remark)), _) => return Err(remark),
                (Err(Obstacle::Class(why)), Some(tie)) => {
                    return Err(tie.remark(format!("`{}` works only in a method, and at {why}", tie.text())));
                }
                (Err(Obstacle::Class(_)), None) => {}
            }
        }
        let outwards = std::iter::successors(Some(owner), |it| it.class());
        let neighbour =
            if owner.kind() == Kind::File { first.top_statement() } else { outwards.last().unwrap_or(owner) };
        if neighbour.scope() == FILE_SCOPE {
            free_at_top(project, neighbour, name)?;
        } else {
            capture::unused(file, &[neighbour.scope()], name)?;
            neighbour.function().map_or(Ok(()), |function| reflection::scope_is_unread(project, function))?;
        }
        match first.sees(name) {
            Some(taken) => Err(taken.first().remark(format!("`{name}` is already a name here"))),
            None if !neighbour.starts_line() => Err(neighbour.remark("this statement shares its line")),
            None => Ok(Self { name, neighbour, receiver: None }),
        }
    }

    pub fn method(project: &'p Project, beside: Node<'p>, name: &'n str) -> Result<Self, Remark> {
        usable(beside, name)?;
        Self::try_method(project, beside, name).map_err(|(Obstacle::Name(remark) | Obstacle::Class(remark))| remark)
    }

    fn try_method(project: &'p Project, method: Node<'p>, name: &'n str) -> Result<Self, Obstacle> {
        let no_object =
            || Obstacle::Class(method.remark(format!("`{}` has no object of its own to call", method.name())));
        let (class, receiver) = method.class().zip(receiver_of(method)).ok_or_else(no_object)?;
        let relatives = project.relatives(class).map_err(Obstacle::Class)?;
        member_is_free(project, &relatives, name).map_err(Obstacle::Name)?;
        admits_members(project, method, &relatives, name).map_err(Obstacle::Class)?;
        Ok(Self { name, neighbour: method, receiver: Some(receiver) })
    }

    pub fn callee(&self) -> String {
        let on = |receiver: Binding| receiver.file.write(Phrase::Member { object: receiver.name(), name: self.name });
        self.receiver.map_or(self.name.into(), on)
    }

    pub fn body_indentation(&self) -> String {
        [self.neighbour.indentation(), self.neighbour.file.level(self.neighbour)].concat()
    }

    /// Whether this part of the caller's signature means the same in the new one.
    pub fn can_share(&self, annotation: Node<'p>) -> bool {
        let is_generic = annotation.ancestors().any(|it| it.child(Role::TypeParameters).is_some());
        let is_of_class = |it: Node| it.binding().is_some_and(|binding| binding.owner().kind() == Kind::Class);
        let is_lost = self.receiver.is_none() && annotation.descendants().any(is_of_class);
        let has_effect = annotation.descendants().any(|it| matches!(it.kind(), Kind::Call | Kind::Assign));
        !is_generic && !is_lost && !has_effect && annotation.line() == annotation.last_line()
    }

    /// `body` is indented, and has no last line ending.
    pub fn define(&self, plan: &mut Plan, given: &[Binding<'p>], returns: Option<&str>, is_async: bool, body: &str) {
        let (neighbour, file) = (self.neighbour, self.neighbour.file);
        let (indent, ending) = (neighbour.indentation(), file.ending(neighbour.line()));
        let spell = |variable: &Binding<'p>| {
            let is_single = |it: &Node| !matches!(it.passing(), Some(Passing::Rest | Passing::RestKeywords));
            let parameter = variable.parameter().filter(|it| is_single(it) && variable.writes().count() == 1);
            let annotation = parameter.and_then(|it| it.child(Role::Annotation)).filter(|it| self.can_share(*it));
            file.write(Phrase::Parameter { name: variable.name(), annotation: annotation.map(Node::text) })
        };
        let parameters: Vec<String> = self.receiver.iter().chain(given).map(spell).collect();
        let head = file.write(Phrase::Function { name: self.name, is_async });
        let tail = file.write(Phrase::Returning { annotation: returns });
        let on_class =
            self.receiver.and_then(Binding::parameter).and_then(Node::passing) == Some(Passing::ClassReceiver);
        let decorator = if on_class { [indent, &file.write(Phrase::OnClass), ending].concat() } else { String::new() };
        let header = file.bracketed(neighbour, indent, [&head, &tail], &parameters);
        let definition = [&decorator, indent, &header, ending, body].concat();

        let top = neighbour.first_line_with_comments().max(file.first_movable_line().min(neighbour.line()));
        let blanks = (1..top).rev().take_while(|line| file.is_blank(*line)).count();
        let usual = if indent.is_empty() { 2 } else { 1 };
        let is_spaced = neighbour.is_definition() && neighbour.id > neighbour.parent().id + 1 && blanks > 0;
        let gap = ending.repeat(1 + if is_spaced { blanks.min(usual) } else { usual });
        let (at, text) = match self.receiver {
            Some(_) => (file.line_end(neighbour.last_line_with_comments()), gap + &definition),
            None => {
                let above = if indent.is_empty() && top > 1 && !is_spaced { usual.saturating_sub(blanks) } else { 0 };
                (file.line_span(top).start, ending.repeat(above) + &definition + &gap)
            }
        };
        plan.also(&file.path, at..at, text);
    }
}

fn usable(at: Node, name: &str) -> Result<(), Remark> {
    capture::usable(at, name)?;
    if at.file.is_test && at.file.syntax.lists(Table::TestNames, name) {
        return Err(at.remark(format!("test runners would call a function named `{name}`")));
    }
    Ok(())
}

fn receiver_of(function: Node<'_>) -> Option<Binding<'_>> {
    let first = function.parameters().next()?;
    let is_receiver = matches!(first.passing(), Some(Passing::Receiver | Passing::ClassReceiver));
    function.holds(first.name()).filter(|receiver| is_receiver && receiver.writes().count() == 1)
}

/// Nothing may define, set or look for a member of that name on an object that could be of these classes.
fn member_is_free<'p>(project: &'p Project, relatives: &[Node<'p>], name: &str) -> Result<(), Remark> {
    let (class, syntax) = (relatives[0], relatives[0].file.syntax);
    let is_foreign =
        |base: Node<'p>| project.base(base).as_class().is_none() && !syntax.lists(Table::EmptyBases, base.topic());
    let inherits = relatives.iter().flat_map(|class| class.all(Role::Base)).any(is_foreign);
    if syntax.lists(Table::ProtocolMembers, name) || inherits && syntax.lists(Table::CommonMembers, name) {
        return Err(class.remark(format!("library code may call a method named `{name}`")));
    }
    let is_taken = |node: &Node<'p>| match node.expression().child(Role::Object).map(|object| project.value(object)) {
        Some(Meaning::Unknown) => node.expression().role() == Role::Target,
        Some(object) => object.class().is_some_and(|class| relatives.contains(&class)),
        None => node.binding().is_some_and(|binding| relatives.contains(&binding.owner())),
    };
    for file in project.all_mentioning(name)? {
        if let Some(taken) = file.named(name).find(is_taken).or(file.strings().find(|it| it.content() == name)) {
            return Err(taken.remark(format!("objects of this class may already have a member `{name}`")));
        }
    }
    Ok(())
}

/// Nothing may notice a new method, and the object that `method` is called on must have it.
fn admits_members<'p>(
    project: &'p Project,
    method: Node<'p>,
    relatives: &[Node<'p>],
    name: &str,
) -> Result<(), Remark> {
    let file = method.file;
    for &class in relatives {
        if let Some(base) = project.foreign_bases(class).next() {
            return Err(base.remark(format!("`{}` is out of sight, and may define or call `{name}`", base.text())));
        }
        reflection::plainly_decorated(project, class)?;
        if let Some(hook) = class.descendants().find(|it| it.is_definition() && it.is_in(Table::OwnMembers)) {
            return Err(hook.remark(format!("`{}` sees every use of a member", hook.name())));
        }
    }
    let concerns = |object: &Meaning<'p>| object.class().is_some_and(|class| relatives.contains(&class));
    // No data spells a private name that the code has never had, unless the code puts its start in front.
    let is_private = file.syntax.is_private(name);
    let spells = |picked: Node| may_spell(picked, name) && !(is_private && may_spell(picked, "\0"));
    let held = |picked: Node<'p>| picked.binding().into_iter().flat_map(Binding::writes).filter_map(Node::assigned);
    let may_reach = |pick: &Pick<'p>| pick.name.is_none_or(|picked| spells(picked) || held(picked).any(spells));
    let mut picks = reflection::reflective(project, file).flat_map(|file| reflection::picks(project, file));
    if let Some(pick) = picks.find(|pick| concerns(&pick.object) && may_reach(pick)) {
        return Err(pick.at.remark(format!("`{}` may reach `{name}`", pick.at.topic())));
    }
    let uses = project.mentioning(method.name()).into_iter().flat_map(|file| file.named(method.name()));
    let is_lent = |access: &Node<'p>| {
        let class = access.child(Role::Object).and_then(|object| project.value(object).as_class());
        let is_bare = access.binding() == method.child(Role::Name).and_then(Node::binding) && !access.is_write();
        let is_unbound = class.is_some_and(|class| relatives.contains(&class))
            || is_bare && access.receiving_call().is_none() && access.role() != Role::Object;
        let first = access.call().and_then(|call| call.positional().next());
        let gets_ours =
            first.is_some_and(|it| matches!(project.value(it), Meaning::Instance(class) if relatives.contains(&class)));
        is_unbound && !gets_ours && method.parameters().next().and_then(Node::passing) == Some(Passing::Receiver)
    };
    if let Some(loan) = uses.map(Node::expression).find(is_lent) {
        return Err(loan.remark(format!("`{}` may be called on an object of another class", loan.text())));
    }
    let is_plain = |it: &Node<'p>| project.is(it.child(Role::Callee).unwrap_or(*it), Table::PlainDecorators);
    let rebinds =
        |it: &Node<'p>| !is_plain(it) && ["class", "static"].iter().any(|word| it.text().to_lowercase().contains(word));
    let odd = method.all(Role::Decorator).find(rebinds).or(Some(method).filter(|it| it.is_in(Table::OnClass)));
    odd.map_or(Ok(()), |it| Err(it.remark(format!("`{}` may be handed its class instead of an object", method.name()))))
}
