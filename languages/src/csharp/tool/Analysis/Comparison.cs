using System.Collections.Generic;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Microsoft.CodeAnalysis.Text;

namespace Refactor.Analysis;

/// <summary>The edits of one file, in order and apart.</summary>
internal sealed record Edits(List<(TextSpan Span, string Text)> All)
{
    public string Applied(SyntaxTree tree) => tree.GetText().WithChanges(All.Select(it => new TextChange(it.Span, it.Text))).ToString();

    /// <summary>Where the code at a position is afterwards, if it is still there or has only got another name.</summary>
    public int? Moved(int position) => All.Any(it => it.Span.Contains(position) && !(it.Span.Start == position && SyntaxFacts.IsValidIdentifier(it.Text)))
        ? null
        : position + All.Where(it => it.Span.End <= position).Sum(it => it.Text.Length - it.Span.Length);

    /// <summary>Where the code at a later position was, or where the edit that wrote it starts.</summary>
    public int Origin(int position) => All.Aggregate(position, (at, edit) =>
        at >= edit.Span.Start + edit.Text.Length ? at - edit.Text.Length + edit.Span.Length : System.Math.Min(at, edit.Span.Start));
}

/// <summary>What some edits do to the errors of a project, and to the meaning of its names.</summary>
internal sealed class Comparison(Snapshot before, Dictionary<string, Edits> edits)
{
    private static readonly Edits None = new([]);

    /// <summary>Errors that only say that a reference is missing, however often its types are named.</summary>
    private static readonly string[] Missing = ["CS0246", "CS0234", "CS0012", "CS1069"];

    /// <summary>Errors that may come of a missing reference in one place, and be real in another.</summary>
    private static readonly string[] Unassigned = ["CS0165", "CS0177", "CS0269"];

    private readonly Snapshot after = before.With(edits.ToDictionary(it => it.Key, it => it.Value.Applied(before.Tree(it.Key))));

    public IEnumerable<Finding> Findings()
    {
        var names = edits.Keys.SelectMany(ChangedMembers).Distinct().ToList();
        var users = names.SelectMany(before.Mentioning).ToList();
        var paths = edits.Keys.Union(users.Select(tree => tree.FilePath)).ToList();
        var generated = edits.Keys.Select(before.Tree).Where(Symbols.IsGenerated)
            .Select(tree => Finding.At(tree, Of(tree.FilePath).All[^1].Span.Start, Hazard.Generated, System.IO.Path.GetFileName(tree.FilePath)));
        return generated.Concat(edits.Keys.SelectMany(SwitchedOff)).Concat(edits.Keys.SelectMany(Misnamed)).Concat(paths.SelectMany(Rebound)).Concat(paths.SelectMany(NewErrors));
    }

    private Edits Of(string path) => edits.GetValueOrDefault(path, None);

    /// <summary>Only the files that name a member which comes, goes or changes its parameters can bind otherwise.</summary>
    private IEnumerable<string> ChangedMembers(string path)
    {
        HashSet<(string Name, string Whole)> Members(Snapshot snapshot) => snapshot.Tree(path).GetRoot()
            .DescendantNodes(it => it is not (BlockSyntax or ExpressionSyntax))
            .Where(it => it is MemberDeclarationSyntax or VariableDeclaratorSyntax)
            .Select(it => snapshot.Model(it).GetDeclaredSymbol(it)).OfType<ISymbol>()
            .Select(it => (it.Spelling(), $"{it} {string.Join(' ', (it as IMethodSymbol)?.Parameters.Select(p => p.Name) ?? [])}"))
            .ToHashSet();
        var changed = Members(before);
        changed.SymmetricExceptWith(Members(after));
        return changed.Select(it => it.Name);
    }

    /// <summary>A name that the edit declares may mean something already where the compiler does not look.</summary>
    private IEnumerable<Finding> SwitchedOff(string path)
    {
        var (old, now) = (before.Tree(path).GetRoot(), after.Tree(path).GetRoot());
        if (!old.ContainsDirectives)
            return [];
        var known = old.Identifiers().Select(it => it.ValueText);
        return now.Identifiers().Where(it => it.Parent is not SimpleNameSyntax).Select(it => it.ValueText).Except(known).SelectMany(old.Inactive);
    }

    /// <summary>A name in the place of a literal must mean the constant, and not what the language supplies, such as a setter's value.</summary>
    private IEnumerable<Finding> Misnamed(string path) =>
        from edit in Of(path).All
        where !edit.Span.IsEmpty && SyntaxFacts.IsValidIdentifier(edit.Text.Trim())
        let old = before.Tree(path).GetRoot().FindToken(edit.Span.End - 1)
        where old.Parent is LiteralExpressionSyntax
        let now = after.Tree(path).GetRoot().FindToken(Of(path).Moved(edit.Span.End) - 1 ?? 0)
        where now.ValueText == edit.Text.Trim() && after.Meanings(now).Any(it => it is not IFieldSymbol)
        select Finding.At(old, Hazard.Taken) with { Text = now.ValueText };

