using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Threading.Tasks;
using Characterisation;

namespace Refactor.Probe;

/// <summary>All that lasts from case to case.</summary>
internal sealed record Bench(Subject Subject, Catalogue Catalogue, Seams Seams, Statics Statics);

/// <summary>Runs continuations without delay, so that an <c>async void</c> method that throws does not end the process.</summary>
internal sealed class AtOnce : System.Threading.SynchronizationContext
{
    public static bool HasFailed { get; set; }

    public override void Post(System.Threading.SendOrPostCallback d, object? state)
    {
        try
        {
            d(state);
        }
        catch (Exception)
        {
            HasFailed = true;
        }
    }
}

/// <summary>Runs one case from a clean state, and tells how it ended.</summary>
internal sealed class Run
{
    private static readonly TimeSpan Patience = TimeSpan.FromSeconds(2);

    private readonly Bench bench;
    private readonly Code code;
    private readonly Builder builder;
    private readonly bool isStrict;
    private readonly HashSet<Type> usedStatics = [];
    private Observer observer = new();

    /// <param name="view">The lab's view. In all but the strict one, a run counts only if a test could repeat it.</param>
    public Run(Bench bench, Case given, int fuel, string? view, int mutant, bool operands)
    {
        (this.bench, code, isStrict) = (bench, new Code(bench.Subject), view == "strict");
        using var outside = new Outside();
        var seams = bench.Seams;
        builder = new Builder(bench.Subject, bench.Catalogue, outside, code, !isStrict) { NamesAll = given.SharesObjects, Lines = Transcript.Opening };
        Stubs.OnRead = null;
        seams.Begin(outside, builder, code, isStrict);
        try
        {
            (Hooks.Mutant, Hooks.Operands, seams.IsAside, AtOnce.HasFailed) = (mutant, null, true, false);
            bench.Statics.Reset(seams, isFirst: false);
            outside.Output.Clear();
            Array.Clear(Hooks.Hits);
            (Hooks.Fuel, Hooks.Operands, seams.IsAside) = (fuel, operands ? [] : null, false);
            if (view is not null)
                observer = Aside<Observer>(() => isStrict ? new StrictObserver(bench.Subject, outside, bench.Statics, builder, seams, code) : new TestObserver(outside, builder, seams, bench.Statics, code, usedStatics));
            foreach (var patch in given.Patches) seams.Script(patch);
            Perform(given.Steps);
            usedStatics.UnionWith(seams.Entered.SelectMany(bench.Statics.Of));
            Missing ??= Projects.Lack.Take();
            if (Hooks.Fuel >= 0) Look(() => observer.End(Transcript.Closing));
        }
        catch (Exception error)
        {
            End = error is OutOfMemoryException ? Ending("unusable", "it takes too much memory") : Ending("misuse", $"its input cannot be built: {error.GetBaseException().GetType().Name}");
        }
        Missing ??= Projects.Lack.Take();
        Ticks = Math.Max(0, fuel - Math.Max(Hooks.Fuel, 0));
        if (Hooks.Fuel < 0) End = "endless";
        if (Obstacle() is { } why) End = Ending("unusable", why);
    }

    public Transcript Transcript { get; } = new();

    /// <summary>As <c>End</c> in the protocol.</summary>
    public object End { get; private set; } = "finished";
    public int Ticks { get; }

    private string? Missing { get; set; }
    private string? Unwritable { get; set; }

    /// <summary>The transcript with all that only a written test needs.</summary>
    public Transcript Complete()
    {
        var reset = bench.Statics.Changeable(usedStatics).Select(type => $"typeof({code.Type(type)})").ToList();
        if (reset.Count > 0) Transcript.Opening.Insert(0, $"outside.Reset({string.Join(", ", reset)});");
        Transcript.Opening.AddRange(bench.Seams.Spelt());
        foreach (var (type, keepsCode) in builder.StubClasses) Transcript.Stubs[Stubs.Name(type, keepsCode)] = Stubs.Source(type, keepsCode, code);
        Transcript.Usings.UnionWith(code.Usings);
        return Transcript;
    }

