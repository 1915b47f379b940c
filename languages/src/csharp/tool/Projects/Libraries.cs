using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection.Metadata;
using System.Reflection.PortableExecutable;
using System.Runtime.InteropServices;
using System.Text.Json;

namespace Refactor.Projects;

/// <summary>The assemblies that projects refer to, as far as they are on this machine and can run on this runtime.</summary>
internal static class Libraries
{
    /// <summary>The runtime has assemblies of these names, but with next to nothing in them.</summary>
    private static readonly string[] Hollow = ["System.Web", "System.Configuration", "System.Windows", "WindowsBase"];

    public static IEnumerable<string> Standard => Directory.EnumerateFiles(Sdk.References, "*.dll").Order(StringComparer.Ordinal);

    public static List<string> Restored(IEnumerable<Project> projects)
    {
        var standard = Directory.EnumerateFiles(RuntimeEnvironment.GetRuntimeDirectory(), "*.dll").Select(Name).ToHashSet();
        var files = projects.SelectMany(it => Hinted(it).Concat(Assets(it)).Concat(it.IsWeb ? WebFramework() : []));
        var found = files.Where(it => File.Exists(it) && !standard.Contains(Name(it))).DistinctBy(Name)
            .ToDictionary(it => it, Dependencies);
        // A missing assembly only matters once it is used, but what builds on the hollow ones is of no use at all.
        var unusable = Hollow.ToHashSet();
        while (found.Where(it => it.Value == null || unusable.Overlaps(it.Value)).Select(it => it.Key).FirstOrDefault() is { } file)
        {
            found.Remove(file);
            unusable.Add(Name(file));
        }
        return [.. found.Keys.Order(StringComparer.Ordinal)];
    }

    /// <summary>Whether a project asks for anything besides the standard library and its own kind.</summary>
    public static bool AreAskedFor(Project project) =>
        project.IsWeb || project.Settings.Items("Reference").Concat(project.Settings.Items("PackageReference")).Any();

    private static string Name(string file) => Path.GetFileNameWithoutExtension(file);

    private static IEnumerable<string> Hinted(Project project) => project.Settings.Items("Reference")
        .Select(item => Paths.Resolve(project.Folder, item("HintPath") is { Length: > 0 } hint ? hint : item("Include")));

    private static IEnumerable<string> WebFramework()
    {
        var versions = Path.GetFullPath("../../Microsoft.AspNetCore.App", RuntimeEnvironment.GetRuntimeDirectory());
        var same = Directory.Exists(versions) ? Directory.GetDirectories(versions, $"{Environment.Version.Major}.*") : [];
        return same.Order(StringComparer.Ordinal).TakeLast(1).SelectMany(it => Directory.EnumerateFiles(it, "*.dll"));
    }

    /// <summary>What the last restore recorded.</summary>
    private static List<string> Assets(Project project)
    {
        var file = Path.Combine(project.Folder, "obj", "project.assets.json");
        try
        {
            using var document = JsonDocument.Parse(Paths.Read(file));
            var assets = document.RootElement;
            return [..
                from target in assets.GetProperty("targets").EnumerateObject().Take(1)
                from package in target.Value.EnumerateObject()
                where package.Value.TryGetProperty("runtime", out _)
                from assembly in package.Value.GetProperty("runtime").EnumerateObject()
                from folder in assets.GetProperty("packageFolders").EnumerateObject()
                select Path.Combine(folder.Name, package.Name.ToLowerInvariant(), assembly.Name)];
        }
        catch (Exception error) when (error is IOException or JsonException or KeyNotFoundException or InvalidOperationException)
        {
            return [];
        }
    }

    /// <summary>Null for a file that is no assembly.</summary>
    private static List<string>? Dependencies(string file)
    {
        try
        {
            using var image = new PEReader(File.OpenRead(file));
            var metadata = image.GetMetadataReader();
            return [.. metadata.AssemblyReferences.Select(it => metadata.GetString(metadata.GetAssemblyReference(it).Name))];
        }
        catch (Exception error) when (error is BadImageFormatException or InvalidOperationException)
        {
            return null;
        }
    }
}