    private IEnumerable<Finding> NewErrors(string path)
    {
        var (tree, edits) = (before.Tree(path), Of(path));
        var old = before.Errors(tree);
        var kept = old.Select(it => (it.Id, edits.Moved(it.Location.SourceSpan.Start))).ToHashSet();
        var moved = old.Where(it => edits.Moved(it.Location.SourceSpan.Start) is null && !Unassigned.Contains(it.Id)).Select(it => (it.Id, it.GetMessage())).ToHashSet();
        moved.UnionWith(old.Where(it => Missing.Contains(it.Id)).Select(it => (it.Id, it.GetMessage())));
        return from error in after.Errors(after.Tree(path))
               let start = error.Location.SourceSpan.Start
               where !kept.Contains((error.Id, start)) && !moved.Contains((error.Id, error.GetMessage()))
               select Finding.At(tree, edits.Origin(start), Hazard.Error, $"{error.GetMessage()} ({error.Id})");
    }

    private IEnumerable<Finding> Rebound(string path)
    {
        var later = Uses(after, path).ToDictionary(use => use.At.SpanStart);
        var gone = new List<Use>();
        foreach (var use in Uses(before, path))
        {
            if (Of(path).Moved(use.At.SpanStart) is not { } position || !later.Remove(position, out var now))
                gone.Add(use);
            else if (!Alike(use, now))
                yield return Finding.At(use.At.Parent!, Hazard.Rebound);
        }
        // A name in code that has moved must mean one of the things that it meant there.
        var come = later.Values.ToLookup(use => use.At.ValueText);
        foreach (var namesakes in gone.GroupBy(use => use.At.ValueText).Where(it => come.Contains(it.Key)))
        {
            var (old, now) = (namesakes.Where(it => !it.IsLocal).ToList(), come[namesakes.Key].Where(it => !it.IsLocal).ToList());
            var isCaptured = now.Count < old.Count && come[namesakes.Key].Count() - now.Count > namesakes.Count() - old.Count;
            var isLost = old.Any(one => !now.Any(other => Alike(one, other)));
            var isFreed = old.Count == 0 && now.Any(it => it.At.Parent is SimpleNameSyntax name && name.Access() == name && it.Meanings is [IFieldSymbol or IPropertySymbol]);
            if (isCaptured || isLost || isFreed)
                yield return Finding.At(namesakes.First().At, Hazard.Rebound);
        }
    }

    private sealed record Use(SyntaxToken At, IReadOnlyList<ISymbol> Meanings, bool IsCertain)
    {
        public bool IsLocal => Meanings is [ILocalSymbol or IParameterSymbol or IRangeVariableSymbol or ITypeParameterSymbol or IDiscardSymbol];
    }

    /// <summary>A constructor has no name, so it goes by the keyword that calls it.</summary>
    private static IEnumerable<Use> Uses(Snapshot snapshot, string path) =>
        from node in snapshot.Tree(path).GetRoot().DescendantNodes(descendIntoTrivia: true)
        where node is SimpleNameSyntax { IsVar: false, IsMissing: false } or BaseObjectCreationExpressionSyntax or ConstructorInitializerSyntax
        select new Use(node.GetFirstToken(), snapshot.Meanings(node), snapshot.Model(node).GetSymbolInfo(node).Symbol is not null);

    /// <summary>A call that did not fit what the project has may have been meant for a library that is missing.</summary>
    private bool Alike(Use old, Use now) =>
        (old.IsCertain || !now.IsCertain || now.IsLocal) && old.Meanings.Count == now.Meanings.Count && old.Meanings.All(one => now.Meanings.Any(other => Alike(one, other)));

    private bool Alike(ISymbol old, ISymbol now)
    {
        // A class may have got an interface, through which it and its members are now reached.
        if ((now as INamedTypeSymbol ?? now.ContainingType) is { TypeKind: TypeKind.Interface } added && IsNew(added))
            return after.Types.Where(it => it.Interfaces.Any(added.Is)).Select(it => now is INamedTypeSymbol ? it : Implementation(it, now)).Any(it => it is not null && Alike(old, it));
        // A constructor that was implied may have been written out.
        if (old is IMethodSymbol { MethodKind: MethodKind.Constructor, IsImplicitlyDeclared: true })
            return now is IMethodSymbol { MethodKind: MethodKind.Constructor } && Alike(old.ContainingType, now.ContainingType);
        if (old.ContainingType is { IsAnonymousType: true } or { IsTupleType: true })
            return old.Name == now.Name && old.Kind == now.Kind;
        if (old is not INamespaceSymbol && old.Locations is [{ SourceTree: { } tree } place, ..] && Of(tree.FilePath).Moved(place.SourceSpan.Start) is { } moved)
            return old.Kind == now.Kind && now.Locations.Any(it => it.SourceTree?.FilePath == tree.FilePath && it.SourceSpan.Start == moved);
        return old.Name == now.Name && old switch
        {
            ILocalSymbol or IParameterSymbol when old.IsOurs() => now is ILocalSymbol or IParameterSymbol && Described(old.TypeOf()) == Described(now.TypeOf()),
            _ when old.Kind != now.Kind => false,
            IDiscardSymbol => true,
            _ => old.ToDisplayString() == now.ToDisplayString(),
        };
    }

    private bool IsNew(INamedTypeSymbol type) => type.IsOurs() && after.Types.Count > before.Types.Count && before.Types.All(it => it.Name != type.Name);

    private static ISymbol? Implementation(INamedTypeSymbol type, ISymbol member) => member is IParameterSymbol parameter
        ? (type.FindImplementationForInterfaceMember(parameter.ContainingSymbol) as IMethodSymbol)?.Parameters[parameter.Ordinal]
        : type.FindImplementationForInterfaceMember(member);

    private static string? Described(ITypeSymbol? type) => type?.WithNullableAnnotation(NullableAnnotation.None).ToDisplayString();
}
