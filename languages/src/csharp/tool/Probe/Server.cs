using System;

namespace Refactor.Probe;

/// <summary>
/// Answers <c>spell</c> with <c>string Tests.Writer.Spell(Transcript)</c>, and <c>write</c> with
/// <c>JsonNode Tests.Writer.Write(JsonElement request, Func&lt;Case, Transcript&gt; run)</c>.
/// </summary>
internal static class Server
{
    public static int Run(string[] args)
    {
        Console.Error.WriteLine("The C# probe cannot run cases.");
        return 1;
    }
}
