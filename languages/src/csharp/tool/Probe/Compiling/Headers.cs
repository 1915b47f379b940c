using System;
using System.Collections.Generic;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace Refactor.Probe;

/// <summary>What a statement or a declaration says by itself, without the statements and members inside it.</summary>
internal static class Headers
{
    public static Site Described(Site site, SyntaxNode node, SemanticModel model, string context)
    {
        bool IsOwn(SyntaxNode part) =>
            part == node || part is not (StatementSyntax or MemberDeclarationSyntax or ArrowExpressionClauseSyntax
                or AccessorDeclarationSyntax { Body: not null } or AccessorDeclarationSyntax { ExpressionBody: not null });
        var parts = node.DescendantNodesAndSelf(IsOwn).Where(IsOwn).ToList();
        var tokens = node.DescendantTokens(IsOwn).Select(token => token.Text);
        var (binds, reads, meanings) = (new SortedSet<string>(), new SortedSet<string>(), new List<string>());
        var spots = new SortedSet<string>(parts.SelectMany(part => BlindSpots.Of(part, model, site.Function)));
        foreach (var part in parts)
        {
            if (part is not ExpressionSyntax && model.GetDeclaredSymbol(part) is { } declared)
            {
                if (site.Kind != "function" || declared is IParameterSymbol) binds.Add(Name(declared));
                // Code may turn a member into its number or name without ever naming it.
                if (part is EnumMemberDeclarationSyntax) binds.Add(Name(declared.ContainingType));
                meanings.Add(Meaning(declared));
            }
            if (part is not (ExpressionSyntax or ConstructorInitializerSyntax) || model.GetSymbolInfo(part).Symbol is not { } symbol) continue;
            // The same words mean something else once an overload, a type, a constant or an import changes.
            meanings.Add(Meaning(symbol));
            spots.UnionWith(BlindSpots.Of(symbol));
            if (part is not SimpleNameSyntax name) continue;
            var use = name.Parent is MemberAccessExpressionSyntax access && access.Name == name ? access : part;
            var isSet = use.Parent is AssignmentExpressionSyntax assignment && assignment.Left == use;
            if (isSet || IsStep(use.Parent)) binds.Add(Name(symbol));
            if (!isSet || !use.Parent.IsKind(SyntaxKind.SimpleAssignmentExpression)) reads.Add(Name(symbol));
        }
        // Braces alone decide when a `using` declaration ends.
        var before = node.AncestorsAndSelf().Select(it => it.Parent).OfType<BlockSyntax>().SelectMany(block => block.Statements).Where(it => it.Span.End <= node.SpanStart);
        meanings.AddRange(before.Where(it => it is LocalDeclarationStatementSyntax { UsingKeyword.RawKind: not 0 }).Select(_ => "using"));
        var literals = parts.OfType<ExpressionSyntax>().Where(part => part is LiteralExpressionSyntax or SimpleNameSyntax);
        return site with
        {
            Key = $"{context} {string.Join(' ', tokens)} {string.Join(' ', meanings.Concat(spots))}",
            Binds = binds.ToList(),
            Reads = reads.ToList(),
            BlindSpots = spots.ToList(),
            Literals = literals.Select(part => Plain(model.GetConstantValue(part).Value)).OfType<object>().Where(IsTelling).Take(12).ToList(),
        };
    }

    /// <summary>A constant as the lab knows it: a long, a double or a string.</summary>
    public static object? Plain(object? constant) => constant switch
    {
        string text => text.Any(char.IsSurrogate) ? null : text,
        char letter => Plain(letter.ToString()),
        ulong whole => whole > long.MaxValue ? null : (long)whole,
        int or long or short or byte or sbyte or ushort or uint => Convert.ToInt64(constant),
        float single => Plain(double.Parse(single.ToString("R"))),
        double or decimal => Convert.ToDouble(constant) is var number && Math.Abs(number) < 1e18 ? number : null,
        _ => null,
    };

    public static bool IsStep(SyntaxNode? node) =>
        node?.Kind() is SyntaxKind.PostIncrementExpression or SyntaxKind.PostDecrementExpression
            or SyntaxKind.PreIncrementExpression or SyntaxKind.PreDecrementExpression;

    private static bool IsTelling(object literal) =>
        literal is string text ? text.Length is > 0 and < 24 : Math.Abs(Convert.ToDouble(literal)) is > 1 and < 1e15;

    private static string Name(ISymbol symbol) =>
        symbol is ILocalSymbol or IParameterSymbol or IMethodSymbol { MethodKind: MethodKind.LocalFunction } ? symbol.Name : "." + symbol.Name;

    private static string Meaning(ISymbol symbol) => symbol switch
    {
        ILocalSymbol local => $"{local.Type}{local.ConstantValue}",
        IParameterSymbol parameter => $"{parameter.Type}",
        IFieldSymbol field => $"{field}:{field.Type}{field.ConstantValue}",
        IPropertySymbol property => $"{property}:{property.Type}",
        IMethodSymbol method => $"{method.ReducedFrom}{method}:{method.ReturnType}{string.Concat(method.Parameters.Where(it => it.HasExplicitDefaultValue).Select(it => $"={it.ExplicitDefaultValue}"))}",
        _ => $"{symbol}",
    };
}
