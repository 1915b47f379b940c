using System.Linq;
using System.Text.RegularExpressions;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace Refactor.Probe;

/// <summary>Code in a few words, for reports and the names of tests.</summary>
internal static class Wording
{
    private const int Longest = 70;

    public static string Text(SyntaxNode node)
    {
        var lines = node.ToString().Split('\n').Select(line => line.Trim());
        var text = lines.FirstOrDefault(line => !line.StartsWith('[')) ?? lines.First();
        return text.Length > Longest ? string.Concat(text.EnumerateRunes().Take(Longest)) + "…" : text;
    }

    public static int Line(SyntaxNode node) => node.GetLocation().GetLineSpan().StartLinePosition.Line + 1;

    public static string Phrase(ExpressionSyntax test, bool holds) => test switch
    {
        ParenthesizedExpressionSyntax inner => Phrase(inner.Expression, holds),
        PrefixUnaryExpressionSyntax not when not.IsKind(SyntaxKind.LogicalNotExpression) => Phrase(not.Operand, !holds),
        BinaryExpressionSyntax pair => Relation(pair.Kind(), holds) is { } relation
            && (Noun(pair.Left), Noun(pair.Right)) is ({ Length: > 0 } left, { Length: > 0 } right)
                ? $"{left} {relation} {right}"
                : "",
        _ => Noun(test) is { Length: > 0 } noun ? (holds ? noun : $"not {noun}") : "",
    };

    public static string Noun(SyntaxNode node) => node switch
    {
        LiteralExpressionSyntax { Token.ValueText: "" } => "empty",
        LiteralExpressionSyntax literal => Words(literal.Token.ValueText),
        SimpleNameSyntax name => Words(name.Identifier.ValueText),
        QualifiedNameSyntax name => Noun(name.Right),
        MemberAccessExpressionSyntax member => Noun(member.Name),
        ElementAccessExpressionSyntax element => Noun(element.Expression),
        InvocationExpressionSyntax call => Noun(call.Expression),
        ParenthesizedExpressionSyntax inner => Noun(inner.Expression),
        _ => "",
    };

    private static string Words(string text) =>
        string.Join(' ', Regex.Matches(text, "[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+").Take(4)).ToLowerInvariant();

    private static string? Relation(SyntaxKind kind, bool holds) => kind switch
    {
        SyntaxKind.EqualsExpression => holds ? "is" : "is not",
        SyntaxKind.NotEqualsExpression => holds ? "is not" : "is",
        SyntaxKind.LessThanExpression => holds ? "is below" : "is at least",
        SyntaxKind.LessThanOrEqualExpression => holds ? "is at most" : "is above",
        SyntaxKind.GreaterThanExpression => holds ? "is above" : "is at most",
        SyntaxKind.GreaterThanOrEqualExpression => holds ? "is at least" : "is below",
        _ => null,
    };
}
