using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Microsoft.CodeAnalysis.Operations;

namespace Refactor.Probe;

/// <summary>What code does that no run would show: here there is one thread, one culture, one zone and no framework.</summary>
internal static class BlindSpots
{
    private const string Release = "the release of a resource";

    /// <summary>These leave most values as they are.</summary>
    private static readonly Regex Adjusts = new("Escape|Unescape|Encode$|Decode$|^(Floor|Ceiling|Round|Truncate)$");

    public static IEnumerable<string> Of(SyntaxNode node, SemanticModel model, string function)
    {
        var spot = node switch
        {
            LockStatementSyntax locked => $"a lock on `{locked.Expression}`",
            CheckedStatementSyntax { Keyword.Text: "checked" } or CheckedExpressionSyntax { Keyword.Text: "checked" } => "checked arithmetic",
            AttributeSyntax attribute => $"the attribute `{Spelt(attribute, model)}` on `{Bearer(attribute) ?? function}`",
            CatchClauseSyntax handler => $"a handler of `{handler.Declaration?.Type.ToString().Split('.')[^1] ?? "Exception"}`",
            ThrowStatementSyntax { Expression: null } => "a rethrow that keeps the stack trace",
            PropertyPatternClauseSyntax or PositionalPatternClauseSyntax or ListPatternSyntax => $"the pattern `{node.NormalizeWhitespace()}`",
            ConstructorDeclarationSyntax made when made.Modifiers.Any(SyntaxKind.StaticKeyword) => "a static constructor, which runs at a time of its own",
            FieldDeclarationSyntax field when field.Modifiers.Any(SyntaxKind.VolatileKeyword) => "a volatile field",
            FieldDeclarationSyntax field when IsSerialised(field) => $"the serialised field `{string.Join(", ", field.Declaration.Variables.Select(it => it.Identifier))}`",
            InvocationExpressionSyntax call when model.GetTypeInfo(call).Type?.Name is "Task" or "ValueTask" && !IsAwaitedAtOnce(call) =>
                $"a task of `{model.GetSymbolInfo(call).Symbol?.Name}` that is not awaited at once",
            InvocationExpressionSyntax call when model.GetSymbolInfo(call).Symbol is { Locations: [{ IsInMetadata: true }, ..] } called && Adjusts.IsMatch(called.Name) =>
                $"a call of `{called.Name}`{Repeats(call)}",
            SimpleNameSyntax name when Guard(name, model) is { } guard && model.GetSymbolInfo(name).Symbol is IFieldSymbol { IsConst: false } or IPropertySymbol or IMethodSymbol
                && model.GetSymbolInfo(name).Symbol!.Locations.Any(it => it.IsInSource) => $"a use of `{name.Identifier}` {guard}",
            IdentifierNameSyntax name when model.GetSymbolInfo(name).Symbol is ILocalSymbol { Type.Name: "IEnumerable" or "IOrderedEnumerable" or "IQueryable" } && IsReadTwice(name) =>
                "a sequence that is read more than once",
            ArgumentSyntax { Parent.Parent: { } call } argument when model.GetSymbolInfo(call).Symbol?.ContainingType?.Name == "Regex"
                && (model.GetOperation(argument) as IArgumentOperation)?.Parameter?.Name is "pattern" or "options" && Constant(argument.Expression, model) is { } pattern =>
                $"the regular expression or option `{pattern}`",
            UsingStatementSyntax or LocalDeclarationStatementSyntax { UsingKeyword.RawKind: not 0 } => Release,
            AssignmentExpressionSyntax { Left: var left } when model.GetSymbolInfo(left).Symbol is { IsStatic: true, Locations: [{ IsInMetadata: true }, ..] } => $"a change to `{left}`",
            DestructorDeclarationSyntax => "a finaliser",
            _ => null,
        };
        var formats = Formats(node, model).Where(it => !Regex.IsMatch(it, @"^([Dd]\d+|[Xx]\d*|0*)$"));
        return formats.Select(it => $"the format `{it}`, whose meaning depends on the culture").Append(spot).OfType<string>();
    }

