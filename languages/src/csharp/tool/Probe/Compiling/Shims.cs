using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Reflection.Emit;
using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;
using System.Reflection.PortableExecutable;
using System.Runtime.CompilerServices;
using Characterisation;

namespace Refactor.Probe;

/// <summary>
/// Sends each call to the outside through a method that asks the probe. It is done in the compiled code, where
/// properties, initialisers, optional arguments and <c>using</c> have all become plain calls.
/// </summary>
internal sealed class Shims
{
    private const string Class = "RefactorShims";

    private readonly Subject subject;
    private readonly Dictionary<MethodBase, List<Il.Instruction>> bodies;
    private readonly Dictionary<MethodBase, List<MethodBase>> callees;
    private readonly HashSet<MethodBase> reachingOut;

    private Shims(Built built)
    {
        subject = new Subject(built);
        var methods = subject.Types.Where(type => type.Name != Class)
            .SelectMany(type => type.GetMethods(Il.Declared).Concat<MethodBase>(type.GetConstructors(Il.Declared))).ToList();
        bodies = methods.ToDictionary(method => method, method => Il.Read(method).Where(it => it.Member is not null || it.Code == OpCodes.Ret).ToList());
        var made = bodies.Values.SelectMany(body => body).Where(it => it.Code == OpCodes.Newobj).Select(it => it.Member!.DeclaringType!).ToHashSet();
        var overriding = methods.Where(it => it.IsVirtual && made.Contains(it.DeclaringType!)).ToLookup(it => it.Name.Split('.')[^1]);
        callees = methods.ToDictionary(method => method, method => bodies[method].Select(it => it.Member).OfType<MethodBase>().Select(Defined)
            .Concat(method.IsVirtual ? overriding[method.Name].Where(it => it.DeclaringType!.IsAssignableTo(method.DeclaringType)) : [])
            .Concat(method.GetCustomAttribute<StateMachineAttribute>()?.StateMachineType.GetMethods(Il.Declared) ?? []).Distinct().ToList());
        var callers = callees.SelectMany(it => it.Value, (it, callee) => (callee, caller: it.Key)).ToLookup(it => it.callee, it => it.caller);
        reachingOut = Subject.Closure(methods.Where(GoesOut), method => callers[method]);
    }

    private sealed record Use(MethodBase Caller, Il.Instruction At, MethodBase Target, bool IsOwn, bool IsInReach);

    /// <param name="compile">Gives the image again, with this source added.</param>
    public static void Install(Built built, Func<string, byte[]> compile)
    {
        var shims = new Shims(built);
        if (shims.Kinds() is { Count: > 0 } kinds)
        {
            var code = new Code(null);
            built.Image = compile($"static class {Class} {{ {string.Concat(kinds.Select((uses, number) => Source(uses.First(), number, code)))} }}");
            shims = new Shims(built);
            shims.Redirect(built);
        }
        var own = shims.subject.Assembly.ManifestModule;
        built.Uses = shims.callees.ToDictionary(it => it.Key.MetadataToken, it => it.Value
            .Concat<MemberInfo>(shims.bodies[it.Key].Select(used => used.Member).OfType<FieldInfo>().Where(field => field.IsStatic))
            .Where(member => member.Module == own).Select(member => member.MetadataToken).Distinct().ToList());
    }

    private List<IGrouping<(MethodBase, bool), Use>> Kinds()
    {
        // A written test runs copies of methods, and only those that it calls itself.
        var uncopied = bodies.Keys.Where(it => it.DeclaringType!.IsValueType && !it.IsStatic && !typeof(IAsyncStateMachine).IsAssignableFrom(it.DeclaringType)
            || it.Name == "MoveNext" && !typeof(IAsyncStateMachine).IsAssignableFrom(it.DeclaringType)
            || it is MethodInfo { IsVirtual: true } method && (!Il.IsOwn(method.GetBaseDefinition().DeclaringType!) && method.GetBaseDefinition() != method));
        var outOfReach = Subject.Closure(uncopied, method => callees.GetValueOrDefault(method, []));
        var uses = new List<Use>();
        foreach (var (caller, body) in bodies.Where(it => !subject.IsSubstitute(it.Key.DeclaringType!)))
        {
            foreach (var (at, index) in body.Select((at, index) => (at, index)))
            {
                var isConstrained = index > 0 && body[index - 1].Code == OpCodes.Constrained;
                if (at.Member is not MethodBase target || at.Code.FlowControl != FlowControl.Call || isConstrained) continue;
                if (at.Code == OpCodes.Call && (target.IsVirtual || target.IsConstructor)) continue;
                var isOwn = IsOwnSeam(caller, target) || Borders.IsOptional(target);
                if ((isOwn || IsOutside(target)) && CanShim(target)) uses.Add(new Use(caller, at, target, isOwn, !outOfReach.Contains(caller)));
            }
        }
        var ownSeams = uses.Where(use => use.IsOwn).Select(use => use.Target).ToHashSet();
        // A test replaces a member at every call, so the probe must too.
        uses.AddRange(bodies.SelectMany(it => it.Value, (it, at) => (caller: it.Key, at))
            .Where(it => it.at.Member is MethodBase target && ownSeams.Contains(target) && !IsOwnSeam(it.caller, target) && !Borders.IsOptional(target)
                && (it.at.Code == OpCodes.Callvirt || it.at.Code == OpCodes.Newobj || it.at.Code == OpCodes.Call && !target.IsVirtual && !target.IsConstructor))
            .Select(it => new Use(it.caller, it.at, (MethodBase)it.at.Member!, true, !outOfReach.Contains(it.caller))));
        return uses.GroupBy(use => (use.Target, use.IsInReach)).OrderBy(it => $"{it.Key.Target.DeclaringType} {it.Key}", StringComparer.Ordinal).ToList();
    }

