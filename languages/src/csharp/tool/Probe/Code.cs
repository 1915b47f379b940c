using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Reflection;
using System.Text;
using Characterisation;

namespace Refactor.Probe;

/// <summary>Spells types, names and plain values in C# 7.3. Without a subject, types are written in full.</summary>
internal sealed class Code(Subject? subject)
{
    private static readonly Dictionary<Type, string> Keywords = new()
    {
        [typeof(void)] = "void",
        [typeof(object)] = "object",
        [typeof(string)] = "string",
        [typeof(bool)] = "bool",
        [typeof(char)] = "char",
        [typeof(byte)] = "byte",
        [typeof(sbyte)] = "sbyte",
        [typeof(short)] = "short",
        [typeof(ushort)] = "ushort",
        [typeof(int)] = "int",
        [typeof(uint)] = "uint",
        [typeof(long)] = "long",
        [typeof(ulong)] = "ulong",
        [typeof(float)] = "float",
        [typeof(double)] = "double",
        [typeof(decimal)] = "decimal",
    };

    private static readonly HashSet<string> Reserved = [.. Keywords.Values,
        .. ("abstract as base break case catch checked class const continue default "
        + "delegate do else enum event explicit extern false finally fixed for foreach goto if implicit in interface internal is lock namespace new "
        + "null operator out override params private protected public readonly ref return sealed sizeof stackalloc static struct switch this throw "
        + "true try typeof unchecked unsafe using virtual volatile while").Split(' ')];

    private static readonly string[] UsualNamespaces = ["System", "System.IO", "System.Collections.Generic", "System.Threading.Tasks", "Characterisation"];
    private static readonly string[] TestWords = ["Assert", "Is", "Has", "Does", "List", "Text", "Throws", "Contains", "Record", "Range", "Test", "Fact", "Outside", "Il"];
    private static readonly Dictionary<Type, bool> Ambiguous = [];

    public SortedSet<string> Usings { get; } = new(StringComparer.Ordinal) { "System" };

    /// <summary>A type that was spelt, and that no test may name.</summary>
    public Type? Hidden { get; private set; }

    public static bool CanSpell(Type type, bool isInside) => type.HasElementType ? CanSpell(type.GetElementType()!, isInside)
        : !type.IsGenericParameter && !type.Name.StartsWith('<') && type.GenericTypeArguments.All(it => CanSpell(it, isInside))
            && (type.DeclaringType is { } outer
                ? (type.IsNestedPublic || isInside && type.IsNestedAssembly) && CanSpell(outer, isInside)
                : type.IsPublic || isInside && Il.IsOwn(type));

    public static string Name(string name) => Reserved.Contains(name) ? "@" + name : name;

    public static string Bare(Type type) => type.Name.Split('`')[0];

    public string Type(Type type)
    {
        if (Keywords.TryGetValue(type, out var keyword)) return keyword;
        if (type.IsGenericParameter) return type.Name;
        if (type.IsByRef) return Type(type.GetElementType()!);
        if (type.IsArray) return $"{Type(type.GetElementType()!)}[{new string(',', type.GetArrayRank() - 1)}]";
        if (Nullable.GetUnderlyingType(type) is { } inner) return Type(inner) + "?";
        if (!type.IsVisible && !type.ContainsGenericParameters && subject?.SharesInternals != true) Hidden ??= type;
        return Named(type, type.GetGenericArguments());
    }

    /// <summary>The member's name as a text that follows a rename.</summary>
    public string NameOf(Type owner, string member)
    {
        if (member == Outside.New) return "Outside.New";
        var declaring = owner.GetInterfaces().Prepend(owner).FirstOrDefault(it => it.GetMember(member).Any(found => found is not MethodInfo { IsSpecialName: true }));
        return declaring is null || member == "Item" ? Text(member) : $"nameof({Type(declaring)}.{Name(member)})";
    }

    public static bool IsPlain(Type type) => type.IsEnum || type == typeof(DateTime) || type == typeof(DateTimeOffset) || type == typeof(TimeSpan)
        || type == typeof(Guid) || type != typeof(object) && Keywords.ContainsKey(type);

