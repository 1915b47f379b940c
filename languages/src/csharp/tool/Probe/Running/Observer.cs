using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using Characterisation;

namespace Refactor.Probe;

/// <summary>Turns what a run shows into facts. This one sees nothing, which is enough for the search.</summary>
internal class Observer
{
    public virtual void Before(Invocation call) { }

    /// <summary>The call gave a task or a lazy sequence, which is about to be read.</summary>
    public virtual void Deferred() { }

    public virtual void Returned(int number, Step step, Invocation call, object? result, Type type, bool isLast) { }

    public virtual void Threw(int number, Step step, Exception error, bool isDeliberate) { }

    public virtual void End(List<Fact> facts) { }
}

/// <summary>All that a caller could see, as a few long texts. The facts that are not notable hold what no caller sees.</summary>
internal sealed class StrictObserver : Observer
{
    /// <summary>As <c>Fact::HIDDEN</c> in the protocol.</summary>
    private const string Hidden = "hidden ";
    private const int MostMoments = 12;

    private readonly Outside outside;
    private readonly Statics statics;
    private readonly Subject subject;
    private readonly Builder builder;
    private readonly Code code;
    private readonly List<object> arguments = [];
    private readonly List<object> results = [];
    private readonly List<object> receivers = [];
    private readonly List<string> calls = [];
    private readonly List<string> topics = [];
    private readonly List<string> details = [];
    private readonly List<string> atCalls = [];
    private readonly Dictionary<object, string> lastCalls = new(ReferenceEqualityComparer.Instance);
    private readonly SortedSet<string> reads = new(StringComparer.Ordinal);
    private readonly List<(FieldInfo Field, string Before)> fields;
    private bool isDeferred;

    public StrictObserver(Subject subject, Outside outside, Statics statics, Builder builder, Seams seams, Code code)
    {
        (this.subject, this.outside, this.statics, this.builder, this.code) = (subject, outside, statics, builder, code);
        fields = statics.Fields.Where(IsSeen).Select(field => (field, Plain(Read(field)))).ToList();
        statics.AtFirst ??= statics.Fields.Where(it => !subject.IsTraced(it.DeclaringType!)).Select(field => (field, Inner(Read(field), []))).ToList();
        // A real object may say something else after each call.
        Stubs.OnRead = (stub, member) => _ = !seams.IsAside && lastCalls.TryGetValue(stub, out var last) && reads.Add($"{member} after {last}");
        outside.Listener = (owner, member, values) =>
        {
            if (seams.IsAside) return;
            var name = owner is Seam seam ? seam.Name : $"#{Picture.IndexOf(builder.StandIns, owner) + 1}.{member}";
            seams.IsAside = true;
            var shown = Hooks.Unseen(() => string.Join(", ", values.Select(Seen)));
            // A store saves the objects that it gave out, and a handler may look at the object that calls it.
            var inSight = builder.Changeable.Select(it => it.Value).Concat(arguments).Concat(owner is string ? receivers : []).Where(it => it is not (IStub or Delegate));
            if (atCalls.Count < MostMoments) atCalls.Add(Hooks.Unseen(() => $"[{string.Join(", ", inSight.Select(Plain))}]"));
            if (owner is IStub) lastCalls[owner] = member;
            if (owner is Seam) details.AddRange(values.Prepend(seams.Receiver).Select(seams.NumberOfFake).Where(it => it >= 0).Select(it => $"fake={it}"));
            seams.IsAside = false;
            calls.Add($"{name}({shown}){(outside.Output.Length > 0 ? $" after {outside.Output.Length} characters of output" : "")}");
            // Libraries have many ways to say the same thing, and no stub knows which are alike.
            var gist = owner is Seam { Topic: not "" and var topic } ? $"{topic} {string.Join(' ', values.OfType<string>())}" : calls[^1];
            if (!topics.Contains(gist) || gist == calls[^1]) topics.Add(gist);
        };
    }

    public override void Before(Invocation call)
    {
        isDeferred = false;
        arguments.AddRange(call.Values.OfType<object>().Where(it => it is not (string or ValueType or Missing) && Picture.IndexOf(arguments, it) < 0));
    }

    public override void Deferred() => isDeferred = true;

    public override void Returned(int number, Step step, Invocation call, object? result, Type type, bool isLast)
    {
        var isReceiver = call.Entry.Style == Style.Constructor;
        var outputs = call.Entry.Parameters.Where(it => it.Info?.ParameterType.IsByRef == true).Select(it => $", with {Seen(call.Values[it.Info!.Position])} passed back");
        var shown = isReceiver || type == typeof(void) ? "returns" : receivers.Exists(it => it == result) ? "returns its receiver" : $"returns {Seen(result)}";
        step.Facts.Add(new Fact($"call {number}", shown + string.Concat(outputs), true));
        if (isReceiver && result is not null) receivers.Add(result);
        if (isReceiver || receivers.Exists(it => it == result)) return;
        step.Facts.Add(new Fact($"{Hidden}side of result {number}", $"{(call.WasLazy ? "lazy " : "")}{Inner(result, results)}", false));
        if (result is not (null or string or ValueType)) results.Add(result);
    }

