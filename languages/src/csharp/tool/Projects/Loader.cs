using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace Refactor.Projects;

/// <summary>Trees have paths relative to the root. Those that the loader wrote have a path that starts with &lt;.</summary>
/// <param name="Substituted">The libraries and types that something stands in for.</param>
internal sealed record Loaded(CSharpCompilation Compilation, IReadOnlyList<string> Substituted)
{
    public IReadOnlyList<Cut> Cuts { get; init; } = [];

    /// <summary>The assemblies, besides the standard ones, that the compiled code has to be able to load.</summary>
    public IReadOnlyList<string> Libraries { get; init; } = [];
}

/// <summary>
/// Makes one compilation of a project and those that it refers to. An overlay gives the text of a file in place of the
/// disk's. A file that cannot be understood is an <see cref="InvalidDataException"/>.
/// </summary>
internal static class Loader
{
    private static readonly Lazy<MetadataReference[]> Standard = new(() => [.. Libraries.Standard.Select(Reference)]);

    /// <summary>The targets, with the sources and references that they need, and substitutes for what is missing.</summary>
    public static Loaded Load(string root, IReadOnlyList<string> targets, Func<string, string?> overlay) =>
        Mend(Gather(root, targets, overlay), _ => true);

    /// <summary>The first half of <see cref="Load"/>: nothing is substituted yet.</summary>
    public static Gathered Gather(string root, IReadOnlyList<string> targets, Func<string, string?> overlay)
    {
        root = Path.TrimEndingDirectorySeparator(Path.GetFullPath(root));
        var workspace = new Workspace(root, overlay);
        var owners = targets.Select(it => Path.GetFullPath(it, root)).Distinct().ToDictionary(it => it, workspace.Owner);
        var projects = workspace.WithReferenced(owners.Values.OfType<Project>());
        var listed = projects.SelectMany(project => project.Sources.Select(source => (source, owner: (Project?)project)));
        var unlisted = owners.Where(it => it.Value?.Sources.Contains(it.Key) != true).Select(it => Paths.Folder(it.Key)).ToHashSet();
        // A loose file may use any other. One that its project does not list yet may use those beside it.
        var near = workspace.Sources.Where(it => projects.Count == 0 || unlisted.Contains(Paths.Folder(it)));
        var others = listed.Concat(near.Select(source => (source, owner: workspace.Owner(source))))
            .DistinctBy(it => it.source).Where(it => !owners.ContainsKey(it.source)).OrderBy(it => it.source, StringComparer.Ordinal);
        var trees = owners.Select(it => workspace.Parse(it.Key, it.Value)).OfType<SyntaxTree>().ToList();
        var needed = trees.Count == 0 ? [] : Needs.Of(trees, others.Select(it => workspace.Parse(it.source, it.owner)).OfType<SyntaxTree>());
        // What could not be decoded does no harm in a comment.
        if (needed.Find(tree => tree.GetRoot().DescendantTokens().Any(it => it.Text.Contains('\uFFFD'))) is { } garbled)
        {
            throw new InvalidDataException($"{garbled.FilePath} is not in UTF-8, so name its code page with the `encoding` setting");
        }
        return Compile(needed, projects);
    }

    /// <summary>The second half of <see cref="Load"/>. Errors stay in the trees that may not be cut.</summary>
    public static Loaded Mend(Gathered gathered, Func<SyntaxTree, bool> mayCut)
    {
        var loaded = WithSubstitutes(gathered);
        var compilation = loaded.Compilation;
        if (loaded.Substituted.Count == 0 && !gathered.AsksForLibraries && !compilation.SyntaxTrees.Where(mayCut).Any(it => ImportsUnknown(compilation, it)))
        {
            return loaded;
        }
        var mender = new Mender(mayCut);
        compilation = mender.Mend(loaded.Substituted.Count == 0 ? compilation.AddSyntaxTrees(Substitute.Embedded("MissingHere")) : compilation);
        return loaded with { Compilation = compilation, Substituted = [.. loaded.Substituted, .. mender.EmptyTypes], Cuts = mender.Cuts };
    }

