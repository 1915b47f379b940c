using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Resources;
using System.Text.RegularExpressions;
using System.Xml;
using System.Xml.Linq;
using Microsoft.CodeAnalysis;

namespace Refactor.Projects;

/// <summary>The texts that a designer's class reads, in the neutral language. A run that asks for any other resource ends as <see cref="Lack"/>.</summary>
internal static class Resources
{
    private const string Designer = ".Designer.cs";

    public static IEnumerable<ResourceDescription> Of(Compilation compilation) =>
        from tree in compilation.SyntaxTrees
        where tree.FilePath.EndsWith(Designer, System.StringComparison.OrdinalIgnoreCase)
        let name = Regex.Match(tree.ToString(), @"ResourceManager\(""([^""]+)""").Groups[1].Value
        let texts = name == "" ? null : Texts(tree.FilePath[..^Designer.Length] + ".resx")
        where texts != null
        select new ResourceDescription($"{name}.resources", () => new MemoryStream(texts), isPublic: true);

    /// <summary>Null unless the file holds texts alone.</summary>
    private static byte[]? Texts(string path)
    {
        using var stream = new MemoryStream();
        using var writer = new ResourceWriter(stream);
        try
        {
            foreach (var entry in XElement.Load(path, LoadOptions.PreserveWhitespace).Elements("data"))
            {
                if (entry.Attribute("type") != null || entry.Attribute("mimetype") != null)
                {
                    return null;
                }
                writer.AddResource((string?)entry.Attribute("name") ?? "", (string?)entry.Element("value") ?? "");
            }
        }
        catch (System.Exception error) when (error is IOException or XmlException or System.ArgumentException)
        {
            return null;
        }
        writer.Generate();
        return stream.ToArray();
    }
}
