using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;
using Microsoft.CodeAnalysis;
using Refactor.Projects;

namespace Refactor.Analysis;

/// <summary>A view, or a file of data such as a mapping, through which a framework may get at the classes that it names.</summary>
internal sealed class Markup(string path, string text, bool isView)
{
    private const int Largest = 1 << 20;

    private static readonly string[] Views = [".cshtml", ".vbhtml", ".razor", ".aspx", ".ascx", ".master", ".xaml"];
    private static readonly string[] Data = [".xml", ".json", ".config", ".resx", ".rdlc", ".csproj"];

    /// <summary>A name that is a whole value, or that has its assembly after it.</summary>
    private static readonly Regex Value = new("""(?<=["'>])[\w.+]+(?=["'<,`])""");

    private readonly HashSet<string> words = [.. text.Words()];
    private HashSet<string>? values;

    public static List<Markup> Under(string root) => (
        from file in Paths.Under(root, "*")
        let path = Paths.Relative(root, file)
        let kind = Path.GetExtension(file).ToLowerInvariant()
        where (Views.Contains(kind) || Data.Contains(kind)) && !path.Split('/').Contains("packages")
        where new FileInfo(file) is { LinkTarget: null, Length: > 0 and <= Largest }
        select new Markup(path, Paths.Read(file), Views.Contains(kind))).ToList();

    public bool IsView => isView;

    public bool Has(string word) => words.Contains(word);

    /// <summary>A view has the class of its own name. Data gives the namespace too, with the name or apart from it.</summary>
    public bool Names(INamedTypeSymbol type)
    {
        if (isView)
            return Has(type.Name) || Path.GetFileNameWithoutExtension(path) == type.Name;
        if (!Has(type.Name))
            return false;
        values ??= [.. Value.Matches(text).Select(it => it.Value.Replace('+', '.'))];
        var space = type.ContainingNamespace;
        return values.Contains(type.ToDisplayString().Split('<')[0]) || values.Contains(type.Name) && values.Contains(space.ToDisplayString());
    }

    public Finding At(string word, Hazard hazard) =>
        new(path, text.Split('\n').TakeWhile(line => !line.HasWord(word)).Count() + 1, hazard, word);
}
