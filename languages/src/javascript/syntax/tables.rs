//! The names that mean something to JavaScript, to browsers, to Node.js and to their best-known packages.

use refactor_schemas::code::BlockerKind::{Clock, Database, Environment, Files, Network, Process, Randomness};

use crate::syntax::Table;

pub const RESERVED: &str = "await break case catch class const continue debugger default delete do else enum export
    extends false finally for function if implements import in instanceof interface let new null package private
    protected public return static super switch this throw true try typeof var void while with yield";

pub const SPECIAL: &str = "arguments async eval undefined NaN Infinity constructor prototype __proto__ require module
    exports __dirname __filename";

/// Files that may hold scripts, or call them from attributes.
pub const PAGES: &str = "html htm xhtml cshtml vbhtml aspx ascx master jsp php erb ejs hbs handlebars mustache njk pug
    jade twig jinja jinja2 j2 vue svelte astro mdx coffee";

pub fn table(table: Table) -> &'static str {
    match table {
        Table::Blocker(Clock) => {
            "Date() Date.now performance.now process.hrtime* setTimeout setInterval requestAnimationFrame
            window.setTimeout window.setInterval"
        }
        Table::Blocker(Randomness) => "Math.random crypto.random* crypto.getRandomValues uuid.v4",
        Table::Blocker(Environment) => {
            "process.env* process.argv* process.cwd process.stdin* os.* $ jQuery document.* window.* location.*
            navigator.* history.* localStorage.* sessionStorage.* alert confirm prompt"
        }
        Table::Blocker(Files) => "fs.* fs/promises.* fs-extra.* FileReader",
        Table::Blocker(Network) => {
            "fetch XMLHttpRequest WebSocket $.ajax $.get $.getJSON $.post jQuery.ajax jQuery.get* jQuery.post http.*
            https.* net.* dns.* axios axios.* request request.* node-fetch got got.* superagent.* nodemailer.*"
        }
        Table::Blocker(Database) => "mysql.* mysql2.* pg.* sqlite3.* mongodb.* mongoose.* redis.* knex indexedDB.*",
        Table::Blocker(Process) => "child_process.* process.exit process.kill cluster.* worker_threads.* Worker",
        Table::Output => "console.* process.stdout.write process.stderr.write util.inspect util.format",
        Table::Builtins => {
            "$ jQuery window document console Array Boolean Date Error JSON Map Math Number Object Promise RegExp Set
            String Symbol parseInt parseFloat isNaN isFinite setTimeout setInterval fetch process"
        }
        // Properties of a browser's window, which a script's variable of that name would set or fail to.
        Table::ProtocolMembers => {
            "alert blur close closed confirm event external find focus frames history length location name navigator
            on* open opener origin parent performance print prompt screen scroll self status stop top"
        }
        Table::CommonMembers => {
            "add apply at bind call catch charAt clear concat connectedCallback componentDid* componentWill* delete
            done emit entries every fill filter finally find flat forEach get handleEvent has hasOwnProperty includes
            indexOf join keys length map match message name next ng* on pop push reduce render replace return reverse
            set shift size slice some sort splice split test then throw toJSON toLocaleString toString trim unshift
            value valueOf values"
        }
        Table::ReadsAnyScope => "eval",
        Table::Introspection => "name toString length caller callee",
        Table::ListsMembers => "getOwnPropertyNames getOwnPropertyDescriptors ownKeys getPrototypeOf __proto__ Proxy",
        Table::ImportsByName => "require import loadScript",
        Table::PerFunction => "arguments super new.target",
        Table::GlobalObject => "window globalThis self global",
        Table::CallsIndirectly => "call apply bind",
        Table::Prototype => "prototype",
        Table::ReadsParameterNames => "angular $scope $inject",
        Table::Constructor | Table::ClassOf => "constructor",
        Table::Receiver => "this",
        Table::Super => "super",
        Table::LengthMembers => "length size",
        Table::Mutators => "add clear delete fill pop push reverse set shift sort splice unshift",
        Table::Adders => "add push unshift",
        Table::GeneralClasses => "Array Date Map Object Promise RegExp Set",
        Table::Round => "Math.round Math.floor Math.ceil",
        Table::AlwaysTrue => "true",
        Table::Conjunction => "&&",
        Table::PlainBases | Table::EmptyBases => "Object",
        _ => "",
    }
}
