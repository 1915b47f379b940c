using System.Collections.Generic;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace Refactor.Analysis;

/// <summary>Something that a member declares in its own code, with every use of it. It goes by syntax, which errors do not blur.</summary>
internal sealed record Mentions(ISymbol Symbol, List<IdentifierNameSyntax> All, bool IsOfClass)
{
    public int Start => Key(Symbol).Start;

    /// <summary>In the order of declaration.</summary>
    public static List<Mentions> In(Snapshot snapshot, SyntaxNode member) => (
        from name in member.DescendantNodes().OfType<IdentifierNameSyntax>()
        where name.Parent is not NameColonSyntax && name.Access() == name
        from symbol in snapshot.Meanings(name).Take(1)
        where symbol is ILocalSymbol or IParameterSymbol or ILabelSymbol or IRangeVariableSymbol or IMethodSymbol { MethodKind: MethodKind.LocalFunction }
        where member.Span.Contains(Key(symbol).Start)
        group (name, symbol) by Key(symbol) into uses
        orderby uses.Key.Start
        let variable = uses.First().symbol
        let all = uses.Select(it => it.name).ToList()
        select new Mentions(variable, all, variable.TypeOf() is IErrorTypeSymbol type && ShowsClass(snapshot, type, variable, all))).ToList();

    /// <summary>The function, or the part of a query, that has to be called for the code to run.</summary>
    public static SyntaxNode? FunctionOf(SyntaxNode node) => node.Ancestors().FirstOrDefault(it =>
        it is AnonymousFunctionExpressionSyntax or LocalFunctionStatementSyntax or QueryBodySyntax or AccessorDeclarationSyntax or MemberDeclarationSyntax);

    public static bool IsLoop(SyntaxNode node) => node is ForStatementSyntax or CommonForEachStatementSyntax or WhileStatementSyntax or DoStatementSyntax;

    public static bool IsStoredInto(ExpressionSyntax target) => target.Parent switch
    {
        ParenthesizedExpressionSyntax outer => IsStoredInto(outer),
        AssignmentExpressionSyntax it => it.Left == target,
        ArgumentSyntax { Parent: TupleExpressionSyntax tuple } => IsStoredInto(tuple),
        ArgumentSyntax it => it.RefKindKeyword.Kind() is SyntaxKind.RefKeyword or SyntaxKind.OutKeyword,
        var other => IsAliased(target) || other?.Kind() is SyntaxKind.PreIncrementExpression or SyntaxKind.PreDecrementExpression
            or SyntaxKind.PostIncrementExpression or SyntaxKind.PostDecrementExpression,
    };

    public static bool IsAliased(ExpressionSyntax target) => target.Parent switch
    {
        MemberAccessExpressionSyntax outer => IsAliased(outer),
        var other => other is RefExpressionSyntax || other.IsKind(SyntaxKind.AddressOfExpression),
    };

    /// <summary>A struct that lives on the stack may keep a reference that it is given.</summary>
    public static bool IsLent(SemanticModel model, ExpressionSyntax use) =>
        use.Parent is ArgumentSyntax { RefKindKeyword.RawKind: not 0, Parent.Parent: ExpressionSyntax call }
        && (model.GetTypeInfo(call).Type?.IsRefLikeType == true || model.GetSymbolInfo(call).Symbol is IMethodSymbol { RefKind: not RefKind.None });

    /// <summary>Whether this use may change a struct, which a copy would not show.</summary>
    public static bool ChangesInPlace(SemanticModel model, ExpressionSyntax holder, ITypeSymbol? type)
    {
        if (type is null || type.IsSurelyClass())
            return false;
        var part = holder.Parent switch
        {
            ParenthesizedExpressionSyntax outer => outer,
            MemberAccessExpressionSyntax access when access.Expression == holder => access,
            ElementAccessExpressionSyntax element when element.Expression == holder => element,
            _ => (ExpressionSyntax?)null,
        };
        if (holder.Parent is CommonForEachStatementSyntax)
            return type is { TypeKind: TypeKind.Struct, IsReadOnly: false } && type.IsOurs();
        if (part is null or ParenthesizedExpressionSyntax)
            return part is not null && ChangesInPlace(model, part, type);
        var isSteady = type.IsReadOnly || type.TypeKind == TypeKind.Enum || type.SpecialType != SpecialType.None
            || type.OriginalDefinition.SpecialType == SpecialType.System_Nullable_T;
        return model.GetSymbolInfo(part).Symbol switch
        {
            IMethodSymbol { ReducedFrom: { } extension } => extension.Parameters[0].RefKind == RefKind.Ref,
            _ when isSteady => false,
            IMethodSymbol method => !method.IsReadOnly && method.ContainingType.SpecialType is not (SpecialType.System_Object or SpecialType.System_ValueType),
            IFieldSymbol field => IsStoredInto(part) || ChangesInPlace(model, part, field.Type),
            IPropertySymbol property => IsStoredInto(part) || property.IsOurs() && property.GetMethod is { IsReadOnly: false },
            _ => IsStoredInto(part) || part.Call() is not null,
        };
    }

    /// <summary>A lambda that fits no overload is bound several times, each with symbols of its own.</summary>
    public bool IsAmong(IEnumerable<ISymbol> symbols) => symbols.Any(it => Key(it) == Key(Symbol));

    public bool Changes(SemanticModel model, IdentifierNameSyntax use) => IsStoredInto(use) || !IsOfClass && ChangesInPlace(model, use, Symbol.TypeOf());

    public static bool Reads(ExpressionSyntax use) =>
        !(use.Parent is AssignmentExpressionSyntax store && store.IsKind(SyntaxKind.SimpleAssignmentExpression) && store.Left == use)
        && !(use.Parent is ArgumentSyntax argument && argument.RefKindKeyword.IsKind(SyntaxKind.OutKeyword));

    /// <summary>Whether the code does with a missing type what could not be done with a struct.</summary>
    private static bool ShowsClass(Snapshot snapshot, ITypeSymbol type, ISymbol variable, List<IdentifierNameSyntax> uses) =>
        uses.Any(use => use.Parent is BinaryExpressionSyntax or AssignmentExpressionSyntax && use.Parent.ChildNodes().Any(it => it.IsKind(SyntaxKind.NullLiteralExpression))
            || variable is ILocalSymbol { IsForEach: true, RefKind: RefKind.None } && use.Parent is MemberAccessExpressionSyntax part && IsStoredInto(part))
        || type.Name is not ("" or "var") && snapshot.Named(type.Name).Any(token => (token.Parent as SimpleNameSyntax)?.Access() is { } written && written.Parent switch
        {
            BinaryExpressionSyntax it => it.IsKind(SyntaxKind.AsExpression) && it.Right == written,
            VariableDeclarationSyntax it => it.Variables.Any(one => one.Initializer?.Value.IsKind(SyntaxKind.NullLiteralExpression) == true),
            var other => other is BaseTypeSyntax { Parent.Parent: ClassDeclarationSyntax },
        });

    private static (int Start, string Name) Key(ISymbol symbol) =>
        ((symbol.Locations.FirstOrDefault() ?? symbol.ContainingSymbol.Locations.FirstOrDefault())?.SourceSpan.Start ?? -1, symbol.Name);
}
