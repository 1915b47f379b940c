using System.Collections.Generic;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace Refactor.Analysis;

/// <summary>The member that some code stands in, and what a new method beside it would need for that code.</summary>
internal sealed class Home
{
    private readonly Snapshot snapshot;
    private readonly SemanticModel model;
    private readonly SyntaxNode first;
    private readonly List<SyntaxNode> nodes;

    public Home(Snapshot snapshot, IReadOnlyList<SyntaxNode> code)
    {
        (this.snapshot, first, model) = (snapshot, code[0], snapshot.Model(code[0]));
        nodes = code.SelectMany(it => it.DescendantNodesAndSelf()).ToList();
        Member = first.Ancestors().OfType<MemberDeclarationSyntax>().FirstOrDefault(it => it is not BaseTypeDeclarationSyntax && it.Parent is TypeDeclarationSyntax)
            ?? throw new Obstacle(first, Hazard.NoHome);
        Type = (INamedTypeSymbol)model.GetDeclaredSymbol(Member.Parent!)!;
    }

    public MemberDeclarationSyntax Member { get; }

    public INamedTypeSymbol Type { get; }

    public bool IsStatic => Member.Modifiers.Any(SyntaxKind.StaticKeyword);

    public bool UsesObject => !IsStatic && nodes.Any(node => node is ThisExpressionSyntax or BaseExpressionSyntax || node is SimpleNameSyntax name && IsOfObject(name));

    /// <summary><paramref name="passed"/> are the types of what the new method takes and gives.</summary>
    public object Facts(IEnumerable<ITypeSymbol?> passed)
    {
        var generics = Generics(passed);
        var root = first.SyntaxTree.GetRoot();
        var methods = root.DescendantNodes().OfType<MethodDeclarationSyntax>().ToList();
        return new
        {
            Member = Member.Bytes(),
            SaysPrivate = root.DescendantTokens().Any(it => it.IsKind(SyntaxKind.PrivateKeyword))
                || methods.All(it => it.Modifiers.Any(word => SyntaxFacts.IsAccessibilityModifier(word.Kind()))),
            UsesObject,
            Generics = generics.Select(it => it.Name).ToList(),
            Constraints = first.Ancestors().TakeWhile(it => it != Member.Parent).SelectMany(it => it.ChildNodes().OfType<TypeParameterConstraintClauseSyntax>())
                .Where(clause => generics.Any(it => it.Name == clause.Name.Identifier.ValueText)).Select(it => it.ToString()).ToList(),
        };
    }

    /// <summary>What stands in the way of a new method of that name with this code in it.</summary>
    public IEnumerable<Finding> Findings(string name)
    {
        var near = model.GetEnclosingSymbol(first.SpanStart) is { } enclosing && enclosing.IsOurs() ? enclosing : Type;
        var overflow = first.Ancestors().Where(it => it is CheckedStatementSyntax or CheckedExpressionSyntax).Select(it => it.GetFirstToken());
        // Only in a constructor is a read-only field changed in place, and not as a copy.
        var copied = nodes.OfType<IdentifierNameSyntax>().Where(it => Member is ConstructorDeclarationSyntax
            && model.GetSymbolInfo(it).Symbol is IFieldSymbol { IsReadOnly: true } field && Mentions.ChangesInPlace(model, it.Access(), field.Type));
        // The compiler does not object to this where the type is missing.
        var frozen = nodes.OfType<IdentifierNameSyntax>().Where(it => Mentions.IsStoredInto(it.Access()) && it.Parent?.Parent is not InitializerExpressionSyntax
            && snapshot.Meanings(it) is [IFieldSymbol { IsReadOnly: true } or IPropertySymbol { RefKind: RefKind.None, SetMethod: null or { IsInitOnly: true } }, ..]);
        return Family.Clashes(snapshot, Type, name, near)
            .Concat(IsInSight(name) ? [Finding.At(first, Hazard.Taken) with { Text = name }] : [])
            .Concat(Type.Declarations().SelectMany(it => it.Inactive(name)))
            .Concat(NameReaders.WouldBeCalled(Type, name) ? [Finding.At(first, Hazard.Conventional) with { Text = name }] : [])
            .Concat(frozen.Select(it => Finding.At(it, Hazard.ReadOnly)))
            .Concat(overflow.Select(it => Finding.At(it, Hazard.Context)))
            .Concat(model.AskingForCaller(nodes).Concat(copied).Select(it => Finding.At(it, Hazard.Context)))
            .Concat(nodes.Where(it => it is StackAllocArrayCreationExpressionSyntax or ImplicitStackAllocArrayCreationExpressionSyntax).Select(it => Finding.At(it, Hazard.Context)));
    }

    /// <summary>The call would go to a variable or local function of that name.</summary>
    private bool IsInSight(string name) => name != "" && model.LookupSymbols(first.SpanStart, name: name).Any(it => it is not INamespaceOrTypeSymbol);

    private bool IsOfObject(SimpleNameSyntax name)
    {
        var isLabel = name.Parent is NameColonSyntax or NameEqualsSyntax
            || name.Parent is AssignmentExpressionSyntax { Parent: InitializerExpressionSyntax } it && it.Left == name && !it.Parent.IsKind(SyntaxKind.ArrayInitializerExpression);
        if (name.Access() != name || isLabel || SyntaxFacts.IsInTypeOnlyContext(name) || name.Parent.IsNameOf())
            return false;
        var meanings = snapshot.Meanings(name);
        // Whatever a missing base class or a generated part has, only an object is sure to reach it.
        var isPartial = Member.Parent is TypeDeclarationSyntax part && part.Modifiers.Any(SyntaxKind.PartialKeyword);
        var mayBeInherited = isPartial && meanings.Count == 0 || Type.HasMissingBase() && (meanings.Count == 0 || model.GetSymbolInfo(name).Symbol is null
            || meanings[0] is INamespaceOrTypeSymbol && name.Parent is MemberAccessExpressionSyntax access && snapshot.Meanings(access).Count == 0);
        return mayBeInherited || meanings.Any(meaning => meaning switch
        {
            IMethodSymbol { MethodKind: MethodKind.LocalFunction } => false,
            IParameterSymbol => meaning.Declarations().Any(declaration => declaration.Parent?.Parent is TypeDeclarationSyntax),
            _ => meaning is IFieldSymbol or IPropertySymbol or IMethodSymbol or IEventSymbol && !meaning.IsStatic,
        });
    }

    private List<ITypeParameterSymbol> Generics(IEnumerable<ITypeSymbol?> passed)
    {
        IEnumerable<ITypeParameterSymbol> In(IEnumerable<ITypeSymbol?> types) => types.SelectMany(it => it?.Parts() ?? []).OfType<ITypeParameterSymbol>()
            .Where(it => it.DeclaringMethod?.Declarations().Any(method => method.Span.Contains(first.Span) && method != first) == true);
        var named = nodes.OfType<IdentifierNameSyntax>().Select(it => model.GetSymbolInfo(it).Symbol as ITypeParameterSymbol);
        var needed = In(passed.Concat(named)).Unique().ToList();
        for (var next = 0; next < needed.Count; next++)
            needed.AddRange(In(needed[next].ConstraintTypes).Unique().Where(it => !needed.Any(it.Is)).ToList());
        return needed.OrderBy(it => it.Locations[0].SourceSpan.Start).ToList();
    }
}
