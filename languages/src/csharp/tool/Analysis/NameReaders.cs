using System.Collections.Generic;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace Refactor.Analysis;

/// <summary>What may go by a symbol's name with no mention that the compiler binds: frameworks, reflection and strings.</summary>
internal sealed class NameReaders(Snapshot snapshot, ISymbol symbol)
{
    private static readonly string[] Lookups = ["GetMethod", "GetProperty", "GetField", "GetEvent", "GetMember", "InvokeMember", "PrivateObject", "PrivateType"];

    private bool IsPrivate => symbol.DeclaredAccessibility == Accessibility.Private;

    /// <summary>Names that statements and queries look for.</summary>
    private static bool IsCalledByLanguage(string name) => name is "Main" or "GetEnumerator" or "GetAsyncEnumerator" or "MoveNext"
        or "Deconstruct" or "GetAwaiter" or "GetResult" or "GetPinnableReference" or "Finalize";

    /// <summary>Whether a method of the class would be called just for having that name.</summary>
    public static bool WouldBeCalled(INamedTypeSymbol type, string name) => IsCalledByLanguage(name) || name.StartsWith("ShouldSerialize")
        || type.IsHosted() && name.Split('_') is ["Page" or "Application" or "Session", _, ..];

    /// <summary>Whether statements or queries may use the member without naming it, under that name.</summary>
    public static bool IsImplied(ISymbol member, string name) => member.ContainingType is { } type && name switch
    {
        "Add" => type.AllInterfaces.Any(it => it.Name == "IEnumerable") || member is IMethodSymbol { IsExtensionMethod: true },
        "Dispose" => type.IsRefLikeType,
        "Current" => !type.GetMembers("MoveNext").IsEmpty,
        "Count" or "Length" or "Slice" => type.GetMembers().Any(it => it is IPropertySymbol { IsIndexer: true }),
        "Select" or "SelectMany" or "Where" or "OrderBy" or "GroupBy" or "Join" => member is IMethodSymbol,
        _ => member is IMethodSymbol && IsCalledByLanguage(name),
    };

    public IEnumerable<Finding> Findings() => symbol switch
    {
        IParameterSymbol parameter => OfParameter(parameter),
        INamedTypeSymbol type => OfType(type),
        ITypeParameterSymbol { DeclaringType: { } generic } => new[] { snapshot.Exposure.Of(generic) }.OfType<Finding>(),
        IMethodSymbol { MethodKind: MethodKind.LocalFunction } => AskingForName().Where(it => it.Text.Contains("GetCurrentMethod")).Concat(Delegates()),
        IMethodSymbol or IPropertySymbol or IFieldSymbol or IEventSymbol => symbol.IsOurs() ? OfMember() : [],
        _ => [],
    };

    /// <summary>What may call the method with no mention of it.</summary>
    public IEnumerable<Finding> Callers()
    {
        var type = symbol.ContainingType;
        var isPublic = symbol.DeclaredAccessibility == Accessibility.Public && !symbol.IsStatic;
        var heirs = snapshot.Types.Where(it => it.Lineage().Any(type.Is)).ToList();
        if (isPublic && heirs.Any(Symbols.MayHaveMissingInterface))
            yield return Finding.At(symbol, Hazard.Inherited);
        var isHandler = symbol is IMethodSymbol && symbol.Name.IndexOf('_') > 0;
        var isAction = isPublic && !symbol.HasAttribute("NonAction");
        if (symbol is IMethodSymbol && IsCalledByLanguage(symbol.Name) || (isAction || isHandler) && heirs.Any(Symbols.IsHosted))
            yield return Finding.At(symbol, Hazard.Conventional);
        if (symbol.Name.StartsWith("ShouldSerialize") && snapshot.Exposure.Of(type) is { } exposed)
            yield return exposed;
        foreach (var finding in Marks(symbol).Concat(ByName()))
            yield return finding;
    }

    public IEnumerable<Finding> ByName() => Strings().Concat(Reflection()).Concat(Mappings());

    private static IEnumerable<Finding> Marks(ISymbol marked) => marked.Marks().Select(it => Finding.At(it, Hazard.Marked));

