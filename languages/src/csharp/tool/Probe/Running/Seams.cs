using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using Characterisation;

namespace Refactor.Probe;

/// <param name="Answer">The type of what it gives.</param>
internal sealed record Seam(string Name, string Kind, string Topic, MethodBase Member, Type Answer)
{
    public bool MayBeNull => Kind == "function" && Kinds.Row(Answer) is null || Answer == typeof(object) || Answer == typeof(string) && Member.DeclaringType != typeof(System.IO.File)
        || Il.IsOwn(Answer) && !Answer.IsArray;
}

/// <summary>Answers the calls that the shims pass on, for one case at a time.</summary>
internal sealed class Seams
{
    private readonly Subject subject;
    private readonly List<(Seam Seam, MethodBase Member, Shim Shim)> shims = [];
    private readonly Dictionary<string, List<Made>> scripts = [];
    private readonly Dictionary<Seam, List<Made>> given = [];
    private readonly Dictionary<string, Made> lookedUp = [];
    private readonly HashSet<object> fakes = new(ReferenceEqualityComparer.Instance);
    private Outside? outside;
    private Builder? builder;
    private Code code = new(null);
    private bool isStrict;

    public Seams(Subject subject)
    {
        this.subject = subject;
        foreach (var shim in subject.Built.Shims)
        {
            var member = subject.Assembly.ManifestModule.ResolveMethod(shim.Token)!;
            var seam = Describe(member, shim.IsOwn);
            if (All.Find(it => it.Name == seam.Name) is { } other && other.Answer != seam.Answer) seam = seam with { Name = $"{seam.Name} for {Catalogue.Short(seam.Answer)}" };
            if (!All.Exists(it => it.Name == seam.Name)) All.Add(seam);
            shims.Add((All.Find(it => it.Name == seam.Name)!, member, shim));
        }
        Hooks.Seams = Call;
        Hooks.OnQuotedClock = () => Unwritable ??= "it reads the clock inside a query, where no test can replace it: read it into a variable first";
    }

    public List<Seam> All { get; } = [];
    public SortedSet<string> Asked { get; } = new(StringComparer.Ordinal);

    /// <summary>The project's own seams that ran for real.</summary>
    public HashSet<MethodBase> Entered { get; } = [];
    public Seam? Last { get; set; }
    public Seam? LastBesidesLogs { get; set; }

    /// <summary>The object on which the last seam was called.</summary>
    public object? Receiver { get; private set; }

    /// <summary>Why the run says nothing, and why no test could repeat it.</summary>
    public string? Fault { get; private set; }
    public string? Unwritable { get; private set; }

    /// <summary>Whether no answer is part of the case yet, or any more.</summary>
    public bool IsAside { get; set; }

    /// <summary>How often a test would have needed to replace something.</summary>
    public int Answered { get; private set; }

    public void Begin(Outside world, Builder values, Code spelling, bool strict)
    {
        (outside, builder, code, isStrict, Fault, Unwritable, Answered) = (world, values, spelling, strict, null, null, 0);
        scripts.Clear();
        given.Clear();
        lookedUp.Clear();
        fakes.Clear();
        Asked.Clear();
        Entered.Clear();
    }

    /// <summary>In the order made, or -1 for a real object.</summary>
    public int NumberOfFake(object? value) => value is not null && fakes.Contains(value) ? fakes.TakeWhile(it => it != value).Count() : -1;

    public void Script(Patch patch)
    {
        // What is being compared always runs for real.
        if (All.Find(it => it.Name == patch.Seam) is not { } seam || isStrict && subject.IsTraced(seam.Member.DeclaringType!)) return;
        // A property says the same however often it is read.
        var isSteady = seam.Kind == "function" && Outside.IsGetter(seam.Member) && seam.Member.GetParameters().Length == 0;
        var answers = patch.Answers.Take(isSteady ? 1 : int.MaxValue).Select(it => seam.Answer == typeof(void) && it is not Value.Raise ? new Made(null, "null") : builder!.Answer(seam.Answer, it, Outside.NameOf(seam.Member)));
        if (patch.Answers.Count > 0) scripts[seam.Name] = answers.ToList();
    }

