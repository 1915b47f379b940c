using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;
using Microsoft.CodeAnalysis.CSharp;

namespace Refactor.Projects;

/// <summary>What a <c>.csproj</c> of either style says of how its sources are compiled. All paths are full.</summary>
internal sealed class Project
{
    public static readonly string[] UsualUsings =
    [
        "System",
        "System.Collections.Generic",
        "System.IO",
        "System.Linq",
        "System.Net.Http",
        "System.Threading",
        "System.Threading.Tasks",
    ];

    private static readonly string[] WebUsings =
    [
        "System.Net.Http.Json",
        "Microsoft.AspNetCore.Builder",
        "Microsoft.AspNetCore.Hosting",
        "Microsoft.AspNetCore.Http",
        "Microsoft.AspNetCore.Routing",
        "Microsoft.Extensions.Configuration",
        "Microsoft.Extensions.DependencyInjection",
        "Microsoft.Extensions.Hosting",
        "Microsoft.Extensions.Logging",
    ];

    private readonly Lazy<HashSet<string>> sources;

    public Project(string file)
    {
        File = file;
        Settings = new Evaluation(file);
        Parsing = new CSharpParseOptions(LanguageVersion.Latest, preprocessorSymbols: Symbols());
        sources = new(FindSources);
    }

    public string File { get; }

    public string Folder => Paths.Folder(File);

    public Evaluation Settings { get; }

    public CSharpParseOptions Parsing { get; }

    public IReadOnlySet<string> Sources => sources.Value;

    public bool IsWeb => Settings.Sdk.EndsWith(".Web", StringComparison.Ordinal);

    public IEnumerable<string> Referenced =>
        Settings.Items("ProjectReference").Select(item => Paths.Resolve(Folder, item("Include")));

    /// <summary>What follows <c>global using</c> in the directives that the build would generate.</summary>
    public IEnumerable<string> Usings()
    {
        var usings = Settings.IsOn("ImplicitUsings") ? UsualUsings.Concat(IsWeb ? WebUsings : []).ToList() : [];
        foreach (var item in Settings.Items("Using"))
        {
            usings.Remove(item("Remove"));
            var start = item("Alias") != "" ? $"{item("Alias")} = " : item("Static") is "true" or "True" ? "static " : "";
            usings.AddRange(item("Include") == "" ? [] : [start + item("Include")]);
        }
        return usings;
    }

    private HashSet<string> FindSources()
    {
        var isListed = Settings.Sdk == "" || Settings["EnableDefaultCompileItems"] == "false"
            || Settings["EnableDefaultItems"] == "false";
        var found = isListed ? [] : Paths.Under(Folder, "*.cs").ToHashSet();
        foreach (var item in Settings.Items("Compile"))
        {
            found.UnionWith(Paths.Matching(Folder, item("Include")).Except(Paths.Matching(Folder, item("Exclude"))));
            found.ExceptWith(Paths.Matching(Folder, item("Remove")));
        }
        return found;
    }

    private IEnumerable<string> Symbols()
    {
        var defined = Settings["DefineConstants"].Split([';', ',', ' ']).Where(SyntaxFacts.IsValidIdentifier);
        return Settings.Sdk == "" ? defined : defined.Concat(["DEBUG", "TRACE"]).Concat(FrameworkSymbols());
    }

    /// <summary>Such as <c>NET</c>, <c>NET8_0</c> and <c>NET6_0_OR_GREATER</c>.</summary>
    private IEnumerable<string> FrameworkSymbols()
    {
        var own = Settings["TargetFramework"].Split('-')[0].ToUpperInvariant().Replace('.', '_');
        var (family, versions) = Regex.Match(own, @"^NET(STANDARD|COREAPP|\d+_)?").Groups[1].Value switch
        {
            "" => ("NETFRAMEWORK", Named("NET", "20 30 35 40 45 451 452 46 461 462 47 471 472 48 481")),
            "STANDARD" => ("NETSTANDARD", Named("NETSTANDARD", "1_0 1_1 1_2 1_3 1_4 1_5 1_6 2_0 2_1")),
            var kind => (
                kind == "COREAPP" ? "NETCOREAPP" : "NETCOREAPP NET",
                Named("NETCOREAPP", "1_0 1_1 2_0 2_1 2_2 3_0 3_1").Concat(Enumerable.Range(5, 30).Select(it => $"NET{it}_0"))),
        };
        var reached = versions.TakeWhile(it => it != own).Append(own).Select(it => it + "_OR_GREATER");
        return versions.Contains(own) ? [own, .. family.Split(' '), .. reached] : [];

        static IEnumerable<string> Named(string start, string numbers) => numbers.Split(' ').Select(it => start + it);
    }
}
