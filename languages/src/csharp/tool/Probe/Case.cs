using System.Collections.Generic;
using System.Linq;
using System.Text.Json;

namespace Refactor.Probe;

/// <summary>Answers from outside, objects to build and calls to make, as in <c>probing/case.rs</c>.</summary>
internal sealed record Case(IReadOnlyList<Patch> Patches, IReadOnlyList<Call> Steps)
{
    /// <summary>Whether it uses one object in two places.</summary>
    public bool SharesObjects { get; private init; }

    public static Case From(JsonElement json) =>
        new(json.Each("patches", Patch.From), json.Each("steps", Call.From)) { SharesObjects = json.GetRawText().Contains("{\"same\":") };
}

internal sealed record Patch(string Seam, IReadOnlyList<Value> Answers)
{
    public static Patch From(JsonElement json) => new(json.Text("seam"), json.Each("answers", Value.From));
}

internal sealed record Call(string Entry, IReadOnlyList<(string Name, Value Value)> Args)
{
    public static Call From(JsonElement json) =>
        new(json.Text("entry"), json.Each("args", it => (it.Text("name"), Value.From(it.GetProperty("value")))));
}

/// <summary>A value as the lab sees it. Its type comes from the place where it stands.</summary>
internal abstract record Value
{
    /// <summary>Null, or a bool, long, double or string.</summary>
    public sealed record Plain(object? Content) : Value;
    public sealed record Items(IReadOnlyList<Value> All) : Value;
    public sealed record Map(IReadOnlyList<(Value Key, Value Item)> Entries) : Value;
    public sealed record New(Call Make, IReadOnlyList<Call> Then) : Value;
    public sealed record Stub(IReadOnlyList<(string Name, Value Value)> Members, IReadOnlyList<Value> Rows) : Value;
    public sealed record Returns(IReadOnlyList<Value> Answers) : Value;
    public sealed record Raise(string Class) : Value;
    public sealed record Named(string Id) : Value;
    public sealed record Same(int Index) : Value;

    public static Value From(JsonElement json) => json.ValueKind switch
    {
        JsonValueKind.Object => Tagged(json.EnumerateObject().First()),
        JsonValueKind.String => new Plain(json.GetString()),
        JsonValueKind.Number => json.TryGetInt64(out var whole) ? new Plain(whole) : new Plain(json.GetDouble()),
        JsonValueKind.Null => new Plain(null),
        _ => new Plain(json.GetBoolean()),
    };

    private static Value Tagged(JsonProperty tagged)
    {
        var json = tagged.Value;
        return tagged.Name switch
        {
            "map" => new Map(json.Each(pair => (From(pair[0]), From(pair[1])))),
            "new" => new New(Call.From(json.GetProperty("make")), json.Each("then", Call.From)),
            "stub" => new Stub(json.Each("members", pair => (pair[0].ToString(), From(pair[1]))), json.Each("rows", From)),
            "returns" => new Returns(json.Each(From)),
            "raise" => new Raise(json.ToString()),
            "named" => new Named(json.ToString()),
            "same" => new Same(json.GetInt32()),
            "special" => From(json[1]),
            _ => new Items(json.Each(From)),
        };
    }
}

internal static class JsonReading
{
    public static string Text(this JsonElement json, string name) => json.GetProperty(name).ToString();

    public static List<T> Each<T>(this JsonElement json, string name, System.Func<JsonElement, T> read) =>
        json.GetProperty(name).Each(read);

    public static List<T> Each<T>(this JsonElement json, System.Func<JsonElement, T> read) =>
        json.EnumerateArray().Select(read).ToList();
}