    public override void Threw(int number, Step step, Exception error, bool isDeliberate)
    {
        var cause = error.InnerException is { } inner ? $" from {inner.GetType().Name}" : "";
        var words = isDeliberate ? $"({Code.Text(error.Message)}){cause}{(Il.IsOwn(error.GetType()) ? $" {Seen(error)}" : "")}" : "";
        step.Facts.Add(new Fact($"call {number}", $"throws {error.GetType().Name}{words}{(isDeferred && isDeliberate ? " once its result is read" : "")}", true));
        step.Facts.Add(new Fact($"{Hidden}time at which call {number} throws", isDeferred ? "once its result is read" : "at once", false));
    }

    public override void End(List<Fact> facts)
    {
        void Add(string label, IEnumerable<string> parts, bool isSeen = true) => facts.Add(new Fact(label, $"[{string.Join(", ", parts)}]", isSeen));
        Add("outside calls", calls);
        Add("gist of outside calls", topics, false);
        facts.Add(new Fact("output", Code.Text(outside.Output.ToString()), true));
        Add("error output", outside.PrintedErrors.Select(Code.Text));
        Add("arguments afterwards", arguments.Select(Seen));
        Add("answers afterwards", builder.Changeable.Select(it => Seen(it.Value)));
        Add("state afterwards", receivers.Select(Seen));
        Add("results afterwards", results.Select(Seen));
        Add("static state afterwards", Changed(fields, Plain));
        void Hide(string label, IEnumerable<string> parts) => Add(Hidden + label, parts, false);
        Hide("details of values", details);
        Hide("side of the arguments", arguments.Concat(builder.Changeable.Select(it => it.Value)).Select(it => Inner(it, [])));
        Hide("state of other classes", Changed(statics.AtFirst!, it => Inner(it, [])));
        Hide("state at each outside call", atCalls);
        Hide("reads of stubs", reads);
        Hide("references to arguments", Kept());
        var own = receivers.SelectMany(it => Picture.Fields(it.GetType()), (it, field) => (Field: field, Value: field.GetValue(it)))
            .Concat(statics.Fields.Where(it => subject.IsTraced(it.DeclaringType!)).Select(field => (Field: field, Value: Read(field))));
        foreach (var field in own.GroupBy(it => $"{Catalogue.Short(it.Field.FieldType)} {it.Field.DeclaringType!.Name}.{Name(it.Field)}").OrderBy(it => it.Key, StringComparer.Ordinal))
            Hide($"field {field.Key}", field.Select(it => $"{(it.Field is { IsStatic: true, IsInitOnly: false } ? "static " : "")}{Inner(it.Value, [])}").Distinct());
    }

    /// <summary>Which classes are compiled, and in what order, differs between versions.</summary>
    private IEnumerable<string> Changed(List<(FieldInfo Field, string Before)> known, Func<object?, string> show) =>
        known.Select(it => (it.Field, it.Before, After: show(Read(it.Field)))).Where(it => it.After != it.Before)
            .Select(it => $"{Name(it.Field)}={it.After}").Order(StringComparer.Ordinal);

    /// <summary>The caller's collections that an object holds on to, and in which it would see later changes.</summary>
    private IEnumerable<string> Kept()
    {
        var held = receivers.ToList();
        for (var next = 0; next < held.Count && next < Picture.MostItems; next++)
        {
            var type = held[next].GetType();
            if (held[next] is IStub || !Il.IsOwn(type) && !Picture.IsLazy(held[next]) && !type.Name.StartsWith("ReadOnly")) continue;
            var parts = Picture.Fields(type).Select(it => it.GetValue(held[next])).OfType<object>();
            held.AddRange(parts.Where(it => it is not (string or ValueType) && Picture.IndexOf(held, it) < 0).ToList());
        }
        return arguments.Where(it => it is System.Collections.IEnumerable && Picture.IndexOf(held, it) >= 0).Select(it => $"#{Picture.IndexOf(arguments, it) + 1}");
    }

    private static string Name(FieldInfo field) => field.Name.TrimStart('<').Split('>')[0];

    private static bool IsSeen(FieldInfo field) =>
        field.IsPublic || field.Name.StartsWith('<') && field.DeclaringType!.GetProperty(Name(field)) is not null;

    private object? Read(FieldInfo field) => statics.Failing.ContainsKey(field.DeclaringType!) ? null : field.GetValue(null);

    private string Seen(object? value) => new Picture(code, arguments, false, details).Of(value);

    private string Plain(object? value) => new Picture(code, arguments, false).Of(value);

    private string Inner(object? value, List<object> known) => new Picture(code, known, true).Of(value);
}
