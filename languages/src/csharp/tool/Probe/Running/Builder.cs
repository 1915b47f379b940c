using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Linq.Expressions;
using System.Reflection;
using System.Threading.Tasks;
using Characterisation;

namespace Refactor.Probe;

/// <summary>Makes the values of one case, and with each the code that makes it in a test.</summary>
internal sealed class Builder(Subject subject, Catalogue catalogue, Outside outside, Code code, bool isForTest)
{
    private const BindingFlags Unwrapped = BindingFlags.DoNotWrapExceptions;

    private readonly List<(object Value, string Name)> objects = [];
    private readonly HashSet<string> variables = ["outside"];

    /// <summary>Where the statements go that the values need.</summary>
    public List<string> Lines { get; set; } = [];

    /// <summary>Whether each object needs a name, since the case uses one twice.</summary>
    public bool NamesAll { get; init; }

    public List<(Type Type, bool KeepsCode)> StubClasses { get; } = [];

    /// <summary>The stubs and functions, in the order made.</summary>
    public List<object> StandIns { get; } = [];

    /// <summary>The answers that the code could change, each with its variable.</summary>
    public List<Made> Changeable { get; } = [];

    /// <summary>Whether anything was left null, which a caller may never do.</summary>
    public bool HasGaps { get; private set; }

    /// <summary>A type of which a test could not make a stub.</summary>
    public Type? Unwritable { get; private set; }

    public static Type? ErrorClass(Subject subject, string name)
    {
        var type = subject.Assembly.GetType(name) ?? AppDomain.CurrentDomain.GetAssemblies().Select(it => it.GetType(name)).FirstOrDefault(it => it?.IsPublic == true);
        return type == typeof(object) || type == typeof(Exception) ? typeof(InvalidOperationException) : type is { IsAbstract: false } ? type : null;
    }

    /// <summary>An object that was not handed all its collaborators is as incomplete as a null.</summary>
    public void NoteGaps(Type receiver, IEnumerable<Call> earlier) =>
        HasGaps |= catalogue.Of(receiver).Any(it => it.Injects && earlier.All(call => call.Entry != it.Id));

    public string Variable(string hint)
    {
        var word = hint.TrimStart('_') is { Length: > 0 } bare && char.IsLetter(bare[0]) ? char.ToLowerInvariant(bare[0]) + bare[1..] : "value";
        var name = Code.Name(word);
        for (var copy = 2; !variables.Add(name); copy++) name = $"{word}{copy}";
        return name;
    }

    public Made Named(Made made, string hint, string type = "var")
    {
        if (variables.Contains(made.Code) && type == "var") return made;
        var name = Variable(hint);
        Lines.Add($"{type} {name} = {made.Code};");
        return made with { Code = name };
    }

    public void Remember(object? value, string name)
    {
        if (value is not null) objects.Add((value, name));
    }

    public Made Make(Type type, Value value, string hint)
    {
        if (value is Value.Raise raise) return Error(raise.Class);
        if (Kinds.Awaited(type) is { } awaited) return Completed(type, awaited, value, hint);
        var plain = Nullable.GetUnderlyingType(type) ?? type;
        var isScalar = plain == typeof(object) || plain.IsEnum || Scalars.Kind(plain) is not null || Scalars.Range(plain) is not null;
        return value switch
        {
            Value.Plain { Content: { } content } when isScalar => Scalars.Make(plain, content, code),
            Value.Named named when plain.IsEnum && Enum.TryParse(plain, named.Id.Split('.')[^1], out var member) => new(member, code.Literal(member)),
            // What becomes of it as a whole number differs from machine to machine.
            Value.Named when plain == typeof(double) || plain == typeof(float) => Scalars.Make(plain, isForTest ? 0 : double.NaN, code),
            Value.Items items when Kinds.Sequence(plain) is var (made, item) => Sequence(made, item, items.All.Select(it => Make(item, it, hint.TrimEnd('s'))).ToList()),
            Value.Items items when Kinds.IsTuple(plain) || Kinds.Is(plain, typeof(Lazy<>)) => Tuple(plain, items.All, hint),
            Value.Map map when Kinds.Table(plain) is var (made, key, item) => Table(made, key, item, map, hint),
            Value.New made => Object(plain, made, hint),
            Value.Stub stub when Kinds.CanStub(plain) => Stub(plain, stub, hint),
            Value.Returns script when plain.IsAssignableTo(typeof(Delegate)) => Function(plain, script, hint),
            Value.Same same when objects.FindAll(it => plain.IsInstanceOfType(it.Value)) is { Count: > 0 } fitting =>
                new(fitting[same.Index % fitting.Count].Value, fitting[same.Index % fitting.Count].Name),
            _ => Nothing(type),
        };
    }

