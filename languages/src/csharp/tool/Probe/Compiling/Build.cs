using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Refactor.Projects;

namespace Refactor.Probe;

/// <summary>Compiles the subject once, instrumented, with all its mutants and seams.</summary>
internal sealed class Build
{
    private const int MostRounds = 8;

    private readonly Loaded loaded;
    private readonly List<SyntaxTree> traced;
    private readonly Dictionary<SyntaxTree, SemanticModel> models;

    public Build(string path, IReadOnlyList<string> tracedPaths)
    {
        // The lab adds files to the end of the list, and counts on the sites of the others to keep their numbers.
        var targets = tracedPaths.Append(path).Distinct().ToList();
        loaded = Loader.Load(Directory.GetCurrentDirectory(), [.. targets.Order(StringComparer.Ordinal)], _ => null);
        var trees = loaded.Compilation.SyntaxTrees;
        traced = targets.SelectMany(target => trees.Where(tree => tree.FilePath == target)).ToList();
        models = trees.ToDictionary(tree => tree, tree => loaded.Compilation.GetSemanticModel(tree));
        FailOn(loaded.Compilation.GetParseDiagnostics());
        Built = new Built
        {
            SubjectTypes = TypesIn(traced.Where(tree => tree.FilePath == path)),
            TracedTypes = TypesIn(traced),
            SubstituteTypes = TypesIn(trees.Where(tree => tree.FilePath.StartsWith('<'))),
            Libraries = loaded.Libraries.ToList(),
        };
        var compilation = Instrumented();
        Shims.Install(Built, source => Emit(compilation.AddSyntaxTrees(Substitute.Tree("shims", source)), out var errors) ?? throw Failure(errors));
    }

    public Built Built { get; }

    public List<Mutant> Mutants { get; } = [];

    public IReadOnlyList<string> Substituted => loaded.Substituted;

    public IEnumerable<object> LeftOut => loaded.Cuts.Where(cut => cut.Runs && traced.Exists(tree => tree.FilePath == cut.Path))
        .OrderBy(cut => cut.Line).Select(cut => new { cut.Path, cut.Line, Reason = $"it needs {cut.Needs}, so the rest of its block is neither run nor counted" });

    /// <summary>What the traced code, and the types that it names, do with values.</summary>
    public Flows Flows()
    {
        const int mostNeighbours = 12;
        var words = traced.SelectMany(tree => tree.GetRoot().DescendantTokens()).Select(token => token.ValueText).ToHashSet();
        var near = loaded.Compilation.SyntaxTrees.Except(traced)
            .Where(tree => !tree.FilePath.StartsWith('<') && Declarations(tree).OfType<BaseTypeDeclarationSyntax>().Any(it => words.Contains(it.Identifier.ValueText)));
        var flows = new Flows();
        foreach (var tree in traced.Concat(near.Take(mostNeighbours))) new FlowReader(flows, models[tree], traced.Contains(tree)).Read();
        return flows;
    }

    private CSharpCompilation Instrumented()
    {
        var options = loaded.Compilation.Options.WithOptimizationLevel(OptimizationLevel.Debug).WithWarningLevel(0);
        var plain = loaded.Compilation.WithOptions(options).AddReferences(MetadataReference.CreateFromFile(typeof(Hooks).Assembly.Location));
        var others = plain.SyntaxTrees.Except(traced).Where(tree => !tree.FilePath.StartsWith('<'));
        var fuelled = others.Aggregate(plain, (sofar, tree) => WithRoot(sofar, tree, tree.GetRoot()));
        var leftOut = new HashSet<string>();
        var workspace = new Workspace(Directory.GetCurrentDirectory(), _ => null);
        var unbuilt = traced.ToDictionary(tree => tree, tree => Unbuilt.Cuts(models[tree], loaded).Concat(Unbuilt.Demands(models[tree], workspace)).ToList());
        for (var round = 0; ; round++)
        {
            Built.Sites.Clear();
            Mutants.Clear();
            var compilation = fuelled;
            foreach (var tree in traced)
            {
                compilation = WithRoot(compilation, tree, new Instrumenter(models[tree], Built.Sites, Mutants, leftOut).Visit(tree.GetRoot())!);
                unbuilt[tree].ForEach(site => Built.Sites.Add(site with { Statement = Built.Sites.Count }));
            }
            if (Emit(compilation, out var errors) is { } image)
            {
                Built.Image = image;
                return compilation;
            }
            if (round == 0) FailOn(loaded.Compilation.GetDiagnostics());
            var blamed = errors.Select(error => Blame(error, round, leftOut)).OfType<string>().ToList();
            if (blamed.Count == 0 || round == MostRounds)
                throw new Unopenable($"it cannot be instrumented ({errors[0].GetMessage(CultureInfo.InvariantCulture)})", isOurs: true);
            leftOut.UnionWith(blamed);
        }
    }

