using System;
using System.Linq;
using System.Reflection;
using Characterisation;

namespace Refactor.Probe;

/// <summary>The members of libraries through which code gets at the outside.</summary>
internal static class Borders
{
    public const string Clock = "the clock";
    public const string Log = "a log";

    /// <summary>Its members are outside only on an object that came from there.</summary>
    public const string Depends = "whatever it was given";

    private static readonly System.Collections.Generic.Dictionary<Type, bool> Faked = [];

    /// <summary>What the member is a way to get at, if it is outside.</summary>
    public static string? Topic(MethodBase member)
    {
        var owner = member.DeclaringType!;
        if (Outside.IsClock(member)) return Clock;
        if (typeof(Exception).IsAssignableFrom(owner) || owner.IsValueType && owner != typeof(Guid)) return null;
        var takesPath = member.GetParameters().FirstOrDefault()?.ParameterType == typeof(string);
        return (owner.Namespace, owner.Name, Outside.NameOf(member)) switch
        {
            ("System", "Guid", "NewGuid") or ("System", "Random", "Next" or "NextDouble" or "NextInt64" or "NextSingle") => "chance",
            ("System", "Environment", not ("NewLine" or "CurrentManagedThreadId")) => "the environment",
            ("System", "Console", "ReadLine" or "Read" or "ReadKey" or "Clear" or "Beep") => "the keyboard",
            ("System.Threading", "Thread", "Sleep" or "Start") or ("System.Threading.Tasks", "Task", "Delay") => "waiting",
            ("System.Diagnostics", "Stopwatch", "Elapsed" or "ElapsedMilliseconds" or "ElapsedTicks" or "GetTimestamp") => "waiting",
            ("System.Diagnostics", "Trace" or "Debug", _) => Log,
            ("System.Diagnostics", "Process", _) => "other programs",
            ("System.IO", "File" or "Directory" or "FileInfo" or "DirectoryInfo" or "FileSystemInfo" or "FileStream", _) => "files",
            ("System.IO", "Path", "GetTempPath" or "GetTempFileName" or "GetRandomFileName" or "GetFullPath") => "files",
            ("System", "AppDomain" or "AppContext", "BaseDirectory") or ("System.Reflection", "Assembly", "GetManifestResourceStream") => "files",
            ("System.IO", "StreamReader" or "StreamWriter", Outside.New) when takesPath => "files",
            ("System.Xml" or "System.Xml.Linq", "XmlDocument" or "XDocument" or "XElement", "Load" or "Save") when takesPath => "files",
            ("System.Net", "WebClient" or "WebRequest" or "HttpWebRequest" or "WebResponse" or "HttpWebResponse" or "Dns", _) => "the network",
            ("System.Net.Http", "HttpClient", _) or ("System.Net.Mail", "SmtpClient", _) or ("System.Net.Sockets", _, _) => "the network",
            ("System.Data.SqlClient" or "Microsoft.Data.SqlClient" or "System.Data.OleDb" or "System.Data.Odbc", _, _) => "a database",
            ("System.Configuration", "ConfigurationManager" or "ConnectionStringSettingsCollection", _) => "settings",
            ("System.Data.Entity.Infrastructure", "DbEntityEntry", _) => "a database",
            ("System.Web", "HttpContext", _) => "a web request",
            _ when member.IsStatic || member.IsConstructor => null,
            ("System.Data.Common", _, _) or ("System.IO", "Stream" or "TextReader" or "TextWriter" or "StreamReader" or "StreamWriter", _) => Depends,
            ("System", "IDisposable", _) or ("System.ComponentModel", "Component", _) or ("System.Net.Http", "HttpMessageInvoker", _) => Depends,
            ("System.Data", var name, _) when name.StartsWith("IDb") || name.StartsWith("IData") => Depends,
            _ => null,
        };
    }

    /// <summary>Whether a method that calls it is better replaced as a whole. One that only reads the clock, say, is not.</summary>
    public static bool CutsOff(MethodBase member) =>
        Topic(member) is not (null or Clock or Depends or Log or "waiting") && member.DeclaringType != typeof(Guid);

    /// <summary>Whether it works here, but only a framework would give it more to say.</summary>
    public static bool IsOptional(MethodBase member) => (member.DeclaringType!.Name, member.Name) is ("ModelStateDictionary", "get_IsValid")
        || Kinds.Row(Il.Result(member)) is not null && Subject.Closure([member.DeclaringType], type => type.BaseType is { } parent ? [parent] : []).Any(it => it.Name == "DbContext");

    /// <summary>Whether objects of this type are never real here.</summary>
    public static bool IsFaked(Type type) => Faked.TryGetValue(type, out var known) ? known : Faked[type] = type is { IsClass: true, IsAbstract: false } && type != typeof(string) && type != typeof(Random)
        && type.GetConstructors(Il.Declared).Any(it => !it.IsStatic && Topic(it) is not null)
        || type.Name == "DbEntityEntry" || type.Namespace?.StartsWith("System.Web") == true && type.IsSealed && type.IsClass && type.GetConstructors().Length == 0;

    /// <summary>Whether it gives the same for the same arguments, however often and in whatever order it is asked.</summary>
    public static bool IsLookUp(MethodBase member) =>
        Outside.IsGetter(member) && member.Name is not ("get_EndOfStream" or "get_HasExited") && Topic(member) != "waiting" || member.Name == "GetEnvironmentVariable";
}