    public Made Answer(Type type, Value value, string member)
    {
        var made = Make(type, value, member);
        if (made.Value is null or string or ValueType or IStub or Delegate or Exception || value is Value.Plain) return made;
        made = Named(made, value is Value.New && made.Value is not Task ? Code.Bare(made.Value.GetType()) : member);
        Changeable.Add(made.Value is Task && Outside.Read(made.Value, "Result") is { } result ? new(result, $"{made.Code}.Result") : made);
        return made;
    }

    public Made Nothing(Type type)
    {
        var value = Outside.Nothing(type);
        HasGaps |= value is null;
        return new(value, value is null ? $"({code.Type(type)})null" : Code.IsPlain(type) ? code.Literal(value) : $"default({code.Type(type)})");
    }

    public static string Answers(IEnumerable<Made> answers) => string.Concat(answers.Select(it => it.Value is Array ? $", (object){it.Code}" : $", {it.Code}"));

    /// <summary>With <paramref name="named"/>, each argument that the call could change gets a variable.</summary>
    public Invocation Prepare(Entry entry, Call call, string receiver, bool named)
    {
        var (values, spelt, kept) = (new object?[entry.Parameters.Length], new List<string>(), new List<(int, string)>());
        var isOverloaded = catalogue.Of(entry.Owner).Count(it => it.Name == entry.Name && it.Style == entry.Style) > 1;
        var hasGap = false;
        foreach (var (parameter, at) in entry.Parameters.Select((it, at) => (it, at)))
        {
            var given = call.Args.FirstOrDefault(it => it.Name == parameter.Name).Value;
            if (given is null && parameter.Info is { IsOptional: true } optional)
            {
                (values[at], hasGap) = (optional.HasDefaultValue ? Type.Missing : null, true);
                continue;
            }
            var (passing, hint) = (Stubs.Passing(parameter.Info), parameter.Info is null ? entry.Name : parameter.Name);
            var made = passing == "out " ? new(Outside.Nothing(parameter.Type), Variable(hint)) : Make(parameter.Type, given ?? new Value.Plain(null), hint);
            if (passing == "out ") Lines.Add($"{code.Type(parameter.Type)} {made.Code};");
            else if (passing != "") made = Named(made, hint, code.Type(parameter.Type));
            else if (made.Value is null && !isOverloaded) made = made with { Code = "null" };
            else if (named && made.Value is not (null or string or ValueType)) made = Named(made, hint);
            if (variables.Contains(made.Code)) kept.Add((at, made.Code));
            values[at] = made.Value;
            spelt.Add($"{(hasGap ? $"{Code.Name(parameter.Name)}: " : "")}{passing}{made.Code}");
        }
        if (entry is { Member: ConstructorInfo, Owner.IsAbstract: true }) StubClasses.Add((entry.Owner, true));
        return new Invocation(entry, values, spelt, kept, entry.IsStatic || entry.Style == Style.Constructor ? code.Type(entry.Owner) : receiver, code);
    }

    private Made Object(Type type, Value.New value, string hint)
    {
        catalogue.Of(type);
        if (catalogue.Find(value.Make.Entry) is not { } maker || !maker.Owner.IsAssignableTo(type)) return Nothing(type);
        var construction = Prepare(maker, value.Make, "", named: false);
        var made = new Made(construction.Run(null), construction.Spelt());
        var steps = value.Then.Select(call => (call, entry: catalogue.Find(call.Entry)!)).Where(it => it.entry is not null).ToList();
        var initial = steps.TakeWhile(it => maker.Method is null or ConstructorInfo && maker.Member is not FieldInfo && it.entry is { Style: Style.Set, Parameters.Length: 1, Member: not EventInfo }).ToList();
        HasGaps |= catalogue.Of(maker.Owner).Any(it => it.Style == Style.Set && !it.Parameters[^1].Type.IsValueType && steps.TrueForAll(step => step.entry != it));
        var settings = new List<string>();
        foreach (var (call, entry) in initial)
        {
            var setting = Prepare(entry, call, "", named: false);
            setting.Run(made.Value);
            settings.Add(setting.Initialiser());
        }
        if (settings.Count > 0) made = made with { Code = $"{(made.Code.EndsWith("()") ? made.Code[..^2] : made.Code)} {{ {string.Join(", ", settings)} }}" };
        if (NamesAll || steps.Count > initial.Count)
        {
            made = Named(made, hint);
            if (!type.IsValueType) Remember(made.Value, made.Code);
        }
        foreach (var (call, entry) in steps.Skip(initial.Count))
        {
            var change = Prepare(entry, call, made.Code, named: false);
            change.Run(made.Value);
            Lines.Add(change.Spelt() + ";");
        }
        return made;
    }

