//! The lists of well-known names that a language supplies.

use std::cell::RefCell;

use foldhash::{HashMap, HashSet};
use refactor_schemas::code::BlockerKind;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Table {
    Blocker(BlockerKind),
    /// Names that a blocker's wildcard matches, but that touch nothing outside.
    Harmless,
    /// Members that mean a blocker on whatever outside object they are called.
    BlockerMember(BlockerKind),
    /// Calls that touch a file if they are given text, which is then its path.
    OpensPath,
    Output,
    /// The word in each definition of a constant, if there is one.
    ConstantWord,
    /// Functions, and marks on a parameter, for which the compiler passes how an argument is spelt, or who calls.
    ToldSpelling,
    ToldCaller,
    /// The words that a call of `ListsMembers` needs, to list private constants.
    PrivateAccess,
    /// Classes whose name says nothing of what an object is for.
    GeneralClasses,
    /// How the names of the classes end that describe an event.
    Events,
    /// Members that give a number of elements.
    LengthMembers,
    /// The words that come before the name of a class, where files see each other's classes without imports.
    ClassWords,
    /// The word for the current object, where it is no parameter.
    Receiver,
    Builtins,
    /// Calls that list the variables of the scope that they stand in.
    ReadsOwnScope,
    ReadsFileScope,
    /// Calls that may read any variable in sight, unless given an environment.
    ReadsAnyScope,
    /// Calls that take an object and then the name of a member.
    MemberByName,
    /// Calls that take the name of a member, to pick it later from any object.
    MemberLater,
    /// Members that hold, or pick by name, the other members of their object.
    OwnMembers,
    /// Members that hold the variables of a running function.
    FrameVariables,
    /// Members that make a list of the words in a string.
    Splitters,
    /// Calls that list the members of their argument.
    ListsMembers,
    /// Members that tell an object's name, signature or members.
    Introspection,
    ImportsByName,
    /// Calls that neither look at the names of what they are passed, nor call it with keywords.
    PlainCallers,
    /// Calls that hand their other arguments on to the function that they are passed, unqualified.
    Forwarders,
    /// Decorators that care for no name.
    PlainDecorators,
    /// Base classes that call no member but the common ones.
    PlainBases,
    /// Base classes that have no members of their own, unqualified.
    EmptyBases,
    /// Members of the types that the language comes with.
    CommonMembers,
    /// Members that the library calls on objects that it is handed.
    ProtocolMembers,
    /// Members that change the collection that they are called on.
    Mutators,
    /// Members that add their last argument to a collection.
    Adders,
    /// Calls whose result has the elements of their first argument.
    SameElements,
    /// Calls that give a number of elements.
    Length,
    Enumerate,
    Zip,
    Range,
    Round,
    /// The method that building an object calls.
    Constructor,
    /// Methods that get their arguments by ways that cannot be followed.
    IndirectlyCalled,
    Super,
    /// Calls and members that give an object's class.
    ClassOf,
    /// Functions that every system has, and that programs do not replace.
    AlwaysThere,
    /// Conditions that always hold, as they are spelt.
    AlwaysTrue,
    /// Calls whose result, when it guards a block, lets every error out of it.
    PlainGuards,
    /// Calls, unqualified, that are done with a lazy sequence by the time that they return, and those that are done
    /// with a function, along with the keywords that they take one by.
    EagerConsumers,
    EagerCallers,
    /// Calls, unqualified, whose result uses their arguments only as it is itself used.
    LazyWrappers,
    /// Calls that make an object whose end has an effect, and calls and members that let the end of an object be seen.
    Lifetimes,
    Watchers,
    /// Methods that are called on the class though nothing says so.
    OnClass,
    /// The method that runs at the end of an object.
    Destructor,
    /// Keywords and members, unqualified, whose value depends on how deep the calls are.
    CountsFrames,
    /// Members that write to a log, and the fields of a log's format that tell from which function.
    LogCalls,
    CallerFields,
    /// Members that tell inside which function something was defined.
    QualifiedName,
    /// Errors that change their kind, or their way, at the edge of a function that can be suspended.
    Signals,
    /// Errors that take in the one by which a suspended function is closed.
    ClosingSignals,
    /// Decorators that compile a function, which then cannot call an ordinary one.
    Compilers,
    /// Calls and members, unqualified, that tell a function's parameters.
    Signatures,
    /// Decorators that make a method look like a field.
    Accessors,
    /// The methods for equal and for unequal.
    Equality,
    Inequality,
    /// Names by which test runners find things.
    TestNames,
    /// The method that decides which object a call of its class gives.
    Allocator,
    /// The class variable that lists the fields of its objects.
    Slots,
    /// Calls that take an object and then the classes that it may be of.
    TypeTests,
    /// The operator that goes on only if its left side holds.
    Conjunction,
    /// Methods whose argument is, as a rule, another object of their class.
    Operators,
    /// Calls whose result is never an object of the project, and never learns the name that it is stored under.
    PlainMakers,
    /// Calls that give an object like their first argument.
    Copiers,
    /// Calls and members that copy a record, with the fields that their keywords name, unqualified.
    Replacers,
    /// Calls and members that give one element of a collection, unqualified.
    Getters,
    /// Members that give the contents of a collection and leave it as it is.
    Views,
    /// Decorators that make a method read like a field.
    Properties,
    /// Decorators that keep a method's result in a field of its name.
    StoringDecorators,
    /// The method that is asked for the members that an object lacks.
    Fallback,
    /// Methods that are told the name of each member used on their object.
    Interceptors,
    /// Methods that are told the name under which a class holds their object.
    NameHooks,
    /// Methods of objects that are meant to be saved.
    SavingHooks,
    /// Calls that save or load objects under the names of their classes and fields.
    Serialisers,
    /// Decorators and bases that make a constructor and a text form from a class's fields.
    Records,
    /// Calls that list the fields of records.
    RecordListers,
    /// Members that list the fields of records.
    RecordMembers,
    /// Calls that make a class from the names in their strings, unqualified.
    RecordMakers,
    /// Calls and members that turn their arguments into text, unqualified.
    Shows,
    /// Outside calls, beyond the builtins and `PlainCallers`, that ask for no name of what they are handed.
    Incurious,
    /// Members that give the classes around a class.
    ClassLists,
    /// The method that describes an object to a programmer.
    Representation,
    /// Types whose arguments are values, unqualified.
    ValueTypes,
    /// Calls of test libraries that take an object and then the name of a member to replace.
    Patchers,
    /// The extensions of files that declare the names of the source file beside them.
    DeclarationFiles,
    /// Methods that are called on each new subclass.
    SubclassHooks,
    /// Calls of `MemberByName` that only read.
    MemberReaders,
    /// Calls and members that give the table of an object's own fields.
    FieldTables,
    /// Members that turn a command line into an object of the library's.
    OptionParsers,
    /// Calls that keep their keywords for the function that they are passed.
    Binders,
    /// The sign that passes a map as keywords.
    KeywordSpread,
    /// Names that mean something else inside each function.
    PerFunction,
    /// Names of the object whose members are the variables that scripts share.
    GlobalObject,
    /// The member of a constructor that holds the methods of its objects.
    Prototype,
    /// Words that show a framework which reads the names of parameters.
    ReadsParameterNames,
    /// The members of a function that call it with a given current object.
    CallsIndirectly,
}

pub(crate) fn is_listed(table: &'static str, name: &str) -> bool {
    type Entries = (HashSet<&'static str>, Vec<&'static str>);
    thread_local! {
        /// By the address of a table, its whole names and its beginnings. Every name of a file meets a dozen tables.
        static SPLIT: RefCell<HashMap<*const str, Entries>> = RefCell::default();
    }
    let entries = || table.split_ascii_whitespace();
    let split = || (entries().collect(), entries().filter_map(|entry| entry.strip_suffix('*')).collect());
    SPLIT.with_borrow_mut(|tables| {
        let (names, starts) = tables.entry(table).or_insert_with(split);
        names.contains(name) || starts.iter().any(|start| name.starts_with(start))
    })
}
