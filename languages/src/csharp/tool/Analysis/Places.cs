using System.Collections.Generic;
using System.Linq;
using System.Text;
using System.Text.Json;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.Text;

namespace Refactor.Analysis;

/// <summary>A span as the engine counts it, in bytes of UTF-8.</summary>
internal sealed record Bytes(int Start, int End);

internal static class Places
{
    public static int Position(this SyntaxTree tree, int offset) =>
        Encoding.UTF8.GetCharCount(Encoding.UTF8.GetBytes(tree.ToString()), 0, offset);

    public static TextSpan SpanOf(this SyntaxTree tree, JsonElement bytes) => TextSpan.FromBounds(
        tree.Position(bytes.GetProperty("start").GetInt32()), tree.Position(bytes.GetProperty("end").GetInt32()));

    public static int Offset(this SyntaxTree tree, int position) =>
        Encoding.UTF8.GetByteCount(tree.GetText().ToString(new TextSpan(0, position)));

    public static Bytes Bytes(this SyntaxTree tree, int start, int end) => new(tree.Offset(start), tree.Offset(end));

    public static Bytes Bytes(this SyntaxNode node) => node.SyntaxTree.Bytes(node.SpanStart, node.Span.End);

    public static int LineOf(this SyntaxTree tree, int position) => tree.GetText().Lines.IndexOf(position) + 1;

    /// <summary>With those in documentation.</summary>
    public static IEnumerable<SyntaxToken> Identifiers(this SyntaxNode node) =>
        node.DescendantTokens(descendIntoTrivia: true).Where(token => token.IsKind(SyntaxKind.IdentifierToken));

    public static bool HasWord(this string text, string word) => text.Contains(word) && text.Words().Contains(word);

    public static IEnumerable<string> Words(this string text)
    {
        for (var (start, end) = (0, 0); start < text.Length; start = ++end)
        {
            while (end < text.Length && SyntaxFacts.IsIdentifierPartCharacter(text[end]))
                end++;
            if (end > start)
                yield return text[start..end];
        }
    }

    /// <summary>Where text that an <c>#if</c> switches off has the word.</summary>
    public static IEnumerable<Finding> Inactive(this SyntaxNode scope, string word) =>
        from trivia in scope.ContainsDirectives ? scope.DescendantTrivia() : []
        where trivia.IsKind(SyntaxKind.DisabledTextTrivia) && trivia.ToString().HasWord(word)
        select Finding.At(scope.SyntaxTree, trivia.SpanStart + trivia.ToString().IndexOf(word), Hazard.Inactive, word);
}