    private IEnumerable<Finding> OfParameter(IParameterSymbol parameter)
    {
        var (owner, type) = (parameter.ContainingSymbol, parameter.ContainingType);
        var isLambda = owner is IMethodSymbol { MethodKind: MethodKind.AnonymousFunction };
        var isConstructor = owner is IMethodSymbol { MethodKind: MethodKind.Constructor };
        if (parameter.Declarations().Any(it => it.Parent?.Parent is RecordDeclarationSyntax))
            yield return Finding.At(symbol, Hazard.NamesMember);
        // A route's handler is given its arguments by name.
        var isRouted = isLambda && owner.Declarations().Any(it => it.Parent?.Parent?.Parent is InvocationExpressionSyntax call
            && call.Expression.GetLastToken().ValueText is "Map" or "MapGet" or "MapPost" or "MapPut" or "MapDelete" or "MapPatch");
        var isPublic = owner.DeclaredAccessibility == Accessibility.Public;
        if (isRouted || isPublic && !isConstructor && !owner.IsStatic && !owner.IsOverride && !owner.HasAttribute("NonAction")
            && snapshot.Types.Any(it => it.Lineage().Any(type.Is) && it.IsHosted()))
            yield return Finding.At(symbol, Hazard.Conventional);
        if (isPublic && isConstructor && type.InstanceConstructors.All(it => it.Parameters.Length > 0) && snapshot.Exposure.Building(type) is { } exposed)
            yield return exposed;
        // A container is given a constructor's arguments by name.
        var quotes = from tree in snapshot.Mentioning(parameter.Name)
                     where isPublic && isConstructor
                     from text in tree.GetRoot().DescendantNodes().OfType<LiteralExpressionSyntax>()
                     where text.Token.ValueText == parameter.Name && text.Parent is ArgumentSyntax { Parent.Parent: { } call } && snapshot.Meanings(call).All(it => !it.IsOurs() && it.ContainingNamespace?.ToString()?.StartsWith("System") != true)
                     select Finding.At(text, Hazard.Quoted);
        var listers = isLambda ? [] : snapshot.Named("GetParameters").Select(it => Finding.At(it, Hazard.Reflected));
        foreach (var finding in Marks(parameter).Concat(Marks(owner)).Concat(quotes).Concat(listers))
            yield return finding;
    }

    private IEnumerable<Finding> OfType(INamedTypeSymbol type)
    {
        if (type.IsHosted() || type.Lineage().Any(it => it.Name is "Attribute" or "Exception" && !it.IsOurs()))
            yield return Finding.At(symbol, Hazard.Conventional);
        var itself = snapshot.Types.Where(it => IsWithin(it, type));
        foreach (var finding in itself.Select(snapshot.Exposure.Of).OfType<Finding>().Concat(Marks(type)).Concat(ByName()))
            yield return finding;
    }

    /// <summary>The full name of an inner class has those of the classes around it.</summary>
    private static bool IsWithin(INamedTypeSymbol? inner, INamedTypeSymbol type) => inner is not null && (inner.Is(type) || IsWithin(inner.ContainingType, type));

    /// <summary>A delegate tells the name of its method, as does a frame of the stack.</summary>
    private IEnumerable<Finding> Delegates() =>
        from token in symbol is IMethodSymbol ? new[] { "Method", "GetMethodInfo", "TargetSite", "GetMethod" }.SelectMany(snapshot.Named) : []
        where snapshot.Meanings(token).Any(it => it.ContainingType?.Name is "Delegate" or "RuntimeReflectionExtensions" or "Exception" or "StackFrame")
        select Finding.At(token.Parent!.Parent!, Hazard.Reflected);

    private IEnumerable<Finding> OfMember()
    {
        var type = symbol.ContainingType;
        var kin = Family.Of(snapshot, symbol);
        var isExplicit = symbol.Name.Contains('.');
        if (kin.Any(it => !it.IsOurs()) || (symbol.IsOverride || isExplicit) && kin.Count == 1 || kin.All(it => it.IsOverride))
            yield return Finding.At(symbol, Hazard.Inherited);
        if (symbol.Declarations().Any(it => it is ParameterSyntax))
            yield return Finding.At(symbol, Hazard.NamesMember);
        if (symbol.IsExtern || IsImplied(symbol, symbol.Name))
            yield return Finding.At(symbol, Hazard.Conventional);
        var isData = symbol is IPropertySymbol or IFieldSymbol && (!symbol.IsStatic || type.TypeKind == TypeKind.Enum);
        if (isData && !symbol.HasAttribute("NonSerialized") && type.HasAttribute("Serializable"))
            yield return Finding.At(symbol, Hazard.Exposed);
        if (isData && symbol.DeclaredAccessibility == Accessibility.Public)
        {
            foreach (var finding in Marks(type).Append(snapshot.Exposure.Of(type)).OfType<Finding>())
                yield return finding;
        }
        foreach (var finding in Callers().Concat(AskingForName()).Concat(Delegates()))
            yield return finding;
    }

