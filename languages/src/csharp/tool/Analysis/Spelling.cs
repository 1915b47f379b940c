using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace Refactor.Analysis;

/// <summary>Types as they would be written. One that is missing can only be copied from where the code names it.</summary>
internal static class Spelling
{
    private static readonly string[] ClassEndings =
    [
        "Base",
        "Client",
        "Command",
        "Connection",
        "Context",
        "Controller",
        "Entities",
        "Exception",
        "Factory",
        "Manager",
        "Provider",
        "Repository",
        "Result",
        "Service",
        "Button",
        "CheckBox",
        "ComboBox",
        "DataAdapter",
        "DataReader",
        "DropDownList",
        "EventArgs",
        "GridView",
        "GridViewRow",
        "Label",
        "ListBox",
        "ListItem",
        "Panel",
        "TextBox",
    ];

    /// <summary>The type that a declaration names, itself or in what it starts with.</summary>
    public static TypeSyntax? Written(ISymbol symbol)
    {
        var declaration = symbol.Declarations().FirstOrDefault();
        var type = Declared(declaration);
        return type is not { IsVar: true } ? type : (declaration as VariableDeclaratorSyntax)?.Initializer?.Value switch
        {
            ObjectCreationExpressionSyntax built => built.Type,
            CastExpressionSyntax cast => cast.Type,
            BinaryExpressionSyntax { Right: TypeSyntax target } it when it.IsKind(SyntaxKind.AsExpression) => target,
            _ => null,
        };
    }

    public static TypeSyntax? Declared(SyntaxNode? declaration) => declaration switch
    {
        VariableDeclaratorSyntax { Parent: VariableDeclarationSyntax it } => it.Type,
        SingleVariableDesignationSyntax { Parent: DeclarationExpressionSyntax it } => it.Type,
        SingleVariableDesignationSyntax { Parent: DeclarationPatternSyntax it } => it.Type,
        ParameterSyntax it => it.Type,
        ForEachStatementSyntax it => it.Type,
        CatchDeclarationSyntax it => it.Type,
        BasePropertyDeclarationSyntax it => it.Type,
        MethodDeclarationSyntax it => it.ReturnType,
        LocalFunctionStatementSyntax it => it.ReturnType,
        _ => null,
    };

    /// <summary>The type of a variable. What a substitute gives may not be just what the real library does.</summary>
    public static string? TypeOf(this SemanticModel model, ISymbol symbol, int position) =>
        Written(symbol) is { } written and not RefTypeSyntax && written.SyntaxTree == model.SyntaxTree
            ? written.ToString()
            : symbol.TypeOf() is { } type && type.Parts().Any(Symbols.IsMissing) || model.IsGuessed(symbol) ? null
            : model.Spell(symbol.TypeOf(), position);

    public static string? Spell(this SemanticModel model, ITypeSymbol? type, int position)
    {
        bool IsNamedHere(ITypeSymbol missing) => model.SyntaxTree.GetRoot().Identifiers().Any(token =>
            token.ValueText == missing.Name && token.Parent is SimpleNameSyntax { IsVar: false } name && SyntaxFacts.IsInTypeOnlyContext(name));
        var isNameless = type is null || type.Parts().Any(it => it.IsAnonymousType || it is IErrorTypeSymbol && !IsNamedHere(it));
        var annotated = model.GetNullableContext(position).AnnotationsEnabled() ? type : type?.WithNullableAnnotation(NullableAnnotation.None);
        var format = SymbolDisplayFormat.MinimallyQualifiedFormat;
        return isNameless ? null : annotated!.ToMinimalDisplayString(model, position, model.GetNullableContext(position).AnnotationsEnabled()
            ? format
            : format.RemoveMiscellaneousOptions(SymbolDisplayMiscellaneousOptions.IncludeNullableReferenceTypeModifier));
    }

    /// <summary>A type of the standard library, with its namespace unless the file imports that.</summary>
    public static string Standard(this SemanticModel model, string space, string name, int position) =>
        model.LookupNamespacesAndTypes(position, name: name) is { Length: > 0 } found && found.All(it => it.IsIn(space)) ? name : $"{space}.{name}";

    /// <summary>For a missing type, the guidelines on naming are all there is to go by.</summary>
    public static bool IsSurelyClass(this ITypeSymbol type) => type is IErrorTypeSymbol
        ? type.Name is ['I', >= 'A' and <= 'Z', ..] || ClassEndings.Any(type.Name.EndsWith)
        : type.IsReferenceType;

    public static string Escaped(string name) => SyntaxFacts.GetKeywordKind(name) == SyntaxKind.None ? name : '@' + name;
}
