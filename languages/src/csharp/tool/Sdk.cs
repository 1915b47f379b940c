using System;

namespace Refactor;

/// <summary>Folders of the SDK that built this program, as its runtime configuration records them.</summary>
internal static class Sdk
{
    public static string Compiler => Folder("Refactor.Compiler");

    /// <summary>Holds the reference assemblies of the standard library.</summary>
    public static string References => Folder("Refactor.References");

    private static string Folder(string key) =>
        AppContext.GetData(key) as string ?? throw new InvalidOperationException($"The runtime configuration has no {key}.");
}