    /// <summary>The value's type is one of those that <see cref="IsPlain"/>.</summary>
    public string Literal(object value) => value switch
    {
        string text => Text(text),
        char letter => letter == '\'' ? @"'\''" : $"'{Text(letter.ToString())[1..^1]}'",
        bool truth => truth ? "true" : "false",
        Enum member => Enum.IsDefined(member.GetType(), member) ? $"{Type(member.GetType())}.{Name(member.ToString())}" : $"({Type(member.GetType())})({member:D})",
        double number when !double.IsFinite(number) => $"double.{Special(number)}",
        float number when !float.IsFinite(number) => $"float.{Special(number)}",
        double number => Digits(number) is var digits && digits.AsSpan().ContainsAny('.', 'E') ? digits : digits + ".0",
        int.MaxValue => "int.MaxValue",
        int.MinValue => "int.MinValue",
        int => Digits(value),
        long or decimal or float or uint or ulong => Digits(value) + value switch { long => "L", decimal => "m", float => "f", uint => "u", _ => "UL" },
        DateTime moment when moment.Ticks % TimeSpan.TicksPerSecond != 0 => $"new DateTime({moment.Ticks}L)",
        DateTime it => $"new DateTime({it.Year}, {it.Month}, {it.Day}{(it == it.Date ? "" : $", {it.Hour}, {it.Minute}, {it.Second}")})",
        DateTimeOffset moment => $"new DateTimeOffset({Literal(moment.DateTime)}, {Literal(moment.Offset)})",
        TimeSpan span when span.Ticks % TimeSpan.TicksPerSecond != 0 => $"new TimeSpan({Digits(span.Ticks)}L)",
        TimeSpan span => span == TimeSpan.Zero ? "TimeSpan.Zero" : $"new TimeSpan({span.Days}, {span.Hours}, {span.Minutes}, {span.Seconds})",
        Guid id => $"new Guid(\"{id}\")",
        _ => $"({Type(value.GetType())}){Digits(value)}",
    };

    public static string Text(string text)
    {
        var spelt = new StringBuilder("\"");
        foreach (var letter in text)
        {
            _ = letter switch
            {
                '"' or '\\' => spelt.Append('\\').Append(letter),
                '\n' => spelt.Append("\\n"),
                '\r' => spelt.Append("\\r"),
                '\t' => spelt.Append("\\t"),
                < ' ' or > '~' => spelt.Append($"\\u{(int)letter:x4}"),
                _ => spelt.Append(letter),
            };
        }
        return spelt.Append('"').ToString();
    }

    private static string Digits(object number) => Convert.ToString(number, CultureInfo.InvariantCulture)!;

    private static string Special(double number) => double.IsNaN(number) ? "NaN" : number > 0 ? "PositiveInfinity" : "NegativeInfinity";

    private string Named(Type type, Type[] arguments)
    {
        var inherited = type.DeclaringType?.GetGenericArguments().Length ?? 0;
        var own = Name(Bare(type)) + (arguments.Length > inherited ? $"<{string.Join(", ", arguments[inherited..].Select(Type))}>" : "");
        if (type.DeclaringType is { } outer) return $"{Named(outer, arguments[..inherited])}.{own}";
        if (subject is null || IsAmbiguous(subject, type)) return $"global::{(type.Namespace is { } space ? space + "." : "")}{own}";
        if (type.Namespace is not null) Usings.Add(type.Namespace);
        return own;
    }

    private static bool IsAmbiguous(Subject subject, Type type)
    {
        if (Ambiguous.TryGetValue(type, out var known)) return known;
        bool IsRival(Type other) => other.Namespace != type.Namespace && !other.IsNested && other.Name == type.Name || other.Namespace?.Split('.')[0] == type.Name;
        bool HasRival(string space) => space != type.Namespace && typeof(object).Assembly.GetType($"{space}.{type.Name}")?.IsPublic == true;
        return Ambiguous[type] = subject.Types.Any(IsRival) || UsualNamespaces.Any(HasRival) || TestWords.Contains(type.Name);
    }
}
