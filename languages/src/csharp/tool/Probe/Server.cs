using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Security.Cryptography;
using System.Text;
using System.Text.Json;
using System.Threading;
using Characterisation;

namespace Refactor.Probe;

/// <summary>Speaks the protocol of <c>probing/mod.rs</c>: one JSON request a line, one reply a line.</summary>
internal sealed class Server
{
    private const int StackSize = 8 << 20;
    private const int FuelToSpell = 2_000_000;

    private static readonly JsonSerializerOptions Json = new() { PropertyNamingPolicy = JsonNamingPolicy.SnakeCaseLower };

    private Bench? bench;
    private object? opened;

    private Bench Bench => bench ?? throw new InvalidOperationException("No subject is open.");

    public static int Run(string[] args)
    {
        CultureInfo.DefaultThreadCurrentCulture = CultureInfo.DefaultThreadCurrentUICulture = CultureInfo.InvariantCulture;
        var thread = new Thread(new Server().Serve, StackSize);
        thread.Start();
        thread.Join();
        Environment.Exit(0);
        return 0;
    }

    private void Serve()
    {
        using var requests = new StreamReader(Console.OpenStandardInput(), Encoding.UTF8, false, 1 << 16);
        using var output = Console.OpenStandardOutput();
        Console.SetIn(TextReader.Null);
        Console.SetOut(TextWriter.Null);
        SynchronizationContext.SetSynchronizationContext(new AtOnce());
        var reply = new MemoryStream();
        while (requests.ReadLine() is { } line)
        {
            using var document = JsonDocument.Parse(line, new JsonDocumentOptions { MaxDepth = 512 });
            reply.SetLength(0);
            using (var writer = new Utf8JsonWriter(reply)) Answer(document.RootElement.EnumerateObject().First(), writer);
            reply.WriteByte((byte)'\n');
            reply.WriteTo(output);
        }
    }

    private void Answer(JsonProperty request, Utf8JsonWriter writer)
    {
        var body = request.Value;
        switch (request.Name)
        {
            case "open":
                JsonSerializer.Serialize(writer, opened ??= Open(body), Json);
                break;
            case "run":
                var mutant = body.GetProperty("mutant") is { ValueKind: JsonValueKind.Number } number ? number.GetInt32() : -1;
                var (fuel, view) = (body.GetProperty("fuel").GetInt32(), body.GetProperty("view").GetString());
                Report(new Run(Bench, Case.From(body.GetProperty("case")), fuel, view, mutant, body.GetProperty("operands").GetBoolean()), writer);
                break;
            case "spell":
                writer.WriteStringValue(Tests.Writer.Spell(new Run(Bench, Case.From(body.GetProperty("case")), FuelToSpell, "strict", -1, false).Complete()));
                break;
            default:
                Tests.Writer.Write(body, given => new Run(Bench, given, body.GetProperty("fuel").GetInt32(), "tested", -1, false).Complete()).WriteTo(writer);
                break;
        }
    }

    private object Open(JsonElement request)
    {
        var (path, own) = (request.Text("path"), request.Each("own", it => it.ToString()));
        var digest = SHA256.HashData(Encoding.UTF8.GetBytes(string.Join('\n', [Directory.GetCurrentDirectory(), path, .. own])));
        var kept = Path.Combine(Path.GetTempPath(), $"probe-{Convert.ToHexString(digest)}.json");
        try
        {
            if (request.GetProperty("examples").ValueKind == JsonValueKind.Null && File.Exists(kept))
            {
                Load(JsonSerializer.Deserialize<Built>(File.ReadAllBytes(kept))!);
                return new { };
            }
            return Describe(path, own, kept);
        }
        catch (Exception error)
        {
            return new { Failure = error is Unopenable or InvalidDataException ? error.Message.TrimEnd('.') : $"the probe fails with {error}", Fault = error is Unopenable { IsOurs: false } ? "compiling" : "probe" };
        }
    }

    private object Describe(string path, List<string> traced, string kept)
    {
        var build = new Build(path, traced);
        File.WriteAllBytes(kept, JsonSerializer.SerializeToUtf8Bytes(build.Built));
        Load(build.Built);
        // A declaration has no code to run, so it counts as soon as it is compiled.
        var broken = Bench.Statics.Failing.Keys.Select(Catalogue.Dotted).ToList();
        bool IsDeclared(Site site) => site is { AtImport: true, Kind: "statement", IsCut: false } && !broken.Exists(type => $"{site.Function}.".StartsWith($"{type}."));
        var hits = build.Built.Sites.Select((site, index) => new[] { index, IsDeclared(site) ? 1 : Hooks.Hits[index] }).Where(it => it[1] > 0).ToList();
        var description = new Describer(Bench.Subject, Bench.Catalogue, build.Flows()).Describe(Bench.Seams, build.Mutants);
        return new { Hits = hits, Description = description, build.Substituted, build.LeftOut };
    }

    private void Load(Built built)
    {
        var subject = new Subject(built);
        bench = new Bench(subject, new Catalogue(subject), new Seams(subject) { IsAside = true }, new Statics(subject));
        Hooks.Prepare(built.Sites.Count);
        using var outside = new Outside();
        bench.Statics.Reset(bench.Seams, isFirst: true);
    }

    private static object? Operand(object value) => value is DateTime moment
        ? new { special = new[] { "date_time", moment.ToString("s", CultureInfo.InvariantCulture) } }
        : Headers.Plain(value);

    private void Report(Run run, Utf8JsonWriter writer)
    {
        writer.WriteStartObject();
        writer.WritePropertyName("end");
        JsonSerializer.Serialize(writer, run.End, Json);
        writer.WriteNumber("steps", run.Transcript.Steps.Count);
        writer.WriteNumber("ticks", run.Ticks);
        writer.WriteNumber("imports", 0);
        writer.WriteStartArray("hits");
        var hits = Hooks.Hits;
        for (var site = 0; site < hits.Length; site++)
        {
            if (hits[site] == 0) continue;
            writer.WriteStartArray();
            writer.WriteNumberValue(site);
            writer.WriteNumberValue(hits[site]);
            writer.WriteEndArray();
        }
        writer.WriteEndArray();
        writer.WriteStartArray("facts");
        foreach (var fact in run.Transcript.Steps.SelectMany(step => step.Facts).Concat(run.Transcript.Closing))
        {
            writer.WriteStartObject();
            writer.WriteString("label", fact.Label);
            writer.WriteString("value", fact.Value);
            writer.WriteBoolean("notable", fact.Notable);
            writer.WriteEndObject();
        }
        writer.WriteEndArray();
        writer.WriteStartArray("asked");
        foreach (var seam in Bench.Seams.Asked) writer.WriteStringValue(seam);
        writer.WriteEndArray();
        writer.WriteStartArray("operands");
        foreach (var pair in Hooks.Operands?.Select(it => new[] { Operand(it.Item1), Operand(it.Item2) }).Where(it => !it.Contains(null)) ?? [])
        {
            // The lab tells a fraction from a whole number by its point.
            writer.WriteRawValue($"[{string.Join(',', pair.Select(it => it is double number ? new Code(null).Literal(number) : JsonSerializer.Serialize(it)))}]");
        }
        writer.WriteEndArray();
        writer.WriteEndObject();
    }
}
