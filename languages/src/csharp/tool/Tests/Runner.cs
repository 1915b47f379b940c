using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Runtime.Loader;
using System.Text.RegularExpressions;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Refactor.Projects;

namespace Refactor.Tests;

/// <summary>Compiles test files with the code that they test, and runs them. It needs no package and no test host.</summary>
internal static class Runner
{
    private const int MostErrors = 10;

    /// <summary>Where Debian and Ubuntu put NUnit.</summary>
    private const string SystemNUnit = "/usr/lib/cli/nunit.framework-2.6.3/nunit.framework.dll";

    public static int Run(string[] paths)
    {
        var (report, tally) = (Console.Out, new Tally());
        try
        {
            // Files that test the same source share a compilation.
            foreach (var files in paths.Where(HoldsTests).GroupBy(Subject))
            {
                foreach (var test in Fixtures([.. files], files.Key, report).SelectMany(TestMethod.In))
                {
                    tally.Run(test, report);
                }
            }
        }
        catch (Exception error) when (error is InvalidDataException or IOException)
        {
            report.WriteLine(error.Message);
            return 1;
        }
        report.WriteLine($"\nC# tests: {tally.Passed} passed, {tally.Failed} failed, {tally.Skipped} skipped");
        // A thread that the code has left running must not hold up the end.
        Environment.Exit(tally.Failed == 0 ? 0 : 1);
        return 0;
    }

    /// <summary>Any other file is compiled with the tests that need it.</summary>
    private static bool HoldsTests(string path) => Regex.IsMatch(File.ReadAllText(path), @"\[\s*([\w.]*Test|Fact|Theory)");

    /// <summary>The source that a written file names, so that it is compiled as it was when it was pinned.</summary>
    private static string? Subject(string path) =>
        File.ReadLines(path).FirstOrDefault() is { } line && line.StartsWith(Writer.Heading, StringComparison.Ordinal)
        && line[Writer.Heading.Length..] is var subject && File.Exists(subject) ? subject : null;

    private static List<Type> Fixtures(string[] files, string? subject, TextWriter report)
    {
        var gathered = WithFrameworks(Loader.Gather(".", subject == null ? files : [.. files, subject], _ => null), report);
        var loaded = Loader.Mend(gathered, tree => !files.Contains(tree.FilePath));
        using var image = new MemoryStream();
        var errors = loaded.Compilation.Emit(image, manifestResources: Resources.Of(loaded.Compilation)).Diagnostics
            .Where(it => it.Severity == DiagnosticSeverity.Error).ToList();
        if (errors.Count > 0)
        {
            throw new InvalidDataException($"The tests do not compile:\n{string.Join('\n', errors.Take(MostErrors))}");
        }
        var context = new AssemblyLoadContext("tests");
        context.Resolving += (_, name) => loaded.Libraries.Where(it => Path.GetFileNameWithoutExtension(it) == name.Name)
            .Select(context.LoadFromAssemblyPath).FirstOrDefault();
        image.Position = 0;
        var own = loaded.Compilation.SyntaxTrees.Where(it => files.Contains(it.FilePath)).SelectMany(Needs.Declarations)
            .OfType<ClassDeclarationSyntax>().Select(it => it.Identifier.ValueText).ToHashSet();
        return [.. context.LoadFromStream(image).GetTypes().Where(it => own.Contains(it.Name))];
    }

    /// <summary>The project's own framework, else the system's, else a stand-in.</summary>
    private static Gathered WithFrameworks(Gathered gathered, TextWriter report)
    {
        var standIns = Substitute.For(gathered.Compilation, Framework.ByName.Values.Select(it => it.StandIn));
        if (File.Exists(SystemNUnit) && standIns.Remove(Framework.ByName["nunit"].Namespace))
        {
            gathered = gathered with
            {
                Compilation = gathered.Compilation.AddReferences(MetadataReference.CreateFromFile(SystemNUnit)),
                Libraries = [.. gathered.Libraries, SystemNUnit],
            };
        }
        foreach (var name in standIns.Keys)
        {
            report.WriteLine($"{name} is not restored, so a stand-in takes its place.");
        }
        IEnumerable<SyntaxTree> trees = standIns.Count == 0 ? [] : standIns.Values.Append(Substitute.Embedded("Checks"));
        return gathered with { Compilation = gathered.Compilation.AddSyntaxTrees(trees) };
    }

    private sealed class Tally
    {
        public int Passed { get; private set; }

        public int Failed { get; private set; }

        public int Skipped { get; private set; }

        public void Run(TestMethod test, TextWriter report)
        {
            Skipped += test.Rows.Count == 0 ? 1 : 0;
            foreach (var why in test.Rows.Select(row => Failure(test, row)))
            {
                if (why == null)
                {
                    Passed++;
                    continue;
                }
                Failed++;
                report.WriteLine($"\nFailed test {test.Name}\n    {why.Trim().ReplaceLineEndings("\n    ")}");
            }
        }

        private static string? Failure(TestMethod test, object?[] row)
        {
            string? why = null;
            try
            {
                test.Run(row);
            }
            catch (Exception error)
            {
                why = $"{error.GetType().Name}: {error.Message}";
            }
            return Lack.Take() is { } what ? $"It needs {what}, which is not to be had here." : why;
        }
    }
}
