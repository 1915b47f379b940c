using System;
using System.Collections;
using System.Collections.Generic;
using System.Collections.Specialized;
using System.Linq;
using System.Reflection;
using System.Threading.Tasks;
using Characterisation;

namespace Refactor.Probe;

/// <summary>What sort of value a declared type asks for.</summary>
internal static class Kinds
{
    private static readonly Dictionary<Type, (Type Made, Type Item)?> Sequences = [];

    public static Type? Awaited(Type type) =>
        type.IsGenericType && type.GetGenericTypeDefinition() is var open && (open == typeof(Task<>) || open == typeof(ValueTask<>)) ? type.GenericTypeArguments[0]
        : type == typeof(Task) || type == typeof(ValueTask) ? typeof(void) : null;

    public static bool IsTuple(Type type) => type.IsGenericType && type.Namespace == "System" && type.Name.Contains("Tuple`") || Is(type, typeof(KeyValuePair<,>));

    public static bool Is(Type type, Type open) => type.IsGenericType && type.GetGenericTypeDefinition() == open;

    /// <summary>The class to make for a table, and the types of its keys and items.</summary>
    public static (Type Made, Type Key, Type Item)? Table(Type type)
    {
        if (type.IsAssignableTo(typeof(NameValueCollection)) && type.GetConstructor([]) is not null) return (type, typeof(string), typeof(string));
        if (type == typeof(Hashtable) || type == typeof(IDictionary)) return (typeof(Hashtable), typeof(string), typeof(object));
        if (Il.IsOwn(type) || type.GenericTypeArguments is not [var key, var item] || !type.Name.Contains("Dictionary") && !type.Name.StartsWith("SortedList")) return null;
        var made = type.IsInterface ? typeof(Dictionary<,>).MakeGenericType(key, item) : type;
        return made.IsAssignableTo(type) && made.GetConstructor([]) is not null ? (made, key, item) : null;
    }

    /// <summary>The class to make for a sequence, and the type of its items.</summary>
    public static (Type Made, Type Item)? Sequence(Type type)
    {
        if (Sequences.TryGetValue(type, out var known)) return known;
        if (type.IsSZArray) return (type, type.GetElementType()!);
        if (type == typeof(ArrayList) || type == typeof(IList) || type == typeof(ICollection) || type == typeof(IEnumerable)) return (typeof(ArrayList), typeof(object));
        if (Il.IsOwn(type) || Row(type) is not null || type.GenericTypeArguments is not [var item] || !type.IsAssignableTo(typeof(IEnumerable))) return Sequences[type] = null;
        Type[] candidates = [.. new[] { typeof(List<>), typeof(HashSet<>), typeof(EnumerableQuery<>) }.Select(open => open.MakeGenericType(item)), type];
        var made = candidates.FirstOrDefault(it => it.IsAssignableTo(type) && it.GetConstructor([typeof(List<>).MakeGenericType(item)]) is not null || it == type && it == candidates[0]);
        return Sequences[type] = made is null ? null : (made, item);
    }

    /// <summary>The type of the items that can be added to it.</summary>
    public static Type? Filled(Type type) =>
        !type.IsArray && !type.Name.Contains("ReadOnly") && Sequence(type) is var (_, item) && type.IsAssignableTo(typeof(ICollection<>).MakeGenericType(item)) ? item : null;

    /// <summary>The type of the entities, if it is a set in a database.</summary>
    public static Type? Row(Type type) => type.Name is "DbSet`1" or "IDbSet`1" && type.Namespace == "System.Data.Entity" ? type.GenericTypeArguments.FirstOrDefault() : null;

    /// <summary>The methods that a stub of a set answers from its rows.</summary>
    public static IEnumerable<MethodInfo> Queried(Type type) => Row(type) is { } row
        ? new[] { typeof(IQueryable), typeof(IEnumerable<>).MakeGenericType(row), typeof(IEnumerable) }.SelectMany(it => it.GetMethods())
        : [];

    /// <summary>The methods and accessors that a stub of the type takes over.</summary>
    public static IEnumerable<MethodInfo> Stubbed(Type type) => type.IsInterface
        ? type.GetInterfaces().Prepend(type).SelectMany(it => it.GetMethods()).Where(it => it.IsAbstract && !it.IsStatic).Except(Queried(type))
        : type.GetMethods(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic).Where(it => it.IsAbstract
            || it is { IsPublic: true, IsVirtual: true, IsFinal: false, IsGenericMethod: false } && Il.CanBox(it)
                && it.GetBaseDefinition().DeclaringType is { } first && (Il.IsOwn(first) || first.Namespace!.StartsWith("System.Web") && first.Name != "Controller" || first.Name is "DbDataReader" or "DbSet`1"));

    public static bool CanStub(Type type) => type.IsInterface || type is { IsClass: true, IsSealed: false }
        && Stubbed(type).All(it => !it.IsGenericMethod && Il.CanBox(it))
        && (type.IsAbstract || Stubbed(type).Any(it => !it.IsSpecialName) && BaseConstructor(type) is not null);

    public static ConstructorInfo? BaseConstructor(Type type) =>
        type.GetConstructors(Il.Declared).Where(it => !it.IsStatic && (it.IsPublic || it.IsFamily || it.IsFamilyOrAssembly)).MinBy(it => it.GetParameters().Length);
}
