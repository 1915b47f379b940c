using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;
using System.Text.Json;
using System.Text.RegularExpressions;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Microsoft.CodeAnalysis.Text;
using Refactor.Probe;

namespace Refactor.Tests;

/// <summary>
/// Has written tests that fail expect what the code does now. <c>watch</c> turns their assertions into calls of
/// <see cref="See"/>, and <c>revise</c> reads what those logged. A test that does not run to its end stays as it is.
/// </summary>
internal sealed class Reviser
{
    private const int Finished = -1;

    private readonly string path, original, log;
    private readonly SourceText text;
    private readonly Framework? framework;
    private readonly List<(MethodDeclarationSyntax Method, string Dotted, string Failed)> tests = [];

    private Reviser(string path, string kept, List<string> failed, bool isFirst)
    {
        (this.path, original, log) = (path, kept, kept + ".log");
        if (isFirst) File.Copy(path, original, overwrite: true);
        // Not a reader, which would drop a byte order mark.
        text = SourceText.From(Encoding.UTF8.GetString(File.ReadAllBytes(original)));
        var root = CSharpSyntaxTree.ParseText(text).GetCompilationUnitRoot();
        framework = Framework.ByName.Values.FirstOrDefault(it => root.Usings.Any(used => used.Name?.ToString() == it.Namespace));
        if (framework is null || !text.ToString().TrimStart('\uFEFF').StartsWith(Writer.Heading) || text.ToString().Contains('\uFFFD')) return;
        foreach (var method in root.DescendantNodes().OfType<MethodDeclarationSyntax>().Where(it => it.Body is not null))
        {
            var dotted = $"{(method.Parent as ClassDeclarationSyntax)?.Identifier}.{method.Identifier}";
            if (failed.Find(name => name == dotted || name.EndsWith($".{dotted}")) is { } name) tests.Add((method, dotted, name));
        }
    }

    private sealed record Assertion(StatementSyntax Statement, Check Check, string Actual, string Expected);

    /// <param name="Code">The value as code, or nothing if it is not plain.</param>
    /// <param name="Items">The same for each item, with its place among the expected ones.</param>
    private sealed record Seen(int At, int Test, bool Holds, string? Code, List<KeyValuePair<string, int>>? Items);

    public static int Run(string tools, string step)
    {
        using var request = JsonDocument.Parse(File.ReadAllBytes(Path.Combine(tools, "failed.json")));
        var (paths, failed) = (request.RootElement.Each("paths", it => it.ToString()), request.RootElement.Each("failed", it => it.ToString()));
        var files = paths.Select((path, at) => new Reviser(path, Path.Combine(tools, $"original-cs-{at}"), failed, step == "watch")).Where(it => it.tests.Count > 0).ToList();
        if (step == "watch") files.ForEach(it => it.Watch());
        else Console.Write(JsonSerializer.Serialize(files.Select(it => it.Revise())));
        return 0;
    }

    /// <summary>Watched tests call this, in the runner's process.</summary>
    public static void See(string log, int test, int at, object? actual, object? expected)
    {
        static string? Spelt(object? value) => value is null ? "null" : Code.IsPlain(value.GetType()) ? Regex.Replace(new Code(null).Literal(value), "^global::", "") : null;
        var (items, before) = ((actual as Array)?.Cast<object?>().ToList(), (expected as Array)?.Cast<object?>().ToList());
        var holds = items is not null && before is not null ? items.SequenceEqual(before) : Equals(actual, expected);
        var spelt = items?.TrueForAll(it => it is not null && Spelt(it) is not null) == true ? items.ConvertAll(it => KeyValuePair.Create(Spelt(it)!, before?.IndexOf(it) ?? -1)) : null;
        var code = items is [] ? $"new {new Code(null).Type(actual!.GetType().GetElementType()!)}[0]" : Spelt(actual);
        File.AppendAllLines(log, [JsonSerializer.Serialize(new Seen(at, test, holds, code, spelt))]);
    }

