using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using Characterisation;

namespace Refactor.Probe;

internal enum Style { Function, Constructor, Method, Get, Set }

/// <param name="Key">Its node in <see cref="Flows"/>.</param>
internal sealed record Parameter(string Name, Type Type, string Key, ParameterInfo? Info);

/// <summary>Something that a case can call.</summary>
/// <param name="Member">A constructor, method, property, field or event.</param>
/// <param name="Method">What runs, if it is not a field.</param>
internal sealed record Entry(string Id, Style Style, Type Owner, MemberInfo Member, MethodBase? Method, Parameter[] Parameters, Type Result)
{
    public bool IsStatic => Member is FieldInfo { IsStatic: true } || Method?.IsStatic == true;

    /// <summary>Whether it adds to a collection that cannot be replaced.</summary>
    public bool Fills => Style == Style.Set && Member is PropertyInfo && Method is { } method && Outside.IsGetter(method);

    /// <summary>Whether it is a property through which a container would hand an object its collaborator.</summary>
    public bool Injects => Style == Style.Set && Member is PropertyInfo && Parameters is [{ Type: { IsAbstract: true } type }] && Il.IsOwn(type);

    public string Name => Member is ConstructorInfo or Type ? Code.Bare(Owner) : Member.Name;
}

/// <summary>The entries of each type. An id is <c>Namespace:Type.Member</c>, with the types of any parameters in brackets.</summary>
internal sealed class Catalogue
{
    private const BindingFlags Public = BindingFlags.Public | BindingFlags.Instance | BindingFlags.Static;

    private readonly Subject subject;
    private readonly Dictionary<string, Type> types = [];
    private readonly Dictionary<Type, List<Entry>> ofType = [];
    private readonly Dictionary<string, Entry> entries = [];

    public Catalogue(Subject subject)
    {
        this.subject = subject;
        var closed = subject.Types.Where(type => !type.Name.StartsWith('<')).Select(type => type.IsGenericTypeDefinition ? Closed(type.GetGenericArguments(), type.MakeGenericType) : type);
        Types = closed.OfType<Type>().Where(type => Code.CanSpell(type, isInside: true)).ToList();
        Types.ForEach(type => types[Id(type)] = type);
    }

    /// <summary>The project's types that a case could name. A generic one is given plain arguments.</summary>
    public List<Type> Types { get; }

    public static string Id(Type type) => $"{type.Namespace}:{Dotted(type)}{(type.IsGenericType ? $"[{string.Join(' ', type.GenericTypeArguments.Select(Short))}]" : "")}";

    public static string Dotted(Type type) => type.DeclaringType is { } outer ? $"{Dotted(outer)}.{Code.Bare(type)}" : Code.Bare(type);

    public static string Key(MemberInfo member) => $"{member.DeclaringType?.Name}.{(member is MethodBase method ? Outside.NameOf(method) : member.Name)}";

    /// <summary>A type's name, without dots or brackets.</summary>
    public static string Short(Type type) => type.IsByRef ? $"ref {Short(type.GetElementType()!)}" : type.IsArray ? $"{Short(type.GetElementType()!)}[]"
        : type.IsGenericType ? $"{Code.Bare(type)}<{string.Join(' ', type.GetGenericArguments().Select(Short))}>" : type.Name;

    public Entry? Find(string id)
    {
        if (entries.TryGetValue(id, out var known)) return known;
        var name = id.Split('(')[0];
        foreach (var owner in new[] { name, name[..Math.Max(name.LastIndexOf('.'), 0)] })
            if (types.TryGetValue(owner, out var type)) Of(type);
        return entries.GetValueOrDefault(id);
    }

    public List<Entry> Of(Type type)
    {
        if (ofType.TryGetValue(type, out var known)) return known;
        // In an internal class, public and internal mean the same.
        var inner = type.IsVisible ? [] : type.GetMethods(Il.Declared).Where(it => it.IsAssembly && !it.IsSpecialName);
        // Only a library's `Dispose()` leads to an override of `Dispose(bool)`.
        var disposes = type.GetMember("Dispose", Il.Declared).Length > 0;
        var members = type.GetMembers(Public).Concat(inner).Where(it => it.DeclaringType == type || Il.IsOwn(it.DeclaringType!) || disposes && it.Name == "Dispose").OrderBy(it => it.DeclaringType != type).ThenBy(it => it.MetadataToken);
        var own = type.IsInterface || type.IsEnum || typeof(Delegate).IsAssignableFrom(type) ? [] : Makers(type).Concat(members.SelectMany(it => Of(type, it)));
        return ofType[type] = own.Where(entry => entry.Method is not { } method || Il.CanBox(method)).Where(entry => entries.TryAdd(entry.Id, entry)).ToList();
    }

