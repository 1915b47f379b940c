using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;
using System.Xml;
using System.Xml.Linq;

namespace Refactor.Projects;

/// <summary>
/// The properties and items of a project file in its Debug configuration. It follows imports and plain conditions, and
/// runs no task: MSBuild itself would run the project's own.
/// </summary>
internal sealed class Evaluation
{
    private readonly Dictionary<string, string> properties = new(StringComparer.OrdinalIgnoreCase);
    private readonly List<(XElement Item, string Folder)> items = [];
    private readonly HashSet<string> imported = [];
    private readonly string folder;

    public Evaluation(string path)
    {
        folder = Paths.Folder(path);
        properties["Configuration"] = "Debug";
        properties["Platform"] = "AnyCPU";
        properties["MSBuildProjectDirectory"] = folder;
        properties["MSBuildProjectName"] = Path.GetFileNameWithoutExtension(path);
        var above = Paths.Upwards(folder).ToList();
        properties["SolutionDir"] = (above.Find(it => Directory.EnumerateFiles(it, "*.sln").Any()) ?? folder) + "/";
        Import(above.Select(it => Path.Combine(it, "Directory.Build.props")).FirstOrDefault(File.Exists));
        Import(path);
    }

    /// <summary>Empty for an old-style project.</summary>
    public string Sdk { get; private set; } = "";

    public string this[string name] => properties.GetValueOrDefault(name, "");

    public bool IsOn(string name) => this[name].ToUpperInvariant() is "TRUE" or "ENABLE";

    /// <summary>The items of a kind, in order, as a way to read each one's attributes and metadata.</summary>
    public IEnumerable<Func<string, string>> Items(string kind) =>
        from it in items
        where it.Item.Name.LocalName == kind && it.Item.AncestorsAndSelf().All(element => Holds(element, it.Folder))
        select (Func<string, string>)(name => Expand(Detail(it.Item, name), it.Folder));

    private static string Detail(XElement item, string name) =>
        item.Attribute(name)?.Value ?? item.Elements().FirstOrDefault(it => it.Name.LocalName == name)?.Value ?? "";

    private void Import(string? path)
    {
        if (!File.Exists(path) || !imported.Add(path))
        {
            return;
        }
        try
        {
            var project = XElement.Parse(Paths.Read(path));
            Sdk = project.Attribute("Sdk")?.Value ?? Sdk;
            Read(project, Paths.Folder(path));
        }
        catch (XmlException error)
        {
            throw new InvalidDataException($"{Path.GetFileName(path)} is not valid XML: {error.Message}");
        }
    }

    private void Read(XElement parent, string home)
    {
        foreach (var element in parent.Elements())
        {
            switch (element.Name.LocalName)
            {
                case "PropertyGroup" when Holds(element, home):
                    foreach (var property in element.Elements().Where(it => Holds(it, home)))
                    {
                        properties[property.Name.LocalName] = Expand(property.Value, home).Trim();
                    }
                    if (this["TargetFramework"] == "")
                    {
                        properties["TargetFramework"] = this["TargetFrameworks"].Split(';')[0].Trim();
                    }
                    break;
                case "ItemGroup":
                    items.AddRange(element.Elements().Select(item => (item, home)));
                    break;
                case "Import" when Holds(element, home):
                    Import(Paths.Resolve(home, Expand(Detail(element, "Project"), home)));
                    break;
                case "Choose" when element.Elements().FirstOrDefault(it => Holds(it, home)) is { } chosen:
                    Read(chosen, home);
                    break;
            }
        }
    }

    private string Expand(string text, string home) => Regex.Replace(
        text, @"\$\((\w+)\)", it => it.Groups[1].Value == "MSBuildThisFileDirectory" ? home + "/" : this[it.Groups[1].Value]);

    private bool Holds(XElement element, string home) =>
        element.Attribute("Condition")?.Value is not { Length: > 0 } condition
        || Regex.Split(Expand(condition, home), @"\s(?i:or)\s").Any(all => Regex.Split(all, @"\s(?i:and)\s").All(IsTrue));

    /// <summary>What is not understood does not hold.</summary>
    private bool IsTrue(string test)
    {
        if (Regex.Match(test, @"^[\s(]*(!?)(?i:exists)\('(.*)'\)") is { Success: true } exists)
        {
            return Path.Exists(Paths.Resolve(folder, exists.Groups[2].Value)) == (exists.Groups[1].Length == 0);
        }
        var sides = Regex.Split(test, "([=!]=)").Select(side => side.Trim(' ', '\'', '(', ')')).ToList();
        return sides is [var left, var relation, var right]
            && !test.Contains('$')
            && left.Equals(right, StringComparison.OrdinalIgnoreCase) == (relation == "==");
    }
}