    public static IEnumerable<string> Of(ISymbol symbol)
    {
        var (owner, name) = (symbol.ContainingType?.Name, symbol.Name);
        if (symbol is ITypeSymbol or INamespaceSymbol || owner is null) yield break;
        if (owner is "DateTime" or "DateTimeOffset" && name is "Now" or "Today" or "ToLocalTime") yield return "local time";
        if (owner is "DateTime" or "DateTimeOffset" && name is "UtcNow" or "ToUniversalTime") yield return "universal time";
        if (owner is "CultureInfo" or "StringComparison" or "StringComparer" or "DateTimeKind" || name.EndsWith("Invariant") || owner == "String" && name is "CompareOrdinal" or "Normalize"
            || owner == "DateTime" && name is "ToShortDateString" or "ToLongDateString" or "ToShortTimeString" or "ToLongTimeString")
            yield return $"`{name}`, whose meaning depends on the culture or zone";
        if (owner is "Interlocked" or "Monitor" or "Parallel" or "Thread" or "ThreadPool" or "SemaphoreSlim" or "Mutex" or "GC"
            || name is "ConfigureAwait" or "AsParallel" or "Flush" || (owner, name) is ("Task", "Run"))
            yield return $"`{owner}.{name}`";
        if (name is "NewLine" or "AppendLine" || name == "WriteLine" && owner != "Console") yield return "the system's line ending";
        if ((owner, name) is ("Path", "Combine" or "DirectorySeparatorChar")) yield return "the system's separator in paths";
        if (owner is "List" or "Array" or "ArrayList" && name == "Sort") yield return "a sort that may swap equal items in a long list";
        if (owner == "String" && name is "ToLower" or "ToUpper" || symbol is IMethodSymbol { Parameters: [.., { Name: "ignoreCase" }] }) yield return "a change of case, which depends on the culture";
        if (owner == "Char" && name is "IsDigit" or "IsNumber" or "IsLetterOrDigit") yield return "a test that accepts the digits of any script";
        if (symbol is IMethodSymbol { IsGenericMethod: true } and ({ IsAbstract: true } or { IsVirtual: true }))
            yield return $"the type arguments `{name}<{string.Join(", ", ((IMethodSymbol)symbol).TypeArguments.Select(it => it.ToDisplayString(SymbolDisplayFormat.MinimallyQualifiedFormat)))}>`";
        if (name is "Dispose" or "Close") yield return Release;
        var library = symbol.Locations.Any(it => it.IsInMetadata) ? symbol.ContainingAssembly?.Name : null;
        if (library?.StartsWith("System") == false || library is "System.Threading" or "System.ComponentModel.TypeConverter" or "System.Transactions.Local" || symbol is IMethodSymbol { IsExtern: true })
            yield return $"a use of `{owner}.{name}`, whose effects no run here sees";
        if (symbol.GetAttributes().Any(it => it.AttributeClass?.Name == "ConditionalAttribute"))
            yield return $"a call of `{name}`, which only some builds make";
        if (symbol.Locations.Any(it => it.SourceTree?.FilePath.StartsWith('<') == true))
            yield return $"a use of `{owner}.{name}`, for which a substitute stands in";
    }

    /// <summary>A second of a kind may go while the first stays.</summary>
    private static string Repeats(InvocationExpressionSyntax call)
    {
        var calls = call.Ancestors().First(it => it is StatementSyntax or MemberDeclarationSyntax).DescendantNodes().OfType<InvocationExpressionSyntax>();
        var earlier = calls.TakeWhile(it => it != call).Count(it => it.Expression.IsEquivalentTo(call.Expression, topLevel: false));
        return earlier > 0 ? $" {earlier + 1} times in a statement" : "";
    }

    private static bool IsSerialised(FieldDeclarationSyntax field) => !field.Modifiers.Any(it => it.Text is "static" or "const")
        && field.Parent is TypeDeclarationSyntax type && type.AttributeLists.ToString().Contains("Serializable");

