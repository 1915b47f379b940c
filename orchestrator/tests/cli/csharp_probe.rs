//! Running C#: the tests that `pin` writes, and verdicts that turn on types.

use crate::support::Project;

const DESK: &str = r#"using System;
public interface IPost { void Send(string to, int days); }
public class Desk
{
    private static int served;
    private readonly IPost post;
    public Desk(IPost post) { this.post = post; }
    public static int Ticket() { return ++served; }
    public bool Remind(int id)
    {
        var loan = Loans.Find(id);
        if (loan == null || loan.Due >= DateTime.Today) return false;
        loan.Reminders++;
        post.Send(loan.Reader, (DateTime.Today - loan.Due).Days);
        return true;
    }
}
"#;
const LOANS: &str = r#"public class Loan { public string Reader; public System.DateTime Due; public int Reminders; }
public static class Loans
{
    public static Loan Find(int id) { return new Loan { Reader = System.IO.File.ReadAllText("loans/" + id) }; }
}
"#;

#[test]
fn written_tests_control_the_clock_and_static_data_access_and_notice_a_slip() {
    let Some(project) = Project::with_dotnet(&[("Desk.cs", DESK), ("Loans.cs", LOANS)]) else { return };
    let net = project.run("pin Desk.cs --jobs 1", 0).json;
    assert_eq!((&net["branches"]["hit"], &net["branches"]["total"]), (&2.into(), &2.into()), "{net:#}");
    assert_eq!(net["mutants"]["hit"], net["mutants"]["total"], "{net:#}");
    let tests = project.read(net["tests"][0].as_str().unwrap());
    for code in ["outside.Clock(", "nameof(Loans.Find)", "outside.Reset(typeof(Desk));", "class IPostStub : IPost"] {
        assert!(tests.contains(code), "{code}: {tests}");
    }
}

#[test]
fn an_assertion_under_a_static_initialiser_is_no_blocker() {
    let dial = "public class Dial
{
    private static readonly Dial Hours = new Dial(24);
    private readonly int size;
    private Dial(int size) { System.Diagnostics.Debug.Assert(size > 0); this.size = size; }
    public static bool IsHour(int value) { return value < Hours.size; }
}";
    let Some(project) = Project::with_dotnet(&[("Dial.cs", dial)]) else { return };
    let net = project.run("pin Dial.cs --jobs 1", 0).json;
    assert!(project.read(net["tests"][0].as_str().unwrap()).contains("Dial.IsHour("), "{net:#}");
}