    /// <summary>Every source under the root as it is, errors and all.</summary>
    public static Loaded Whole(string root, Func<string, string?> overlay)
    {
        root = Path.TrimEndingDirectorySeparator(Path.GetFullPath(root));
        var workspace = new Workspace(root, overlay);
        var trees = workspace.Sources.Select(it => workspace.Parse(it, workspace.Owner(it))).OfType<SyntaxTree>();
        return WithSubstitutes(Compile([.. trees], [.. workspace.Projects]));
    }

    private static MetadataReference Reference(string file) => MetadataReference.CreateFromFile(file);

    private static Gathered Compile(List<SyntaxTree> trees, List<Project> projects)
    {
        var options = new CSharpCompilationOptions(
            trees.Any(it => it.GetCompilationUnitRoot().Members.Any(SyntaxKind.GlobalStatement)) ? OutputKind.ConsoleApplication : OutputKind.DynamicallyLinkedLibrary,
            checkOverflow: projects.Take(1).Any(it => it.Settings.IsOn("CheckForOverflowUnderflow")),
            allowUnsafe: true,
            deterministic: true,
            assemblyIdentityComparer: DesktopAssemblyIdentityComparer.Default);
        var libraries = Libraries.Restored(projects);
        var compilation = CSharpCompilation.Create("Subject", trees, [.. Standard.Value, .. libraries.Select(Reference)], options);
        var usings = projects.Count == 0 ? UsingsOfLooseFiles(compilation) : projects.SelectMany(it => it.Usings());
        var directives = string.Concat(usings.Distinct().Select(it => $"global using {it};\n"));
        compilation = directives == "" ? compilation : compilation.AddSyntaxTrees(Substitute.Tree("usings", directives));
        return new Gathered(compilation, libraries, projects.Any(Libraries.AreAskedFor));
    }

    /// <summary>A new project's implicit usings, but for any that would make a name in the sources ambiguous.</summary>
    private static IEnumerable<string> UsingsOfLooseFiles(CSharpCompilation compilation)
    {
        var own = compilation.SyntaxTrees.SelectMany(Needs.Declarations).OfType<BaseTypeDeclarationSyntax>()
            .Where(it => it.Parent is BaseNamespaceDeclarationSyntax).Select(it => it.Identifier.ValueText).ToHashSet();
        var importsTimers = compilation.SyntaxTrees.Any(it => it.ToString().Contains("using System.Timers;"));
        return Project.UsualUsings.Where(space =>
            !own.Any(name => compilation.GetTypeByMetadataName($"{space}.{name}")?.DeclaredAccessibility == Accessibility.Public)
            && !(importsTimers && space == "System.Threading"));
    }

    private static Loaded WithSubstitutes(Gathered gathered)
    {
        var chosen = Substitute.For(gathered.Compilation, Substitute.Libraries);
        IEnumerable<SyntaxTree> trees = chosen.Count == 0 ? [] : chosen.Values.Append(Substitute.Embedded("MissingHere"));
        return new Loaded(gathered.Compilation.AddSyntaxTrees(trees), [.. chosen.Keys]) { Libraries = gathered.Libraries };
    }

    private static bool ImportsUnknown(CSharpCompilation compilation, SyntaxTree tree) => tree.GetRoot()
        .DescendantNodes(node => node is CompilationUnitSyntax or BaseNamespaceDeclarationSyntax).OfType<UsingDirectiveSyntax>()
        .Any(it => it.Name != null && compilation.GetSemanticModel(tree).GetSymbolInfo(it.Name).Symbol == null);
}

internal sealed record Gathered(CSharpCompilation Compilation, IReadOnlyList<string> Libraries, bool AsksForLibraries);
