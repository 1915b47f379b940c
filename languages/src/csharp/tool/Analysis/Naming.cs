using System.Collections.Generic;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace Refactor.Analysis;

/// <summary>Everything that has to keep one name, where it is mentioned, and where that cannot be told.</summary>
internal sealed class Naming
{
    private readonly Snapshot snapshot;
    private readonly ISymbol symbol;
    private readonly List<ISymbol> family;
    private readonly string name;
    private readonly string wanted;

    public Naming(Snapshot snapshot, SyntaxToken token, string wanted)
    {
        (this.snapshot, this.wanted, name) = (snapshot, wanted, token.ValueText);
        if (!token.IsKind(SyntaxKind.IdentifierToken))
            throw new Obstacle(token, Hazard.Unnameable);
        if (snapshot.Meanings(token).Select(Named).Unique().ToList() is not [var only] || !only.IsOurs())
            throw new Obstacle(token, Hazard.Foreign);
        if (only is INamespaceSymbol or IAliasSymbol || only.IsImplicitlyDeclared || only.Spelling() != name
            || only.ContainingType is { IsAnonymousType: true } or { IsTupleType: true })
            throw new Obstacle(token, Hazard.Unnameable);
        (symbol, family) = (only, Family.Of(snapshot, only));
    }

    private bool IsLocal => symbol is ILocalSymbol or IRangeVariableSymbol or ILabelSymbol or ITypeParameterSymbol
        || (symbol as IMethodSymbol ?? symbol.ContainingSymbol) is IMethodSymbol { MethodKind: MethodKind.LocalFunction or MethodKind.AnonymousFunction };

    /// <summary>Another part of a partial class may be markup, or be switched off.</summary>
    private bool IsPrivate => family.All(it => (it is IParameterSymbol ? it.ContainingSymbol : it).DeclaredAccessibility == Accessibility.Private && !it.IsInPartial());

    public object Facts()
    {
        var scopes = Scopes().ToList();
        var tokens = scopes.SelectMany(scope => scope.Identifiers()).Where(token => token.ValueText == name).Distinct().ToList();
        var mentions = tokens.Where(token => snapshot.Meanings(token).Any(IsKin)).ToList();
        var findings = Twins().Concat(tokens.Select(Doubt)).Concat(mentions.Select(Effect)).OfType<Finding>()
            .Concat(scopes.SelectMany(scope => SwitchedOff(scope, name).Concat(SwitchedOff(scope, wanted))))
            .Concat(Clashes())
            .Concat(family.SelectMany(member => new NameReaders(snapshot, member).Findings()));
        return new
        {
            Name = name,
            Mentions = mentions.Select(it => new object[] { it.SyntaxTree!.FilePath, it.SyntaxTree.Bytes(it.SpanStart, it.Span.End) }).ToList(),
            Owners = (from member in family
                      where !IsLocal
                      from place in member.Locations
                      where place.IsInSource
                      select new[] { place.SourceTree!.FilePath, Dotted(member.ContainingSymbol) }).ToList(),
            Reach = IsLocal || IsPrivate ? "inside" : symbol is IParameterSymbol ? "callers" : "anywhere",
            Findings = findings.Take(1).ToList(),
        };
    }

    /// <summary>A constructor bears the name of its class, and an indexer's parameter is repeated for each accessor.</summary>
    private static ISymbol Named(ISymbol symbol) => symbol switch
    {
        IMethodSymbol { MethodKind: MethodKind.Constructor or MethodKind.StaticConstructor or MethodKind.Destructor } => symbol.ContainingType,
        IParameterSymbol { ContainingSymbol: IMethodSymbol { AssociatedSymbol: IPropertySymbol indexer } } it when it.Ordinal < indexer.Parameters.Length =>
            indexer.Parameters[it.Ordinal],
        _ => symbol,
    };

    private static string Dotted(ISymbol? owner) =>
        owner is null or INamespaceSymbol ? "" : $"{Dotted(owner.ContainingSymbol)}.{owner.Spelling()}".TrimStart('.');

    /// <summary>A lambda that fits no overload is bound several times, each with symbols of its own.</summary>
    private bool IsKin(ISymbol other) => family.Any(member =>
        member.Is(Named(other)) || IsLocal && member.Kind == other.Kind && member.Locations.SequenceEqual(other.Locations));

