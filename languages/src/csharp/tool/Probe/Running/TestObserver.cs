using System;
using System.Collections;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;
using Characterisation;

namespace Refactor.Probe;

/// <summary>What a written test can assert: plain values, each with the code that reads it.</summary>
internal sealed class TestObserver(Outside outside, Builder builder, Seams seams, Statics statics, Code code, HashSet<Type> usedStatics) : Observer
{
    private const int Deepest = 4;
    private const int MostFacts = 48;
    private const int MostItems = 60;

    private readonly List<(string Name, object Value, HashSet<(string, string)> Before)> watched = [];
    private readonly HashSet<object> inResults = new(ReferenceEqualityComparer.Instance);
    private readonly Dictionary<System.Reflection.FieldInfo, string> staticsBefore = statics.Fields
        .Where(it => it.IsPublic && it.DeclaringType!.IsVisible && !statics.Failing.ContainsKey(it.DeclaringType))
        .ToDictionary(it => it, it => new Picture(new Code(null), [], false).Of(it.GetValue(null)));

    private bool isInResult;

    public override void Before(Invocation call)
    {
        foreach (var answer in builder.Changeable) Watch(answer.Code, answer.Value, isNews: false);
        foreach (var (at, name) in call.Variables)
            if (call.Entry.Parameters[at].Info?.ParameterType.IsByRef != true) Watch(name, call.Values[at], isNews: false);
    }

    public override void Returned(int number, Step step, Invocation call, object? result, Type type, bool isLast)
    {
        step.Facts.Add(new Fact($"call {number}", "returns", true));
        isInResult = isLast && !step.IsReceiver;
        if (step.IsReceiver) Watch(step.Variable!, result, isNews: isLast);
        else if (step.Variable is { } name) step.Facts.AddRange(Of(name, type, result).Select(fact => fact with { Notable = isLast && fact.Notable }));
        foreach (var (at, name) in call.Variables.Where(it => call.Entry.Parameters[it.At].Info?.ParameterType.IsByRef == true))
            step.Facts.AddRange(Of(name, call.Entry.Parameters[at].Type, call.Values[at]));
    }

    public override void Threw(int number, Step step, Exception error, bool isDeliberate)
    {
        step.Facts.Add(new Fact($"call {number}", $"throws {error.GetType()}", true));
        // The runtime's own wording differs from version to version.
        var isOwnText = isDeliberate && error is not (ArgumentException or ObjectDisposedException) && !error.Message.Contains($"'{error.GetType()}'")
            && (Il.IsOwn(error.GetType()) || error.GetType().GetConstructor([])?.Invoke(null) is not Exception bare || bare.Message != error.Message);
        if (isOwnText) step.Facts.AddRange(Of($"{step.Variable}.Message", typeof(string), error.Message));
    }

    public override void End(List<Fact> facts)
    {
        isInResult = false;
        var (printed, errors, calls) = (outside.Printed, outside.PrintedErrors, outside.Calls);
        foreach (var (name, value, before) in watched.ToList())
            facts.AddRange(Of(name, value.GetType(), value, isRoot: true).Select(fact => fact with { Notable = fact.Notable && !before.Contains((fact.Label, fact.Value)) }));
        foreach (var (field, before) in staticsBefore.Where(it => usedStatics.Contains(it.Key.DeclaringType!)))
        {
            var isChanged = new Picture(new Code(null), [], false).Of(field.GetValue(null)) != before;
            facts.AddRange(Of($"{code.Type(field.DeclaringType!)}.{Code.Name(field.Name)}", field.FieldType, field.GetValue(null)).Select(fact => fact with { Notable = isChanged }));
        }
        facts.Add(Lines("outside.Printed", printed, Code.Text));
        facts.Add(Lines("outside.PrintedErrors", errors, Code.Text));
        facts.Add(Lines("outside.Calls", calls, Call));
    }

    private void Watch(string name, object? value, bool isNews)
    {
        if (value is null or string or IStub or Delegate || watched.Exists(it => it.Name == name)) return;
        watched.Add((name, value, isNews ? [] : Of(name, value.GetType(), value, isRoot: true).Select(fact => (fact.Label, fact.Value)).ToHashSet()));
    }

    private string Call(string call)
    {
        var member = call[..call.IndexOf('(')];
        var owner = builder.StubClasses.Select(it => it.Type).Concat(seams.Owners).Where(Il.IsOwn).Select(type => code.NameOf(type, member)).FirstOrDefault(it => it.StartsWith("nameof"));
        return owner is null ? Code.Text(call) : $"{owner} + {Code.Text(call[member.Length..])}";
    }

    private static Fact Lines(string expression, string[] lines, Func<string, string> spell) => lines.Length == 0
        ? new Fact(expression, "", false) { Check = Check.Equal, Expression = $"{expression}.Length", Expected = "0" }
        : new Fact(expression, string.Join("\\n", lines), true) { Check = Check.Sequence, Expression = expression, Items = lines.Select(spell).ToList() };

    private List<Fact> Of(string expression, Type type, object? value, bool isRoot = false)
    {
        var facts = new List<Fact>();
        Add(facts, expression, type, value, isRoot ? null : [], 0);
        return facts;
    }

