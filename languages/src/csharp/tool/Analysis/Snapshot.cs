using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Microsoft.CodeAnalysis.Text;
using Refactor.Projects;

namespace Refactor.Analysis;

/// <summary>The whole project with one text for each file, errors and all. Files are bound when first needed.</summary>
internal sealed class Snapshot(CSharpCompilation compilation, string support, Lazy<List<Markup>> markup)
{
    private readonly Dictionary<string, SyntaxTree> trees =
        compilation.SyntaxTrees.Where(tree => !tree.IsSubstitute()).DistinctBy(tree => tree.FilePath).ToDictionary(tree => tree.FilePath);

    private readonly Dictionary<SyntaxTree, SemanticModel> models = new();
    private readonly Dictionary<SyntaxTree, List<Diagnostic>> errors = new();
    private List<INamedTypeSymbol>? types;
    private Exposure? exposure;

    /// <summary>Warnings that a member hides another, or that a task is no longer waited for.</summary>
    private static readonly string[] Grave = ["CS0108", "CS0114", "CS4014"];

    public CSharpCompilation Compilation => compilation;

    public List<Markup> Markup => markup.Value;

    public Exposure Exposure => exposure ??= new Exposure(this);

    /// <summary>Every class, struct, interface and enum that the project declares.</summary>
    public List<INamedTypeSymbol> Types => types ??= Trees
        .SelectMany(tree => tree.GetRoot().DescendantNodes(it => it is not BlockSyntax).OfType<BaseTypeDeclarationSyntax>())
        .Select(type => Model(type).GetDeclaredSymbol(type)).OfType<INamedTypeSymbol>().Unique().ToList();

    /// <summary>The helpers of written tests look at whatever they are handed, but tell nothing about the project.</summary>
    public IEnumerable<SyntaxTree> Trees => trees.Values.Where(tree => Path.GetFileName(tree.FilePath) != support);

    public static Snapshot Load(string root, Dictionary<string, string> texts, string support)
    {
        var loaded = Loader.Whole(root, texts.GetValueOrDefault).Compilation;
        var (known, options) = (loaded.SyntaxTrees.Select(it => it.FilePath).ToHashSet(), loaded.SyntaxTrees.FirstOrDefault()?.Options);
        var whole = loaded.AddSyntaxTrees(texts.Where(file => !known.Contains(file.Key))
            .Select(file => CSharpSyntaxTree.ParseText(file.Value, options as CSharpParseOptions, file.Key)).ToList());
        // Without a project file, implicit usings are a guess, on which no edit may come to rely.
        var bare = whole.RemoveSyntaxTrees(whole.SyntaxTrees.Where(it => it.IsSubstitute() && it.GetCompilationUnitRoot().Usings.Any(use => use.GlobalKeyword != default)));
        int Faults(Compilation it) => it.GetDiagnostics().Count(fault => fault.Severity == DiagnosticSeverity.Error);
        var isGuess = bare != whole && !Directory.EnumerateFiles(root, "*.csproj", new EnumerationOptions { RecurseSubdirectories = true }).Any();
        return new Snapshot(isGuess && Faults(bare) <= Faults(whole) ? bare : whole, support, new(() => Analysis.Markup.Under(root)));
    }

    public Snapshot With(Dictionary<string, string> texts) => texts.Count == 0 ? this : new(
        texts.Aggregate(compilation, (now, file) => now.ReplaceSyntaxTree(trees[file.Key], trees[file.Key].WithChangedText(SourceText.From(file.Value)))),
        support,
        markup);

    public SyntaxTree Tree(string path) => trees[path];

    public SemanticModel Model(SyntaxNode node) => Model(node.SyntaxTree);

    public SemanticModel Model(SyntaxTree tree) =>
        models.TryGetValue(tree, out var model) ? model : models[tree] = compilation.GetSemanticModel(tree);

    public List<Diagnostic> Errors(SyntaxTree tree) => errors.TryGetValue(tree, out var found) ? found : errors[tree] =
        Model(tree).GetDiagnostics().Where(it => it.DefaultSeverity == DiagnosticSeverity.Error || Grave.Contains(it.Id)).ToList();

    /// <summary>An escape in an identifier may spell any word.</summary>
    public IEnumerable<SyntaxTree> Mentioning(string word) =>
        Trees.Where(tree => tree.ToString() is var text && (text.HasWord(word) || text.Contains("\\u", StringComparison.OrdinalIgnoreCase)));

    public IEnumerable<SyntaxToken> Named(string name) =>
        Mentioning(name).SelectMany(tree => tree.GetRoot().Identifiers()).Where(token => token.ValueText == name);

    /// <summary>What an identifier declares or stands for: several things if that is not certain, and none if it is unknown.</summary>
    public IReadOnlyList<ISymbol> Meanings(SyntaxToken token)
    {
        var (node, model) = (token.Parent!, Model(token.Parent!));
        if (node is SimpleNameSyntax)
            return Meanings(node);
        return model.GetDeclaredSymbol(node) is { } declared ? [declared] : [];
    }

    public IReadOnlyList<ISymbol> Meanings(SyntaxNode node)
    {
        var info = Model(node).GetSymbolInfo(node);
        IEnumerable<ISymbol> all = info.Symbol is { } symbol ? [symbol] : info.CandidateSymbols;
        return all.Where(it => it is not IErrorTypeSymbol).Select(Symbols.Definition).ToList();
    }
}
