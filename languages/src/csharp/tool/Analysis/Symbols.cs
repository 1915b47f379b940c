using System.Collections.Generic;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace Refactor.Analysis;

/// <summary>Small questions about symbols, which hold up where references are missing.</summary>
internal static class Symbols
{
    public static bool IsSubstitute(this SyntaxTree tree) => tree.FilePath.StartsWith('<');

    public static bool IsOurs(this ISymbol symbol) =>
        symbol is not IErrorTypeSymbol && symbol.Locations.Any(it => it.SourceTree?.IsSubstitute() == false);

    public static bool Is(this ISymbol? one, ISymbol? other) => SymbolEqualityComparer.Default.Equals(one, other);

    public static IEnumerable<T> Unique<T>(this IEnumerable<T> symbols) where T : class, ISymbol =>
        symbols.Distinct<T>(SymbolEqualityComparer.Default);

    /// <summary>The symbol as it is declared: without type arguments, and an extension method with all its parameters.</summary>
    public static ISymbol Definition(this ISymbol symbol) => symbol switch
    {
        IMethodSymbol { ReducedFrom: { } whole } => whole.OriginalDefinition,
        IParameterSymbol { ContainingSymbol: IMethodSymbol { ReducedFrom: { } whole } } it => whole.OriginalDefinition.Parameters[it.Ordinal + 1],
        _ => symbol.OriginalDefinition,
    };

    /// <summary>The name as it stands in its declaration.</summary>
    public static string Spelling(this ISymbol symbol) => symbol is IMethodSymbol { MethodKind: MethodKind.Constructor }
        ? symbol.ContainingType.Name
        : symbol.Name[(symbol.Name.LastIndexOf('.') + 1)..];

    public static IEnumerable<SyntaxNode> Declarations(this ISymbol symbol) => symbol.DeclaringSyntaxReferences.Select(it => it.GetSyntax());

    /// <summary>Itself first.</summary>
    public static IEnumerable<INamedTypeSymbol> Lineage(this INamedTypeSymbol? type)
    {
        for (; type is not null; type = type.BaseType)
            yield return type.OriginalDefinition;
    }

    public static IEnumerable<INamedTypeSymbol> Supertypes(this INamedTypeSymbol type) =>
        type.Lineage().Concat(type.AllInterfaces.Select(it => it.OriginalDefinition));

    public static bool HasMissingBase(this INamedTypeSymbol? type) => type.Lineage().Any(it => it is IErrorTypeSymbol);

    /// <summary>The compiler takes a missing first interface for a base class.</summary>
    public static bool MayHaveMissingInterface(this INamedTypeSymbol type) => type.AllInterfaces.Any(it => it is IErrorTypeSymbol)
        || type.Lineage().Any(it => it is IErrorTypeSymbol { Name: ['I', >= 'A' and <= 'Z', ..] });

    /// <summary>Whether a framework may build it and call its members by their names, as with controllers and pages.</summary>
    public static bool IsHosted(this INamedTypeSymbol type) =>
        type.TypeKind == TypeKind.Class && type.Lineage().Any(it =>
            it.Name.EndsWith("Controller") || it.Name.EndsWith("Middleware") || it.Name == "Startup"
            || !it.IsOurs() && (it is IErrorTypeSymbol || !it.IsIn("System") && !it.IsIn("System.IO") && !it.IsPlain()));

    public static bool IsIn(this ISymbol symbol, string space) => symbol.ContainingNamespace?.ToDisplayString() == space;

    /// <summary>Library code that holds or passes on values, and asks for no name of theirs.</summary>
    public static bool IsPlain(this INamedTypeSymbol type) => type is not IErrorTypeSymbol && type.ContainingNamespace?.ToDisplayString() switch
    {
        "System" => type.Name is "Nullable" or "Func" or "Action" or "Predicate" or "Comparison" or "Array" or "IEquatable" or "IComparable" or "EventHandler",
        "System.Linq" => type.Name is "Enumerable" or "IGrouping" or "ILookup" or "IOrderedEnumerable",
        "System.Threading.Tasks" => true,
        var space => space?.StartsWith("System.Collections") == true,
    };