    private void Perform(IReadOnlyList<Call> calls)
    {
        var (receiver, name, seams) = ((object?)null, "", bench.Seams);
        foreach (var call in calls)
        {
            var entry = bench.Catalogue.Find(call.Entry) ?? throw new MissingMemberException(call.Entry);
            if (entry.Method is { } method) usedStatics.UnionWith(bench.Statics.Of(method));
            if (entry.Member is FieldInfo { IsStatic: true }) usedStatics.Add(entry.Owner);
            var answered = seams.Answered;
            builder.Lines = [];
            var invocation = builder.Prepare(entry, call, name, named: true);
            Missing ??= Projects.Lack.Take();
            if (seams.Answered > answered) Unwritable ??= "its arguments cannot be built without going outside: pass in what their constructors fetch";
            if (entry.Style is Style.Method or Style.Get) builder.NoteGaps(entry.Owner, calls.TakeWhile(it => !ReferenceEquals(it, call)));
            Look(() => observer.Before(invocation));
            answered = seams.Answered;
            var (type, suffix, result, error) = (entry.Result, "", (object?)null, (Exception?)null);
            if (Kinds.Awaited(type) is { } awaited) (type, suffix) = (awaited, ".GetAwaiter().GetResult()");
            try
            {
                result = invocation.Run(receiver);
                if (suffix != "" || Picture.IsLazy(result)) observer.Deferred();
                if (suffix != "") result = Awaited(result, type);
                invocation.WasLazy = Picture.IsLazy(result);
                if (Picture.IsLazy(result) && Kinds.Sequence(type) is (var list, _) && Kinds.Is(list, typeof(List<>)))
                {
                    (type, suffix) = (list, suffix + ".ToList()");
                    code.Usings.Add("System.Linq");
                    result = Listed((IEnumerable)result!, (IList)Activator.CreateInstance(list)!);
                }
            }
            catch (Exception thrown) when (thrown is not OutOfMemoryException)
            {
                error = thrown;
            }
            Missing ??= Projects.Lack.Take();
            var spelt = invocation.Spelt() + suffix;
            var step = new Step(Code.Bare(entry.Owner), entry.Name, builder.Lines, seams.Answered > answered ? $"outside.Run(() => {spelt})" : spelt);
            Transcript.Steps.Add(step);
            if (Hooks.Fuel < 0) return;
            if (error is not null)
            {
                if (!Threw(step, error) || entry.Style == Style.Constructor) return;
                continue;
            }
            step.IsReceiver = entry.Style == Style.Constructor;
            step.Variable = type == typeof(void) ? null : builder.Variable(step.IsReceiver ? step.Owner : "result");
            if (step.IsReceiver) builder.Remember(receiver = result, name = step.Variable!);
            Look(() => observer.Returned(Transcript.Steps.Count, step, invocation, result, type, ReferenceEquals(call, calls[^1])));
        }
    }

    /// <summary>Whether the case goes on, as it does after an exception that the project threw on purpose.</summary>
    private bool Threw(Step step, Exception error)
    {
        var site = bench.Subject.Built.Sites.ElementAtOrDefault(Hooks.LastStatement);
        var isScripted = Picture.IndexOf(builder.StandIns, error) >= 0;
        var isByRuntime = error is NullReferenceException or IndexOutOfRangeException or ArithmeticException or InvalidCastException or TypeInitializationException or ArrayTypeMismatchException;
        var isDeliberate = !isScripted && (Il.IsOwn(error.GetType()) || site?.Text.Contains($"throw new {error.GetType().Name}") == true
            || site?.Text.Contains("Exception.ThrowIf") == true
            || !isByRuntime && error.TargetSite?.DeclaringType?.Assembly == bench.Subject.Assembly);
        (step.Throws, step.Variable) = (code.Type(error.GetType()), builder.Variable("error"));
        Look(() => observer.Threw(Transcript.Steps.Count, step, error, isDeliberate));
        if (error is TypeInitializationException { TypeName: var type }) Missing ??= $"the static initialiser of {type}, which fails here";
        if (error is PlatformNotSupportedException or System.IO.FileLoadException or TypeLoadException or MissingMemberException && !isDeliberate) Missing ??= $"another platform ({error.Message})";
        if (isDeliberate) return true;
        End = isScripted ? "passed_on"
            : !isStrict && builder.HasGaps && error is NullReferenceException or ArgumentNullException ? Ending("misuse", $"{error.GetType().Name} for a null in its input")
            : Ending("crash", new { Path = site?.Path ?? "", Line = site?.Line ?? 0, Function = site?.Function ?? "", Error = error.GetType().Name });
        return false;
    }

    private string? Obstacle()
    {
        if ((bench.Seams.Fault ?? (Missing is null ? null : $"it needs {Missing}")) is { } fault) return fault;
        if (AtOnce.HasFailed && Hooks.Fuel >= 0) return "an `async void` method throws, which no caller can catch";
        // The code may have caught the failure.
        if (usedStatics.FirstOrDefault(bench.Statics.Failing.ContainsKey) is { } broken) return $"the static initialiser of {broken.Name} {bench.Statics.Failing[broken]}";
        if (isStrict) return null;
        return bench.Seams.Unwritable ?? Unwritable
            ?? (builder.Unwritable is { } sealedOff ? $"no test can make a {sealedOff.Name}: move the code that needs one behind an interface" : null)
            ?? (code.Hidden is { } hidden ? $"{hidden.Name} is internal: make it public, or give the tests InternalsVisibleTo" : null)
            ?? usedStatics.Where(bench.Statics.GoingOut.ContainsKey)
                .Select(type => $"the static initialiser of {type.Name} uses {bench.Statics.GoingOut[type]}: fetch that in a method or a property").FirstOrDefault();
    }

    private object? Awaited(object? awaitable, Type result)
    {
        var task = awaitable as Task ?? (Task)(awaitable ?? throw new NullReferenceException()).GetType().GetMethod("AsTask")!.Invoke(awaitable, null)!;
        if (!task.IsCompleted && Task.WaitAny([task], Patience) < 0)
        {
            Hooks.Fuel = -1;
            return null;
        }
        task.GetAwaiter().GetResult();
        return result == typeof(void) ? null : Outside.Read(task, "Result");
    }

    private static IList Listed(IEnumerable items, IList list)
    {
        foreach (var item in items)
        {
            Hooks.Tick();
            list.Add(item);
        }
        return list;
    }

    private void Look(Action look)
    {
        if (observer.GetType() != typeof(Observer)) Aside(() => { look(); return 0; });
    }

    private T Aside<T>(Func<T> look)
    {
        bench.Seams.IsAside = true;
        var seen = Hooks.Unseen(look);
        Projects.Lack.Take();
        bench.Seams.IsAside = false;
        return seen;
    }

    private static object Ending(string kind, object detail) => new Dictionary<string, object> { [kind] = detail };
}
