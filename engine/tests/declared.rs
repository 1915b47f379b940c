//! Facts about C#, whose classes declare their members and see each other without imports.

use std::fs;

use refactor_engine::{Project, fragments, functions};
use refactor_schemas::code::Target;

fn facts<T>(files: &[(&str, &str)], ask: impl Fn(&Project, &Target) -> T) -> T {
    let folder = tempfile::tempdir().expect("a temporary folder");
    files.iter().for_each(|(path, text)| fs::write(folder.path().join(path), text).expect("a file"));
    ask(&Project::open(folder.path()), &Target { path: files[0].0.into(), symbol: None })
}

#[test]
fn members_with_code_are_functions_in_any_namespace() {
    let code = "namespace Shop.Web;
interface IPrice { int Of(int n); }
enum Size { Big }
#region Cart
partial class Cart {
    public Cart() { }
    int Plain { get; set; }
    int Count => Plain > 0 ? 1 : 0;
    int this[int i] { get { return i; } set { if (i > 0) Plain = value; } }
    class Row { int Sum(int n) { int Twice(int k) => k; switch (n) { case 1: case 2: return Twice(n); } return n; } }
#if DEBUG
    void Log() { using (var w = Open()) { } }
#else
    void Log() { }
#endif
}
#endregion
";
    let shown = |all: Vec<refactor_schemas::code::Fragment>| {
        Vec::from_iter(all.iter().map(|it| format!("{} {}", it.target.symbol.as_deref().unwrap_or(""), it.complexity)))
    };
    assert_eq!(shown(facts(&[("a.cs", code)], fragments).unwrap()), ["Cart 3"]);
    let wanted = ["Cart.Cart 1", "Cart.Count 2", "Cart.this 2", "Cart.Row.Sum 3", "Cart.Log 1"];
    assert_eq!(shown(facts(&[("a.cs", code)], functions).unwrap()), wanted);
}

const BESIDE: &str = "using System.Data.SqlClient;
namespace Data {
    class Shop : System.Data.Entity.DbContext { public object Orders { get; set; } }
    static class Store { public static int Load() { using (var link = new SqlConnection()) return 1; } }
    static class Sums { public static int Twice(int n) => 2 * n; public static int Calls; }
    class Cache { Cache() { } public static Cache Shared { get; } = new Cache(); public int Get() => 1; }
    class Money { public static readonly Money Zero = new Money(); }
    class Mailer { public void Send() { new System.Net.Mail.SmtpClient().Send(null); } }
    class Page { protected int Hour() => System.DateTime.UtcNow.Hour; }
}
namespace Other { class File { public static bool Exists(string path) => true; } }
partial class A { void Count() { Data.Sums.Calls++; } int Far() => System.Environment.TickCount; }";

#[test]
fn blockers_are_found_through_types_parts_and_bases() {
    for (member, wanted) in [
        ("int F() => DateTime.Now.AddDays(1).Year;", "Clock DateTime.Now: Parameterize Method"),
        ("object F() => Moment.Today;", "Clock Moment.Today"),
        ("object F() => System.Guid.NewGuid();", "Randomness System.Guid.NewGuid()"),
        ("Random dice = new Random();\nint F() => dice.Next();", "Randomness new Random(): Parameterize Constructor"),
        ("int F() => new Random(7).Next() + Environment.NewLine.Length + Sums.Twice(1);", ""),
        ("object F(DateTime at) => nameof(DateTime.Now) + at.Year + Money.Zero;", ""),
        ("object F() => ConfigurationManager.AppSettings[\"a\"];", "Environment ConfigurationManager.AppSettings"),
        ("object F() => HttpContext.Current.User;", "Environment HttpContext.Current: Extract and Override Call"),
        ("static bool F() => File.Exists(\"a\");", "Files File.Exists(\"a\"): Skin and Wrap"),
        ("object F(string path) => new StreamReader(path);", "Files new StreamReader(path)"),
        ("object F(Stream body) => new StreamReader(body);", ""),
        ("object F(HttpClient web) => web.GetAsync(\"a\");", "Network web.GetAsync(\"a\"): Object seam"),
        ("void F() => Process.Start(\"a\");", "Process Process.Start(\"a\")"),
        ("Shop db; object F() => this.db.Orders;", "Database this.db.Orders"),
        ("object F() => new Shop();", "Database new Shop(): Extract and Override Factory Method"),
        ("int F() => Store.Load();", "HiddenCollaborator Store.Load()"),
        ("int F() => Data.Store.Load();", "Database new SqlConnection()"),
        ("int F() => Cache.Shared.Get();", "GlobalState Cache.Shared"),
        ("int F() => Sums.Calls;", "GlobalState Sums.Calls"),
        ("int calls; int F() => calls++;", ""),
        ("void F() { var mailer = new Mailer(); mailer.Send(); }", "HiddenCollaborator new Mailer()"),
        ("int F() => Hour();", "Clock System.DateTime.UtcNow"),
        ("int F() => Far();", "Clock System.Environment.TickCount"),
    ] {
        let code = format!("using Data; using Moment = System.DateTime;\npartial class A : Page {{ {member} }}");
        let found = facts(&[("a.cs", &code), ("b.cs", BESIDE)], functions).unwrap().remove(0).blockers;
        let found = Vec::from_iter(found.iter().map(|it| format!("{:?} {}: {}", it.kind, it.what, it.seam)));
        let is_met = if wanted.is_empty() { found.is_empty() } else { found.iter().any(|it| it.starts_with(wanted)) };
        assert!(is_met, "{member}: {found:?}");
    }
}
