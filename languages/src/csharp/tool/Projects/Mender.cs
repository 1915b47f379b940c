using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text.RegularExpressions;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Microsoft.CodeAnalysis.Text;

namespace Refactor.Projects;

/// <summary>Code that was taken out since it cannot be compiled here. No run says anything about it.</summary>
/// <param name="Code">Its tokens.</param>
/// <param name="Runs">Whether it is code that would run, unlike an attribute, say.</param>
internal sealed record Cut(string Path, int Line, string Code, string Needs, bool Runs);

/// <summary>
/// Makes sources compile without the libraries that they lack, by taking out what uses those. A run that comes to such a
/// place ends as <see cref="Lack"/>. Every line keeps its number.
/// </summary>
internal sealed class Mender(Func<SyntaxTree, bool> mayCut)
{
    private const int MostRounds = 12;

    public List<Cut> Cuts { get; } = [];

    public SortedSet<string> EmptyTypes { get; } = new(StringComparer.Ordinal);

    public static SyntaxNode NodeAt(Diagnostic error) =>
        error.Location.SourceTree!.GetRoot().FindNode(error.Location.SourceSpan, getInnermostNodeForTie: true);

    /// <summary>Errors remain where no cut helps, and in code that does not parse.</summary>
    public CSharpCompilation Mend(CSharpCompilation compilation)
    {
        for (var round = 0; round < MostRounds && !compilation.GetParseDiagnostics().Any(IsError); round++)
        {
            // Bodies are only worth binding once the declarations are sound.
            var errors = compilation.GetDeclarationDiagnostics().Where(IsMendable).ToList();
            errors = errors.Count > 0 ? errors : compilation.GetMethodBodyDiagnostics().Where(IsMendable).ToList();
            var types = Placeholders.For(errors).Where(it => EmptyTypes.Add(it.Key)).Select(it => it.Value).ToList();
            var next = types.Count > 0
                ? compilation.AddSyntaxTrees(Substitute.Tree($"empty types {round}", string.Join('\n', types)))
                : errors.GroupBy(it => it.Location.SourceTree!).OrderBy(it => it.Key.FilePath, StringComparer.Ordinal).Aggregate(compilation, CutOut);
            if (next == compilation)
            {
                break;
            }
            compilation = next;
        }
        return compilation;
    }

    private static bool IsError(Diagnostic diagnostic) => diagnostic.Severity == DiagnosticSeverity.Error;

    private bool IsMendable(Diagnostic error) => IsError(error) && error.Location.SourceTree is { } tree && mayCut(tree);

    private CSharpCompilation CutOut(CSharpCompilation compilation, IGrouping<SyntaxTree, Diagnostic> errors)
    {
        var (tree, text) = (errors.Key, errors.Key.GetText());
        var wanted = errors.OrderBy(it => it.Location.SourceSpan.Start).SelectMany(error => Remedy(error).Select(change => (change, error)));
        var changes = new List<TextChange>();
        foreach (var (change, error) in wanted.OrderBy(it => it.change.Span.Start).ThenByDescending(it => it.change.Span.Length))
        {
            if (changes.Count > 0 && change.Span.Start < changes[^1].Span.End)
            {
                continue;
            }
            var breaks = text.ToString(change.Span).Count(it => it == '\n');
            changes.Add(new TextChange(change.Span, change.NewText + new string('\n', breaks)));
            var tokens = tree.GetRoot().DescendantTokens(change.Span).Where(it => change.Span.Contains(it.Span));
            var runs = change.NewText != "" || NodeAt(error).Ancestors().Any(it => it is EqualsValueClauseSyntax);
            Cuts.Add(new Cut(tree.FilePath, text.Lines.IndexOf(change.Span.Start) + 1, string.Join(' ', tokens), Wanted(error), runs));
        }
        return changes.Count == 0 ? compilation : compilation.ReplaceSyntaxTree(tree, tree.WithChangedText(text.WithChanges(changes)));
    }

    /// <summary>The name that the compiler's message is about.</summary>
    private static string Wanted(Diagnostic error)
    {
        var quoted = Regex.Matches(error.GetMessage(CultureInfo.InvariantCulture), "'([^']+)'").Select(it => it.Groups[1].Value);
        return $"`{string.Join('.', quoted.Take(error.Id is "CS1061" or "CS0117" ? 2 : 1).DefaultIfEmpty(error.Id))}`";
    }

    /// <summary>The least that can go, and what takes its place.</summary>
    private static IEnumerable<TextChange> Remedy(Diagnostic error)
    {
        var stop = $"throw new global::Substitutes.MissingHere({SyntaxFactory.Literal(Wanted(error))})";
        foreach (var node in NodeAt(error).AncestorsAndSelf())
        {
            switch (node)
            {
                case UsingDirectiveSyntax or AttributeListSyntax:
                    return [new(node.Span, "")];
                case StatementSyntax { Parent: BlockSyntax or SwitchSectionSyntax } and not LocalFunctionStatementSyntax:
                    var rest = node.Parent.ChildNodes().OfType<StatementSyntax>().SkipWhile(it => it != node);
                    return [new(TextSpan.FromBounds(node.SpanStart, rest.TakeWhile(it => it is not LocalFunctionStatementSyntax).Last().Span.End), stop + ";")];
                case GlobalStatementSyntax:
                    return [new(node.Span, stop + ";")];
                case ArrowExpressionClauseSyntax arrow:
                    return [new(arrow.Expression.Span, stop)];
                case ConstructorInitializerSyntax { Parent: ConstructorDeclarationSyntax { Body: { } body } }:
                    return [new(TextSpan.FromBounds(node.SpanStart, body.Span.End), $"{{ {stop}; }}")];
                case BaseListSyntax list:
                    var others = list.Types.Where(it => !it.Span.IntersectsWith(error.Location.SourceSpan)).ToList();
                    return [new(list.Span, others.Count == 0 ? "" : ": " + string.Join(", ", others).ReplaceLineEndings(" "))];
                case MemberDeclarationSyntax member when error.Id == "CS0115":
                    return member.Modifiers.Where(it => it.Text is "override" or "sealed").Select(it => new TextChange(it.Span, ""));
                // Without an overload, calls would quietly go to another.
                case BaseMethodDeclarationSyntax { Body: { } body }:
                    return body.ToString().StartsWith("{ throw new global::", StringComparison.Ordinal) ? [] : [new(body.Span, $"{{ {stop}; }}")];
                case BaseFieldDeclarationSyntax or BasePropertyDeclarationSyntax:
                    return [new(node.Span, "")];
                case MemberDeclarationSyntax:
                    return [];
            }
        }
        return [];
    }
}
