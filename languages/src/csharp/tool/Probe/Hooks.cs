using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;

namespace Refactor.Probe;

/// <summary>What instrumented code calls as it runs.</summary>
public static class Hooks
{
    private const int MostOperands = 160;
    private const int MostOperandsASite = 4;

    /// <summary>The mutant that is switched on, or -1.</summary>
    public static int Mutant { get; internal set; } = -1;

    internal static int[] Hits { get; private set; } = Array.Empty<int>();
    internal static int Fuel { get; set; }
    internal static int LastStatement { get; set; }
    internal static List<(object, object)>? Operands { get; set; }
    internal static Func<int, object?[], object?> Seams { get; set; } = (_, _) => null;
    internal static Action OnQuotedClock { get; set; } = () => { };

    private static object?[] lefts = Array.Empty<object?>();

    internal static void Prepare(int sites) => (Hits, lefts) = (new int[sites], new object?[sites]);

    /// <summary>Runs code for the sake of looking at its result, which counts towards nothing.</summary>
    internal static T Unseen<T>(Func<T> look)
    {
        var (hits, fuel, operands) = ((int[])Hits.Clone(), Fuel, Operands);
        (Fuel, Operands) = (100_000, null);
        try
        {
            return look();
        }
        finally
        {
            (Hits, Fuel, Operands) = (hits, fuel, operands);
        }
    }

    public static void Tick()
    {
        if (!RuntimeHelpers.TryEnsureSufficientExecutionStack()) Fuel = 0;
        if (--Fuel < 0) throw new OutOfFuel();
    }

    public static void Statement(int site) => Hits[LastStatement = site]++;

    public static bool Hit(int site)
    {
        Hits[site]++;
        return true;
    }

    /// <summary>Its sites are: null, then not null.</summary>
    public static T Present<T>(int site, T value)
    {
        Hit(value is null ? site : site + 1);
        return value;
    }

    public static T Left<T>(int site, T value)
    {
        lefts[site] = value;
        return value;
    }

    /// <summary>Its sites are: false, true, then how far apart two numbers were: below, -1, equal, +1, above.</summary>
    public static T Right<T>(int site, T value)
    {
        var left = lefts[site];
        if (left is null || value is null) return value;
        if (Number(left) is { } one && Number(value) is { } other)
            Hits[site + (one == other ? 4 : one == other + 1 ? 5 : one == other - 1 ? 3 : one > other ? 6 : 2)] = 1;
        if (Hits[site] + Hits[site + 1] < MostOperandsASite) Compared(left, value);
        return value;
    }

    /// <summary>It has a site for each constant.</summary>
    public static T Among<T>(int site, T value, params object[] constants)
    {
        for (var index = 0; value is not null && index < constants.Length; index++)
        {
            if (constants[index].Equals(value)) Hit(site + index);
            else Compared(value, constants[index]);
        }
        return value;
    }

    /// <summary>With <see cref="Sought"/>, notes what is looked for in a collection.</summary>
    public static T Searched<T>(int site, T collection) => Left(site, collection);

    public static T Sought<T>(int site, T key)
    {
        if (Operands is null || key is null) return key;
        var keys = (lefts[site] as IDictionary)?.Keys ?? lefts[site] as ICollection;
        if (keys is not null && !Characterisation.Il.IsOwn(keys is Array ? typeof(Array) : keys.GetType()))
            foreach (var other in keys.Cast<object?>().Take(8).OfType<object>()) Compared(key, other);
        return key;
    }

    public static T OrDefault<T>(int mutant, T value) => mutant == Mutant ? default! : value;

    public static bool OrOpposite(int mutant, bool value) => value != (mutant == Mutant);

    /// <summary>A query holds its calls as data, so no shim takes their place.</summary>
    public static DateTime QuotedClock(bool isDate)
    {
        OnQuotedClock();
        return isDate ? Scalars.Noon.Date : Scalars.Noon;
    }

    public static object? Outside(int seam, object?[] arguments) => Seams(seam, arguments);

    private static void Compared(object left, object right)
    {
        if (Operands?.Count < MostOperands) Operands.Add((left, right));
    }

    private static double? Number(object value) => value switch
    {
        int whole => whole,
        char letter => letter,
        DateTime moment => (moment - default(DateTime)).TotalDays,
        long or double or decimal or float or uint or ulong => Convert.ToDouble(value),
        _ => null,
    };
}

/// <summary>Ends a case after a counted number of loop turns and calls. If it is caught, the next one throws again.</summary>
internal sealed class OutOfFuel : Exception;
