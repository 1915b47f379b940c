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

    public virtual void Returned(int number, Step step, Invocation call, object? result, Type type, bool isLast) { }

    public virtual void Threw(int number, Step step, Exception error, bool isDeliberate) { }

    public virtual void End(List<Fact> facts) { }
}

/// <summary>All that a caller could see, as a few long texts. The facts that are not notable hold what no caller sees.</summary>
internal sealed class StrictObserver : Observer
{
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
    private readonly List<(FieldInfo Field, string Before)> fields;

    public StrictObserver(Subject subject, Outside outside, Statics statics, Builder builder, Seams seams, Code code)
    {
        (this.subject, this.outside, this.statics, this.builder, this.code) = (subject, outside, statics, builder, code);
        fields = statics.Fields.Where(IsSeen).Select(field => (field, Seen(Read(field)))).ToList();
        outside.Listener = (owner, member, values) =>
        {
            if (seams.IsAside) return;
            var name = owner is Seam seam ? seam.Name : $"#{Picture.IndexOf(builder.StandIns, owner) + 1}.{member}";
            seams.IsAside = true;
            var shown = Hooks.Unseen(() => string.Join(", ", values.Select(Seen)));
            seams.IsAside = false;
            calls.Add($"{name}({shown}){(outside.Output.Length > 0 ? $" after {outside.Output.Length} characters of output" : "")}");
            // Libraries have many ways to say the same thing, and no stub knows which are alike.
            var gist = owner is Seam { Topic: not "" and var topic } ? $"{topic} {string.Join(' ', values.OfType<string>())}" : calls[^1];
            if (!topics.Contains(gist) || gist == calls[^1]) topics.Add(gist);
        };
    }

    public override void Before(Invocation call) =>
        arguments.AddRange(call.Values.OfType<object>().Where(it => it is not (string or ValueType or Missing) && Picture.IndexOf(arguments, it) < 0));

    public override void Returned(int number, Step step, Invocation call, object? result, Type type, bool isLast)
    {
        var isReceiver = call.Entry.Style == Style.Constructor;
        var outputs = call.Entry.Parameters.Where(it => it.Info?.ParameterType.IsByRef == true).Select(it => $", with {Seen(call.Values[it.Info!.Position])} passed back");
        var shown = isReceiver || type == typeof(void) ? "returns" : receivers.Exists(it => it == result) ? "returns its receiver" : $"returns {Seen(result)}";
        step.Facts.Add(new Fact($"call {number}", shown + string.Concat(outputs), true));
        if (isReceiver && result is not null) receivers.Add(result);
        if (isReceiver || receivers.Exists(it => it == result)) return;
        step.Facts.Add(new Fact($"inside result {number}", $"{(call.WasLazy ? "lazy " : "")}{Inner(result, results)}", false));
        if (result is not (null or string or ValueType)) results.Add(result);
    }

    public override void Threw(int number, Step step, Exception error, bool isDeliberate)
    {
        var cause = error.InnerException is { } inner ? $" from {inner.GetType().Name}" : "";
        var details = isDeliberate ? $"({Code.Text(error.Message)}){cause}{(Il.IsOwn(error.GetType()) ? $" {Seen(error)}" : "")}" : "";
        step.Facts.Add(new Fact($"call {number}", $"throws {error.GetType().Name}{details}", true));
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
        var changed = fields.Select(it => (it.Field, it.Before, After: Seen(Read(it.Field)))).Where(it => it.After != it.Before);
        Add("static state afterwards", changed.Select(it => $"{it.Field.Name.TrimStart('<').Split('>')[0]}={it.After}"));
        Add("inside arguments", arguments.Concat(builder.Changeable.Select(it => it.Value)).Select(it => Inner(it, [])), false);
        var hidden = statics.Fields.Where(it => !subject.IsTraced(it.DeclaringType!)).Select(it => Inner(Read(it), []));
        Add("inside other classes", hidden, false);
    }

    private static bool IsSeen(FieldInfo field) =>
        field.IsPublic || field.Name.StartsWith('<') && field.DeclaringType!.GetProperty(field.Name[1..].Split('>')[0]) is not null;

    private object? Read(FieldInfo field) => statics.Failing.ContainsKey(field.DeclaringType!) ? null : field.GetValue(null);

    private string Seen(object? value) => new Picture(code, arguments, false).Of(value);

    private string Inner(object? value, List<object> known) => new Picture(code, known, true).Of(value);
}
