using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using Characterisation;

namespace Refactor.Probe;

/// <summary>The static fields that the traced code can get at. Each case starts with them as a new process would.</summary>
internal sealed class Statics
{
    private readonly Subject subject;
    private readonly List<(Type Type, Action Reset)> types = [];
    private readonly Dictionary<int, HashSet<Type>> ofMethod = [];
    private readonly HashSet<int> borders;

    public Statics(Subject subject)
    {
        this.subject = subject;
        borders = subject.Built.Shims.Where(shim => shim.IsOwn).Select(shim => shim.Token).ToHashSet();
        var seen = new HashSet<Type>();
        // An initialiser comes after those of the types that it uses.
        void Add(Type type)
        {
            if (!seen.Add(type)) return;
            if (type.TypeInitializer is { } initialiser) foreach (var used in Touched([initialiser.MetadataToken], [])) Add(used);
            types.Add((type, Il.Resetter(type)));
        }
        // Arguments are built with code that the subject itself may never call.
        foreach (var type in subject.Types.Where(HasState)) Add(type);
        Fields = types.SelectMany(it => FieldsOf(it.Type)).Where(CanChange).ToList();
    }

    public List<FieldInfo> Fields { get; }

    /// <summary>A picture of each field of the untraced types, as every case finds it.</summary>
    public List<(FieldInfo Field, string Before)>? AtFirst { get; set; }

    /// <summary>The types whose initialiser fails or goes outside, with the reason.</summary>
    public Dictionary<Type, string> Failing { get; } = [];
    public Dictionary<Type, string> GoingOut { get; } = [];

    public static IEnumerable<FieldInfo> FieldsOf(Type type) => type.GetFields(Il.Declared).Where(it => it.IsStatic && !it.IsLiteral);

    public static bool CanChange(FieldInfo field) => !field.IsInitOnly || !Code.IsPlain(field.FieldType) && field.FieldType != typeof(object);

    public void Reset(Seams seams, bool isFirst)
    {
        foreach (var (type, reset) in types)
        {
            if (Failing.ContainsKey(type) || !isFirst && !subject.IsTraced(type) && !FieldsOf(type).Any(CanChange)) continue;
            try
            {
                Hooks.Fuel = 5_000_000;
                seams.LastBesidesLogs = null;
                if (isFirst) RuntimeHelpers.RunClassConstructor(type.TypeHandle);
                reset();
                if (seams.LastBesidesLogs is { } seam) GoingOut[type] = seam.Name;
            }
            catch (Exception error) when (isFirst)
            {
                Failing[type] = Projects.Lack.Take() is { } what ? $"needs {what}" : $"throws {error.GetBaseException().GetType().Name}";
            }
        }
    }

    /// <summary>The types whose static state a method may use, short of the project's own seams.</summary>
    public HashSet<Type> Of(MethodBase method) =>
        ofMethod.TryGetValue(method.MetadataToken, out var known) ? known
        : method.Module != subject.Assembly.ManifestModule ? []
        : ofMethod[method.MetadataToken] = Touched([method.MetadataToken], borders).ToHashSet();

    /// <summary>Those of the types that a test has to reset, in order.</summary>
    public IEnumerable<Type> Changeable(HashSet<Type> used) =>
        types.Select(it => it.Type).Where(type => used.Contains(type) && FieldsOf(type).Any(CanChange) && type.IsVisible && !subject.IsSubstitute(type));

    private static bool HasState(Type type) => !type.ContainsGenericParameters && !type.Name.StartsWith('<') && !type.IsEnum && (type.TypeInitializer is not null || FieldsOf(type).Any());

    private IEnumerable<Type> Touched(IEnumerable<int> roots, HashSet<int> ends)
    {
        var module = subject.Assembly.ManifestModule;
        IEnumerable<int> Next(int token) => subject.Built.Uses.TryGetValue(token, out var used) ? used.Where(it => !ends.Contains(it))
            : module.ResolveMember(token)!.DeclaringType!.TypeInitializer is { } initialiser ? [initialiser.MetadataToken] : [];
        return Subject.Closure(roots, Next).Select(token => module.ResolveMember(token)!)
            .Where(member => member is FieldInfo || !member.DeclaringType!.Attributes.HasFlag(TypeAttributes.BeforeFieldInit))
            .Select(member => member.DeclaringType!).Where(HasState).Distinct();
    }
}
