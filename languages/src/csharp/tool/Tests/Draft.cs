using System.Collections.Generic;
using System.Linq;
using System.Text.Json;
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
        lines.AddRange(Transcript.Closing.Where(asserted.Contains).SelectMany(it => Assert(it, it.Expression)));
        return lines;
    }

    private static IEnumerable<string> Words(string text) =>
        System.Text.RegularExpressions.Regex.Matches(text, @"[\p{L}\p{Nd}]+").Select(it => char.ToUpperInvariant(it.Value[0]) + it.Value[1..]);

    private IEnumerable<string> Act(Step step)
    {
        var facts = step.Facts.Where(asserted.Contains).ToList();
        var checks = facts.SelectMany(it => Assert(it, it.Expression));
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
