using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace Refactor.Projects;

/// <summary>Source that stands in for a well-known library. What it cannot do faithfully, it reports as missing.</summary>
/// <param name="Marker">A type by which the real library is known to be there.</param>
internal sealed record Substitute(string Name, string Marker, params string[] BuildsOn)
{
    /// <summary>Each comes before those that it builds on.</summary>
    public static readonly Substitute[] Libraries =
    [
        new("System.Web.Mvc", "System.Web.Mvc.Controller", "System.Web"),
        new("System.Web", "System.Web.HttpContext"),
        new("System.Data.Entity", "System.Data.Entity.DbContext"),
        new("System.Data.SqlClient", "System.Data.SqlClient.SqlConnection"),
        new("System.Configuration", "System.Configuration.ConfigurationManager"),
    ];

    public static SyntaxTree Tree(string name, string text) =>
        CSharpSyntaxTree.ParseText(text, Workspace.LooseParsing, $"<{name}>", Encoding.UTF8);

    public static SyntaxTree Embedded(string name)
    {
        using var stream = typeof(Substitute).Assembly.GetManifestResourceStream(name + ".cs.txt");
        using var reader = new StreamReader(stream ?? throw new FileNotFoundException(name));
        return Tree(name, reader.ReadToEnd());
    }

    /// <summary>Those of the candidates that the sources use and the compilation lacks.</summary>
    public static Dictionary<string, SyntaxTree> For(CSharpCompilation compilation, IEnumerable<Substitute> candidates)
    {
        var (chosen, required) = (new Dictionary<string, SyntaxTree>(), new HashSet<string>());
        foreach (var candidate in candidates)
        {
            var users = compilation.SyntaxTrees.Where(it => it.ToString().Contains(candidate.Name)).ToList();
            if ((users.Count == 0 && !required.Contains(candidate.Name))
                || compilation.GetTypesByMetadataName(candidate.Marker).Any(it => it.TypeKind != TypeKind.Error))
            {
                continue;
            }
            var tree = Embedded(candidate.Name);
            var offered = Needs.Declarations(tree).SelectMany(Needs.Offered).ToHashSet();
            var isGlobal = users.Any(it => it.GetCompilationUnitRoot().Usings.Any(IsGlobal));
            if (required.Contains(candidate.Name) || isGlobal || offered.Overlaps(users.SelectMany(Needs.Words)))
            {
                chosen[candidate.Name] = tree;
                required.UnionWith(candidate.BuildsOn);
            }
        }
        return chosen;
    }

    private static bool IsGlobal(UsingDirectiveSyntax directive) => directive.GlobalKeyword != default;
}
