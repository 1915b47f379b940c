using System.Collections.Generic;
using System.Linq;

namespace Refactor.Probe;

/// <summary>
/// The nodes of a description. Each variable, member and result has one, by a key that reflection can also make. A
/// collection shares the node of its items.
/// </summary>
internal sealed class Flows
{
    private readonly Dictionary<string, int> named = [];
    private readonly List<(int From, int To)> links = [];

    public List<List<object>> Nodes { get; } = [];
    public HashSet<object> Literals { get; } = [];

    /// <summary>The full names of the exceptions that are caught, and of the enumerations that have a default case.</summary>
    public SortedSet<string> Caught { get; } = new(System.StringComparer.Ordinal);
    public HashSet<string> OpenEnumerations { get; } = [];

    /// <summary>The names of the members that are used.</summary>
    public HashSet<string> Members { get; } = [];

    /// <summary>Each constant text that a node is indexed by, with the node of the item.</summary>
    public List<(int Node, string Key, int Item)> Keys { get; } = [];

    public int Of(string key) => named.TryGetValue(key, out var node) ? node : named[key] = New();

    public int New()
    {
        Nodes.Add([]);
        return Nodes.Count - 1;
    }

    public void Add(int? node, string use, object detail)
    {
        if (node is { } at) Nodes[at].Add(new Dictionary<string, object> { [use] = detail });
    }

    public void Link(int? from, int? to)
    {
        if (from is not { } source || to is not { } destination || source == destination) return;
        links.Add((source, destination));
        Add(source, "flows", destination);
    }

    /// <summary>The constant keys of a node, and of those that it goes to.</summary>
    public IEnumerable<(string Key, int Item)> KeysOf(int node)
    {
        var reached = Subject.Closure([node], from => links.Where(link => link.From == from).Select(link => link.To));
        return Keys.Where(it => reached.Contains(it.Node)).Select(it => (it.Key, it.Item));
    }
}