    /// <param name="outer">The objects around it, or null for a variable that is known to hold an object.</param>
    private void Add(List<Fact> facts, string expression, Type declared, object? value, object[]? outer, int depth)
    {
        void Fact(string read, Check check, string expected = "", bool notable = true) =>
            facts.Add(new Fact(read, $"{check} {expected}", notable) { Check = check, Expression = read, Expected = expected });
        if (facts.Count >= MostFacts || depth > Deepest) return;
        if (value is null)
        {
            Fact(expression, Check.Null);
            return;
        }
        var type = value.GetType();
        if (Code.IsPlain(type))
        {
            if (value is bool truth && declared == typeof(bool)) Fact(expression, truth ? Check.True : Check.False);
            else if (type.IsVisible) Fact(expression, Check.Equal, code.Literal(value));
            return;
        }
        if (outer is not null && value is not ICollection && watched.Find(it => it.Value == value).Name is { } name)
        {
            Fact($"ReferenceEquals({expression}, {name})", Check.True);
            return;
        }
        if (Picture.IndexOf(outer ?? [], value) >= 0) return;
        // A controller shares its view's data with its result, where that has been asserted already.
        if (type.Namespace == "System.Web.Mvc" && value is IEnumerable)
        {
            if (isInResult) inResults.Add(value);
            else if (inResults.Contains(value)) return;
        }
        var (count, inner) = (facts.Count, (object[])[.. outer ?? [], value]);
        var shown = Nullable.GetUnderlyingType(declared) is null ? declared : type;
        if (shown != declared) expression += ".Value";
        if (type != shown && Code.CanSpell(type, isInside: false) && !type.Assembly.IsDynamic && (value is not IEnumerable || shown == typeof(object)))
        {
            Fact($"{expression} is {code.Type(type)}", Check.True);
            (expression, shown) = ($"(({code.Type(type)}){expression})", type);
        }
        if (value is StringBuilder or StringWriter or Uri or System.Xml.Linq.XNode) Fact($"{expression}.ToString()", Check.Equal, Code.Text($"{value}"));
        else if (type.Name.StartsWith("<>f__Anonymous"))
            foreach (var member in Picture.Members(type)) Add(facts, $"Outside.Read({expression}, \"{member.Name}\")", typeof(object), Picture.Read(member, value), inner, depth + 1);
        else if (value is not IStub)
        {
            foreach (var member in Picture.Members(shown))
            {
                var memberType = (member as System.Reflection.PropertyInfo)?.PropertyType ?? ((System.Reflection.FieldInfo)member).FieldType;
                var (start, isLibrarys) = (facts.Count, !Il.IsOwn(member.DeclaringType!) && !Kinds.IsTuple(shown));
                if (TryRead(() => Picture.Read(member, value), out var part)) Add(facts, $"{expression}.{Code.Name(member.Name)}", memberType, part, inner, depth + 1);
                // Of a framework's many members, only those that are set say anything.
                for (var at = start; isLibrarys && at < facts.Count; at++)
                    if (facts[at].Check is Check.Null or Check.NotNull || facts[at].Expected is "0" or "\"\"" || facts[at].Label.Contains("ModelState.IsValid") || facts[at].Label.Contains("ViewData.Model")
                        || outer is null && member.Name == "ViewData") facts[at] = facts[at] with { Notable = false };
            }
            if (value is IEnumerable items && TryRead(() => items.Cast<object?>().Take(MostItems + 1).ToList(), out var all)) Items(facts, expression, shown, (List<object?>)all!, inner, depth);
        }
        if (facts.Count == count && outer is not null && !type.IsValueType) Fact(expression, Check.NotNull);
    }

    private void Items(List<Fact> facts, string expression, Type declared, List<object?> items, object[] outer, int depth)
    {
        var sequence = declared.GetInterfaces().Prepend(declared).FirstOrDefault(it => Kinds.Is(it, typeof(IEnumerable<>)));
        if (sequence is null && !declared.IsAssignableTo(typeof(IEnumerable))) return;
        var item = sequence?.GenericTypeArguments[0] ?? typeof(object);
        if (sequence is null) expression += ".Cast<object>()";
        code.Usings.Add("System.Linq");
        if (items.Count is > 0 and <= MostItems && Code.IsPlain(item) && item.IsVisible && !items.Contains(null))
        {
            var spelt = items.ConvertAll(it => code.Literal(it!));
            facts.Add(new Fact(expression, string.Join(", ", spelt), true) { Check = Check.Sequence, Expression = declared.IsSZArray ? expression : $"{expression}.ToArray()", Items = spelt });
            return;
        }
        var size = declared.IsSZArray ? "Length" : sequence is not null && declared.IsAssignableTo(typeof(ICollection<>).MakeGenericType(item)) ? "Count" : "Count()";
        if (items.Count <= MostItems) Add(facts, $"{expression}.{size}", typeof(int), items.Count, outer, depth);
        var isIndexed = sequence is not null && declared.IsAssignableTo(typeof(IList<>).MakeGenericType(item));
        var isByName = Kinds.Is(item, typeof(KeyValuePair<,>)) && item.GenericTypeArguments[0] == typeof(string) && declared.IsAssignableTo(typeof(IDictionary<,>).MakeGenericType(item.GenericTypeArguments));
        foreach (var (value, at) in items.Select((it, at) => (it, at)))
        {
            if (isByName) Add(facts, $"{expression}[{Code.Text((string)Outside.Read(value, "Key"))}]", item.GenericTypeArguments[1], Outside.Read(value, "Value"), outer, depth);
            else Add(facts, isIndexed ? $"{expression}[{at}]" : $"{expression}.ElementAt({at})", item, value, outer, depth);
        }
    }

    /// <summary>A test cannot read what throws, or what goes outside.</summary>
    private bool TryRead(Func<object?> read, out object? value)
    {
        (seams.Last, value) = (null, null);
        try
        {
            value = read();
            return seams.Last is null;
        }
        catch (Exception)
        {
            return false;
        }
    }
}