    /// <summary>The statements that give a test the answers of this run.</summary>
    public IEnumerable<string> Spelt() => given.Select(pair =>
    {
        var (seam, answers) = (pair.Key, pair.Value.ToList());
        while (answers.Count > 1 && answers[^1].Code == answers[^2].Code) answers.RemoveAt(answers.Count - 1);
        if (seam.Kind == "clock") return $"outside.Clock({string.Join(", ", answers.Select(it => it.Code))});";
        var owner = seam.Member.DeclaringType!;
        var isSilent = (Kinds.Awaited(seam.Answer) ?? seam.Answer) == typeof(void) && answers.TrueForAll(it => it.Value is not Exception);
        return $"outside.Answer(typeof({code.Type(owner)}), {code.NameOf(owner, Outside.NameOf(seam.Member))}{(isSilent ? "" : Builder.Answers(answers))});";
    });

    public IEnumerable<Type> Owners => given.Keys.Select(seam => seam.Member.DeclaringType!);

    private Seam Describe(MethodBase member, bool isOwn)
    {
        var topic = isOwn ? "" : Borders.Topic(member) ?? "a framework";
        if (topic == Borders.Clock) return new Seam(topic, "clock", "", member, typeof(DateTime));
        var answer = Borders.IsFaked(Il.Result(member)) ? typeof(void) : Il.Result(member);
        var kind = isOwn ? "function" : (Kinds.Awaited(answer) ?? answer) == typeof(void) || answer == typeof(Guid) ? "effect" : "answers";
        return new Seam($"{Catalogue.Short(member.DeclaringType!)}.{Outside.NameOf(member)}", kind, topic == Borders.Depends ? "files" : topic, member, answer);
    }

    private object? Call(int number, object?[] all)
    {
        var (seam, member, shim) = shims[number];
        var receiver = member.IsStatic || member.IsConstructor ? null : all[0] ?? throw new NullReferenceException();
        var arguments = receiver is null ? all : all[1..];
        var isReal = receiver is IStub || (shim.IsOwn ? IsAside || !scripts.ContainsKey(seam.Name) : Borders.Topic(member) == Borders.Depends && !fakes.Contains(receiver!));
        if (isReal) return Real(member, receiver, arguments, all, shim.IsOwn && receiver is not IStub);
        Hooks.Tick();
        (Last, Receiver) = (seam, receiver);
        if (seam.Topic != Borders.Log) LastBesidesLogs = seam;
        if (member.Name is "Exit" or "FailFast" && member.DeclaringType == typeof(Environment))
        {
            (Fault, Hooks.Fuel) = ("it ends the process", 0);
            throw new OutOfFuel();
        }
        var (name, result) = (Outside.NameOf(member), member.IsConstructor ? member.DeclaringType! : Il.Result(member));
        var isLookUp = !shim.IsOwn && seam.Kind != "clock" && Borders.IsLookUp(member);
        var isNoted = !Outside.IsGetter(member) || arguments.Length > 0;
        if (!IsAside && isNoted && !(isLookUp && isStrict)) outside!.Note(seam, name, arguments);
        var key = $"{member.DeclaringType!.Name}.{name.Replace("set_", "")} {string.Join(' ', (name.StartsWith("set_") ? arguments[..^1] : arguments).OfType<IConvertible>())}";
        if (name.StartsWith("set_")) lookedUp[key] = new(arguments[^1], "");
        var answer = isLookUp && lookedUp.TryGetValue(key, out var known) ? known : Next(seam, isLookUp ? key.Sum(letter => letter) : null, arguments);
        if (isLookUp && !IsAside) lookedUp[key] = answer;
        if (!IsAside) Keep(seam, shim, answer, isFake: !shim.IsOwn && (Borders.IsFaked(result) || fakes.Contains(receiver ?? this)));
        if (answer.Value is Exception error && !result.IsAssignableTo(typeof(Exception))) throw error;
        if (seam.Kind == "clock") return Outside.Reading(member, (DateTime)answer.Value!);
        if (result.IsInstanceOfType(answer.Value)) return answer.Value;
        if (!member.IsConstructor && !Borders.IsFaked(result)) return Outside.Nothing(result);
        var fake = Il.Blank(result);
        fakes.Add(fake);
        if (isLookUp) lookedUp[key] = new(fake, "");
        return fake;
    }

