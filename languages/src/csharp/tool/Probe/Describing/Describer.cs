using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using Characterisation;

namespace Refactor.Probe;

/// <summary>Tells the lab what there is to call, and what the declared types allow as input.</summary>
internal sealed class Describer(Subject subject, Catalogue catalogue, Flows flows)
{
    private const int MostClasses = 120;
    private const int MostSubclasses = 8;
    private const string Member = "<a member>";

    private readonly Dictionary<(Type, string), int> nodes = [];
    private readonly List<Type> classes = [];

    public object Describe(Seams seams, List<Mutant> mutants)
    {
        var traced = catalogue.Types.Where(subject.IsTraced).ToList();
        classes.AddRange(traced);
        var outside = seams.All.Select(seam => new
        {
            seam.Name,
            seam.Kind,
            Nodes = new[] { Node(seam.Answer, Catalogue.Key(seam.Member), Outside.NameOf(seam.Member), mayBeNull: seam.MayBeNull) },
            Subject = seam.Topic,
        }).ToList();
        var entries = new List<object>();
        for (var index = 0; index < classes.Count; index++) entries.AddRange(catalogue.Of(classes[index]).Where(IsOfUse).Select(Described));
        return new
        {
            Entries = entries,
            Classes = classes.Select(type => new { Id = Catalogue.Id(type), Bases = new[] { Catalogue.Id(type) }, Members = new string[0], Constants = new object[0] }),
            Names = traced.SelectMany(Names).DistinctBy(it => it.Key).ToDictionary(),
            Exports = new string[0],
            Words = traced.Select(Code.Bare).Concat(traced.SelectMany(type => type.GetMethods(Il.Declared)).Where(it => it.IsDefined(typeof(ExtensionAttribute))).Select(it => it.Name)),
            flows.Nodes,
            Seams = outside,
            Errors = flows.Caught.Select(name => Builder.ErrorClass(subject, name)?.FullName).OfType<string>().Distinct(),
            Literals = flows.Literals.Take(300),
            subject.Built.Sites,
            Mutants = mutants,
        };
    }

    /// <summary>Of another class, only what builds an argument. A setter for a class's own use would make states that never occur.</summary>
    private bool IsOfUse(Entry entry) => subject.IsTraced(entry.Owner) || entry.Style is Style.Constructor or Style.Set
        || entry.Style == Style.Method && entry.Result == typeof(void) && entry.Parameters.Length > 0;

    private object Described(Entry entry)
    {
        var declaring = entry.Member as Type ?? entry.Member.DeclaringType!;
        var function = $"{Catalogue.Dotted(declaring)}.{(entry.Member.Name == "Item" && entry.Member is PropertyInfo ? "this[]" : entry.Name)}";
        var hasCode = entry.Method is { IsAbstract: false } method && !method.IsDefined(typeof(CompilerGeneratedAttribute)) && !entry.Fills
            || entry is { Style: Style.Function, Parameters: [] };
        var path = subject.Built.Sites.Find(site => site.Kind == "function" && site.Function == function)?.Path ?? "";
        var first = (entry.Method as MethodInfo)?.GetBaseDefinition();
        var dispatch = entry.Method is { IsVirtual: true, IsFinal: false } ? first?.DeclaringType == declaring ? "virtual " : "override " : "";
        var manner = (entry.Method?.IsDefined(typeof(ExtensionAttribute)) == true ? "extension " : "")
            + (entry.Parameters.Any(it => it.Info?.IsDefined(typeof(ParamArrayAttribute)) == true) ? "params " : "");
        return new
        {
            entry.Id,
            Style = entry.Style.ToString().ToLowerInvariant(),
            Owner = Catalogue.Id(entry.Owner),
            Params = entry.Parameters.Where(it => it.Info?.IsOut != true).Select(it => new
            {
                it.Name,
                Nodes = new[] { Node(it.Type, it.Key, it.Info is null ? entry.Name : it.Name, mayBeNull: !entry.Fills && it.Info?.IsDefined(typeof(ParamArrayAttribute)) != true) },
                Optional = it.Info?.IsOptional == true,
                Pass = "position",
            }).ToList(),
            Public = true,
            InSubject = subject.Declares(entry.Owner),
            Defined = hasCode ? new[] { path, function } : null,
            entry.Injects,
            IsInternal = !entry.Owner.IsVisible,
            Types = entry.Parameters.Select(it => Catalogue.Short(it.Info?.ParameterType ?? it.Type))
                .Prepend($"{(entry.IsStatic ? "static " : dispatch)}{manner}{Catalogue.Short(entry.Result)}"),
        };
    }