    private IEnumerable<Entry> Makers(Type type)
    {
        var constructors = type.GetConstructors(Il.Declared).Where(it => !it.IsStatic && (it.IsPublic || it.IsAssembly && !type.IsVisible || type.IsAbstract && it.IsFamily && subject.Declares(type))).ToList();
        foreach (var it in constructors) yield return Called(Id(type), Style.Constructor, type, it);
        if (type.IsValueType && constructors.Count == 0) yield return new Entry($"{Id(type)}()", Style.Constructor, type, type, null, [], type);
        if (constructors.Count > 0) yield break;
        // A singleton or a factory is the only way to get one.
        foreach (var it in type.GetMethods(Public).Where(it => it.IsStatic && it.ReturnType == type && !it.IsGenericMethod && !it.Name.StartsWith("op_")))
        {
            var entry = Called($"{Id(type)}.{Outside.NameOf(it)}", Style.Constructor, type, it);
            yield return entry with { Id = entry.Id + " made", Member = (MemberInfo?)type.GetProperty(Outside.NameOf(it)) ?? it };
        }
        foreach (var it in type.GetFields(Public).Where(it => it.IsStatic && it.FieldType == type))
            yield return new Entry($"{Id(type)}.{it.Name}() made", Style.Constructor, type, it, null, [], type);
    }

    private static IEnumerable<Entry> Of(Type type, MemberInfo member)
    {
        var id = $"{Id(type)}.{member.Name}";
        Parameter Value(Type of) => new("value", of, Key(member), null);
        switch (member)
        {
            case MethodInfo method when (!method.IsSpecialName || method.Name.StartsWith("op_")) && method.Name is not ("Main" or "GetHashCode") && !method.IsDefined(typeof(CompilerGeneratedAttribute)) && !method.Name.StartsWith('<'):
                if ((method.IsGenericMethodDefinition ? Closed(method.GetGenericArguments(), method.MakeGenericMethod) : method) is { } closed)
                    yield return Called(id, method.IsStatic ? Style.Function : Style.Method, type, closed);
                break;
            case PropertyInfo property:
                var (getter, setter) = (property.GetGetMethod(), property.GetSetMethod());
                if (getter is not null) yield return Called(id, getter.IsStatic ? Style.Function : Style.Get, type, getter) with { Member = property };
                if (setter is not null)
                {
                    var entry = Called(id + "=", setter.IsStatic ? Style.Function : Style.Set, type, setter);
                    yield return entry with { Member = property, Parameters = [.. entry.Parameters[..^1], Value(property.PropertyType)] };
                }
                else if (getter is { IsStatic: false } && getter.GetParameters().Length == 0 && Kinds.Filled(property.PropertyType) is { } item)
                    yield return new Entry(id + "=", Style.Set, type, property, getter, [Value(typeof(List<>).MakeGenericType(item))], typeof(void));
                break;
            case FieldInfo { IsLiteral: false } field:
                if (field.IsStatic) yield return new Entry(id + "()", Style.Function, type, field, null, [], field.FieldType);
                if (!field.IsInitOnly) yield return new Entry($"{id}=({Short(field.FieldType)})", field.IsStatic ? Style.Function : Style.Set, type, field, null, [Value(field.FieldType)], typeof(void));
                break;
            case EventInfo { AddMethod: { IsStatic: false } add, EventHandlerType: { } handler } raised:
                yield return new Entry(id + "=", Style.Set, type, raised, add, [Value(handler)], typeof(void));
                break;
        }
    }

    private static Entry Called(string name, Style style, Type type, MethodBase method)
    {
        var infos = method.GetParameters();
        var parameters = infos.Select(it => new Parameter(it.Name ?? $"p{it.Position}", Il.Referent(it.ParameterType), $"{Key(method)}({it.Name})", it));
        var result = style == Style.Constructor ? type : Il.Result(method);
        var overload = infos.Select(it => Short(it.ParameterType)).Concat(method.Name is "op_Implicit" or "op_Explicit" ? [Short(result)] : []);
        return new Entry($"{name}({string.Join(", ", overload)})", style, type, method, method, parameters.ToArray(), result);
    }

    private static T? Closed<T>(Type[] parameters, Func<Type[], T> close) where T : class
    {
        foreach (var plain in new[] { typeof(int), typeof(string), typeof(object) })
        {
            try
            {
                return close(parameters.Select(it => it.GetGenericParameterConstraints().FirstOrDefault(bound => Il.IsOwn(bound) && !bound.ContainsGenericParameters) ?? plain).ToArray());
            }
            catch (ArgumentException)
            {
                // The constraints rule it out.
            }
        }
        return null;
    }
}