    private IEnumerable<SyntaxNode> Scopes()
    {
        if (IsLocal && symbol is not ITypeParameterSymbol)
            return symbol.Declarations().Select(OwnMember);
        var outermost = symbol.ContainingType;
        while (outermost?.ContainingType is { } outer)
            outermost = outer;
        return IsPrivate && outermost is not null
            ? outermost.Declarations()
            : snapshot.Mentioning(name).Union(snapshot.Mentioning(wanted)).Select(tree => tree.GetRoot());
    }

    private static SyntaxNode OwnMember(SyntaxNode node) =>
        node.Ancestors().FirstOrDefault(it => it is MemberDeclarationSyntax and not GlobalStatementSyntax) ?? node.SyntaxTree.GetRoot();

    /// <summary>Outside its own function, only a named argument can mean a parameter.</summary>
    private IEnumerable<Finding> SwitchedOff(SyntaxNode scope, string word) => symbol is IParameterSymbol && !IsLocal
        ? symbol.Declarations().Select(OwnMember).SelectMany(it => it.Inactive(word))
            .Concat(scope.Inactive(symbol.ContainingSymbol.Spelling()).Any() ? scope.Inactive(word) : [])
        : scope.Inactive(word);

    /// <summary>All files are compiled as one, so the classes of two projects, or one and its stale copy, may have been merged.</summary>
    private IEnumerable<Finding?> Twins() =>
        from member in family
        where !IsLocal && member is not IParameterSymbol
        let parts = (member as INamedTypeSymbol ?? member.ContainingType).Declarations().OfType<BaseTypeDeclarationSyntax>().ToList()
        where parts.Count > 1 && parts.Any(it => !it.Modifiers.Any(SyntaxKind.PartialKeyword))
        select Finding.At(parts.OrderBy(it => it.SyntaxTree == member.Locations[0].SourceTree).First().Identifier, Hazard.Twin);

    private Finding? Doubt(SyntaxToken token)
    {
        if (token.Parent is not SimpleNameSyntax use || token.IsPartOfStructuredTrivia())
            return null;
        var meanings = snapshot.Meanings(token);
        var isDoubtful = meanings.Any(IsKin) ? !meanings.All(IsKin) || MayBeInherited(use) : meanings.Count == 0 && MayBeOurs(use);
        return isDoubtful ? Finding.At(use.Access(), Hazard.Unresolved) : null;
    }

    /// <summary>In a class whose base is missing, a name that does not fit what it seems to mean may be the base's.</summary>
    private bool MayBeInherited(SimpleNameSyntax use)
    {
        var model = snapshot.Model(use);
        if (symbol is IMethodSymbol && model.GetSymbolInfo(use) is { Symbol: null, CandidateReason: not CandidateReason.MemberGroup })
            return symbol.ContainingType.HasMissingBase() || model.GetSymbolInfo(use).CandidateReason == CandidateReason.LateBound && !IsPrivate
                || symbol is IMethodSymbol { IsExtensionMethod: true };
        return symbol is INamedTypeSymbol && use.Access() == use && !SyntaxFacts.IsInTypeOnlyContext(use)
            && model.GetEnclosingSymbol(use.SpanStart)?.ContainingType.HasMissingBase() == true
            && model.GetSymbolInfo(use.Parent is MemberAccessExpressionSyntax access ? access : use).Symbol is null;
    }

    private bool MayBeOurs(SimpleNameSyntax use) => symbol switch
    {
        IParameterSymbol => use.Parent is NameColonSyntax { Parent.Parent.Parent: { } call } && MayCall(call),
        INamedTypeSymbol => false,
        _ => !IsLocal && Unresolved.MayReach(snapshot, use, symbol),
    };

    private bool MayCall(SyntaxNode call) => snapshot.Meanings(call) is { Count: > 0 } known
        ? known.Any(it => it.Is(symbol.ContainingSymbol))
        : call is not InvocationExpressionSyntax invoked || invoked.Expression.GetLastToken().ValueText is var last && (last == ">" || last == symbol.ContainingSymbol.Name);

