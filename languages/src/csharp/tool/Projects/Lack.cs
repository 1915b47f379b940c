using System;

namespace Refactor.Projects;

/// <summary>Tells whether code has come to a place that needs what this machine lacks, even if it caught the error.</summary>
internal static class Lack
{
    /// <summary>The name under which the substitutes' <c>MissingHere</c> leaves word.</summary>
    private const string Key = "Refactor.Missing";

    /// <summary>The build would embed resources that are left out here.</summary>
    public static void WatchResources() => AppDomain.CurrentDomain.FirstChanceException += (_, thrown) =>
    {
        if (thrown.Exception is System.Resources.MissingManifestResourceException)
        {
            AppContext.SetData(Key, AppContext.GetData(Key) ?? "an embedded resource");
        }
    };

    /// <summary>What was first missed since the last call, if anything.</summary>
    public static string? Take()
    {
        var what = AppContext.GetData(Key) as string;
        AppContext.SetData(Key, null);
        return what;
    }
}