    private Made Stub(Type type, Value.Stub script, string hint)
    {
        var constructor = type.IsInterface ? null : Kinds.BaseConstructor(type);
        if (!type.IsInterface && constructor is null || Projects.Placeholders.Is(type)) Unwritable = type;
        var stub = type.IsInterface ? DispatchProxy.Create(type, typeof(InterfaceStub))
            : constructor is null ? Il.Blank(Stubs.Subclass(type, false))
            : Stubs.Subclass(type, false).GetConstructor(Il.Parameters(constructor)[1..])!.Invoke(Unwrapped, null, new object?[constructor.GetParameters().Length], null);
        var made = Named(new(stub, $"new {Stubs.Name(type, false)}()"), hint);
        StubClasses.Add((type, false));
        StandIns.Add(stub);
        Remember(stub, made.Code);
        if (Kinds.Row(type) is { } row)
        {
            var rows = Answer(typeof(List<>).MakeGenericType(row), new Value.Items(script.Rows), "rows");
            outside.Answer(stub, nameof(Outside.Rows), rows.Value);
            Lines.Add($"outside.Answer({made.Code}, nameof(Outside.Rows), {rows.Code});");
        }
        var methods = Kinds.Stubbed(type).ToList();
        foreach (var (name, value) in script.Members)
            if (methods.Find(it => Outside.NameOf(it) == name) is { } method) Script(made, method.DeclaringType!, name, method.ReturnType, value);
        HasGaps |= methods.Exists(it => !it.ReturnType.IsValueType && script.Members.All(member => member.Name != Outside.NameOf(it)));
        return made;
    }

    private void Script(Made owner, Type? type, string member, Type result, Value script)
    {
        var values = script is Value.Returns returns && !(result.IsAssignableTo(typeof(Delegate)) && type?.GetProperty(member) is not null) ? returns.Answers : [script];
        var answers = values.Where(it => result != typeof(void) || it is Value.Raise).Select(it => Answer(result, it, member)).ToList();
        if (answers.Count == 0) return;
        outside.Answer(owner.Value, member, answers.Select(it => it.Value).ToArray());
        Lines.Add($"outside.Answer({owner.Code}, {(type is null ? Code.Text(member) : code.NameOf(type, member))}{Answers(answers)});");
    }

    private Made Function(Type type, Value.Returns script, string hint)
    {
        var invoke = type.GetMethod("Invoke")!;
        if (!Il.CanBox(invoke) || invoke.GetParameters().Any(it => it.ParameterType.IsByRef)) return Nothing(type);
        var (name, member) = (Variable(hint), $"function{StandIns.Count + 1}");
        Script(new(member, Code.Text(member)), null, member, invoke.ReturnType, script);
        var function = Functions.Of(type, arguments => Outside.Ask(invoke.ReturnType, member, member, arguments));
        var parameters = invoke.GetParameters().Select(it => $"{name.TrimStart('@')}_{it.Position + 1}").ToList();
        var result = invoke.ReturnType == typeof(void) ? "object" : code.Type(invoke.ReturnType);
        var arguments = string.Concat(parameters.Select(it => parameters.Count == 1 ? $", (object){it}" : $", {it}"));
        Lines.Add($"{code.Type(type)} {name} = ({string.Join(", ", parameters)}) => Outside.Ask<{result}>(\"{member}\", \"{member}\"{arguments});");
        StandIns.Add(member);
        return new(function, name);
    }

