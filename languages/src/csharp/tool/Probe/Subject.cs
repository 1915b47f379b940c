using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.Loader;

namespace Refactor.Probe;

/// <summary>The compiled code, loaded.</summary>
internal sealed class Subject
{
    public Subject(Built built)
    {
        Built = built;
        var context = new AssemblyLoadContext(null);
        context.Resolving += (_, name) => built.Libraries.Find(it => Path.GetFileNameWithoutExtension(it) == name.Name) is { } path
            ? context.LoadFromAssemblyPath(Path.GetFullPath(path))
            : null;
        Assembly = context.LoadFromStream(new MemoryStream(built.Image));
        Types = Assembly.GetTypes();
        SharesInternals = Assembly.CustomAttributes.Any(it => it.AttributeType.Name == "InternalsVisibleToAttribute");
    }

    public Built Built { get; }
    public Assembly Assembly { get; }
    public Type[] Types { get; }
    public bool SharesInternals { get; }

    public bool Declares(Type type) => IsAmong(Built.SubjectTypes, type);

    public bool IsTraced(Type type) => IsAmong(Built.TracedTypes, type);

    public bool IsSubstitute(Type type) => IsAmong(Built.SubstituteTypes, type);

    public static Type Outermost(Type type) =>
        type.DeclaringType is { } outer ? Outermost(outer) : type.IsConstructedGenericType ? type.GetGenericTypeDefinition() : type;

    /// <summary>All that can be reached from the roots, and themselves.</summary>
    public static HashSet<T> Closure<T>(IEnumerable<T> roots, Func<T, IEnumerable<T>> next)
    {
        var found = new HashSet<T>();
        for (var waiting = new Queue<T>(roots); waiting.TryDequeue(out var one);)
            if (found.Add(one)) foreach (var other in next(one)) waiting.Enqueue(other);
        return found;
    }

    private bool IsAmong(List<string> names, Type type) => type.Assembly == Assembly && names.Contains(Outermost(type).FullName ?? "");
}