    /// <summary>The nearest insertion around an error; failing that, its member's mutants; then all else in the member.</summary>
    private static string? Blame(Diagnostic error, int round, HashSet<string> leftOut)
    {
        var node = error.Location.SourceTree?.GetRoot().FindNode(error.Location.SourceSpan, getInnermostNodeForTie: true);
        var marks = node?.AncestorsAndSelf().SelectMany(it => it.GetAnnotations(Instrumenter.Mark)).Select(it => it.Data!).ToList() ?? [];
        var member = marks.Find(mark => mark.StartsWith("member "));
        if (member is null) return null;
        if (marks[0] != member && round < MostRounds / 2) return marks[0];
        return new[] { member, $"all of {member}" }.FirstOrDefault(mark => !leftOut.Contains(mark));
    }

    private static CSharpCompilation WithRoot(CSharpCompilation compilation, SyntaxTree tree, SyntaxNode root) =>
        compilation.ReplaceSyntaxTree(tree, tree.WithRootAndOptions(new Fuelling().Visit(root)!, tree.Options));

    private static byte[]? Emit(CSharpCompilation compilation, out List<Diagnostic> errors)
    {
        using var image = new MemoryStream();
        var result = compilation.Emit(image, manifestResources: Resources.Of(compilation));
        errors = result.Diagnostics.Where(it => it.Severity == DiagnosticSeverity.Error).ToList();
        return result.Success ? image.ToArray() : null;
    }

    private static void FailOn(IEnumerable<Diagnostic> diagnostics)
    {
        var errors = diagnostics.Where(it => it.Severity == DiagnosticSeverity.Error).ToList();
        if (errors.Count > 0) throw Failure(errors);
    }

    private static Unopenable Failure(List<Diagnostic> errors)
    {
        var first = errors.OrderBy(it => it.Location.SourceTree?.FilePath, StringComparer.Ordinal).ThenBy(it => it.Location.SourceSpan.Start).First();
        var place = first.Location.GetLineSpan();
        var message = first.GetMessage(CultureInfo.InvariantCulture).TrimEnd('.');
        return new Unopenable($"it does not compile: {message} ({first.Id}), at {place.Path}:{place.StartLinePosition.Line + 1}", isOurs: place.Path?.StartsWith('<') != false);
    }

    private List<string> TypesIn(IEnumerable<SyntaxTree> trees) => trees
        .SelectMany(tree => Declarations(tree).Select(it => models[tree].GetDeclaredSymbol(it))).OfType<INamedTypeSymbol>()
        .Select(type => type.ContainingNamespace.IsGlobalNamespace ? type.MetadataName : $"{type.ContainingNamespace}.{type.MetadataName}")
        .Distinct().ToList();

    private static IEnumerable<MemberDeclarationSyntax> Declarations(SyntaxTree tree) =>
        tree.GetRoot().DescendantNodes(node => node is CompilationUnitSyntax or BaseNamespaceDeclarationSyntax).OfType<MemberDeclarationSyntax>();
}
