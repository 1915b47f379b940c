//! Follows a shell command line far enough to know where each program runs, and with which words.

use std::collections::HashMap;
use std::path::PathBuf;

use brush_parser::ast::{
    AndOr, Command, CommandPrefixOrSuffixItem as Item, CompoundCommand as Compound, CompoundList, IoFileRedirectKind,
    IoFileRedirectTarget, IoRedirect, Pipeline, SimpleCommand,
};
use brush_parser::word::{self, Parameter, ParameterExpr, TildeExpr, WordPiece, WordPieceWithSource};
use brush_parser::{Parser, ParserOptions};

use super::Act;
use crate::git;

/// Stands for whatever only running the line would tell.
pub const UNKNOWN: char = '\u{fffd}';
/// The parser recurses, so a line that could nest deeper than this is not read.
const MOST_NESTING: usize = 16;

#[derive(Clone)]
pub struct Shell {
    /// None after a change to a folder that is not known.
    pub folder: Option<PathBuf>,
    pub earlier_folders: Vec<Option<PathBuf>>,
    variables: HashMap<String, String>,
    depth: usize,
}

pub fn acts(line: &str, folder: PathBuf) -> Vec<Act> {
    let mut acts = Vec::new();
    Shell { folder: Some(folder), earlier_folders: Vec::new(), variables: HashMap::new(), depth: 0 }
        .run(line, &mut acts);
    acts
}

impl Shell {
    pub fn run(&mut self, line: &str, acts: &mut Vec<Act>) {
        let nesting = line.chars().scan(0, |depth: &mut usize, c| {
            *depth = depth.saturating_add_signed(isize::from("({".contains(c)) - isize::from(")}".contains(c)));
            Some(*depth)
        });
        self.depth += 1;
        if self.depth + nesting.max().unwrap_or(0) <= MOST_NESTING
            && let Ok(program) = Parser::new(line.as_bytes(), &ParserOptions::default()).parse_program()
        {
            program.complete_commands.iter().for_each(|list| self.list(list, acts));
        }
        self.depth -= 1;
    }

    /// Of a word that is known only in part, the folder that its known start names.
    pub fn path(&self, word: &str) -> Option<PathBuf> {
        let known = match word.split_once(UNKNOWN) {
            Some((start, _)) => format!("{}/…", start.rsplit_once('/')?.0),
            None => word.to_owned(),
        };
        let path = PathBuf::from(known);
        // A device leads to whatever this process has open, and not the shell.
        Some(git::real(&if path.is_absolute() { path } else { self.folder.as_ref()?.join(path) }))
            .filter(|_| !word.is_empty() && !word.starts_with("/dev/"))
    }

    pub fn set(&mut self, assignment: &str) {
        self.variables.extend(assignment.split_once('=').map(|(name, value)| (name.to_owned(), value.to_owned())));
    }

    fn list(&mut self, list: &CompoundList, acts: &mut Vec<Act>) {
        for item in &list.0 {
            self.pipeline(&item.0.first, acts);
            for next in &item.0.additional {
                match next {
                    AndOr::And(pipeline) => self.pipeline(pipeline, acts),
                    // It runs only if what came before has failed, which is the rare case.
                    AndOr::Or(pipeline) => self.clone().pipeline(pipeline, acts),
                }
            }
        }
    }

    fn pipeline(&mut self, pipeline: &Pipeline, acts: &mut Vec<Act>) {
        match &pipeline.seq[..] {
            [only] => self.command(only, acts),
            several => several.iter().for_each(|command| self.clone().command(command, acts)),
        }
    }

    fn command(&mut self, command: &Command, acts: &mut Vec<Act>) {
        match command {
            Command::Simple(simple) => self.simple(simple, acts),
            Command::Compound(compound, redirects) => {
                redirects.iter().flat_map(|list| &list.0).for_each(|redirect| self.redirect(redirect, acts));
                self.compound(compound, acts);
            }
            Command::Function(_) | Command::ExtendedTest(..) => {}
        }
    }

    fn compound(&mut self, compound: &Compound, acts: &mut Vec<Act>) {
        let lists: Vec<&CompoundList> = match compound {
            Compound::Subshell(subshell) => return self.clone().list(&subshell.list, acts),
            Compound::ForClause(clause) => {
                let values: Vec<String> =
                    clause.values.iter().flatten().map(|it| self.expand(&it.value, acts)).collect();
                // Each round may name another place, but loops inside loops must not multiply.
                for value in values.iter().take(if self.depth > 2 { 1 } else { 8 }) {
                    self.set(&format!("{}={value}", clause.variable_name));
                    Self { depth: self.depth + 1, ..self.clone() }.list(&clause.body.list, acts);
                }
                return;
            }
            Compound::BraceGroup(group) => vec![&group.list],
            Compound::ArithmeticForClause(clause) => vec![&clause.body.list],
            Compound::CaseClause(clause) => clause.cases.iter().filter_map(|case| case.cmd.as_ref()).collect(),
            Compound::IfClause(clause) => {
                let elses = clause.elses.iter().flatten().flat_map(|it| it.condition.iter().chain([&it.body]));
                [&clause.condition, &clause.then].into_iter().chain(elses).collect()
            }
            Compound::WhileClause(clause) | Compound::UntilClause(clause) => vec![&clause.0, &clause.1.list],
            Compound::Arithmetic(_) | Compound::Coprocess(_) => Vec::new(),
        };
        lists.into_iter().for_each(|list| self.list(list, acts));
    }

