using System.Collections.Generic;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace Refactor.Analysis;

/// <summary>An object of one of the project's classes, the variable that keeps it, and what is asked of it there.</summary>
internal sealed class Collaborator
{
    private readonly Snapshot snapshot;
    private readonly INamedTypeSymbol type;
    private readonly ClassDeclarationSyntax declaration;
    private readonly ISymbol holder;
    private readonly TypeSyntax declared;

    public Collaborator(Snapshot snapshot, SyntaxToken token)
    {
        this.snapshot = snapshot;
        var built = Dependency.Building(token) ?? throw new Obstacle(token, Hazard.NoCollaborator);
        var model = snapshot.Model(built);
        var kept = built.Parent switch
        {
            EqualsValueClauseSyntax { Parent: VariableDeclaratorSyntax variable } => model.GetDeclaredSymbol(variable),
            AssignmentExpressionSyntax store => model.GetSymbolInfo(store.Left).Symbol,
            _ => null,
        };
        if (model.GetTypeInfo(built).Type is not INamedTypeSymbol { IsGenericType: false } made || !made.IsOurs()
            || made.Declarations().ToList() is not [ClassDeclarationSyntax only]
            || kept is not (ILocalSymbol or IFieldSymbol { DeclaredAccessibility: Accessibility.Private }) || !made.Is(kept.TypeOf())
            || kept.Declarations().FirstOrDefault()?.Parent is not VariableDeclarationSyntax { Variables.Count: 1 } variables
            || variables.SyntaxTree != built.SyntaxTree)
            throw new Obstacle(built, Hazard.NoCollaborator);
        (type, declaration, holder, declared) = (made, only, kept, variables.Type);
    }

    public object Facts(string name)
    {
        var scopes = holder.ContainingType.Declarations().ToList();
        var uses = scopes.SelectMany(it => it.DescendantNodes().OfType<SimpleNameSyntax>())
            .Where(it => it.Identifier.ValueText == holder.Name && snapshot.Meanings(it).Any(holder.Is)).Select(Symbols.Access).ToList();
        var asked = uses.Where(use => !IsNeutral(use)).Select(use => (Use: use, Member: Asked(use))).ToList();
        var findings = asked.Where(it => it.Member is null).Select(it => Finding.At(it.Use.Parent!, Hazard.Concrete))
            .Concat(scopes.SelectMany(it => it.Inactive(holder.Name)))
            .Concat(snapshot.Named(name).Select(it => Finding.At(it, Hazard.Taken)))
            .Concat(declaration.SyntaxTree.IsGenerated() ? [Finding.At(type, Hazard.Generated)] : []);
        var tree = declaration.SyntaxTree;
        var qualifier = declared is QualifiedNameSyntax qualified ? qualified.Right : declared;
        return new
        {
            Path = tree.FilePath,
            Class = declaration.Bytes(),
            Access = string.Join(' ', declaration.Modifiers.Where(it => SyntaxFacts.IsAccessibilityModifier(it.Kind()))),
            BasesEnd = tree.Offset((declaration.BaseList?.Span ?? declaration.ParameterList?.Span ?? declaration.Identifier.Span).End),
            HasBases = declaration.BaseList is not null,
            Members = asked.Select(it => it.Member).OfType<MemberDeclarationSyntax>().Distinct().OrderBy(it => it.SpanStart).Select(Signature).ToList(),
            Declared = qualifier.Bytes(),
            Findings = findings.Take(1).ToList(),
        };
    }

    /// <summary>Storing in the variable, or testing it for null, is the same with any type.</summary>
    private bool IsNeutral(ExpressionSyntax use) => !Mentions.Reads(use) && use.Parent is AssignmentExpressionSyntax
        || use.Parent is BinaryExpressionSyntax test && test.Kind() is SyntaxKind.EqualsExpression or SyntaxKind.NotEqualsExpression
            && test.ChildNodes().Any(it => it.IsKind(SyntaxKind.NullLiteralExpression)) && type.Lineage().All(it => it.GetMembers("op_Equality").IsEmpty);

    private MemberDeclarationSyntax? Asked(ExpressionSyntax use) =>
        use.Parent is MemberAccessExpressionSyntax access && !Dependency.MayBeTranslated(snapshot.Model(use), use)
        && snapshot.Model(use).GetSymbolInfo(access).Symbol is { DeclaredAccessibility: Accessibility.Public } member && !member.HasAttribute("Conditional")
        && member.OriginalDefinition.Declarations().FirstOrDefault() is (MethodDeclarationSyntax or PropertyDeclarationSyntax) and MemberDeclarationSyntax found
        && found.Parent == declaration
            ? found
            : null;

    private static string Signature(MemberDeclarationSyntax member)
    {
        if (member is MethodDeclarationSyntax method)
            return $"{method.ReturnType} {method.Identifier}{method.TypeParameterList}{method.ParameterList} {method.ConstraintClauses}".TrimEnd() + ";";
        var property = (PropertyDeclarationSyntax)member;
        IEnumerable<string> accessors = property.AccessorList?.Accessors.Where(it => it.Modifiers.Count == 0).Select(it => it.Keyword.Text) ?? ["get"];
        return $"{property.Type} {property.Identifier} {{ {string.Join("; ", accessors)}; }}";
    }
}
