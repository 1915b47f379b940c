using System;
using System.Collections.Generic;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Microsoft.CodeAnalysis.Text;
using Refactor.Projects;

namespace Refactor.Analysis;

/// <summary>The whole project with one text for each file, errors and all. Files are bound when first needed.</summary>
internal sealed class Snapshot(CSharpCompilation compilation)
{
    private readonly Dictionary<string, SyntaxTree> trees =
        compilation.SyntaxTrees.Where(tree => !tree.IsSubstitute()).DistinctBy(tree => tree.FilePath).ToDictionary(tree => tree.FilePath);

    private readonly Dictionary<SyntaxTree, SemanticModel> models = new();
    private readonly Dictionary<SyntaxTree, List<Diagnostic>> errors = new();
    private List<INamedTypeSymbol>? types;
    private Exposure? exposure;

    /// <summary>Warnings that a member hides another, or that code has come to do nothing.</summary>
    private static readonly string[] Grave = ["CS0108", "CS0114", "CS4014"];

    public CSharpCompilation Compilation => compilation;

    public Exposure Exposure => exposure ??= new Exposure(this);

    /// <summary>Every class, struct, interface and enum that the project declares.</summary>
    public List<INamedTypeSymbol> Types => types ??= trees.Values
        .SelectMany(tree => tree.GetRoot().DescendantNodes(it => it is not BlockSyntax).OfType<BaseTypeDeclarationSyntax>())
        .Select(type => Model(type).GetDeclaredSymbol(type)).OfType<INamedTypeSymbol>().Unique().ToList();

    public IEnumerable<SyntaxTree> Trees => trees.Values;

    public static Snapshot Load(string root, Dictionary<string, string> texts)
    {
        var whole = new Snapshot(Loader.Whole(root, texts.GetValueOrDefault).Compilation);
        var options = whole.Trees.FirstOrDefault()?.Options as CSharpParseOptions;
        var strays = texts.Where(file => !whole.trees.ContainsKey(file.Key))
            .Select(file => CSharpSyntaxTree.ParseText(file.Value, options, file.Key));
        return new Snapshot(whole.Compilation.AddSyntaxTrees(strays));
    }

    public Snapshot With(Dictionary<string, string> texts) => texts.Count == 0 ? this : new(texts.Aggregate(
        compilation,
        (now, file) => now.ReplaceSyntaxTree(trees[file.Key], trees[file.Key].WithChangedText(SourceText.From(file.Value)))));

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