    private Made Sequence(Type made, Type item, List<Made> items)
    {
        var array = Array.CreateInstance(item, items.Count);
        for (var at = 0; at < items.Count; at++) array.SetValue(items[at].Value, at);
        var braces = Invocation.Braces(items.Select(it => it.Value is null ? "null" : it.Code));
        var spelt = items.Count > 0 || item.IsArray ? $"new {code.Type(array.GetType())} {braces}" : $"new {code.Type(item)}[0]";
        if (made.IsArray) return new(array, spelt);
        var constructor = made.GetConstructor([array.GetType()])!;
        var isListed = Kinds.Is(made, typeof(List<>)) || Kinds.Is(made, typeof(HashSet<>)) || made == typeof(ArrayList);
        var value = Kinds.Is(made, typeof(System.Collections.ObjectModel.Collection<>)) ? Activator.CreateInstance(typeof(List<>).MakeGenericType(item), array) : array;
        if (value != array) spelt = $"new {code.Type(value!.GetType())} {braces}";
        return new(constructor.Invoke([value]), $"new {code.Type(made)}{(!isListed ? $"({spelt})" : items.Count > 0 ? " " + braces : "()")}");
    }

    private Made Table(Type made, Type keys, Type items, Value.Map map, string hint)
    {
        var (table, spelt) = (Activator.CreateInstance(made), new Dictionary<object, string>());
        var indexer = made.GetProperty("Item", [made == typeof(Hashtable) ? typeof(object) : keys])!;
        foreach (var entry in map.Entries)
        {
            if (Make(keys, entry.Key, "key") is not { Value: { } found } key || spelt.ContainsKey(found)) continue;
            var item = Make(items, entry.Item, hint.TrimEnd('s'));
            indexer.SetValue(table, item.Value, [found]);
            spelt[found] = $"[{key.Code}] = {(item.Value is null ? "null" : item.Code)}";
        }
        return new(table, $"new {code.Type(made)}{(spelt.Count > 0 ? " " + Invocation.Braces(spelt.Values) : "()")}");
    }

    private Made Tuple(Type type, IReadOnlyList<Value> given, string hint)
    {
        var parts = type.GenericTypeArguments.Select((part, at) => Make(part, given.ElementAtOrDefault(at) ?? new Value.Plain(null), hint)).ToList();
        var value = type.GetConstructor(type.GenericTypeArguments)!.Invoke(parts.Select(it => it.Value).ToArray());
        return new(value, $"new {code.Type(type)}({(Kinds.Is(type, typeof(Lazy<>)) ? "() => " : "")}{string.Join(", ", parts.Select(it => it.Code))})");
    }

    private Made Completed(Type type, Type awaited, Value value, string hint)
    {
        if (awaited == typeof(void)) return type.IsValueType ? Nothing(type) : new(Task.CompletedTask, $"{code.Type(type)}.CompletedTask");
        var result = Make(awaited, value, hint);
        return type.IsValueType
            ? new(type.GetConstructor([awaited])!.Invoke([result.Value]), $"new {code.Type(type)}({result.Code})")
            : new(typeof(Task).GetMethod("FromResult")!.MakeGenericMethod(awaited).Invoke(null, [result.Value]), $"{code.Type(typeof(Task))}.FromResult<{code.Type(awaited)}>({result.Code})");
    }

    private Made Error(string name)
    {
        var type = ErrorClass(subject, name.TrimStart(':')) ?? typeof(InvalidOperationException);
        var (error, arguments) = type.GetConstructor([typeof(string)]) is { } withText ? (withText.Invoke(["failure"]), "\"failure\"")
            : type.GetConstructor([]) is { } bare ? (bare.Invoke(null), "") : (Il.Blank(Unwritable = type), "");
        StandIns.Add(error);
        return new(error, $"new {code.Type(type)}({arguments})");
    }
}

/// <summary>Delegates of any type that hand their arguments on.</summary>
internal static class Functions
{
    private static readonly Dictionary<Type, Func<Func<object?[], object?>, Delegate>> Makers = [];

    public static Delegate Of(Type type, Func<object?[], object?> handler)
    {
        if (Makers.TryGetValue(type, out var known)) return known(handler);
        var (invoke, given) = (type.GetMethod("Invoke")!, Expression.Parameter(handler.GetType()));
        var parameters = invoke.GetParameters().Select(it => Expression.Parameter(it.ParameterType)).ToList();
        Expression call = Expression.Invoke(given, Expression.NewArrayInit(typeof(object), parameters.Select(it => Expression.Convert(it, typeof(object)))));
        var function = Expression.Lambda(type, invoke.ReturnType == typeof(void) ? call : Expression.Convert(call, invoke.ReturnType), parameters);
        return (Makers[type] = Expression.Lambda<Func<Func<object?[], object?>, Delegate>>(function, given).Compile())(handler);
    }
}