    /// <summary>What callers and subclasses can rely on, besides the entries.</summary>
    private IEnumerable<KeyValuePair<string, object>> Names(Type type)
    {
        KeyValuePair<string, object> Name(string name, string value) =>
            new($"{Catalogue.Dotted(type)}{name}", new { Value = value, Imported = false, Incidental = !subject.Declares(type) || !type.IsVisible, IsMember = value == Member });
        yield return Name("", type.IsValueType ? "<a value type>" : "<a type>");
        if (type is { IsClass: true, IsSealed: false } && type.GetConstructors(Il.Declared).Any(it => it.IsPublic || it.IsFamily)) yield return Name(".subclasses", "<allowed>");
        var bases = Subject.Closure([type], it => it.BaseType is { } parent ? [parent] : []).Skip(1).Concat(type.GetInterfaces());
        foreach (var parent in bases.Where(it => it.IsVisible)) yield return Name($".base.{Code.Bare(parent)}", "<a base type>");
        var members = type.GetMembers(Il.Declared & ~BindingFlags.DeclaredOnly | BindingFlags.FlattenHierarchy).Where(it => Il.IsOwn(it.DeclaringType!));
        // No case calls these, but code elsewhere implements them.
        var open = members.OfType<MethodInfo>().Where(it => it.IsVirtual && !it.IsFinal && it.GetBaseDefinition() == it && !it.IsSpecialName
            && (it.IsFamily && !type.IsSealed || type.IsInterface || it.Name == "Invoke" && type.IsAssignableTo(typeof(Delegate))));
        static string Signature(MethodInfo method) => $"{Catalogue.Short(method.ReturnType)} ({string.Join(", ", method.GetParameters().Select(it => Catalogue.Short(it.ParameterType)))})";
        foreach (var overloads in open.GroupBy(it => it.Name)) yield return Name($".{overloads.Key}.override", $"<{string.Join(" or ", overloads.Select(Signature).Order(StringComparer.Ordinal))}>");
        var family = bases.Append(type).Select(Subject.Outermost).ToHashSet();
        var called = subject.Built.Uses.Where(it => family.Contains(Subject.Outermost(type.Module.ResolveMethod(it.Key)!.DeclaringType!))).SelectMany(it => it.Value);
        foreach (var hook in open.Where(it => it.IsFamily && called.Contains(it.MetadataToken))) yield return Name($".{hook.Name}.calls", "<made by its class>");
        foreach (var member in members)
        {
            if (member is FieldInfo { IsPublic: true, IsInitOnly: false, IsLiteral: false, IsSpecialName: false }) yield return Name($".{member.Name}.set", Member);
            if (member is FieldInfo { IsPublic: true, IsStatic: true } field)
                yield return Name($".{field.Name}", field.IsLiteral ? $"{field.GetRawConstantValue()}" : Member);
            else if (member is FieldInfo { IsSpecialName: false } and ({ IsPublic: true } or { IsFamily: true }))
                yield return Name($".{member.Name}", Member);
            else if (member is MethodInfo method && (method.IsPublic || method.IsFamily && !type.IsSealed) && !method.Name.StartsWith('<'))
                yield return Name(method.IsSpecialName && method.Name.StartsWith("set_") ? $".{method.Name[4..]}.set" : $".{Outside.NameOf(method)}", Member);
        }
    }

    private int Node(Type type, string key, string name, bool mayBeNull = true)
    {
        if (nodes.TryGetValue((type, key), out var known)) return known;
        var node = nodes[(type, key)] = flows.New();
        flows.Add(node, "name", name);
        flows.Link(node, flows.Of(key));
        var plain = Nullable.GetUnderlyingType(type) ?? Kinds.Awaited(type) ?? type;
        var isKnown = Shape(node, Nullable.GetUnderlyingType(plain) ?? plain, key, name);
        if (!isKnown || mayBeNull && (!plain.IsValueType || Nullable.GetUnderlyingType(Kinds.Awaited(type) ?? type) is not null))
            Only(node, "null", plain.IsValueType ? 25 : 7);
        return node;
    }

