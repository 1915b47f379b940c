//! The syntax tree that every language lowers its own to, and that the engine reasons about.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

pub type NodeId = usize;
pub type ScopeId = usize;

/// The scope of the whole file.
pub const FILE_SCOPE: ScopeId = 0;

/// Nodes lie in pre-order, so a subtree is a range and no walk needs recursion. Spans are byte ranges of the text.
#[derive(Debug, Default)]
pub struct Tree {
    pub nodes: Vec<Node>,
    pub scopes: Vec<Scope>,
    /// Each name that makes a variable, with the scope that holds the variable.
    pub declarations: Vec<(ScopeId, NodeId)>,
    pub imports: Vec<Import>,
    /// The names that importing everything brings, where the file lists them.
    pub exports: Option<Vec<String>>,
    pub comments: Vec<Range<usize>>,
    /// The outermost parentheses around an expression, or those around a function's parameters.
    pub brackets: HashMap<NodeId, Range<usize>>,
    pub manners: HashSet<(NodeId, Manner)>,
    pub directives: Vec<Directive>,
    /// The text that each covers, and its name. Outer ones come first.
    pub namespaces: Vec<(Range<usize>, String)>,
    /// What a class or function is called for the place where it is kept. It may be dotted.
    pub titles: HashMap<NodeId, String>,
    /// The name that importing the file as a whole gives.
    pub main_export: Option<NodeId>,
    pub dialect: crate::lexical::Dialect,
}

impl Tree {
    /// Sets each node's `after`, once all nodes are there.
    pub(crate) fn close_subtrees(&mut self) {
        for id in (1..self.nodes.len()).rev() {
            let (parent, after) = (self.nodes[id].parent, self.nodes[id].after);
            self.nodes[parent].after = self.nodes[parent].after.max(after);
        }
    }
}

/// A line for the preprocessor. Of several alternatives, the tree has the first, and the rest are one directive.
#[derive(Debug)]
pub struct Directive {
    pub span: Range<usize>,
    /// Whether it decides which code is compiled.
    pub selects: bool,
}

/// How a node differs from the plain one of its kind.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Manner {
    /// A function, loop or guarded block that waits.
    Async,
    /// A comprehension that does its work only as it is used.
    Lazy,
    /// A handler that takes part of a group of errors, and leaves the rest to the others.
    Partial,
    /// A member that its modifiers, or their absence, keep to its class.
    Private,
    /// A member that belongs to no object, or a class that has none.
    Static,
    /// A variable whose value the compiler knows.
    Constant,
    /// A field that only a constructor can set.
    Fixed,
    /// A class that may have further parts, also in other files.
    Split,
    /// A class or function that is only a declaration, such as an interface.
    Abstract,
    Overridable,
    /// A function that building an object runs. Its name is a label.
    Constructor,
    /// A member that is read like a field. If it has code, its body holds a block for each accessor.
    Property,
    /// A function that gives a reference to a variable.
    Refers,
    /// A call that makes an object.
    Builds,
    /// A switch that `break` leaves.
    Breakable,
    /// A declaration that does something at the end of its block.
    Scoped,
    /// A block without the braces that it could have.
    Bare,
    /// A function that only gives the code in it a scope, and runs as its file is loaded.
    Immediate,
    /// A function whose current object and arguments are those of the code around it.
    Borrowing,
    /// A name whose declaration holds from the start of its function.
    Hoisted,
    /// A name that is also the key of its value.
    Shorthand,
    /// A name in a list of imports or exports.
    Listed,
    /// A name whose declaration also makes it a member of its module or object.
    Exported,
}

#[derive(Debug)]
pub struct Node {
    pub kind: Kind,
    /// What it is to its parent.
    pub role: Role,
    pub span: Range<usize>,
    /// The root is its own parent.
    pub parent: NodeId,
    /// One past its last descendant.
    pub after: NodeId,
    /// Where a name in this position is looked up first.
    pub scope: ScopeId,
}

#[derive(Debug)]
pub struct Scope {
    /// The file, class, function or comprehension. A block that has its own variables gives the one around it.
    pub node: NodeId,
    pub parent: Option<ScopeId>,
    /// Whether the scopes inside it see its names.
    pub encloses: bool,
    /// Whether reading one of its names before it is set finds a namesake further out.
    pub falls_through: bool,
}

#[derive(Debug)]
pub struct Import {
    /// The module, as it is spelt.
    pub module: String,
    /// The name that the import binds, or the wildcard.
    pub bound: NodeId,
    pub takes: Takes,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Takes {
    Module,
    /// Without an alias, this is the bound name itself.
    Member(NodeId),
    Everything,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    File,
    Class,
    Function,
    Lambda,
    Comprehension,
    Parameter(Passing),
    Block,
    Import,
    /// An expression that stands as a statement.
    Statement,
    Assign,
    /// An assignment with an operator.
    Update,
    /// A branch with a condition: a statement, an arm of one, an expression or a filter.
    If,
    ForEach,
    While,
    Try,
    Handler,
    With,
    /// A name for an opened resource or a caught error.
    Alias,
    Switch,
    Case,
    /// A part of a case in which a bare name would capture.
    Pattern,
    Return,
    Raise,
    Break,
    Continue,
    /// A jump to a label, or a statement with a label.
    Goto,
    /// A statement that does nothing.
    Pass,
    Delete,
    /// A statement that says to which scope names belong.
    Declare,
    Yield,
    Await,
    Call,
    /// An argument passed by name.
    Keyword,
    Spread,
    SpreadKeywords,
    Member,
    Index,
    Slice,
    Compare,
    Logic,
    Not,
    Arithmetic,
    Operator,
    List,
    Map,
    Pair,
    /// An identifier that is looked up in scopes.
    Name(Access),
    /// An identifier that is not: a member, a keyword.
    Label,
    Number,
    Text,
    /// Text in several parts, or with expressions in it.
    Template,
    /// Code whose own spelling becomes a value.
    Echo,
    Doc,
    /// True, false or nothing.
    Flag,
    Other,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
    /// Declares that in this scope the name is the file's.
    Global,
    /// Declares that in this scope the name is an enclosing function's.
    Outer,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Passing {
    /// The object that a method is called on.
    Receiver,
    /// The class that a method is called on.
    ClassReceiver,
    Position,
    Either,
    Keyword,
    Rest,
    RestKeywords,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Name,
    Decorator,
    Base,
    Annotation,
    TypeParameters,
    Body,
    /// A body that runs only when the file is the main program.
    MainBody,
    Otherwise,
    Finally,
    Condition,
    Target,
    /// What is assigned, returned, looped over, or the default.
    Value,
    Callee,
    Argument,
    Object,
    Key,
    /// An entry of the file's list of public names.
    Export,
    Part,
}
