using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace Refactor.Projects;

/// <summary>Trees have paths relative to the root. Those that the loader wrote have a path that starts with &lt;.</summary>
internal sealed record Loaded(CSharpCompilation Compilation, IReadOnlyList<string> Substituted);

internal static class Loader
{
    /// <summary>The targets, with the sources and references that they need.</summary>
    public static Loaded Load(string root, IReadOnlyList<string> targets, Func<string, string?> overlay)
    {
        var all = Trees(root, targets, overlay);
        var declaring = all.SelectMany(tree => tree.GetRoot().DescendantNodes().OfType<BaseTypeDeclarationSyntax>())
            .ToLookup(type => type.Identifier.ValueText, type => type.SyntaxTree);
        var needed = all.Where(tree => targets.Contains(tree.FilePath)).ToList();
        for (var next = 0; next < needed.Count; next++)
        {
            var words = needed[next].GetRoot().DescendantTokens().Select(token => token.ValueText);
            needed.AddRange(words.SelectMany(word => declaring[word]).Except(needed).ToList());
        }
        return new Loaded(Compile(needed), []);
    }

    /// <summary>Every source of the project, errors and all.</summary>
    public static Loaded Whole(string root, Func<string, string?> overlay) => new(Compile(Trees(root, [], overlay)), []);

    private static List<SyntaxTree> Trees(string root, IEnumerable<string> also, Func<string, string?> overlay) =>
        Directory.EnumerateFiles(root, "*.cs", SearchOption.AllDirectories)
            .Select(path => Path.GetRelativePath(root, path).Replace('\\', '/'))
            .Where(path => !path.Split('/').Any(part => part is "bin" or "obj" || part.StartsWith('.')))
            .Union(also)
            .Order(StringComparer.Ordinal)
            .Select(path => CSharpSyntaxTree.ParseText(
                overlay(path) ?? File.ReadAllText(Path.Combine(root, path)), path: path, encoding: Encoding.UTF8))
            .ToList();

    private static CSharpCompilation Compile(IEnumerable<SyntaxTree> trees) => CSharpCompilation.Create(
        "Subject",
        trees,
        Directory.EnumerateFiles(Sdk.References, "*.dll").Select(path => MetadataReference.CreateFromFile(path)),
        new CSharpCompilationOptions(OutputKind.DynamicallyLinkedLibrary, allowUnsafe: true));
}
