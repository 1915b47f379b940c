using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;
using System.Text.Json;
using System.Text.Json.Serialization;

namespace Refactor.Analysis;

/// <summary>Answers the engine's questions, a line of JSON each. It binds the user's code and never runs any.</summary>
internal static class Server
{
    /// <summary>Long chains of operators and of <c>else if</c> are bound by recursion.</summary>
    private const int StackSize = 256 << 20;

    private static readonly JsonSerializerOptions Json = new()
    {
        PropertyNamingPolicy = JsonNamingPolicy.SnakeCaseLower,
        Converters = { new JsonStringEnumConverter(JsonNamingPolicy.SnakeCaseLower) },
    };

    public static int Run(string[] _)
    {
        var thread = new System.Threading.Thread(Serve, StackSize);
        thread.Start();
        thread.Join();
        return 0;
    }

    private static void Serve()
    {
        var utf8 = new UTF8Encoding(false);
        using var input = new StreamReader(Console.OpenStandardInput(), utf8);
        using var output = new StreamWriter(Console.OpenStandardOutput(), utf8) { AutoFlush = true };
        var texts = new Dictionary<string, string>();
        Snapshot? snapshot = null;
        while (input.ReadLine() is { } line)
        {
            object answer;
            try
            {
                using var document = JsonDocument.Parse(line);
                var request = document.RootElement;
                var changed = request.GetProperty("texts").EnumerateObject().ToDictionary(it => it.Name, it => $"{it.Value}");
                // One that cannot be brought up to date is loaded again for the next question.
                (var earlier, snapshot) = (snapshot, null);
                if (request.GetProperty("afresh").GetBoolean())
                    (texts, earlier) = (new(), null);
                foreach (var (path, text) in changed)
                    texts[path] = text;
                snapshot = earlier?.With(changed) ?? Snapshot.Load($"{request.GetProperty("root")}", texts, $"{request.GetProperty("support")}");
                answer = new { Facts = Answer(snapshot, request.GetProperty("question")) };
            }
            catch (Obstacle obstacle)
            {
                answer = new { Obstacle = obstacle.Finding };
            }
            catch (Exception fault)
            {
                answer = new { Fault = fault.Message };
            }
            output.WriteLine(JsonSerializer.Serialize(answer, Json));
        }
    }

    private static object Answer(Snapshot snapshot, JsonElement question)
    {
        string Text(string key) => $"{question.GetProperty(key)}";
        if (Text("kind") == "compare")
        {
            var files = question.GetProperty("edits").EnumerateObject();
            return new Comparison(snapshot, files.ToDictionary(it => it.Name, it => Edits(snapshot, it))).Findings().Take(1).ToList();
        }
        var tree = snapshot.Tree(Text("path"));
        int At() => tree.Position(question.GetProperty("at").GetInt32());
        return Text("kind") switch
        {
            "symbol" => new Naming(snapshot, tree.GetRoot().FindToken(At(), findInsideTrivia: true), Text("name")).Facts(),
            "statements" => new Statements(snapshot, tree, tree.SpanOf(question.GetProperty("span"))).Facts(Text("name")),
            "conditions" => new Conditions(snapshot, tree, tree.SpanOf(question.GetProperty("span"))).Facts(),
            "dependency" => new Dependency(snapshot, tree.GetRoot().FindToken(At())).Facts(Text("name")),
            "collaborator" => new Collaborator(snapshot, tree.GetRoot().FindToken(At())).Facts(Text("name")),
            var other => throw new InvalidOperationException($"there is no question `{other}`"),
        };
    }

    private static Edits Edits(Snapshot snapshot, JsonProperty file) => new(
        file.Value.EnumerateArray().Select(edit => (snapshot.Tree(file.Name).SpanOf(edit[0]), $"{edit[1]}")).ToList());
}
