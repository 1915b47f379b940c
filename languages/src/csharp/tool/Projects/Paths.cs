using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;
using System.Text.RegularExpressions;

namespace Refactor.Projects;

/// <summary>Files as a project from Windows names and stores them.</summary>
internal static class Paths
{
    public static string Folder(string path) => Path.GetDirectoryName(path) ?? path;

    public static string Relative(string root, string path) => Path.GetRelativePath(root, path).Replace('\\', '/');

    public static IEnumerable<string> Upwards(string folder)
    {
        for (var next = folder; next != null; next = Path.GetDirectoryName(next))
        {
            yield return next;
        }
    }

    /// <summary>The full path, whatever its slashes and the case of its letters.</summary>
    public static string Resolve(string folder, string path)
    {
        var full = Path.GetFullPath(Uri.UnescapeDataString(path.Trim()).Replace('\\', '/'), folder);
        if (Path.Exists(full) || Path.GetDirectoryName(full) is not { } parent)
        {
            return full;
        }
        parent = Resolve(folder, parent.Replace("%", "%25"));
        var wanted = Path.Combine(parent, Path.GetFileName(full));
        var entries = Directory.Exists(parent) ? Directory.EnumerateFileSystemEntries(parent) : [];
        return entries.FirstOrDefault(it => it.Equals(wanted, StringComparison.OrdinalIgnoreCase)) ?? wanted;
    }

    /// <summary>The files under a folder, without build output, packages and what is hidden.</summary>
    public static IEnumerable<string> Under(string folder, string pattern)
    {
        var options = new EnumerationOptions { AttributesToSkip = FileAttributes.Hidden };
        var inner = Directory.EnumerateDirectories(folder, "*", options).Where(it =>
            Path.GetFileName(it) is not ("bin" or "obj" or "node_modules") && new DirectoryInfo(it).LinkTarget == null);
        return Directory.EnumerateFiles(folder, pattern, options).Order(StringComparer.Ordinal)
            .Concat(inner.Order(StringComparer.Ordinal).SelectMany(it => Under(it, pattern)));
    }

    /// <summary>The sources that a list of paths and wildcards stands for.</summary>
    public static IEnumerable<string> Matching(string folder, string patterns) =>
        patterns.Split(';', StringSplitOptions.RemoveEmptyEntries | StringSplitOptions.TrimEntries).SelectMany(pattern =>
        {
            var full = Resolve(folder, pattern).Replace('\\', '/');
            if (full.IndexOfAny(['*', '?']) is not (>= 0 and var wild))
            {
                return [Path.GetFullPath(full)];
            }
            var start = full[..(full.LastIndexOf('/', wild) + 1)];
            var shape = Regex.Escape(full).Replace(@"\*\*/", "(.*/)?").Replace(@"\*\*", ".*")
                .Replace(@"\*", "[^/]*").Replace(@"\?", "[^/]");
            var files = Directory.Exists(start) ? Under(start, "*.cs") : [];
            return files.Where(it => Regex.IsMatch(it.Replace('\\', '/'), $"^{shape}$", RegexOptions.IgnoreCase));
        });

    /// <summary>As the compiler reads it: by its byte order mark, else as UTF-8, else in the chosen code page, if any.</summary>
    public static string Read(string path)
    {
        try
        {
            return File.ReadAllText(path, new UTF8Encoding(false, throwOnInvalidBytes: true));
        }
        catch (DecoderFallbackException)
        {
            var chosen = CodePagesEncodingProvider.Instance.GetEncoding(Environment.GetEnvironmentVariable("REFACTOR_ENCODING") ?? "");
            return File.ReadAllText(path, chosen ?? Encoding.UTF8);
        }
    }
}
