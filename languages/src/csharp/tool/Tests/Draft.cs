using System.Collections.Generic;
using System.Linq;
using System.Text.Json;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Refactor.Probe;

namespace Refactor.Tests;

/// <summary>One chosen case as the statements of a test.</summary>
internal sealed class Draft
{
    private const int LongestName = 90;
    private const int Width = 108;

    private readonly JsonElement chosen;
    private readonly Framework framework;
    private readonly HashSet<Fact> asserted;
    private HashSet<string> taken = [];

    public Draft(JsonElement chosen, Transcript transcript, Framework framework)
    {
        (this.chosen, this.framework, Transcript) = (chosen, framework, transcript);
        var (also, unstable) = (chosen.Each("also", it => it.ToString()), chosen.Each("unstable", it => it.ToString()));
        var stable = transcript.Steps.SelectMany(it => it.Facts).Concat(transcript.Closing)
            .Where(it => it.Check != Check.Implied && !unstable.Contains(it.Label)).ToList();
        asserted = [.. stable.Where(it => it.Notable || also.Contains(it.Label))];
        if (!ChecksSomething)
        {
            asserted = [.. stable];
        }
    }

    public Transcript Transcript { get; }

    public bool Throws => Transcript.Steps.Any(it => it.Throws != null);

    public bool ChecksSomething => asserted.Count > 0 || Throws;

    /// <summary>Such as <c>Renew_WhenCodeIs3</c>.</summary>
    public string Name
    {
        get
        {
            var step = Transcript.Steps[System.Math.Min(chosen.GetProperty("main_step").GetInt32(), Transcript.Steps.Count - 1)];
            var name = step.Member == step.Owner ? $"New{Joined(step.Owner)}" : Joined(step.Member);
            var words = Words(chosen.Text("behaviour")).ToList();
            while (name.Length + words.Sum(it => it.Length) > LongestName && words.Count > 0)
            {
                words.RemoveAt(words.Count - 1);
            }
            return $"{name}_{(words.Count == 0 ? "KeepsItsBehaviour" : string.Concat(words))}";
        }
    }

    public static string Joined(string text) => string.Concat(Words(text));

    /// <summary>The code, with the result of a step in its variable only if something needs that.</summary>
    public static string Statement(Step step, bool keepsResult)
    {
        var code = SyntaxFactory.ParseExpression(step.Code);
        var standsAlone = code is InvocationExpressionSyntax or AssignmentExpressionSyntax or ObjectCreationExpressionSyntax;
        return keepsResult ? $"var {step.Variable} = {step.Code};" : standsAlone ? $"{step.Code};" : $"_ = {step.Code};";
    }

    public List<string> Lines()
    {
        var lines = new List<string>();
        var code = Transcript.Opening.Concat(Transcript.Steps.SelectMany(it => it.Setup.Append(it.Code).Append(it.Variable ?? "")));
        taken = [.. SyntaxFactory.ParseTokens(string.Join(' ', code)).Select(it => it.Text), "outside"];
        if (chosen.GetProperty("bug").GetString() is { } bug)
        {
            lines.Add($"// Suspected bug, pinned as it is: {bug.ReplaceLineEndings(" ")}");
        }
        lines.AddRange(Transcript.Opening);
        foreach (var step in Transcript.Steps)
        {
            lines.AddRange(step.Setup);
            lines.AddRange(Act(step));
        }
        lines.AddRange(Checks(Transcript.Closing.FindAll(asserted.Contains)));
        return lines;
    }

    private static IEnumerable<string> Words(string text) =>
        System.Text.RegularExpressions.Regex.Matches(text, @"[\p{L}\p{Nd}]+").Select(it => char.ToUpperInvariant(it.Value[0]) + it.Value[1..]);

    private IEnumerable<string> Act(Step step)
    {
        var facts = step.Facts.Where(asserted.Contains).ToList();
        var checks = Checks(facts);
        if (step.Throws != null)
        {
            var expectation = $"{framework.Throws}<{step.Throws}>(() => {{ {Statement(step, false)} }});";
            return checks.Prepend(facts.Count > 0 && step.Variable != null ? $"var {step.Variable} = {expectation}" : expectation);
        }
        var isReadLater = step.Variable != null && (step.IsReceiver || asserted.Except(facts).Any(it => Mentions(it, step.Variable)));
        if (!isReadLater && facts is [var only] && only.Expression == step.Variable)
        {
            return Assert(only, step.Code);
        }
        return checks.Prepend(Statement(step, step.Variable != null && (isReadLater || facts.Count > 0)));
    }

    /// <summary>Where an object's members are read through a cast, a variable takes the place of the test for its type.</summary>
    private List<string> Checks(List<Fact> facts)
    {
        var (lines, reads) = (new List<string>(), facts.ConvertAll(it => it.Expression));
        for (var at = 0; at < facts.Count; at++)
        {
            if (SyntaxFactory.ParseExpression(reads[at]) is BinaryExpressionSyntax { OperatorToken.Text: "is", Left: var value, Right: var type }
                && $"(({type}){value})" is var cast && reads.Exists(it => it.Contains(cast)))
            {
                var name = FreeName(type.DescendantTokens().TakeWhile(it => it.Text != "<").LastOrDefault(it => it.IsKind(SyntaxKind.IdentifierToken)).ValueText);
                lines.Add($"var {name} = ({type}){value};");
                reads = reads.ConvertAll(it => it.Replace(cast, name));
            }
            else
            {
                lines.AddRange(Assert(facts[at], reads[at]));
            }
        }
        return lines;
    }

    private string FreeName(string? type)
    {
        var wish = string.IsNullOrEmpty(type) ? "items" : char.ToLowerInvariant(type[0]) + type[1..];
        var names = Enumerable.Range(1, int.MaxValue).Select(copy => copy == 1 ? wish : $"{wish}{copy}");
        return names.First(it => it != type && SyntaxFacts.GetKeywordKind(it) == SyntaxKind.None && taken.Add(it));
    }

    private static bool Mentions(Fact fact, string variable) =>
        SyntaxFactory.ParseTokens($"{fact.Expression} {fact.Expected}").Any(it => it.Text == variable);

    private string[] Assert(Fact fact, string actual)
    {
        var expected = fact.Check == Check.Sequence ? $"new[] {{ {string.Join(", ", fact.Items)} }}" : fact.Expected;
        var line = framework.Assertion(fact.Check, actual, expected);
        if (line.Length <= Width || fact.Check != Check.Sequence)
        {
            return [line];
        }
        var items = string.Concat(fact.Items.Select(it => $"\n    {it},"));
        return framework.Assertion(fact.Check, actual, $"new[]\n{{{items}\n}}").Split('\n');
    }
}
