//! Laying out a new member of a class, and blocks, as the file does.

use std::ops::Range;

use refactor_languages::compiler::{Access, Code, Compiler, Home};
use refactor_languages::tree::{Kind, Manner, Role};

use super::Compiled;
use crate::batch::Plan;
use crate::file::File;
use crate::node::Node;
use crate::source::has_word;

pub struct Layout<'a> {
    pub file: &'a File,
    compiler: &'static dyn Compiler,
    /// That of the members of the class.
    pub indent: &'a str,
    pub level: &'a str,
    pub ending: &'a str,
}

pub struct Method<'a> {
    pub name: &'a str,
    pub is_overridable: bool,
    pub is_async: bool,
    pub gives: Option<&'a str>,
    pub parameters: Vec<String>,
}

impl<'a> Layout<'a> {
    /// `beside` is the definition that the new one goes next to.
    pub fn new(compiled: Compiled, near: Node<'a>, beside: &Range<usize>) -> Self {
        let (file, line) = (near.file, near.file.line_of(beside.start));
        let indent = file.indentation(line);
        // Its last lines are the least likely to be aligned with something.
        let inside = (line..=file.line_of(beside.end)).filter(|it| !file.is_blank(*it));
        let mut levels = inside.filter_map(|it| file.indentation(it).strip_prefix(indent));
        let level = levels.rfind(|it| !it.is_empty()).filter(|it| it.len() < file.level(near).len());
        let level = level.unwrap_or(file.level(near));
        Self { file, compiler: compiled.compiler, indent, level, ending: file.ending(line) }
    }

    pub fn write(&self, code: Code<'_>) -> String {
        self.compiler.write(code)
    }

    pub fn deeper(&self, indent: &str) -> String {
        [indent, self.level].concat()
    }

    /// Each at that indentation, but for the first, which continues a line.
    pub fn lines(&self, indent: &str, lines: &[String]) -> String {
        lines.join(&[self.ending, indent].concat())
    }

    /// What follows a head that stands at `indent`. The body is indented, and has no last line ending.
    pub fn block(&self, indent: &str, body: &str) -> String {
        let line = [self.ending, indent].concat();
        let before = if self.file.opens_on_own_line() { &line } else { " " };
        let body = if body.is_empty() { String::new() } else { [self.ending, body].concat() };
        [before, &self.write(Code::Open), &body, &line, &self.write(Code::Close)].concat()
    }

    /// A head and its one statement.
    pub fn branch(&self, indent: &str, head: &str, statement: &str) -> String {
        let body = self.deeper(indent) + statement;
        let is_bare = |it: Node| it.is(Manner::Bare) && it.role() == Role::Body && it.parent().kind() == Kind::If;
        if !self.file.root().descendants().any(is_bare) {
            [head, &self.block(indent, &body)].concat()
        } else {
            [head, self.ending, &body].concat()
        }
    }

    /// `head(items)`, with the items on lines of their own if one line would be too long.
    pub fn list(&self, indent: &str, head: &str, items: &[String]) -> String {
        const WIDTH: usize = 120;
        let line = format!("{head}({})", items.join(", "));
        if items.len() < 2 || indent.len() + line.chars().count() <= WIDTH {
            return line;
        }
        let apart = [self.ending, indent, self.level].concat();
        format!("{head}({apart}{})", items.join(&format!(",{apart}")))
    }

    /// Puts the method below the member that calls it.
    pub fn define(&self, plan: &mut Plan, home: &Home, method: &Method, body: &str) {
        let indent = self.indent;
        let access = match (method.is_overridable, home.says_private) {
            (true, _) => Access::Overridable,
            (_, true) => Access::Private,
            _ => Access::Implied,
        };
        let name = &self.write(Code::Generic(method.name, &home.generics));
        let is_static = !home.uses_object && !method.is_overridable;
        let head = self.write(Code::Method { access, is_static, is_async: method.is_async, gives: method.gives, name });
        let header = [vec![self.list(indent, &head, &method.parameters)], home.constraints.clone()].concat().join(" ");
        self.add_after(plan, home.member.end, &(header + &self.block(indent, body)));
    }

    /// A member after the one that ends there, and after a comment on that line.
    pub fn add_after(&self, plan: &mut Plan, end: usize, member: &str) {
        let at = self.past_comment(end);
        plan.also(&self.file.path, at..at, [self.ending, self.ending, self.indent, member].concat());
    }

    /// The end of the line, if no code comes after the offset.
    pub fn past_comment(&self, offset: usize) -> usize {
        if self.file.ends_line(offset) { self.file.line_end(self.file.line_of(offset)) } else { offset }
    }

    /// With the type arguments that the types of the parameters do not give away.
    pub fn callee(&self, home: &Home, name: &str, parameters: &[String]) -> String {
        let is_inferred = |generic: &String| parameters.iter().any(|it| has_word(it, generic));
        let generics = &home.generics;
        self.write(Code::Generic(name, if generics.iter().all(is_inferred) { &[] } else { generics }))
    }
}
