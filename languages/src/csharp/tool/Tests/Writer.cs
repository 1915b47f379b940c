using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.Json;
using System.Text.Json.Nodes;
using Refactor.Probe;

namespace Refactor.Tests;

/// <summary>Answers the probe's requests for code: a case by itself, and a file of tests.</summary>
internal static class Writer
{
    /// <summary>The first line of a written file. The path of the tested source follows.</summary>
    public const string Heading = "// Characterisation tests of ";

    public static string Spell(Transcript transcript)
    {
        var steps = transcript.Steps.SelectMany(step => step.Setup.Append(step.IsReceiver || step != transcript.Steps[^1] ? Draft.Statement(step, step.IsReceiver) : $"{step.Code};"));
        return string.Join('\n', transcript.Opening.Concat(steps)).TrimEnd(';');
    }

    public static JsonNode Write(JsonElement request, Func<Case, Transcript> run)
    {
        var framework = Framework.ByName[request.Text("framework")];
        var drafts = request.Each("tests", it => new Draft(it, run(Case.From(it.GetProperty("case"))), framework));
        var (tests, functions) = (new List<(string Name, Draft Draft, List<string> Lines)>(), new JsonArray());
        foreach (var draft in drafts)
        {
            var lines = draft.ChecksSomething ? draft.Lines() : null;
            var name = lines == null ? null : tests.Find(it => it.Lines.SequenceEqual(lines)).Name;
            if (lines != null && name == null)
            {
                var names = Enumerable.Range(1, drafts.Count).Select(copy => copy == 1 ? draft.Name : $"{draft.Name}_{copy}");
                name = names.First(free => tests.TrueForAll(it => it.Name != free));
                tests.Add((name, draft, lines));
            }
            functions.Add(name);
        }
        var used = tests.ConvertAll(it => it.Draft.Transcript);
        IEnumerable<string>[] members =
        [
            framework.Fixture,
            .. tests.Select(it => Block([$"[{framework.TestAttribute}]", $"public void {it.Name}()"], it.Lines)),
            tests.Exists(it => it.Draft.Throws) ? framework.ThrowsHelper : [],
            .. used.SelectMany(it => it.Stubs).DistinctBy(it => it.Key).Select(it => it.Value),
        ];
        var usings = used.SelectMany(it => it.Usings).Union(["System", framework.Namespace])
            .OrderBy(it => it.Split('.')[0] != "System").ThenBy(it => it, StringComparer.Ordinal);
        var title = Draft.Joined(System.IO.Path.GetFileNameWithoutExtension(request.Text("file")));
        var heading = $"public class {(char.IsDigit(title[0]) ? "_" : "")}{title}{framework.Bases}";
        var body = members.Where(it => it.Any()).SelectMany(it => it.Prepend("")).Skip(1);
        string[] file =
        [
            Heading + request.Text("subject").ReplaceLineEndings(" "),
            "// They record what it does today, right or wrong.",
            "",
            .. usings.Select(it => $"using {it};"),
            "",
            .. Block(["namespace Characterisation"], Block([$"[{framework.ClassAttribute}]", heading], body)),
            "",
        ];
        return new JsonObject { ["text"] = string.Join('\n', file), ["needs_support"] = true, ["functions"] = functions };
    }

    private static string[] Block(string[] heading, IEnumerable<string> lines) =>
        [.. heading, "{", .. lines.SelectMany(it => it.Split('\n')).Select(it => it == "" ? "" : "    " + it), "}"];
}