    private void Redirect(Built built)
    {
        using var reader = new PEReader(new System.IO.MemoryStream(built.Image.ToArray()));
        var (metadata, shims) = (reader.GetMetadataReader(), subject.Assembly.GetType(Class, true)!);
        foreach (var uses in Kinds())
        {
            var token = shims.GetMethod($"Shim{built.Shims.Count}")!.MetadataToken;
            built.Shims.Add(new Shim(uses.First().At.Token, uses.First().IsOwn, uses.First().IsInReach));
            foreach (var use in uses)
            {
                var address = metadata.GetMethodDefinition(MetadataTokens.MethodDefinitionHandle(use.Caller.MetadataToken)).RelativeVirtualAddress;
                var section = reader.PEHeaders.SectionHeaders[reader.PEHeaders.GetContainingSectionIndex(address)];
                var header = address - section.VirtualAddress + section.PointerToRawData;
                // A body's header is tiny or fat: ECMA-335, II.25.4.
                var at = header + ((built.Image[header] & 3) == 2 ? 1 : 12) + use.At.Offset;
                built.Image[at] = (byte)OpCodes.Call.Value;
                BitConverter.GetBytes(token).CopyTo(built.Image, at + 1);
            }
        }
    }

    private static string Source(Use use, int number, Code code)
    {
        var target = use.Target;
        var types = target.IsConstructor ? target.GetParameters().Select(it => it.ParameterType).ToArray() : Il.Parameters(target);
        var result = target.IsConstructor ? target.DeclaringType! : Il.Result(target);
        var parameters = types.Select((type, at) => $"{(type.IsByRef ? "ref " : "")}{code.Type(type)} p{at}");
        var back = types.Select((type, at) => type.IsByRef ? $"p{at} = ({code.Type(type)})all[{at}];" : "");
        return $@"public static {code.Type(result)} Shim{number}({string.Join(", ", parameters)}) {{
            var all = new object[] {{ {string.Join(", ", types.Select((_, at) => $"p{at}"))} }};
            var result = {Instrumenter.Hook}.Outside({number}, all);
            {string.Concat(back)} {(result == typeof(void) ? "" : $"return ({code.Type(result)})result;")} }}";
    }

    /// <summary>A method of another class, or one made to be overridden, that leads outside.</summary>
    private bool IsOwnSeam(MethodBase caller, MethodBase target) =>
        reachingOut.Contains(Defined(target)) && !subject.IsSubstitute(target.DeclaringType!) && subject.IsTraced(caller.DeclaringType!)
        && !target.Name.StartsWith('<') && !typeof(Exception).IsAssignableFrom(target.DeclaringType)
        && (Subject.Outermost(caller.DeclaringType!) != Subject.Outermost(target.DeclaringType!) || target is { IsFamily: true, IsVirtual: true });

    private bool IsOutside(MethodBase target) => Borders.Topic(target) is not null
        || subject.IsSubstitute(target.DeclaringType!) && (OnlyThrows(Defined(target)) || Outside.IsGetter(target) && reachingOut.Contains(Defined(target)));

    private bool GoesOut(MethodBase method) =>
        OnlyThrows(method) || callees[method].Any(callee => callee.DeclaringType!.Name == "MissingHere" || Borders.CutsOff(callee));

    /// <summary>Such a method stands for code that is elsewhere, unless it is a helper for throwing.</summary>
    private bool OnlyThrows(MethodBase method) => bodies.TryGetValue(method, out var body) && body.Count > 0 && body.TrueForAll(it => it.Code != OpCodes.Ret)
        && (subject.IsSubstitute(method.DeclaringType!) || !method.Name.Contains("Throw") && !method.Name.Contains("Fail") && !method.Name.Contains('.') && !method.IsPrivate);

    private MethodBase Defined(MethodBase method) =>
        method.Module == subject.Assembly.ManifestModule ? method.Module.ResolveMethod(method.MetadataToken)! : method;

    private static bool CanShim(MethodBase target) => (target.IsStatic || !target.DeclaringType!.IsValueType) && Il.CanBox(target) && !target.ContainsGenericParameters
        && Il.Parameters(target).Append(Il.Result(target)).Append(target.DeclaringType!).All(type => Code.CanSpell(type, isInside: true));
}
