using System.Collections.Generic;

namespace Refactor.Probe;

/// <summary>
/// A run of a case, already spelt as C# 7.3, with what was seen. The code expects a variable <c>outside</c>: a
/// <c>Characterisation.Outside</c> from the support file, made before each test and disposed of after it. That takes
/// over the console and the culture, so no two tests may run at once.
/// </summary>
internal sealed class Transcript
{
    /// <summary>Statements that come first: static state to reset, and answers from outside.</summary>
    public List<string> Opening { get; } = new();

    /// <summary>The steps that were begun.</summary>
    public List<Step> Steps { get; } = new();

    /// <summary>What holds after the last step: public state, arguments, output and outside calls.</summary>
    public List<Fact> Closing { get; } = new();

    /// <summary>The namespaces to import. The test class must stand outside the project's own.</summary>
    public SortedSet<string> Usings { get; } = new(System.StringComparer.Ordinal);

    /// <summary>The lines of each stub class, by its name, to be nested in the test class once.</summary>
    public SortedDictionary<string, IReadOnlyList<string>> Stubs { get; } = new(System.StringComparer.Ordinal);
}

/// <param name="Owner">The simple name of the class that is called.</param>
/// <param name="Member">The name of the member, or of the class for a constructor.</param>
/// <param name="Setup">Statements, each with its semicolon, that build the arguments.</param>
/// <param name="Code">The call, as an expression without a semicolon.</param>
internal sealed record Step(string Owner, string Member, IReadOnlyList<string> Setup, string Code)
{
    /// <summary>
    /// The name by which facts and later steps know the result, or the exception if there is one. Null where there
    /// is neither: then <see cref="Code"/> is a statement by itself. If no asserted fact needs the variable, it
    /// still has to be declared, since a property's value is no statement.
    /// </summary>
    public string? Variable { get; set; }

    /// <summary>Whether later steps use <see cref="Variable"/>. If not, a lone fact may read the code in its place.</summary>
    public bool IsReceiver { get; set; }

    /// <summary>The exact type of the exception that it throws, as code. Then <see cref="Code"/> may be a value.</summary>
    public string? Throws { get; set; }

    /// <summary>What holds right after it.</summary>
    public List<Fact> Facts { get; } = new();
}

/// <summary>One part of an observation. The lab compares <paramref name="Value"/>, as text.</summary>
internal sealed record Fact(string Label, string Value, bool Notable)
{
    public Check Check { get; init; } = Check.Implied;

    /// <summary>The code that reads it.</summary>
    public string Expression { get; init; } = "";

    /// <summary>For <see cref="Check.Equal"/>, code of the same type as the expression.</summary>
    public string Expected { get; init; } = "";

    /// <summary>For <see cref="Check.Sequence"/>, the code of each item. There is at least one.</summary>
    public IReadOnlyList<string> Items { get; init; } = System.Array.Empty<string>();
}

internal enum Check
{
    /// <summary>It needs no assertion of its own: that a step returns, or the type that it throws.</summary>
    Implied,
    Equal,
    True,
    False,
    Null,
    NotNull,

    /// <summary>The expression is an array, equal item by item to <c>new[] { Items }</c>.</summary>
    Sequence,
}
