using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.Loader;
using Characterisation;

namespace Refactor.Probe;

/// <summary>Stands in for any interface.</summary>
public class InterfaceStub : DispatchProxy, IStub
{
    protected override object? Invoke(MethodInfo? targetMethod, object?[]? args) => Stubs.Answer(this, targetMethod!, args ?? []);
}

/// <summary>Stub classes, each in two forms that do the same: emitted for the probe, and as source for a test.</summary>
internal static class Stubs
{
    private static readonly Dictionary<(Type, bool), Type> Subclasses = [];

    public static Action<object, string>? OnRead { get; set; }

    /// <param name="keepsCode">Whether only the abstract members are taken over.</param>
    public static Type Subclass(Type type, bool keepsCode)
    {
        if (Subclasses.TryGetValue((type, keepsCode), out var known)) return known;
        using var context = AssemblyLoadContext.EnterContextualReflection(type.Assembly);
        var module = AssemblyBuilder.DefineDynamicAssembly(new AssemblyName($"Stubs{Subclasses.Count}"), AssemblyBuilderAccess.Run).DefineDynamicModule("Stubs");
        var stub = module.DefineType(Name(type, keepsCode), TypeAttributes.Public, type, keepsCode ? [] : [typeof(IStub), .. Kinds.Queried(type).Select(it => it.DeclaringType!).Distinct()]);
        foreach (var inherited in type.GetConstructors(Il.Declared).Where(it => !it.IsStatic))
        {
            var il = stub.DefineConstructor(MethodAttributes.Public, CallingConventions.Standard, Il.Parameters(inherited)[1..]).GetILGenerator();
            for (short at = 0; at <= inherited.GetParameters().Length; at++) il.Emit(OpCodes.Ldarg, at);
            il.Emit(OpCodes.Call, inherited);
            il.Emit(OpCodes.Ret);
        }
        foreach (var method in Methods(type, keepsCode).Concat(Kinds.Queried(type)))
        {
            var attributes = MethodAttributes.Private | MethodAttributes.Virtual | MethodAttributes.Final | MethodAttributes.NewSlot;
            var own = stub.DefineMethod($"{method.Name} {method.MetadataToken}", attributes, method.ReturnType, Il.Parameters(method)[1..]);
            Il.Forward(own.GetILGenerator(), method.ReturnType, Il.Parameters(method), all => Answer(all[0], method, all[1..]));
            stub.DefineMethodOverride(own, method);
        }
        return Subclasses[(type, keepsCode)] = stub.CreateType();
    }

    public static string Name(Type type, bool keepsCode)
    {
        var name = string.Concat(type.GenericTypeArguments.Prepend(type).Select(Code.Bare).SelectMany(it => it.Where(char.IsLetterOrDigit)));
        return keepsCode ? $"Testable{name}" : $"{name}Stub";
    }

    public static object? Answer(object stub, MethodInfo method, object?[] arguments)
    {
        if (method.DeclaringType!.Name is nameof(IQueryable) or "IEnumerable" or "IEnumerable`1" && stub.GetType().GetInterface("IDbSet`1") is not null)
            return method.Invoke(Outside.Rows(stub), null);
        var parameters = method.GetParameters();
        foreach (var output in parameters.Where(it => it.IsOut)) arguments[output.Position] = Outside.Nothing(Il.Referent(output.ParameterType));
        switch (Role(method))
        {
            case "get":
                OnRead?.Invoke(stub, method.Name[4..]);
                return Outside.Get(method.ReturnType, stub, method.Name[4..]);
            case "set":
                Outside.Set(stub, method.Name[4..], arguments[0]);
                return null;
            default:
                return Outside.Ask(method.ReturnType, stub, Outside.NameOf(method), arguments);
        }
    }

    public static List<string> Source(Type type, bool keepsCode, Code code)
    {
        var name = Name(type, keepsCode);
        var members = new List<string>();
        var constructors = keepsCode ? type.GetConstructors(Il.Declared).Where(it => it.IsPublic || it.IsFamily) : [];
        members.AddRange(constructors.Select(it => $"public {name}({Parameters(it.GetParameters(), code)}) : base({string.Join(", ", it.GetParameters().Select(p => Code.Name(p.Name!)))}) {{ }}"));
        if (!keepsCode && !type.IsInterface && Kinds.BaseConstructor(type)?.GetParameters() is { Length: > 0 } needed)
            members.Add($"public {name}() : base({string.Join(", ", needed.Select(it => $"default({code.Type(it.ParameterType)})"))}) {{ }}");
        foreach (var group in Methods(type, keepsCode).GroupBy(it => Owner(it) ?? it)) members.Add(Member(type, group.Key, group.ToList(), code));
        List<Type> bases = keepsCode ? [type] : [type, typeof(IStub)];
        if (Kinds.Row(type) is { } row)
        {
            bases.Add(typeof(IQueryable<>).MakeGenericType(row));
            var (typed, plain) = (code.Type(typeof(IEnumerable<>).MakeGenericType(row)), code.Type(typeof(System.Collections.IEnumerable)));
            members.AddRange(typeof(IQueryable).GetProperties().Select(it => $"{code.Type(it.PropertyType)} IQueryable.{it.Name} => Outside.Rows(this).{it.Name};"));
            members.Add($"{code.Type(typeof(IEnumerator<>).MakeGenericType(row))} {typed}.GetEnumerator() => (({typed})Outside.Rows(this)).GetEnumerator();");
            members.Add($"{code.Type(typeof(System.Collections.IEnumerator))} {plain}.GetEnumerator() => Outside.Rows(this).GetEnumerator();");
        }
        return [$"private sealed class {name} : {string.Join(", ", bases.Select(it => it == typeof(IStub) ? it.Name : code.Type(it)))}", "{", .. members.Select(it => "    " + it), "}"];
    }

