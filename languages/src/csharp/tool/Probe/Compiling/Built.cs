using System.Collections.Generic;

namespace Refactor.Probe;

/// <summary>All that a probe needs to run cases. It is kept on disk, so that the next probe starts without the compiler.</summary>
internal sealed class Built
{
    public byte[] Image { get; set; } = [];
    public List<Site> Sites { get; set; } = [];

    /// <summary>The full names of the outermost types that the subject, the traced files and the substitutes declare.</summary>
    public List<string> SubjectTypes { get; set; } = [];
    public List<string> TracedTypes { get; set; } = [];
    public List<string> SubstituteTypes { get; set; } = [];

    public List<string> Libraries { get; set; } = [];

    public List<Shim> Shims { get; set; } = [];

    /// <summary>The metadata tokens of the methods and static fields that each method uses, before shims took their place.</summary>
    public Dictionary<int, List<int>> Uses { get; set; } = [];
}

/// <param name="Token">The metadata token of the member that it stands for.</param>
/// <param name="IsOwn">Whether that is the project's, and runs for real unless it is scripted.</param>
/// <param name="IsInReach">Whether a written test can replace the calls that go through it.</param>
internal sealed record Shim(int Token, bool IsOwn, bool IsInReach);

/// <summary>As in <c>probing/description.rs</c>.</summary>
internal sealed record Site(string Kind, string Path, int Line, string Function, int Statement, string Text)
{
    public string Phrase { get; init; } = "";
    public bool AtImport { get; init; }
    public bool InMain { get; init; }

    /// <summary>Whether it is known only by its text, and so never counts as run.</summary>
    public bool IsCut { get; init; }
    public string Key { get; init; } = "";
    public IReadOnlyList<string> Binds { get; init; } = [];
    public IReadOnlyList<string> Reads { get; init; } = [];
    public string? NeedsArgument { get; init; }
    public IReadOnlyList<string> BlindSpots { get; init; } = [];
    public IReadOnlyList<object> Literals { get; init; } = [];
}

internal sealed record Mutant(int Statement, int Line, string Change, string? Token, bool AtImport);

/// <summary>Why the subject cannot be run.</summary>
internal sealed class Unopenable(string why, bool isOurs) : System.Exception(why)
{
    /// <summary>Whether the fault lies with the probe, and so says nothing about the code.</summary>
    public bool IsOurs => isOurs;
}
