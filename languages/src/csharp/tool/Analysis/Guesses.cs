using System.Collections.Generic;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace Refactor.Analysis;

/// <summary>Where a library is missing, the compiler still gives types to some code, which need not be the real ones.</summary>
internal static class Guesses
{
    /// <summary>Whether what takes the value is missing, and so the type that it is wanted as.</summary>
    public static bool GoesToUnknown(this SemanticModel model, SyntaxNode value) => value.Parent switch
    {
        ArgumentSyntax { Parent.Parent: { } call } => call is not TupleExpressionSyntax && !call.IsNameOf() && model.GetSymbolInfo(call).Symbol is null,
        AssignmentExpressionSyntax store => store.Right == value && model.GetTypeInfo(store.Left).Type is null or IErrorTypeSymbol,
        _ => value is AnonymousFunctionExpressionSyntax && model.GetTypeInfo(value).ConvertedType is null or IErrorTypeSymbol,
    };

    public static IEnumerable<ExpressionSyntax> Results(AnonymousFunctionExpressionSyntax function) => function.ExpressionBody is { } body
        ? [body]
        : function.DescendantNodes().OfType<ReturnStatementSyntax>().Where(it => Mentions.FunctionOf(it) == function).Select(it => it.Expression).OfType<ExpressionSyntax>();

    /// <summary>Whether its type may rest on a guess, such as that <c>rows.Sum(it => it.Missing)</c> is an <c>int</c>.</summary>
    public static bool IsGuessed(this SemanticModel model, SyntaxNode code) => model.IsGuessed(code, []);

    public static bool IsGuessed(this SemanticModel model, ISymbol variable) => Source(variable) is { } source && model.IsGuessed(source);

    private static bool IsGuessed(this SemanticModel model, SyntaxNode code, HashSet<SyntaxNode> seen) => seen.Add(code) && code.DescendantNodesAndSelf().Any(node => node switch
    {
        InvocationExpressionSyntax call => model.PicksBlindly(call),
        IdentifierNameSyntax => Source(model.GetSymbolInfo(node).Symbol) is { } source && model.IsGuessed(source, seen),
        _ => false,
    });

    private static bool PicksBlindly(this SemanticModel model, InvocationExpressionSyntax call) =>
        call.ArgumentList.Arguments.Select(it => it.Expression).OfType<AnonymousFunctionExpressionSyntax>().SelectMany(Results)
            .Any(it => model.GetTypeInfo(it).Type is IErrorTypeSymbol)
        && model.GetSymbolInfo(call).Symbol?.Definition() is IMethodSymbol picked
        && picked.ContainingType.GetMembers(picked.Name).OfType<IMethodSymbol>()
            .Any(it => it.Parameters.Length == picked.Parameters.Length && $"{it.ReturnType}" != $"{picked.ReturnType}");

    /// <summary>What a variable that is declared with <c>var</c> has its type from.</summary>
    private static ExpressionSyntax? Source(ISymbol? variable) => (variable as ILocalSymbol)?.Declarations().FirstOrDefault() switch
    {
        VariableDeclaratorSyntax { Parent: VariableDeclarationSyntax { Type.IsVar: true } } it => it.Initializer?.Value,
        ForEachStatementSyntax { Type.IsVar: true } loop => loop.Expression,
        _ => null,
    };
}
