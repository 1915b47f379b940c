using System;
using System.IO;
using System.Runtime.Loader;

namespace Refactor;

/// <summary>The one C# program of the product. Its first argument says what to do.</summary>
internal static class Program
{
    private static int Main(string[] args)
    {
        // The compiler's libraries are those of the SDK, which come precompiled.
        AssemblyLoadContext.Default.Resolving += (context, name) =>
        {
            var path = Path.Combine(Sdk.Compiler, name.Name + ".dll");
            return File.Exists(path) ? context.LoadFromAssemblyPath(path) : null;
        };
        Projects.Lack.WatchResources();
        switch (args)
        {
            case ["analyse", .. var rest]:
                return Analysis.Server.Run(rest);
            case ["probe", .. var rest]:
                return Probe.Server.Run(rest);
            case ["revise", var tools, var step]:
                return Tests.Reviser.Run(tools, step);
            case ["test", .. var rest]:
                return Tests.Runner.Run(rest);
            default:
                Console.Error.WriteLine("The first argument must be probe, analyse, revise or test.");
                return 2;
        }
    }
}
