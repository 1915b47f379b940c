using System.Collections.Generic;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace Refactor.Probe;

/// <summary>What code does that no run would show: here there is one thread, one culture, one zone and no framework.</summary>
internal static class BlindSpots
{
    private const string Release = "the release of a resource";

    public static IEnumerable<string> Of(SyntaxNode node, SemanticModel model, string function)
    {
        var spot = node switch
        {
            LockStatementSyntax locked => $"a lock on `{locked.Expression}`",
            CheckedStatementSyntax { Keyword.Text: "checked" } or CheckedExpressionSyntax { Keyword.Text: "checked" } => "checked arithmetic",
            AttributeSyntax attribute => $"the attribute `{attribute.NormalizeWhitespace()}` on `{Bearer(attribute) ?? function}`",
            CatchClauseSyntax handler => $"a handler of `{handler.Declaration?.Type.ToString().Split('.')[^1] ?? "Exception"}`",
            ThrowStatementSyntax { Expression: null } => "a rethrow that keeps the stack trace",
            PropertyPatternClauseSyntax or PositionalPatternClauseSyntax or ListPatternSyntax => $"the pattern `{node.NormalizeWhitespace()}`",
            ConstructorDeclarationSyntax made when made.Modifiers.Any(SyntaxKind.StaticKeyword) => "a static constructor, which runs at a time of its own",
            FieldDeclarationSyntax field when field.Modifiers.Any(SyntaxKind.VolatileKeyword) => "a volatile field",
            UsingStatementSyntax or LocalDeclarationStatementSyntax { UsingKeyword.RawKind: not 0 } => Release,
            AssignmentExpressionSyntax { Left: var left } when model.GetSymbolInfo(left).Symbol is { IsStatic: true, Locations: [{ IsInMetadata: true }, ..] } => $"a change to `{left}`",
            DestructorDeclarationSyntax => "a finaliser",
            _ => null,
        };
        return spot is null ? Enumerable.Empty<string>() : new[] { spot };
    }

    public static IEnumerable<string> Of(ISymbol symbol)
    {
        var (owner, name) = (symbol.ContainingType?.Name, symbol.Name);
        if (symbol is ITypeSymbol or INamespaceSymbol || owner is null) yield break;
        if (owner is "DateTime" or "DateTimeOffset" && name is "Now" or "Today" or "ToLocalTime") yield return "local time";
        if (owner is "DateTime" or "DateTimeOffset" && name is "UtcNow" or "ToUniversalTime") yield return "universal time";
        if (owner is "CultureInfo" or "StringComparison" or "StringComparer" or "DateTimeKind" || name.EndsWith("Invariant"))
            yield return $"`{name}`, whose meaning depends on the culture or zone";
        if (owner is "Interlocked" or "Monitor" or "Parallel" or "Thread" or "ThreadPool" or "SemaphoreSlim" or "Mutex" or "GC"
            || name is "ConfigureAwait" or "AsParallel" or "Flush" || (owner, name) is ("Task", "Run") or ("Environment", "NewLine"))
            yield return $"`{owner}.{name}`";
        if (name is "Dispose" or "Close") yield return Release;
        var library = symbol.Locations.Any(it => it.IsInMetadata) ? symbol.ContainingAssembly?.Name : null;
        if (library?.StartsWith("System") == false || library is "System.Threading" or "System.ComponentModel.TypeConverter" or "System.Transactions.Local" || symbol is IMethodSymbol { IsExtern: true })
            yield return $"a use of `{owner}.{name}`, whose effects no run here sees";
        if (symbol.GetAttributes().Any(it => it.AttributeClass?.Name == "ConditionalAttribute"))
            yield return $"a call of `{name}`, which only some builds make";
        if (symbol.Locations.Any(it => it.SourceTree?.FilePath.StartsWith('<') == true))
            yield return $"a use of `{owner}.{name}`, for which a substitute stands in";
    }

    private static string? Bearer(AttributeSyntax attribute) => attribute.Parent?.Parent switch
    {
        BaseFieldDeclarationSyntax field => field.Declaration.Variables[0].Identifier.Text,
        PropertyDeclarationSyntax property => property.Identifier.Text,
        EnumMemberDeclarationSyntax member => member.Identifier.Text,
        ParameterSyntax parameter => parameter.Identifier.Text,
        MethodDeclarationSyntax method => $"{method.Identifier.Text}({string.Join(", ", method.ParameterList.Parameters.Select(it => it.Type))})",
        _ => null,
    };
}
