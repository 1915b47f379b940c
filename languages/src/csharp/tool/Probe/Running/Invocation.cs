using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using Characterisation;

namespace Refactor.Probe;

/// <summary>A call whose arguments are ready, to run and to spell.</summary>
/// <param name="Variables">The arguments that have a variable, by their position.</param>
/// <param name="Target">The code before the dot.</param>
internal sealed record Invocation(Entry Entry, object?[] Values, List<string> Arguments, List<(int At, string Name)> Variables, string Target, Code Code)
{
    private static readonly Dictionary<string, string> Operators = ("Addition + Subtraction - Multiply * Division / Modulus % Equality == Inequality != LessThan < "
        + "GreaterThan > LessThanOrEqual <= GreaterThanOrEqual >= BitwiseAnd & BitwiseOr | ExclusiveOr ^ UnaryNegation - UnaryPlus + LogicalNot ! OnesComplement ~")
        .Split(' ').Chunk(2).ToDictionary(pair => $"op_{pair[0]}", pair => pair[1]);

    /// <summary>Whether its result only came about as it was read.</summary>
    public bool WasLazy { get; set; }

    public static string Braces(IEnumerable<string> items)
    {
        const int widest = 80;
        var all = items.ToList();
        return all.Sum(it => it.Length + 2) <= widest || all.TrueForAll(it => it.Length < 12)
            ? $"{{ {string.Join(", ", all)} }}"
            : $"{{{string.Concat(all.Select(it => $"\n    {it.Replace("\n", "\n    ")},"))}\n}}";
    }

    public object? Run(object? receiver)
    {
        const BindingFlags unwrapped = BindingFlags.DoNotWrapExceptions;
        switch (Entry.Member, Entry.Method)
        {
            case (FieldInfo field, _) when Values.Length == 0:
                return field.GetValue(null);
            case (FieldInfo field, _):
                field.SetValue(receiver, Values[0]);
                return null;
            case (_, null):
                return Activator.CreateInstance(Entry.Owner);
            case (_, ConstructorInfo constructor):
                var concrete = Entry.Owner.IsAbstract ? Stubs.Subclass(Entry.Owner, true).GetConstructor(Il.Parameters(constructor)[1..])! : constructor;
                return concrete.Invoke(unwrapped, null, Values, null);
            case (PropertyInfo property, { } getter) when Entry.Fills:
                var collection = getter.Invoke(receiver, unwrapped, null, null, null);
                var add = typeof(ICollection<>).MakeGenericType(Kinds.Filled(property.PropertyType)!).GetMethod("Add")!;
                foreach (var item in Values[0] as IEnumerable ?? Array.Empty<object>()) add.Invoke(collection ?? throw new NullReferenceException(), unwrapped, null, [item], null);
                return null;
            case (_, { } method):
                return method.Invoke(receiver, unwrapped, null, Values, null);
        }
    }

    /// <summary>A setter as part of an object initialiser.</summary>
    public string Initialiser() => $"{Code.Name(Entry.Name)} = {(!Entry.Fills ? Arguments[0] : Arguments[0].IndexOf('{') is > 0 and var at ? Arguments[0][at..] : "{ }")}";

    public string Spelt()
    {
        var (member, all) = ($"{Target}.{Code.Name(Entry.Name)}", string.Join(", ", Arguments));
        var isSet = Entry.Result == typeof(void);
        return Entry.Member switch
        {
            ConstructorInfo or Type => $"new {(Entry.Owner.IsAbstract ? Stubs.Name(Entry.Owner, true) : Target)}({all})",
            EventInfo => $"{member} += {all}",
            PropertyInfo when Entry.Fills => $"{all}.ForEach({member}.Add)",
            PropertyInfo when Arguments.Count > (isSet ? 1 : 0) => isSet ? $"{Target}[{string.Join(", ", Arguments[..^1])}] = {Arguments[^1]}" : $"{Target}[{all}]",
            PropertyInfo or FieldInfo => isSet ? $"{member} = {all}" : member,
            { Name: "op_Implicit" or "op_Explicit" } => $"({Code.Type(Entry.Result)})({all})",
            _ when Operators.TryGetValue(Entry.Name, out var sign) => Arguments.Count == 1 ? $"({sign}{all})" : $"({Arguments[0]} {sign} {Arguments[1]})",
            MethodInfo { IsGenericMethod: true } method => $"{member}<{string.Join(", ", method.GetGenericArguments().Select(Code.Type))}>({all})",
            _ => $"{member}({all})",
        };
    }
}