    /// <summary>False for a type of which no value can be made.</summary>
    private bool Shape(int node, Type type, string key, string name)
    {
        if (type.IsEnum)
        {
            var members = Enum.GetNames(type).Concat(flows.OpenEnumerations.Contains(type.Name) || type.IsDefined(typeof(FlagsAttribute)) ? ["99"] : []);
            foreach (var member in members) flows.Add(node, "literal", new { Named = $"{Catalogue.Id(type)}.{member}" });
            return Only(node, "named");
        }
        if (Scalars.Range(type) is var (least, most))
        {
            flows.Add(node, "range", new[] { least, most });
            return Only(node, "int");
        }
        if (type == typeof(double) || type == typeof(float))
        {
            flows.Add(node, "literal", new { Named = ":NaN" });
            Only(node, "named", 2);
        }
        if (type == typeof(char)) foreach (var letter in "aZ1 ") flows.Add(node, "hint", $"{letter}");
        if (type == typeof(object)) return Only(node, "text") & Only(node, "int", 70) & Only(node, "bool", 10) & Only(node, "float", 10);
        if (Scalars.Kind(type) is { } kind) return Only(node, kind);
        if (Kinds.Table(type) is var (_, keys, items))
        {
            var known = flows.KeysOf(flows.Of(key)).Where(_ => keys == typeof(string)).GroupBy(it => it.Key).ToList();
            foreach (var uses in known)
            {
                var field = Node(items, $"{key}[{uses.Key}]", uses.Key);
                foreach (var use in uses) flows.Link(field, use.Item);
                flows.Add(node, "field", new object[] { uses.Key, true, field });
            }
            if (known.Count == 0) flows.Add(node, "item", new[] { Node(keys, $"keys of {flows.Of(key)}", "key", false), Node(items, key, name) });
            return Only(node, "map");
        }
        if (Kinds.Sequence(type) is var (_, item))
        {
            flows.Add(node, "element", Node(item, key, name.TrimEnd('s')));
            return Only(node, "list");
        }
        if (Kinds.IsTuple(type) || Kinds.Is(type, typeof(Lazy<>)))
        {
            for (var at = 0; at < type.GenericTypeArguments.Length; at++) flows.Add(node, "field", new object[] { at, false, Node(type.GenericTypeArguments[at], key, name) });
            return Only(node, "tuple");
        }
        if (type.IsAssignableTo(typeof(Delegate)) && type.GetMethod("Invoke") is { } invoke) return Function(node, invoke.ReturnType, key, name);
        return Objects(node, type);
    }

    private bool Objects(int node, Type type)
    {
        var canBeMade = (Il.IsOwn(type) || subject.IsSubstitute(type)) && !Borders.IsFaked(type) && Code.CanSpell(type, isInside: true);
        var candidates = canBeMade ? catalogue.Types.Where(it => it != type && it.IsAssignableTo(type) && it.IsVisible).Take(MostSubclasses).Prepend(type) : [];
        var made = candidates.Where(it => !it.IsAbstract && catalogue.Of(it).Any(entry => entry.Style == Style.Constructor))
            .Where(it => classes.Contains(it) || classes.Count < MostClasses).ToList();
        var canStub = Kinds.CanStub(type) && Code.CanSpell(type, isInside: true);
        foreach (var one in made)
        {
            if (!classes.Contains(one)) classes.Add(one);
            flows.Add(node, "class", Catalogue.Id(one));
            var setters = catalogue.Of(one).Where(entry => entry.Style == Style.Set && (flows.Members.Contains(entry.Name) || catalogue.Of(one).Count < 8));
            foreach (var setter in setters) flows.Add(node, "sets", setter.Id);
        }
        if (made.Count > 0) Only(node, "object", type.IsInterface ? 25 : 100);
        if (!canStub) return made.Count > 0;
        if (Kinds.Row(type) is { } row) flows.Add(node, "element", Node(row, $"rows of {row.Name}", row.Name, mayBeNull: false));
        foreach (var method in Kinds.Stubbed(type).Where(it => flows.Members.Contains(Outside.NameOf(it)) && !it.ReturnType.ContainsGenericParameters).DistinctBy(Outside.NameOf))
            flows.Add(node, "member", new object[] { Outside.NameOf(method), Scripted(method) });
        return Only(node, "stub", type.IsAbstract ? 100 : 60);
    }

    private int Scripted(MethodInfo method)
    {
        var (key, name) = (Catalogue.Key(method), Outside.NameOf(method));
        if (Outside.IsGetter(method) && method.GetParameters().Length == 0) return Node(method.ReturnType, key, name);
        if (nodes.TryGetValue((typeof(Delegate), key), out var known)) return known;
        var node = nodes[(typeof(Delegate), key)] = flows.New();
        Function(node, method.ReturnType, key, name);
        return node;
    }

    private bool Function(int node, Type result, string key, string name)
    {
        flows.Add(node, "call", (Kinds.Awaited(result) ?? result) == typeof(void) ? flows.New() : Node(result, key, name));
        return Only(node, "function");
    }

    private bool Only(int node, string kind, int weight = 100)
    {
        flows.Add(node, "only", new object[] { kind, weight });
        return true;
    }
}
