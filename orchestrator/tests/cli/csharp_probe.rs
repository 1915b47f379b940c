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
fn each_change_gets_its_verdict() {
    let old = "public class Item { public string Name { get; set; } public int Count; /* more */ }
public static class Stock
{
    public static int Mean(int low, int high) { return (low + high) / 2; }
    public static int Depth(int n) => n == 0 ? 0 : 1 + Depth(n - 1);
    public static void Restock(Item item) { if (item.Name == \"tea\") item.Count++; }
    public static int Year() { return System.DateTime.Now.Year; }
}";
    let extracted = [("/* more */", "public bool IsTea => Name == \"tea\";"), ("item.Name == \"tea\"", "item.IsTea")];
    let changes: [(&[_], _, _); _] = [
        (&[extracted[0], extracted[1], ("1 + Depth(n - 1)", "Depth(n - 1) + 1")], 0, "same"),
        (&[("(low + high) / 2", "(int)(((long)low + high) / 2)")], 1, "Stock.Mean("),
        (&[("item.Count++;", "item.Total++;")], 1, "does not compile"),
        (&[("Now", "UtcNow")], 3, "universal time"),
        (&[("static int Year", "static object Year")], 3, "A declared type changed"),
    ];
    for (edits, exit, words) in changes {
        let new = edits.iter().fold(old.to_owned(), |text, (from, to)| text.replace(from, to));
        let Some(project) = Project::with_dotnet(&[("Stock.cs", &new), ("../old/Stock.cs", old)]) else { return };
        project.run("check --before ../old", exit).says(words);
    }
}