    /// <summary>A stub's task is complete from the start, so no run shows what goes on before a real one ends.</summary>
    private static bool IsAwaitedAtOnce(SyntaxNode task) => task.Parent switch
    {
        AwaitExpressionSyntax or ArrowExpressionClauseSyntax or LambdaExpressionSyntax or MemberAccessExpressionSyntax { Name.Identifier.Text: "ConfigureAwait" } => true,
        ParenthesizedExpressionSyntax or ConditionalExpressionSyntax => IsAwaitedAtOnce(task.Parent),
        ReturnStatementSyntax => !task.Ancestors().Any(it => it is TryStatementSyntax or UsingStatementSyntax
            || it is BlockSyntax block && block.Statements.Any(other => other is LocalDeclarationStatementSyntax { UsingKeyword.RawKind: not 0 })),
        _ => false,
    };

    /// <summary>Inputs are lists, which give the same each time. A variable that is set again is only building a query.</summary>
    private static bool IsReadTwice(IdentifierNameSyntax name)
    {
        var uses = name.Ancestors().First(it => it is MemberDeclarationSyntax).DescendantNodes().OfType<IdentifierNameSyntax>().Where(it => it.Identifier.Text == name.Identifier.Text).ToList();
        return uses.Count(it => it.Parent is not BinaryExpressionSyntax) > 1 && !uses.Exists(it => (it.Parent as AssignmentExpressionSyntax)?.Left == it);
    }

    private static string? Guard(SyntaxNode node, SemanticModel model) => node.Ancestors().OfType<StatementSyntax>().Select(it => it.Parent switch
    {
        LockStatementSyntax locked => $"under a lock on `{locked.Expression}`",
        UsingStatementSyntax scope when model.GetTypeInfo(scope.Declaration?.Type ?? scope.Expression!).Type?.Name.Contains("Transaction") == true => "in a transaction",
        _ => null,
    }).FirstOrDefault(it => it is not null);

    private static IEnumerable<string> Formats(SyntaxNode node, SemanticModel model) => node switch
    {
        InterpolationFormatClauseSyntax clause => [clause.FormatStringToken.ValueText],
        ArgumentSyntax argument when model.GetOperation(argument) is IArgumentOperation { Parameter: { Name: "format", ContainingSymbol.Name: var method } }
            && Constant(argument.Expression, model) is string format =>
            method == "ToString" ? [format] : Regex.Matches(format, @"\{\d+[^:{}]*:([^{}]+)\}").Select(it => it.Groups[1].Value),
        _ => [],
    };

    /// <summary>The value of a constant, or the literal with which a variable starts.</summary>
    private static object? Constant(ExpressionSyntax value, SemanticModel model) => model.GetConstantValue(value).Value
        ?? (model.GetSymbolInfo(value).Symbol?.DeclaringSyntaxReferences.FirstOrDefault()?.GetSyntax() is VariableDeclaratorSyntax { Initializer.Value: LiteralExpressionSyntax literal } ? literal.Token.Value : null);

    /// <summary>With the value of each constant, since that is what a framework reads.</summary>
    private static string Spelt(AttributeSyntax attribute, SemanticModel model)
    {
        var constants = attribute.DescendantNodes().OfType<ExpressionSyntax>().Where(it => model.GetConstantValue(it).Value is not null && model.GetTypeInfo(it).Type?.TypeKind != TypeKind.Enum);
        return attribute.ReplaceNodes(constants.Where(it => !constants.Contains(it.Parent)), (it, _) => SyntaxFactory.ParseExpression(SymbolDisplay.FormatPrimitive(model.GetConstantValue(it).Value!, true, false)))
            .NormalizeWhitespace().ToString();
    }

    private static string? Bearer(AttributeSyntax attribute) => attribute.Parent?.Parent switch
    {
        BaseFieldDeclarationSyntax field => field.Declaration.Variables[0].Identifier.Text,
        PropertyDeclarationSyntax property => property.Identifier.Text,
        EnumMemberDeclarationSyntax member => member.Identifier.Text,
        ParameterSyntax parameter => $"{parameter.Identifier} of {(parameter.Parent?.Parent as MethodDeclarationSyntax)?.Identifier.Text ?? "a constructor"}",
        MethodDeclarationSyntax method => $"{method.Identifier.Text}({string.Join(", ", method.ParameterList.Parameters.Select(it => it.Type))})",
        _ => null,
    };
}
