using System.Collections.Generic;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace Refactor.Analysis;

/// <summary>The project's types that get to code which may read their names: as text, in a view, or in a serialiser.</summary>
internal sealed class Exposure
{
    private readonly Snapshot snapshot;
    private readonly Dictionary<ISymbol, Finding> values = new(SymbolEqualityComparer.Default);
    private readonly Dictionary<ISymbol, Finding> built = new(SymbolEqualityComparer.Default);

    public Exposure(Snapshot snapshot)
    {
        this.snapshot = snapshot;
        foreach (var node in snapshot.Trees.SelectMany(tree => tree.GetRoot().DescendantNodes()).OfType<ExpressionSyntax>())
            Visit(snapshot.Model(node), node);
        foreach (var type in snapshot.Types.Where(it => it.IsHosted() || it.Marks().Any()))
        {
            foreach (var member in type.GetMembers().Where(it => it.DeclaredAccessibility == Accessibility.Public && !it.IsImplicitlyDeclared))
            {
                var taken = member is IMethodSymbol { MethodKind: MethodKind.Ordinary } method ? method.Parameters.Select(it => it.Type) : [];
                var finding = Finding.At(member, Hazard.Exposed);
                foreach (var bound in taken.Append(member.TypeOf()))
                {
                    Expose(bound, finding);
                    Expose(bound, finding, built);
                }
            }
        }
        snapshot.Markup.ForEach(Visit);
    }

    /// <summary>Where an object of the type is handed over, or the type itself.</summary>
    public Finding? Of(INamedTypeSymbol type) => values.GetValueOrDefault(type.OriginalDefinition);

    /// <summary>Where a serialiser or binder may be told to make objects of the type.</summary>
    public Finding? Building(INamedTypeSymbol type) => built.GetValueOrDefault(type.OriginalDefinition);

    /// <summary>Markup has the classes that it names, and whatever it gets from them.</summary>
    private void Visit(Markup file)
    {
        foreach (var type in snapshot.Types)
        {
            var isNamed = file.Names(type);
            if (isNamed)
                Expose(type, file.At(type.Name, Hazard.Exposed));
            if (isNamed && !file.IsView)
                Expose(type, file.At(type.Name, Hazard.Exposed), built);
            var reached = isNamed ? type.Lineage().SelectMany(it => it.GetMembers()) : type.GetMembers().Where(it => file.IsView && it is IMethodSymbol { IsExtensionMethod: true });
            foreach (var member in reached.Where(it => it.DeclaredAccessibility != Accessibility.Private && file.Has(it.Name) && Relatives(it.TypeOf()).Any()))
                Expose(member.TypeOf(), file.At(member.Name, Hazard.Exposed));
        }
    }

    private void Visit(SemanticModel model, ExpressionSyntax node)
    {
        if (node is TypeOfExpressionSyntax of)
            Inspect(model.GetTypeInfo(of.Type).Type, of);
        // A missing library has all that a function takes and gives, once it has the function.
        if (node is AnonymousFunctionExpressionSyntax or IdentifierNameSyntax or MemberAccessExpressionSyntax && model.GoesToUnknown(node))
        {
            var written = (node as ParenthesizedLambdaExpressionSyntax)?.ParameterList.Parameters.Select(it => it.Type).OfType<ExpressionSyntax>() ?? [];
            var types = node is AnonymousFunctionExpressionSyntax function
                ? Guesses.Results(function).Concat(written).Select(it => model.GetTypeInfo(it).Type)
                : snapshot.Meanings(node).OfType<IMethodSymbol>().SelectMany(it => it.Parameters.Select(parameter => parameter.Type).Append(it.ReturnType));
            foreach (var type in types)
                Expose(type, Finding.At(node, Hazard.Exposed));
        }
        if (node is SimpleNameSyntax name)
        {
            var symbol = model.GetSymbolInfo(name).Symbol;
            if (name.Access() == name && name.Call() is not null && Shows(model, name))
                Expose(model.GetEnclosingSymbol(name.SpanStart)?.ContainingType, Finding.At(name, Hazard.Exposed));
            if (symbol is IMethodSymbol group && name.Access().Call() is null && group.Parameters.Any(it => !it.Type.Parts().Any(Symbols.IsOurs) && it.Type.IsReferenceType))
                Expose(model.GetTypeInfo(name.Access()).ConvertedType, Finding.At(name.Access(), Hazard.Exposed));
            IEnumerable<ITypeSymbol?> arguments = symbol switch
            {
                IMethodSymbol method => method.ContainingType.IsPlain() ? [] : method.TypeArguments,
                INamedTypeSymbol type when type.IsPlain() => [],
                _ => (name as GenericNameSyntax)?.TypeArgumentList.Arguments.Select(it => model.GetTypeInfo(it).Type) ?? [],
            };
            foreach (var argument in arguments)
                Inspect(argument, name.Access());
        }
        if (node is not LiteralExpressionSyntax && !SyntaxFacts.IsInTypeOnlyContext(node)
            && model.GetTypeInfo(node) is { Type: { } own } info && own.Parts().Any(Symbols.IsOurs) && IsHandedOver(model, node, own, info.ConvertedType))
            Expose(own, Finding.At(node, Hazard.Exposed));
    }