#[test]
fn each_change_gets_its_verdict() {
    let old = "public class Item { public string Name { get; set; } public int Count; /* more */ }
public static class Stock
{
    public static int Mean(int low, int high) { return (low + high) / 2; }
    public static int Depth(int n) => n == 0 ? 0 : 1 + Depth(n - 1);
    public static void Restock(Item item) { if (item.Name == \"tea\") item.Count++; }
    public static string Key(string query) { return System.Uri.UnescapeDataString(query.Split('=')[0]); }
    public static int Year() { return System.DateTime.Now.Year; }
}";
    let extracted = [("/* more */", "public bool IsTea => Name == \"tea\";"), ("item.Name == \"tea\"", "item.IsTea")];
    let changes: [(&[_], _, _); _] = [
        (&[extracted[0], extracted[1], ("1 + Depth(n - 1)", "Depth(n - 1) + 1")], 0, "same"),
        (&[("(low + high) / 2", "(int)(((long)low + high) / 2)")], 1, "Stock.Mean("),
        (&[("item.Count++;", "item.Total++;")], 1, "does not compile"),
        (&[("System.Uri.UnescapeDataString", "")], 3, "a call of `UnescapeDataString`"),
        (&[("Now", "UtcNow")], 3, "universal time"),
        (&[("static int Year", "static object Year")], 3, "A declared type changed"),
    ];
    for (edits, exit, words) in changes {
        let new = edits.iter().fold(old.to_owned(), |text, (from, to)| text.replace(from, to));
        let Some(project) = Project::with_dotnet(&[("Stock.cs", &new), ("../old/Stock.cs", old)]) else { return };
        project.run("check --before ../old", exit).says(words);
    }
}

const PROJECT: &str = r#"<Project ToolsVersion="12.0">
<ItemGroup>
<Compile Include="Till.cs" />
<Compile Include="Report.cs" />
</ItemGroup>
</Project>"#;
const REPORT: &str = "public static class Report { public static string Line(int n) { return Till.Show(n); } }";
const TILL: &str = r#"using System; using System.Collections.Generic; using System.Threading.Tasks; using Missing;
public interface IBank { Task Save(); void Pay(decimal sum); int[] Totals(); void Commit(); }
public class Till
{
    private string name;
    private readonly List<int> coins;
    private int sales;
    public Till(List<int> given) { coins = given == null ? null : new List<int>(given); }
    public string Name { get { return name; } set { name = value; } }
    public int Sell() { return ++sales; }
    public Till Copy() { return new Till(null) { Name = Name }; }
    public async Task Close(IBank bank) { await bank.Save(); }
    public void Charge(IBank bank, decimal sum) { bank.Pay(sum * 1.10m); }
    public void Book(IBank bank) { var totals = bank.Totals(); if (totals == null || totals.Length == 0) return; totals[0]++; bank.Commit(); }
    public static string Show(object value) { return "?"; }
    public static string Code(int n) { return "n" + n; }
    public static string Day(DateTime day) { return day.ToShortDateString(); }
    public static IEnumerable<int> Slots(int n) { if (n < 0) throw new ArgumentException("n"); yield return n; }
    public static bool IsBoss(string role) { return role != null && role.ToLower() == "boss"; }
    private static int Half(int n) { return n / 2; }
    public static int Two() { return Half(4); }
    public static void Print(int n) { Printer.Feed(Half(n)); }
}"#;

/// The edits apply to the names of files too.
#[test]
fn a_verdict_sees_what_results_do_not_show() {
    let tidied = [
        ("private string name;", ""),
        ("{ get { return name; } set { name = value; } }", "{ get; set; }"),
        ("Till.cs", "CashTill.cs"),
    ];
    let unseen = [
        ("await bank", "bank"),
        ("1.10m", "1.1m"),
        ("ToShortDateString()", "ToString(\"MM/dd/yyyy\")"),
        ("n / 2", "n >> 1"),
        ("++sales", "Math.Clamp(++sales, int.MinValue, int.MaxValue)"),
        ("\"n\" + n", "n switch { _ => \"n\" + n }"),
        ("Report.cs\"", "Gone.cs\""),
    ];
    let doubts =
        ["not awaited", "scale 2", "MM/dd/yyyy", "Printer.Feed(Half(n))", "`Clamp`", "C# 8", "Shop.csproj changed"];
    let overload = ("return \"n\" + n; }", "return Show(n); } public static string Show(int n) { return \"n\" + n; }");
    let eager = ("yield return n; }", "return One(n); } static IEnumerable<int> One(int n) { yield return n; }");
    let changes: [(&[_], _, &[_]); _] = [
        (&tidied, 0, &["same"]),
        (&unseen, 3, &doubts),
        (&[("new List<int>(given)", "given")], 3, &["references to arguments"]),
        (&[("totals[0]++; bank.Commit();", "bank.Commit(); totals[0]++;")], 3, &["state at each outside call"]),
        (&[overload], 1, &["Report.Line("]),
        (&[eager], 1, &["once its result is read"]),
        (&[(".ToLower()", "")], 1, &["Till.IsBoss("]),
    ];
    let old = [("Shop.csproj", PROJECT), ("Report.cs", REPORT), ("Till.cs", TILL)];
    for (edits, exit, words) in changes {
        let Some(project) = Project::with_dotnet(&[]) else { return };
        let edited = |text: &str| edits.iter().fold(text.to_owned(), |text, (from, to)| text.replace(from, to));
        for (path, text) in old {
            project.write(&format!("../old/{path}"), text);
            project.write(&edited(path), &edited(text));
        }
        let result = project.run("check --before ../old --jobs 1", exit);
        words.iter().for_each(|words| result.says(words));
    }
}