    private object? Real(MethodBase member, object? receiver, object?[] arguments, object?[] all, bool isOwn)
    {
        const BindingFlags unwrapped = BindingFlags.DoNotWrapExceptions;
        if (isOwn && !IsAside) Entered.Add(member);
        var result = member is ConstructorInfo constructor ? constructor.Invoke(unwrapped, null, arguments, null) : member.Invoke(receiver, unwrapped, null, arguments, null);
        arguments.CopyTo(all, all.Length - arguments.Length);
        return result;
    }

    private Made Next(Seam seam, int? place, object?[] arguments)
    {
        var turn = given.GetValueOrDefault(seam)?.Count ?? 0;
        var answer = scripts.TryGetValue(seam.Name, out var script) ? script[place % script.Count ?? Math.Min(turn, script.Count - 1)] : Usual(seam, turn);
        if (seam.Member.DeclaringType != typeof(Random) || answer.Value is Exception) return answer;
        var bounds = arguments.Select(Convert.ToDecimal).ToList();
        var (least, beyond) = (bounds.Count == 2 ? bounds[0] : 0, bounds.Count > 0 ? bounds[^1] : int.MaxValue);
        if (beyond < least) throw new ArgumentOutOfRangeException(nameof(arguments));
        var number = answer.Value is double.NaN or float.NaN ? 0 : Convert.ToDecimal(answer.Value);
        var fitting = Scalars.Range(seam.Answer) is null ? number is >= 0 and < 1 ? number : Math.Abs(number) * 0.13m % 1
            : number >= least && number < beyond ? number : least + Math.Abs(number) % Math.Max(beyond - least, 1);
        var value = Convert.ChangeType(fitting, seam.Answer);
        return new(value, code.Literal(value));
    }

    private Made Usual(Seam seam, int turn) =>
        seam.Answer == typeof(Guid) ? Scalars.Make(seam.Answer, turn + 1L, code)
        : seam.Kind == "clock" || Code.IsPlain(seam.Answer) && seam.Answer != typeof(void) ? Scalars.Make(seam.Answer, 1L, code)
        : seam.Answer == typeof(System.Collections.Specialized.NameValueCollection) ? new(new AnySettings(), "null")
        : seam.Answer.Name == "ConnectionStringSettings" ? new(Activator.CreateInstance(seam.Answer, "name", "connection"), "null")
        : new(Outside.Nothing(seam.Answer), "null");

    private void Keep(Seam seam, Shim shim, Made answer, bool isFake)
    {
        Asked.Add(seam.Name);
        Answered++;
        given.TryAdd(seam, []);
        given[seam].Add(answer);
        if (isFake) Unwritable ??= $"it uses {seam.Name}, which no test can replace: move that into a method of another class, or behind an interface";
        if (!shim.IsInReach) Unwritable ??= $"it calls {seam.Name} from an iterator, a struct or an override, where no test can replace it: pass it in as a parameter";
    }

    /// <summary>For static initialisers, which run before a case has any answers.</summary>
    private sealed class AnySettings : System.Collections.Specialized.NameValueCollection
    {
        public override string? Get(string? name) => "1";
    }
}
