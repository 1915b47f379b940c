using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;
using System.Text.RegularExpressions;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;

namespace Refactor.Projects;

/// <summary>The projects and sources under a root. A source that no project's folder holds is loose.</summary>
internal sealed class Workspace(string root, Func<string, string?> overlay)
{
    public static readonly CSharpParseOptions LooseParsing = new(LanguageVersion.Latest, preprocessorSymbols: ["DEBUG", "TRACE"]);

    private readonly Dictionary<string, Project> opened = [];
    private readonly List<string> projectFiles = ProjectFiles(root);

    public IEnumerable<Project> Projects => projectFiles.Select(Open);

    public IEnumerable<string> Sources => Paths.Under(root, "*.cs");

    /// <summary>The project that compiles a source, else the nearest above it.</summary>
    public Project? Owner(string source)
    {
        var above = Paths.Upwards(source).SelectMany(folder => projectFiles.Where(it => Paths.Folder(it) == folder)).Select(Open);
        return above.Concat(Projects).FirstOrDefault(it => it.Sources.Contains(source)) ?? above.FirstOrDefault();
    }

    /// <summary>These projects, and then all that they refer to.</summary>
    public List<Project> WithReferenced(IEnumerable<Project> projects)
    {
        var all = projects.Distinct().ToList();
        for (var next = 0; next < all.Count; next++)
        {
            var files = all[next].Referenced.Where(it => it.EndsWith(".csproj", StringComparison.Ordinal) && File.Exists(it));
            all.AddRange(files.Select(Open).Except(all).ToList());
        }
        return all;
    }

    /// <summary>Null for a file that a project lists and that is not there.</summary>
    public SyntaxTree? Parse(string source, Project? owner)
    {
        var path = Paths.Relative(root, source);
        var text = overlay(path) ?? (File.Exists(source) ? Paths.Read(source) : null);
        return text == null ? null : CSharpSyntaxTree.ParseText(text, owner?.Parsing ?? LooseParsing, path, Encoding.UTF8);
    }

    /// <summary>Those of a solution come first, since a folder may also hold a project's abandoned twin.</summary>
    private static List<string> ProjectFiles(string root)
    {
        var listed = Paths.Under(root, "*.sln*").SelectMany(solution => Regex.Matches(Paths.Read(solution), "\"([^\"]+\\.csproj)\"")
            .Select(it => Paths.Resolve(Paths.Folder(solution), it.Groups[1].Value))).ToHashSet();
        return Paths.Under(root, "*.csproj").OrderBy(it => !listed.Contains(it)).ToList();
    }

    private Project Open(string file) => opened.GetValueOrDefault(file) ?? (opened[file] = new Project(file));
}
