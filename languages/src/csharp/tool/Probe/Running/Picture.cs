using System;
using System.Collections;
using System.Collections.Generic;
using System.Collections.Specialized;
using System.Data;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Text;
using Characterisation;

namespace Refactor.Probe;

/// <summary>A value as text, made without the project's own <c>Equals</c> or <c>ToString</c>.</summary>
/// <param name="known">The objects to show by their place in this list.</param>
/// <param name="isInner">Whether to show private fields and exact types, without names, in place of what a caller sees.</param>
/// <param name="details">Gets what the text leaves out, since it may differ where the values mean the same.</param>
internal sealed class Picture(Code code, IReadOnlyList<object> known, bool isInner, List<string>? details = null)
{
    public const int MostItems = 500;
    private const int Deepest = 7;
    private const int Longest = 200_000;

    private static readonly Dictionary<Type, MemberInfo[]> Public = [];
    private static readonly Dictionary<Type, FieldInfo[]> Declared = [];

    private readonly StringBuilder text = new();
    private readonly List<object> open = [];
    private string member = "value";

    /// <summary>The fields and properties that a caller can read, if the type is one to look into.</summary>
    public static MemberInfo[] Members(Type type)
    {
        if (Public.TryGetValue(type, out var members)) return members;
        var isOpen = Il.IsOwn(type) || Kinds.IsTuple(type) || type == typeof(DictionaryEntry) || type.Namespace is "System.Web.Mvc" or "System.Net.Mail" || type.Name == "ConnectionStringSettings";
        bool IsShown(MemberInfo member) => (Il.IsOwn(member.DeclaringType!) || !Il.IsOwn(type) || member.Name is "ViewData" or "TempData" or "ModelState")
            && member.Name != "ViewBag" && (Il.IsOwn(type) || !type.IsAssignableTo(typeof(IEnumerable)) || member.Name == "IsValid")
            && (member is FieldInfo || member is PropertyInfo property && property.GetGetMethod() is { } getter && getter.GetParameters().Length == 0 && Il.CanBox(getter));
        return Public[type] = isOpen ? type.GetMembers(BindingFlags.Public | BindingFlags.Instance).Where(IsShown).DistinctBy(it => it.Name).OrderBy(it => it.Name, StringComparer.Ordinal).ToArray() : [];
    }

    /// <summary>The instance fields that the project declares.</summary>
    public static FieldInfo[] Fields(Type type) => Declared.TryGetValue(type, out var known) ? known
        : Declared[type] = Subject.Closure([type], it => it.BaseType is { } parent && Il.IsOwn(parent) ? [parent] : []).SelectMany(it => it.GetFields(Il.Declared)).Where(it => !it.IsStatic)
            // Those behind public members go by name, since they move when a property becomes automatic.
            .OrderBy(field => Array.FindIndex(Members(type), it => it.Name.Equals(field.Name.TrimStart('<', '_').Replace("m_", "").Split('>')[0], StringComparison.OrdinalIgnoreCase))).ToArray();

    public static object? Read(MemberInfo member, object? owner) =>
        member is FieldInfo field ? field.GetValue(owner) : ((PropertyInfo)member).GetValue(owner, BindingFlags.DoNotWrapExceptions, null, null, null);

    public static bool IsLazy(object? value) => value is IEnumerator and IEnumerable || value is IEnumerable and not IQueryable && value.GetType().Namespace == "System.Linq" && !value.GetType().Name.StartsWith("Grouping") && !value.GetType().Name.StartsWith("Lookup");

    public static int IndexOf(IReadOnlyList<object> objects, object value)
    {
        for (var at = 0; at < objects.Count; at++) if (ReferenceEquals(objects[at], value)) return at;
        return -1;
    }

    public string Of(object? value)
    {
        text.Clear();
        Write(value);
        return text.Length < Longest ? text.ToString() : throw new InsufficientMemoryException();
    }

    private void Write(object? value)
    {
        if (value is not null && (isInner || details is not null) && Details.Of(value, code) is { } detail)
        {
            if (isInner) text.Append($"<{detail}>");
            else details!.Add($"{member}={Code.Text(detail)}");
        }
        if (value is null || Code.IsPlain(value.GetType()))
        {
            text.Append(value switch
            {
                null => "null",
                Enum when isInner => $"{value:D}",
                decimal number when !isInner => code.Literal(number / 1.0000000000000000000000000000m),
                _ => code.Literal(value),
            });
            return;
        }
        if (IndexOf(known, value) is >= 0 and var place && value is not Array { Length: 0 }) text.Append($"#{place + 1} ");
        if (IndexOf(open, value) is >= 0 and var depth) text.Append($"<outer {depth}>");
        else if (open.Count >= Deepest || text.Length > Longest) text.Append("<more>");
        else
        {
            open.Add(value);
            Guarded(() => Inside(value));
            open.RemoveAt(open.Count - 1);
        }
    }

    private void Inside(object value)
    {
        var type = value.GetType();
        var isOwn = Il.IsOwn(type) && !type.IsArray && !IsLazy(value);
        switch (value)
        {
            case IStub or Delegate:
                text.Append(value is IStub ? "<stub>" : "<function>");
                return;
            case StringBuilder or StringWriter or Uri or Version or Type or System.Xml.Linq.XObject or System.Net.Mail.MailAddress or IFormattable when !isOwn:
                text.Append($"{type.Name}({Code.Text($"{value}")})");
                return;
            case MemoryStream or System.Xml.XmlNode or Exception when !isOwn:
                Write(value switch { MemoryStream it => Convert.ToHexString(it.ToArray()), System.Xml.XmlNode it => it.OuterXml, _ => type.Name });
                return;
            case DataSet or DataTable or DataRow or NameValueCollection:
                Write(value switch { DataSet it => it.Tables, DataTable it => new { it.TableName, Columns = it.Columns.Cast<DataColumn>().Select(column => $"{column.DataType.Name} {column.ColumnName}").ToList(), it.Rows }, DataRow it => it.ItemArray, _ => ((NameValueCollection)value).AllKeys.Select(key => (key, ((NameValueCollection)value)[key])).ToList() });
                return;
        }
        var name = type.Name.StartsWith('<') || type.Assembly.IsDynamic || isOwn && (isInner || !Code.CanSpell(type, isInside: true)) || value is IEnumerable && !isOwn && !isInner ? "" : Code.Bare(type);
        text.Append(IsLazy(value) ? isInner ? "lazy" : "" : name);
        var members = isInner && isOwn ? Fields(type) : Members(type);
        if (members.Length > 0 || value is not IEnumerable)
        {
            var outer = member;
            Each("()", members, it =>
            {
                text.Append(isInner ? "" : $"{it.Name}=");
                member = it.Name;
                Guarded(() => Write(Read(it, value)));
            });
            member = outer;
        }
        if (value is IEnumerable items && !(isInner && (isOwn || IsLazy(value)))) Each("[]", items.Cast<object?>().Take(value is ICollection ? Longest : MostItems), item => Write(item));
    }

    private void Each<T>(string brackets, IEnumerable<T> parts, Action<T> write)
    {
        var start = text.Append(brackets[0]).Length;
        foreach (var part in parts.TakeWhile(_ => text.Length <= Longest))
        {
            if (text.Length > start) text.Append(", ");
            write(part);
        }
        text.Append(brackets[1]);
    }

    private void Guarded(Action look)
    {
        var depth = open.Count;
        try
        {
            look();
        }
        catch (Exception error)
        {
            open.RemoveRange(depth, open.Count - depth);
            text.Append($"<throws {error.GetType().Name}>");
        }
    }
}
