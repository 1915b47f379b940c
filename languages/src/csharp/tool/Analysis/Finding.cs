using System;
using Microsoft.CodeAnalysis;

namespace Refactor.Analysis;

/// <summary>The engine has the same list, with the words for each.</summary>
internal enum Hazard
{
    Error, Rebound, Taken, Inactive, Unresolved, Generated,
    Foreign, Twin, Unnameable, Spelt, NamesMember, Quoted, Reflected, Exposed, Inherited, Conventional, Marked,
    NoStatements, Unreachable, NoHome, Directive, Scoped, Context, Tied, Untyped, ReadOnly,
    NoDependency, Translated, FixedSignature, Delegated, Intricate, Reordered, Contained, NoCollaborator, Concrete,
}

internal sealed record Finding(string Path, int Line, Hazard Hazard, string Text)
{
    public static Finding At(SyntaxNodeOrToken code, Hazard hazard) => At(code.SyntaxTree!, code.SpanStart, hazard, code.ToString());

    public static Finding At(ISymbol symbol, Hazard hazard) =>
        At(symbol.Locations[0].SourceTree!, symbol.Locations[0].SourceSpan.Start, hazard, symbol.Spelling());

    public static Finding At(SyntaxTree tree, int position, Hazard hazard, string text) =>
        new(tree.FilePath, tree.LineOf(position), hazard, text);
}

/// <summary>The question is about something of which there are no facts.</summary>
internal sealed class Obstacle(SyntaxNodeOrToken code, Hazard hazard) : Exception
{
    public Finding Finding { get; } = Finding.At(code, hazard);
}
