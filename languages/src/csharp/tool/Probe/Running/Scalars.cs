using System;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Text;

namespace Refactor.Probe;

/// <summary>A value, and the code that makes it.</summary>
internal readonly record struct Made(object? Value, string Code);

/// <summary>Values that come from one number or text. Whatever the lab gives is bent to fit.</summary>
internal static class Scalars
{
    public static readonly DateTime Noon = new(2024, 3, 15, 10, 30, 0);

    public static (long Least, long Most)? Range(Type type) => type.IsEnum ? null : Type.GetTypeCode(type) switch
    {
        TypeCode.Int32 => (int.MinValue, int.MaxValue),
        TypeCode.Int64 => (long.MinValue, long.MaxValue),
        TypeCode.Int16 => (short.MinValue, short.MaxValue),
        TypeCode.SByte => (sbyte.MinValue, sbyte.MaxValue),
        TypeCode.Byte => (0, byte.MaxValue),
        TypeCode.UInt16 => (0, ushort.MaxValue),
        TypeCode.UInt32 => (0, uint.MaxValue),
        TypeCode.UInt64 => (0, long.MaxValue),
        _ => null,
    };

    /// <summary>The lab's kind, for all but whole numbers and enumerations.</summary>
    public static string? Kind(Type type) => type.Namespace is not ("System" or "System.IO" or "System.Text") ? null : type.Name switch
    {
        "Boolean" => "bool",
        "Double" or "Single" or "Decimal" => "float",
        "String" or "Char" or "StringBuilder" or "Uri" or "Exception" => "text",
        "Stream" or "MemoryStream" or "TextReader" or "StringReader" or "TextWriter" or "StringWriter" => "text",
        "DateTime" or "DateTimeOffset" => "date_time",
        "TimeSpan" => "duration",
        "Guid" or "Random" or "EventArgs" => "int",
        _ => null,
    };

    public static Made Make(Type type, object content, Code code)
    {
        var text = Convert.ToString(content, CultureInfo.InvariantCulture)!;
        var number = content is string ? text.Length : Convert.ToDouble(content);
        var small = (int)(Math.Abs(double.IsFinite(number) ? number : 0) % 100_000);
        Made Plain(object value) => new(value, code.Literal(value));
        Made Wrapped(object value, string inner) => new(value, $"new {code.Type(value.GetType())}({inner})");
        if (type == typeof(object)) return Plain(content is long and >= int.MinValue and <= int.MaxValue ? (int)number : content);
        if (type.IsEnum) return Plain(Enum.ToObject(type, small));
        if (Range(type) is var (least, most))
            return Plain(Convert.ChangeType(Math.Clamp(content as long? ?? (long)Math.Clamp(number, -1e18, 1e18), least, most), type));
        var moment = DateTime.TryParse(text, CultureInfo.InvariantCulture, out var parsed) && content is string && parsed.Year is > 1900 and < 2100 && text.Length >= 10 ? parsed : Noon;
        return type.Name switch
        {
            "Boolean" => Plain(number != 0),
            "Double" => Plain(number),
            "Single" => Plain((float)number),
            "Decimal" => Plain((decimal)number),
            "String" => Plain(text),
            "Char" => Plain(text.FirstOrDefault(' ')),
            "DateTime" => Plain(moment),
            "DateTimeOffset" => Plain(new DateTimeOffset(moment, TimeSpan.Zero)),
            "TimeSpan" => Plain(TimeSpan.FromSeconds(Math.Round(Math.Clamp(number, -1e9, 1e9)))),
            "Guid" => Plain(new Guid(small, 0, 0, new byte[8])),
            "Random" => Wrapped(new Random(small), $"{small}"),
            "EventArgs" => new(EventArgs.Empty, "EventArgs.Empty"),
            "StringBuilder" => Wrapped(new StringBuilder(text), Code.Text(text)),
            "Exception" => Wrapped(new Exception(text), Code.Text(text)),
            "Uri" when $"http://example.invalid/{Uri.EscapeDataString(text)}" is var address => Wrapped(new Uri(address), Code.Text(address)),
            "TextReader" or "StringReader" => Wrapped(new StringReader(text), Code.Text(text)),
            "TextWriter" or "StringWriter" => Wrapped(new StringWriter(), ""),
            _ => text == "" ? Wrapped(new MemoryStream(), "") : Wrapped(new MemoryStream(Encoding.UTF8.GetBytes(text)), $"System.Text.Encoding.UTF8.GetBytes({Code.Text(text)})"),
        };
    }
}
