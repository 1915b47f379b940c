using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Refactor.Projects;

namespace Refactor.Probe;

/// <summary>Sites for the ways in which a file's own build would differ from the one here.</summary>
internal static class Unbuilt
{
    /// <summary>.NET Standard 2.0, which the SDK has, and which is close to the last .NET Framework.</summary>
    private static readonly Lazy<IAssemblySymbol?> OldLibrary = new(() =>
    {
        var file = Path.Combine(Sdk.Compiler, "..", "..", "ref", "netstandard.dll");
        var library = File.Exists(file) ? MetadataReference.CreateFromFile(file) : null;
        return library is null ? null : CSharpCompilation.Create(null, references: [library]).GetAssemblyOrModuleSymbol(library) as IAssemblySymbol;
    });

    /// <summary>Code that is known only by its text. Any word in it may be a name that it reads.</summary>
    public static Site Unrun(SyntaxNode place, SemanticModel model, int line, string code)
    {
        var names = place.AncestorsAndSelf().Where(it => it is MemberDeclarationSyntax and not (BaseNamespaceDeclarationSyntax or GlobalStatementSyntax)).Reverse()
            .Select(it => it is ConstructorDeclarationSyntax made ? made.Identifier.ValueText : model.GetDeclaredSymbol(it is BaseFieldDeclarationSyntax field ? field.Declaration.Variables[0] : it)?.Name);
        var text = Regex.Replace(code, @" (?=[.,;()\]])|(?<=[.(\[!]) ", "");
        return new Site("statement", model.SyntaxTree.FilePath, line, string.Join('.', names), 0, string.Concat(text.EnumerateRunes().Take(70)))
        {
            AtImport = true,
            IsCut = true,
            Key = " " + code,
            Reads = Regex.Matches(code, @"\w+").Select(it => it.Value).Distinct().ToList(),
        };
    }

    /// <summary>The code that was taken out, but for imports that nothing needs.</summary>
    public static IEnumerable<Site> Cuts(SemanticModel model, Loaded loaded)
    {
        var (tree, root) = (model.SyntaxTree, model.SyntaxTree.GetRoot());
        var cuts = loaded.Cuts.Where(cut => cut.Path == tree.FilePath).OrderBy(cut => cut.Line).ToList();
        var needsNothing = cuts.TrueForAll(cut => !cut.Runs && cut.Code.StartsWith("using "))
            && !root.DescendantNodes().OfType<SimpleNameSyntax>().Any(it => loaded.Substituted.Any(type => type.Split('<')[0] == it.Identifier.Text));
        foreach (var cut in needsNothing ? [] : cuts)
        {
            var place = cut.Code.StartsWith("using ") && !cut.Runs ? root : root.FindToken(tree.GetText().Lines[cut.Line - 1].Start).Parent!;
            var site = Unrun(place, model, cut.Line, cut.Code);
            yield return site with { BlindSpots = [$"`{site.Text}`, which needs {cut.Needs}"] };
        }
    }

    /// <summary>What compiles here, and may not in the file's project.</summary>
    public static IEnumerable<Site> Demands(SemanticModel model, Workspace workspace)
    {
        var (path, root) = (model.SyntaxTree.FilePath, model.SyntaxTree.GetRoot());
        if (workspace.Owner(Path.GetFullPath(path)) is not { } project) return [];
        var name = Path.GetFileName(project.File);
        var isOld = project.Settings.Sdk == "" || Regex.IsMatch(project.Settings["TargetFramework"], @"^net(\d+|standard1.*|standard2\.0)$");
        var hasOldSyntax = isOld && Regex.IsMatch(project.Settings["LangVersion"], @"^([3-7](\.\d)?|default|)$");
        string? Demand(SyntaxNode node) =>
            node == root ? project.Sources.Contains(Path.GetFullPath(path)) ? null : $"a file that {name} does not list"
            : hasOldSyntax && IsNewSyntax(node) ? $"syntax of C# 8 or later, which {name} does not ask for"
            : isOld && node is SimpleNameSyntax { IsVar: false } and not IdentifierNameSyntax { Parent: NameColonSyntax } && model.GetSymbolInfo(node).Symbol is { } symbol && IsNew(symbol)
                ? $"a use of `{symbol.Name}`, which the framework of {name} may lack"
            : null;
        return root.DescendantNodesAndSelf().Select(node => (node, demand: Demand(node))).Where(it => it.demand is not null).DistinctBy(it => it.demand).OrderBy(it => it.demand, StringComparer.Ordinal)
            .Select(it => new Site("statement", path, Wording.Line(it.node), "", 0, Wording.Text(it.node)) { AtImport = true, Key = " " + it.demand, BlindSpots = [it.demand!] });
    }

    private static bool IsNewSyntax(SyntaxNode node) => node is SwitchExpressionSyntax or RecursivePatternSyntax or RelationalPatternSyntax or UnaryPatternSyntax
        or BinaryPatternSyntax or ListPatternSyntax or ImplicitObjectCreationExpressionSyntax or RangeExpressionSyntax or RecordDeclarationSyntax or WithExpressionSyntax
        or FileScopedNamespaceDeclarationSyntax or CollectionExpressionSyntax or LocalDeclarationStatementSyntax { UsingKeyword.RawKind: not 0 }
        or TypeDeclarationSyntax { ParameterList: not null } or NullableTypeSyntax { ElementType: PredefinedTypeSyntax { Keyword.Text: "string" or "object" } }
        || node.Kind() is SyntaxKind.CoalesceAssignmentExpression or SyntaxKind.IndexExpression or SyntaxKind.InitAccessorDeclaration or SyntaxKind.SuppressNullableWarningExpression
        || node is LocalFunctionStatementSyntax local && local.Modifiers.Any(SyntaxKind.StaticKeyword);

    /// <summary>By name only, since the project's compiler may well choose another overload.</summary>
    private static bool IsNew(ISymbol symbol) => symbol.ContainingAssembly?.Name is "System.Runtime" or "System.Linq" or "System.Collections"
        && (symbol as INamedTypeSymbol ?? symbol.ContainingType) is { ContainingType: null, IsTupleType: false } type && OldLibrary.Value is { } old
        && (old.GetTypeByMetadataName($"{type.ContainingNamespace}.{type.MetadataName}") is not { } known || symbol is not INamedTypeSymbol && known.GetMembers(symbol.Name).IsEmpty);
}