    private static string Member(Type type, MemberInfo member, List<MethodInfo> methods, Code code)
    {
        var access = type.IsInterface ? "" : methods.Exists(it => it.IsPublic) ? "public override " : "protected override ";
        var prefix = type.IsInterface ? $"{code.Type(member.DeclaringType!)}." : "";
        string Body(MethodInfo method)
        {
            var parameters = method.GetParameters();
            var names = parameters.Select(it => method.IsSpecialName && method.ReturnType == typeof(void) && it == parameters[^1] ? "value" : Code.Name(it.Name!));
            var arguments = string.Concat(names.Zip(parameters, (name, it) => parameters.Length == 1 && it.ParameterType.IsArray ? $", (object){name}" : $", {name}"));
            var label = code.NameOf(member.DeclaringType!, Role(method) == "ask" ? Outside.NameOf(method) : member.Name);
            var call = Role(method) switch
            {
                "get" => $"Outside.Get<{code.Type(method.ReturnType)}>(this, {label})",
                "set" => $"Outside.Set(this, {label}, value)",
                _ => $"Outside.Ask<{(method.ReturnType == typeof(void) ? "object" : code.Type(method.ReturnType))}>(this, {label}{arguments})",
            };
            var outputs = string.Concat(parameters.Where(it => it.IsOut).Select(it => $"{Code.Name(it.Name!)} = default({code.Type(it.ParameterType)}); "));
            return outputs == "" ? $"=> {call};" : $"{{ {outputs}{(method.ReturnType == typeof(void) ? "" : "return ")}{call}; }}";
        }
        var accessors = string.Join(' ', methods.Select(it => $"{it.Name.Split('_')[0]} {Body(it)}"));
        return member switch
        {
            PropertyInfo it when it.GetIndexParameters() is { Length: > 0 } keys => $"{access}{code.Type(it.PropertyType)} {prefix}this[{Parameters(keys, code)}] {{ {accessors} }}",
            PropertyInfo it => $"{access}{code.Type(it.PropertyType)} {prefix}{Code.Name(it.Name)} {{ {accessors} }}",
            EventInfo it => $"{access}event {code.Type(it.EventHandlerType!)} {prefix}{Code.Name(it.Name)} {{ {accessors} }}",
            _ => $"{access}{code.Type(methods[0].ReturnType)} {prefix}{Code.Name(member.Name)}{Generics(methods[0])}({Parameters(methods[0].GetParameters(), code)}) {Body(methods[0])}",
        };
    }

    private static string Generics(MethodInfo method) => method.IsGenericMethod ? $"<{string.Join(", ", method.GetGenericArguments().Select(it => it.Name))}>" : "";

    private static string Parameters(ParameterInfo[] parameters, Code code) =>
        string.Join(", ", parameters.Select(it => $"{Passing(it)}{code.Type(it.ParameterType)} {Code.Name(it.Name!)}"));

    public static string Passing(ParameterInfo? parameter) => parameter?.ParameterType.IsByRef != true ? "" : parameter.IsOut ? "out " : parameter.IsIn ? "in " : "ref ";

    private static IEnumerable<MethodInfo> Methods(Type type, bool keepsCode) => Kinds.Stubbed(type).Where(it => it.IsAbstract || !keepsCode);

    private static MemberInfo? Owner(MethodInfo accessor) => !accessor.IsSpecialName ? null
        : accessor.DeclaringType!.GetMember(accessor.Name.Split('_', 2)[1], Il.Declared).FirstOrDefault(member =>
            member is EventInfo || member is PropertyInfo property && property.GetAccessors(true).Any(it => it.MetadataToken == accessor.MetadataToken));

    private static string Role(MethodInfo method) => (method.IsSpecialName ? method.Name[..4] : "", method.GetParameters().Length) switch
    {
        ("get_", 0) => "get",
        ("set_", 1) => "set",
        _ => "ask",
    };
}
