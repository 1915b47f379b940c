using System.Collections.Generic;
using System.Linq;
using Microsoft.CodeAnalysis;

namespace Refactor.Analysis;

/// <summary>Members that override or implement each other, and so share a name and their parameters.</summary>
internal static class Family
{
    /// <summary>Itself first.</summary>
    public static List<ISymbol> Of(Snapshot snapshot, ISymbol symbol)
    {
        if (symbol is IParameterSymbol { ContainingSymbol: IMethodSymbol method } parameter)
            return OtherPart(method) is { } part ? [symbol, part.Parameters[parameter.Ordinal]] : [symbol];
        List<ISymbol> family = [symbol];
        if (symbol is not (IMethodSymbol or IPropertySymbol or IEventSymbol))
            return family;
        var ties = snapshot.Types.SelectMany(type => Ties(type, symbol.Spelling())).ToList();
        for (var next = 0; next < family.Count; next++)
        {
            var kin = ties.Where(tie => tie.Any(family[next].Is)).SelectMany(tie => tie);
            family.AddRange(kin.Unique().Where(it => !family.Any(it.Is)).ToList());
        }
        return family;
    }

    /// <summary>The members of that name in the class, above it and below it. Those out of sight are reported at <paramref name="near"/>.</summary>
    public static IEnumerable<Finding> Clashes(Snapshot snapshot, INamedTypeSymbol type, string name, ISymbol near) =>
        from heir in snapshot.Types
        where heir.Supertypes().Any(type.Is)
        from relative in heir.Supertypes()
        from member in relative.GetMembers(name)
        where relative.Is(type) || member.DeclaredAccessibility != Accessibility.Private
        select Finding.At(member.IsOurs() ? member : near, Hazard.Taken) with { Text = name };

    private static IMethodSymbol? OtherPart(IMethodSymbol method) => method.PartialDefinitionPart ?? method.PartialImplementationPart;

    private static IEnumerable<ISymbol[]> Ties(INamedTypeSymbol type, string name)
    {
        var own = type.GetMembers().Where(it => it.Spelling() == name).ToList();
        var overridden = own.Select(member => new[]
        {
            member,
            member switch
            {
                IMethodSymbol it => it.OverriddenMethod ?? OtherPart(it),
                IPropertySymbol it => it.OverriddenProperty,
                IEventSymbol it => it.OverriddenEvent,
                _ => null,
            },
        });
        var implemented = type.AllInterfaces.SelectMany(it => it.GetMembers(name)).Select(it => new[] { it, type.FindImplementationForInterfaceMember(it) });
        return overridden.Concat(implemented).Where(tie => tie[1] is not null).Select(tie => tie.Select(it => it!.OriginalDefinition).ToArray());
    }
}
