using System.Collections.Generic;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace Refactor.Projects;

/// <summary>Which sources some targets need. It goes by names, so it may take too many.</summary>
internal static class Needs
{
    /// <summary>The compiler looks for methods of these names without the code's naming them.</summary>
    private static readonly string[] Implied =
        ["GetEnumerator", "GetAwaiter", "Deconstruct", "Add", "Select", "SelectMany", "Where", "IsExternalInit"];

    /// <param name="targets">Where two files declare the same type, the one nearer to the last of these is taken.</param>
    public static List<SyntaxTree> Of(IReadOnlyList<SyntaxTree> targets, IEnumerable<SyntaxTree> others)
    {
        var nearestFirst = others.OrderByDescending(it => it.FilePath.Zip(targets[^1].FilePath).TakeWhile(pair => pair.First == pair.Second).Count()).ToList();
        var offering = Index(nearestFirst, tree => Declarations(tree).SelectMany(Offered));
        var deriving = Index(nearestFirst.Where(it => !HoldsTests(it)), tree => Declarations(tree).SelectMany(Bases));
        var needed = targets.ToList();
        var (declared, asked) = (targets.SelectMany(WholeTypes).ToHashSet(), new HashSet<string>());

        void Take(IEnumerable<SyntaxTree> trees)
        {
            foreach (var tree in trees.Where(it => !needed.Contains(it) && !declared.Overlaps(WholeTypes(it))))
            {
                needed.Add(tree);
                declared.UnionWith(WholeTypes(tree));
            }
        }

        Take(nearestFirst.Where(it => it.GetCompilationUnitRoot().Usings.Any(directive => directive.GlobalKeyword != default)));
        Take(Implied.Append("ModuleInitializer").SelectMany(word => offering[word]));
        for (var next = 0; next < needed.Count; next++)
        {
            Take(Words(needed[next]).Where(asked.Add).SelectMany(word => offering[word]));
            // An argument of an abstract type is made from one of its kinds.
            var open = Declarations(needed[next]).OfType<TypeDeclarationSyntax>()
                .Where(it => it is InterfaceDeclarationSyntax || it.Modifiers.Any(SyntaxKind.AbstractKeyword));
            Take(open.SelectMany(it => deriving[it.Identifier.ValueText]));
        }
        return needed;
    }

    /// <summary>Names, and texts that reflection may take for the name of a type.</summary>
    public static IEnumerable<string> Words(SyntaxTree tree) => tree.GetRoot().DescendantTokens()
        .Where(token => token.Kind() is SyntaxKind.IdentifierToken or SyntaxKind.StringLiteralToken)
        .Select(token => token.ValueText.Split(',')[0].Split('.')[^1]);

    public static IEnumerable<string> Offered(MemberDeclarationSyntax member) => member switch
    {
        BaseTypeDeclarationSyntax { Parent: not TypeDeclarationSyntax, Identifier.ValueText: var name } =>
            [name, name.EndsWith("Attribute", System.StringComparison.Ordinal) ? name[..^"Attribute".Length] : name],
        DelegateDeclarationSyntax { Parent: not TypeDeclarationSyntax } it => [it.Identifier.ValueText],
        MethodDeclarationSyntax { ParameterList.Parameters: [var first, ..] } it when first.Modifiers.Any(SyntaxKind.ThisKeyword) =>
            [it.Identifier.ValueText],
        MethodDeclarationSyntax it when it.AttributeLists.ToString().Contains("ModuleInitializer") => ["ModuleInitializer"],
        _ => [],
    };

    public static IEnumerable<MemberDeclarationSyntax> Declarations(SyntaxTree tree) => tree.GetRoot()
        .DescendantNodes(node => node is CompilationUnitSyntax or BaseNamespaceDeclarationSyntax or TypeDeclarationSyntax)
        .OfType<MemberDeclarationSyntax>();

    private static ILookup<string, SyntaxTree> Index(IEnumerable<SyntaxTree> trees, System.Func<SyntaxTree, IEnumerable<string>> keys) =>
        trees.SelectMany(tree => keys(tree).Distinct().Select(key => (key, tree))).ToLookup(it => it.key, it => it.tree);

    private static IEnumerable<string> Bases(MemberDeclarationSyntax member) =>
        (member as TypeDeclarationSyntax)?.BaseList?.DescendantTokens().Select(token => token.ValueText) ?? [];

    private static bool HoldsTests(SyntaxTree tree) => tree.FilePath.Contains("Test") || tree.FilePath.Split('/').Any(it => it is "test" or "tests");

    /// <summary>The full names of the types that no other file may declare too.</summary>
    private static IEnumerable<string> WholeTypes(SyntaxTree tree) =>
        from type in Declarations(tree).OfType<BaseTypeDeclarationSyntax>()
        where type.Parent is not TypeDeclarationSyntax && !type.Modifiers.Any(it => it.Text is "partial" or "file")
        let spaces = type.Ancestors().OfType<BaseNamespaceDeclarationSyntax>().Reverse().Select(it => it.Name)
        select $"{string.Join('.', spaces)}.{type.Identifier.ValueText}`{(type as TypeDeclarationSyntax)?.Arity}";
}