    private IEnumerable<Finding> AskingForName() =>
        symbol.Declarations().SelectMany(it => snapshot.Model(it).AskingForCaller(it.DescendantNodes())).Select(it => Finding.At(it, Hazard.Spelt));

    /// <summary>A string that is the name, or a path or list of names. Prose reaches nothing.</summary>
    private IEnumerable<Finding> Strings()
    {
        var name = symbol.Spelling();
        var isReflective = !IsPrivate && symbol is not IFieldSymbol { IsConst: true, ContainingType.TypeKind: not TypeKind.Enum }
            || Lookups.Any(it => snapshot.Named(it).Any());
        return from tree in snapshot.Trees
               where tree.ToString().Contains(name)
               from token in tree.GetRoot().DescendantTokens()
               where token.Value is string text && token.Parent is LiteralExpressionSyntax or InterpolatedStringTextSyntax && text.HasWord(name)
               let isAttribute = token.Parent!.Ancestors().Any(it => it is AttributeSyntax)
               let isName = !token.ValueText.Replace(", ", ",").Any(char.IsWhiteSpace) || token.ValueText.Contains('{' + name)
               where isName && (isAttribute || isReflective)
               select Finding.At(token, Hazard.Quoted);
    }

    /// <summary>Data that names a class may name any of its members.</summary>
    private IEnumerable<Finding> Mappings() =>
        from file in snapshot.Markup
        where !file.IsView && file.Has(symbol.Name)
        where snapshot.Types.Any(type => (symbol is INamedTypeSymbol ? type.Is(symbol) : type.Lineage().Any(symbol.ContainingType.Is)) && file.Names(type))
        select file.At(symbol.Name, Hazard.Quoted);

    /// <summary>Calls that list such symbols, or pick one by a name that is worked out.</summary>
    private IEnumerable<Finding> Reflection()
    {
        string[] askers = symbol switch
        {
            INamedTypeSymbol => ["GetType", "GetTypes", "GetExportedTypes", "GetNestedType", "GetNestedTypes", "CreateInstance"],
            _ => [$"Get{symbol.Kind}", symbol is IPropertySymbol ? "GetProperties" : $"Get{symbol.Kind}s", "GetMember", "GetMembers", "InvokeMember"],
        };
        return from token in askers.SelectMany(snapshot.Named)
               let call = (token.Parent as SimpleNameSyntax)?.Access().Call()
               where call is not null && snapshot.Meanings(token).Any(it => it.IsIn("System") || it.IsIn("System.Reflection")) && MayPick(call)
               select Finding.At(call, Hazard.Reflected);
    }

    private bool MayPick(InvocationExpressionSyntax call)
    {
        var model = snapshot.Model(call);
        var name = call.ArgumentList.Arguments.Select(it => it.Expression).FirstOrDefault(it => model.GetTypeInfo(it).Type?.SpecialType == SpecialType.System_String);
        if (name is not null && model.GetConstantValue(name) is { Value: string known })
            return known.HasWord(symbol.Name);
        if (symbol is INamedTypeSymbol)
            return name is not null || call.Expression.GetLastToken().ValueText.EndsWith("Types");
        var isOther = call.Expression is MemberAccessExpressionSyntax { Expression: TypeOfExpressionSyntax of }
            && model.GetTypeInfo(of.Type).Type is INamedTypeSymbol type && !type.Supertypes().Any(symbol.ContainingType.Is);
        return !isOther && (symbol.DeclaredAccessibility == Accessibility.Public || call.ArgumentList.Arguments.Count > (name is null ? 0 : 1));
    }
}