    private static bool IsHandedOver(SemanticModel model, ExpressionSyntax node, ITypeSymbol own, ITypeSymbol? wanted)
    {
        bool Forgets(ITypeSymbol? type) => type is not null && !type.Parts().Any(Symbols.IsOurs) && (type.IsReferenceType || type is IErrorTypeSymbol)
            && type.SpecialType != SpecialType.System_IDisposable;
        bool IsUnknown(SyntaxNode other) => model.GetSymbolInfo(other).Symbol is null;
        bool IsUntyped(SyntaxNode? outer) => outer is not null && model.GetTypeInfo(outer).Type?.Parts().Any(it => it is IErrorTypeSymbol) == true;
        bool Takes(SimpleNameSyntax member) => IsUnknown(member) || Shows(model, member)
            || model.GetSymbolInfo(member).Symbol is IMethodSymbol { ReducedFrom: not null } extension && Forgets(extension.ReceiverType);
        return node.Parent switch
        {
            BinaryExpressionSyntax it when it.Kind() is SyntaxKind.EqualsExpression or SyntaxKind.NotEqualsExpression => false,
            BinaryExpressionSyntax it when it.IsKind(SyntaxKind.AddExpression) => model.GetTypeInfo(it).Type is { IsReferenceType: true } or IErrorTypeSymbol,
            BinaryExpressionSyntax it when it.IsKind(SyntaxKind.AsExpression) => Forgets(model.GetTypeInfo(it).Type),
            InterpolationSyntax => true,
            CastExpressionSyntax cast => Forgets(model.GetTypeInfo(cast).Type),
            ForEachStatementSyntax loop => Forgets(model.GetDeclaredSymbol(loop)?.Type) && own.Parts().Skip(1).Any(Symbols.IsOurs),
            IsPatternExpressionSyntax or SwitchStatementSyntax or SwitchExpressionSyntax =>
                node.Parent.DescendantNodes().OfType<DeclarationPatternSyntax>().Any(it => Forgets(model.GetTypeInfo(it.Type).Type)),
            MemberAccessExpressionSyntax { Name: GenericNameSyntax { Identifier.ValueText: "Cast" or "OfType" } cast } access when access.Expression == node =>
                Forgets(model.GetTypeInfo(cast.TypeArgumentList.Arguments[0]).Type),
            MemberAccessExpressionSyntax access when access.Expression == node => Takes(access.Name),
            ConditionalAccessExpressionSyntax access when access.Expression == node => access.WhenNotNull.GetFirstToken().GetNextToken().Parent is SimpleNameSyntax it && Takes(it),
            ArgumentSyntax { Parent.Parent: { } call } when call is not TupleExpressionSyntax && !call.IsNameOf() && IsUnknown(call) => true,
            ArgumentSyntax { Parent.Parent: InvocationExpressionSyntax call } when call.Expression.GetLastToken().ValueText is "HasFlag" or "Equals" or "ReferenceEquals" => false,
            AssignmentExpressionSyntax it when it.Right == node => model.GetTypeInfo(it.Left).Type is var target && (target is null || Forgets(target)),
            SelectOrGroupClauseSyntax or InitializerExpressionSyntax when IsUntyped(node.Parent.Ancestors().FirstOrDefault(it => it is ExpressionSyntax and not InitializerExpressionSyntax)) => true,
            ConditionalExpressionSyntax or BinaryExpressionSyntax { RawKind: (int)SyntaxKind.CoalesceExpression } when node.Parent.ChildNodes().TakeLast(2).Any(IsUntyped) => true,
            _ => Forgets(wanted),
        };
    }

    private static bool Shows(SemanticModel model, SimpleNameSyntax member) => member.Identifier.ValueText is "GetType" or "ToString"
        && model.GetSymbolInfo(member).Symbol is var shown && (shown is null || !shown.IsOurs() || shown.IsImplicitlyDeclared);

    private void Inspect(ITypeSymbol? type, SyntaxNode where)
    {
        var finding = Finding.At(where, Hazard.Exposed);
        Expose(type, finding);
        Expose(type, finding, built);
    }

    /// <summary>Whoever has an object can get at all that it holds in public.</summary>
    private void Expose(ITypeSymbol? type, Finding finding, Dictionary<ISymbol, Finding>? into = null)
    {
        foreach (var part in Relatives(type).Where(it => (into ?? values).TryAdd(it, finding)))
        {
            var held = part.GetMembers().Where(it => it is IPropertySymbol or IFieldSymbol && !it.IsStatic
                && (it.DeclaredAccessibility == Accessibility.Public || part.HasAttribute("Serializable") || it.Marks().Any()));
            foreach (var inner in held.Select(Symbols.TypeOf).Concat(part.AllInterfaces.Append(part.BaseType).SelectMany(it => it?.TypeArguments ?? [])))
                Expose(inner, finding, into);
        }
    }

    /// <summary>The project's classes that a value of the type, or a part of it, may be of or inherit from.</summary>
    private IEnumerable<INamedTypeSymbol> Relatives(ITypeSymbol? type) =>
        from part in type?.Parts().SelectMany(it => (it as ITypeParameterSymbol)?.ConstraintTypes ?? [it]) ?? []
        where part.IsOurs()
        from heir in snapshot.Types
        where heir.Supertypes().Any(part.OriginalDefinition.Is)
        from relative in heir.Lineage()
        where relative.IsOurs()
        select relative;
}
