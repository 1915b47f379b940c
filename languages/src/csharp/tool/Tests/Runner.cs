using System;

namespace Refactor.Tests;

internal static class Runner
{
    public static int Run(string[] args)
    {
        Console.Error.WriteLine($"Cannot run {string.Join(' ', args)}: there is no runner for C# tests.");
        return 2;
    }
}