    /// <summary>What else the spelling of this mention decides.</summary>
    private Finding? Effect(SyntaxToken token)
    {
        if (token.SyntaxTree!.IsGenerated())
            return Finding.At(token, Hazard.Generated);
        var whole = (token.Parent as SimpleNameSyntax)?.Access();
        while (whole?.Parent is ConditionalAccessExpressionSyntax access && access.WhenNotNull == whole)
            whole = access;
        if (whole?.Parent is AnonymousObjectMemberDeclaratorSyntax { NameEquals: null } member)
            return Finding.At(member, Hazard.NamesMember);
        if (whole?.Parent is ArgumentSyntax { Parent.Parent: var call } && call.IsNameOf())
            return Finding.At(call!, Hazard.Spelt);
        if (IsReadAsTree(token.Parent!))
            return Finding.At(token, Hazard.Translated);
        var quoting = token.Parent!.Ancestors().OfType<ArgumentListSyntax>().Select(it => it.Parent!)
            .FirstOrDefault(it => snapshot.Model(it).Fills(it, "CallerArgumentExpression"));
        return quoting is null ? null : Finding.At(quoting, Hazard.Spelt);
    }

    /// <summary>An expression tree has the names in it. Queries use those of members alone, and mocks none.</summary>
    private bool IsReadAsTree(SyntaxNode mention) => mention.Ancestors().OfType<LambdaExpressionSyntax>().Any(lambda =>
    {
        var model = snapshot.Model(lambda);
        var call = lambda.Parent is ArgumentSyntax { Parent.Parent: InvocationExpressionSyntax it } ? it : null;
        var reader = call is null ? null : model.GetSymbolInfo(call).Symbol;
        var isMember = symbol is IPropertySymbol or IFieldSymbol { IsConst: false };
        return model.GetTypeInfo(lambda).ConvertedType?.Name == "Expression"
            && (call is null || reader?.IsOurs() == true || isMember && call.Expression.GetLastToken().ValueText is not ("Setup" or "SetupGet" or "Verify"));
    });

    /// <summary>Before C# 8 no variable may hide another, and in a lambda that is not bound the compiler never objects.</summary>
    private IEnumerable<Finding> Shadows()
    {
        bool Sees(SyntaxToken from, string word, System.Func<ISymbol, bool> test) => snapshot.Model(from.Parent!).LookupSymbols(from.SpanStart, name: word).Any(test);
        return from member in symbol.Declarations().Select(OwnMember)
               where symbol.Kind is not (SymbolKind.Label or SymbolKind.TypeParameter)
               from token in member.Identifiers()
               where token.Parent is not SimpleNameSyntax
               where token.ValueText == wanted && Sees(token, name, IsKin)
                   || token.ValueText == name && snapshot.Meanings(token).Any(IsKin) && Sees(token, wanted, it => it is ILocalSymbol or IParameterSymbol or IRangeVariableSymbol)
               select Finding.At(token, Hazard.Taken) with { Text = wanted };
    }

    /// <summary>A member of the new name may be hidden, overloaded or implemented with no use that shows it.</summary>
    private IEnumerable<Finding> Clashes()
    {
        if (IsLocal || symbol is IParameterSymbol)
            return Shadows();
        var taken = family.Where(it => it.IsOurs()).SelectMany(member => member.ContainingType is { } type
            ? Family.Clashes(snapshot, type, wanted, member)
            : member.ContainingNamespace.GetMembers(wanted).Select(_ => Finding.At(member, Hazard.Taken) with { Text = wanted }));
        var captured = from token in symbol is IMethodSymbol && !IsPrivate ? snapshot.Named(wanted) : []
                       where token.Parent is SimpleNameSyntax use && snapshot.Meanings(token).Count == 0 && Unresolved.MayReach(snapshot, use, symbol)
                       select Finding.At(token, Hazard.Unresolved);
        return taken.Concat(NameReaders.IsImplied(symbol, wanted) || symbol is IMethodSymbol && NameReaders.WouldBeCalled(symbol.ContainingType, wanted)
            ? captured.Append(Finding.At(symbol, Hazard.Conventional) with { Text = wanted })
            : captured);
    }
}