    /// <summary>The type, and those that it is made of.</summary>
    public static IEnumerable<ITypeSymbol> Parts(this ITypeSymbol type) => (type switch
    {
        IArrayTypeSymbol array => array.ElementType.Parts(),
        INamedTypeSymbol { IsAnonymousType: true } it => it.GetMembers().OfType<IPropertySymbol>().SelectMany(member => member.Type.Parts()),
        INamedTypeSymbol it => it.TypeArguments.SelectMany(Parts).Concat(it.ContainingType?.TypeArguments.SelectMany(Parts) ?? []),
        _ => [],
    }).Prepend(type);

    public static ITypeSymbol? TypeOf(this ISymbol symbol) => symbol switch
    {
        ILocalSymbol it => it.Type,
        IParameterSymbol it => it.Type,
        IFieldSymbol it => it.Type,
        IPropertySymbol it => it.Type,
        IEventSymbol it => it.Type,
        IMethodSymbol it => it.ReturnType,
        _ => null,
    };

    public static bool HasAttribute(this ISymbol symbol, string name) =>
        symbol.GetAttributes().Any(it => it.AttributeClass?.Name == name || it.AttributeClass?.Name == name + "Attribute");

    /// <summary>Attributes whose readers may care what it is called, or what it takes.</summary>
    public static IEnumerable<SyntaxNode> Marks(this ISymbol symbol) =>
        from attribute in symbol.GetAttributes()
        where attribute.AttributeClass?.Name.Replace("Attribute", "") is not
            ("Obsolete" or "SuppressMessage" or "MethodImpl" or "DebuggerStepThrough" or "Conditional" or "Flags" or "Pure"
            or "ThreadStatic" or "NonSerialized" or "NonAction" or "ExcludeFromCodeCoverage")
        where attribute.ApplicationSyntaxReference is not null
        select attribute.ApplicationSyntaxReference!.GetSyntax();

    /// <summary>For the name of a member, the whole access.</summary>
    public static ExpressionSyntax Access(this SimpleNameSyntax name) => name.Parent switch
    {
        MemberAccessExpressionSyntax access when access.Name == name => access,
        QualifiedNameSyntax qualified when qualified.Right == name => qualified,
        MemberBindingExpressionSyntax binding => binding,
        _ => name,
    };

    public static InvocationExpressionSyntax? Call(this ExpressionSyntax callee) =>
        callee.Parent is InvocationExpressionSyntax call && call.Expression == callee ? call : null;

    public static bool IsNameOf(this SyntaxNode? node) =>
        node is InvocationExpressionSyntax { Expression: IdentifierNameSyntax { Identifier.Text: "nameof" } };

    /// <summary>Whether the call leaves it to the compiler to fill a parameter with this attribute.</summary>
    public static bool Fills(this SemanticModel model, SyntaxNode call, string attribute)
    {
        if (call is not (InvocationExpressionSyntax or BaseObjectCreationExpressionSyntax or ConstructorInitializerSyntax))
            return false;
        var info = model.GetSymbolInfo(call);
        var given = call.ChildNodes().OfType<ArgumentListSyntax>().SelectMany(it => it.Arguments).ToList();
        return info.CandidateSymbols.Append(info.Symbol).OfType<IMethodSymbol>().SelectMany(it => it.Parameters).Any(parameter =>
            parameter.HasAttribute(attribute)
            && parameter.Ordinal >= given.Count(it => it.NameColon is null)
            && given.All(it => it.NameColon?.Name.Identifier.ValueText != parameter.Name));
    }

    /// <summary>Code that tells in which method it runs.</summary>
    public static IEnumerable<SyntaxNode> AskingForCaller(this SemanticModel model, IEnumerable<SyntaxNode> nodes) => nodes.Where(node =>
        node is IdentifierNameSyntax { Identifier.ValueText: "GetCurrentMethod" or "StackTrace" or "StackFrame" }
        || model.Fills(node, "CallerMemberName")
        || node is InvocationExpressionSyntax call && model.GetSymbolInfo(call).Symbol is null
            && call.Ancestors().Any(it => it.IsKind(SyntaxKind.SetAccessorDeclaration)));
}