    private void Watch()
    {
        var see = $"global::System.Type.GetType({Code.Text(typeof(Reviser).AssemblyQualifiedName!)}).GetMethod(\"{nameof(See)}\")";
        string Call(int test, int at, string actual, string expected) => $"{see}.Invoke(null, new object[] {{ {Code.Text(log)}, {test}, {at}, {actual}, {expected} }});";
        var changes = tests.SelectMany((test, number) => Assertions(test.Method)
            .Select(it => new TextChange(it.Statement.Span, Call(number, it.Statement.SpanStart, it.Check == Check.NotNull ? $"{it.Actual} == null" : it.Actual, it.Check == Check.NotNull ? "false" : it.Expected)))
            .Append(new TextChange(new TextSpan(test.Method.Body!.CloseBraceToken.SpanStart, 0), Call(number, Finished, "null", "null"))));
        File.WriteAllText(log, "");
        File.WriteAllText(path, text.WithChanges(changes).ToString());
    }

    private object Revise()
    {
        var seen = File.ReadLines(log).Select(line => JsonSerializer.Deserialize<Seen>(line)!).ToLookup(it => it.Test);
        var (edits, reports) = (new List<TextChange>(), new List<object>());
        foreach (var ((method, dotted, failed), number) in tests.Select((it, number) => (it, number)))
        {
            var wrong = Assertions(method).Join(seen[number].Where(it => !it.Holds), it => it.Statement.SpanStart, it => it.At, (old, now) => (old, now: Now(old, now))).ToList();
            if (!seen[number].Any(it => it.At == Finished) || wrong.Exists(it => it.now is null)) wrong.Clear();
            edits.AddRange(wrong.Select(it => new TextChange(it.old.Statement.Span, framework!.Assertion(it.now!.Check, it.old.Actual, it.now.Expected))));
            reports.Add(new { name = dotted, failed = new[] { failed }, changes = wrong.Select(it => new[] { it.old.Actual, it.old.Expected, it.now!.Expected }) });
        }
        return new { path, text = edits.Count > 0 ? text.WithChanges(edits).ToString() : null, tests = reports };
    }

    private static Assertion? Now(Assertion old, Seen seen)
    {
        if (old.Check == Check.NotNull || seen.Code == "null") return old with { Check = Check.Null, Expected = "null" };
        if (old.Check is Check.True or Check.False) return old with { Check = old.Check == Check.True ? Check.False : Check.True, Expected = seen.Code ?? "" };
        if (old.Check != Check.Sequence) return seen.Code is null ? null : old with { Check = Check.Equal, Expected = seen.Code };
        // An item that is still there keeps its spelling, which may follow renames.
        var before = SyntaxFactory.ParseExpression(old.Expected).ChildNodes().OfType<InitializerExpressionSyntax>().SelectMany(it => it.Expressions).ToList();
        var items = seen.Items?.Select(it => before.ElementAtOrDefault(it.Value)?.ToString() ?? it.Key);
        return items is null ? null : old with { Expected = seen.Code ?? $"new[] {{ {string.Join(", ", items)} }}" };
    }

    private IEnumerable<Assertion> Assertions(MethodDeclarationSyntax method) =>
        method.Body!.Statements.OfType<ExpressionStatementSyntax>().Select(Read).OfType<Assertion>();

    /// <summary>Only what the writer would have written for these operands is understood.</summary>
    private Assertion? Read(ExpressionStatementSyntax statement)
    {
        if (statement.Expression is not InvocationExpressionSyntax { ArgumentList.Arguments: var arguments }) return null;
        var inner = arguments.Select(it => it.Expression).OfType<InvocationExpressionSyntax>().SelectMany(it => it.ArgumentList.Arguments);
        var operands = arguments.Concat(inner).Select(it => it.ToString()).ToList();
        var compared = from actual in operands
                       from expected in operands
                       select new Assertion(statement, Regex.IsMatch(expected, @"^new\b[\w. ]*\[") ? Check.Sequence : Check.Equal, actual, expected);
        var tested = new[] { Check.True, Check.False, Check.Null, Check.NotNull }
            .SelectMany(check => operands.Select(actual => new Assertion(statement, check, actual, check == Check.NotNull ? "not null" : $"{check}".ToLowerInvariant())));
        return compared.Concat(tested).FirstOrDefault(it => framework!.Assertion(it.Check, it.Actual, it.Expected) == statement.ToString());
    }
}