    fn simple(&mut self, command: &SimpleCommand, acts: &mut Vec<Act>) {
        let (mut assignments, mut words, mut input) = (Vec::new(), Vec::new(), None);
        words.extend(command.word_or_name.iter().map(|name| self.expand(&name.value, acts)));
        let prefix = command.prefix.iter().flat_map(|prefix| &prefix.0).map(|item| (item, true));
        for (item, is_before) in prefix.chain(command.suffix.iter().flat_map(|it| &it.0).map(|item| (item, false))) {
            match item {
                Item::AssignmentWord(_, word) if is_before => assignments.push(self.expand(&word.value, acts)),
                Item::Word(word) | Item::AssignmentWord(_, word) => words.push(self.expand(&word.value, acts)),
                Item::IoRedirect(IoRedirect::HereDocument(_, here)) => input = Some(here.doc.value.as_str()),
                Item::IoRedirect(redirect) => self.redirect(redirect, acts),
                Item::ProcessSubstitution(_, subshell) => self.clone().list(&subshell.list, acts),
            }
        }
        if words.is_empty() {
            assignments.iter().for_each(|assignment| self.set(assignment));
        }
        self.program(&Vec::from_iter(words.iter().map(String::as_str)), input, acts);
    }

    fn redirect(&mut self, redirect: &IoRedirect, acts: &mut Vec<Act>) {
        let target = match redirect {
            IoRedirect::File(_, _, IoFileRedirectTarget::ProcessSubstitution(_, subshell)) => {
                return self.clone().list(&subshell.list, acts);
            }
            IoRedirect::File(_, IoFileRedirectKind::Read | IoFileRedirectKind::DuplicateInput, _) => return,
            IoRedirect::File(_, _, IoFileRedirectTarget::Duplicate(word))
                if word.value.chars().all(|c| c.is_ascii_digit() || c == '-') =>
            {
                return;
            }
            IoRedirect::File(_, _, IoFileRedirectTarget::Filename(word) | IoFileRedirectTarget::Duplicate(word)) => {
                word
            }
            IoRedirect::OutputAndError(word, _) => word,
            _ => return,
        };
        let target = self.expand(&target.value, acts);
        acts.extend(self.path(&target).map(Act::Write));
    }

    fn expand(&self, word: &str, acts: &mut Vec<Act>) -> String {
        if !word.contains(['$', '`', '\'', '"', '\\', '~']) {
            return word.to_owned();
        }
        word::parse(word, &ParserOptions::default()).map_or(UNKNOWN.into(), |pieces| self.joined(&pieces, acts))
    }

    fn joined(&self, pieces: &[WordPieceWithSource], acts: &mut Vec<Act>) -> String {
        let mut text = |piece: &WordPiece| match piece {
            WordPiece::Text(text) | WordPiece::SingleQuotedText(text) | WordPiece::AnsiCQuotedText(text) => {
                Some(text.clone())
            }
            WordPiece::EscapeSequence(text) => Some(text.strip_prefix('\\').unwrap_or(text).to_owned()),
            WordPiece::DoubleQuotedSequence(pieces) => Some(self.joined(pieces, acts)),
            WordPiece::TildeExpansion(TildeExpr::Home) => self.variable("HOME"),
            WordPiece::ParameterExpansion(ParameterExpr::Parameter {
                parameter: Parameter::Named(name),
                indirect: false,
            }) => self.variable(name),
            WordPiece::CommandSubstitution(line) | WordPiece::BackquotedCommandSubstitution(line) => {
                self.clone().run(line, acts);
                match line.trim() {
                    "pwd" => self.variable("PWD"),
                    "git rev-parse --show-toplevel" => {
                        Some(git::top_of(self.folder.as_ref()?)?.to_string_lossy().into())
                    }
                    "git branch --show-current" | "git rev-parse --abbrev-ref HEAD" => Some("HEAD".into()),
                    _ => None,
                }
            }
            _ => None,
        };
        pieces.iter().map(|piece| text(&piece.piece).unwrap_or(UNKNOWN.into())).collect()
    }

    /// The agent's shell has this process's environment, but for what it has set since.
    pub fn variable(&self, name: &str) -> Option<String> {
        match name {
            "PWD" => Some(self.folder.as_ref()?.to_string_lossy().into()),
            "OLDPWD" => None,
            _ => self.variables.get(name).cloned().or_else(|| std::env::var(name).ok()),
        }
    }
}
