using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Linq.Expressions;
using System.Reflection;
using System.Threading.Tasks;
using Characterisation;

namespace Refactor.Probe;

/// <summary>What a picture leaves out of a value. A change in it is a sign of a difference, and no proof.</summary>
internal static class Details
{
    private static readonly Dictionary<Type, (bool HasText, PropertyInfo[] Settings)> Libraries = [];

    public static string? Of(object value, Code code) => value switch
    {
        decimal number => $"scale {number.Scale}",
        DateTime moment => moment.Kind == DateTimeKind.Unspecified ? null : $"{moment.Kind}",
        string or IFormattable or IStub or IEnumerable or Type => null,
        Delegate function => string.Join(' ', function.GetInvocationList().Select(it => it.Method).Select(it => it.Name.StartsWith('<') || it.Module.Assembly.IsDynamic || it.DeclaringType is null ? "_" : it.Name)),
        Expression query => new Query(code).Visit(query).ToString(),
        Exception error => $"{Guarded(() => error.Message)} {error.InnerException?.GetType().Name}",
        Task task => task.IsCompletedSuccessfully && task.GetType().GetProperty("Result") is { PropertyType.IsVisible: true } result ? new Picture(code, [], true).Of(result.GetValue(task)) : null,
        _ => Il.IsOwn(value.GetType()) || Code.IsPlain(value.GetType()) ? null : OfLibrary(value, code),
    };

    /// <summary>Its text, and the properties by which it is set up. Others may be readings that never repeat.</summary>
    private static string? OfLibrary(object value, Code code)
    {
        var type = value.GetType();
        if (!Libraries.TryGetValue(type, out var parts))
        {
            var isShown = Picture.Members(type).Length == 0 && !Borders.IsFaked(type) && type.Name != "Stopwatch" && type.Namespace?.StartsWith("System.Threading") != true;
            var settings = type.GetProperties().Where(it => it.GetGetMethod() is { IsStatic: false } && it.GetIndexParameters().Length == 0 && Code.IsPlain(it.PropertyType) && (it.GetSetMethod() is not null || type.IsValueType));
            var hasText = type.GetMethod("ToString", [])?.DeclaringType != typeof(object);
            Libraries[type] = parts = (isShown && hasText, settings.Where(_ => isShown && value is not System.IO.Stream).ToArray());
        }
        return parts is (false, []) ? null
            : string.Join(' ', parts.Settings.Select(it => Guarded(() => it.GetValue(value) is { } set ? code.Literal(set) : null)).Prepend(parts.HasText ? Guarded(value.ToString) : ""));
    }

    private static string? Guarded(Func<string?> read)
    {
        try
        {
            return read();
        }
        catch (Exception)
        {
            return "?";
        }
    }

    /// <summary>Takes out the names of a query's parameters, and puts values in place of the variables that it keeps.</summary>
    private sealed class Query(Code code) : ExpressionVisitor
    {
        private readonly List<object> parameters = [];

        public override Expression Visit(Expression? node) => node switch
        {
            // Instruments hold numbers that differ between versions.
            ConditionalExpression { Test: BinaryExpression { Left: MemberExpression { Member.DeclaringType: var owner } } } choice when owner == typeof(Hooks) => Visit(choice.IfFalse),
            MethodCallExpression hook when hook.Method.DeclaringType == typeof(Hooks) => hook.Arguments is [_, var value, ..] ? Visit(value) : Expression.Default(hook.Type),
            ParameterExpression parameter => Expression.Parameter(parameter.Type, $"p{Number(parameter)}"),
            ConstantExpression or MemberExpression when IsKept(node) => Expression.Parameter(node.Type, Guarded(() => new Picture(code, [], true).Of(Value(node)))),
            _ => base.Visit(node)!,
        };

        private static bool IsKept(Expression? node) => node is null or ConstantExpression || node is MemberExpression { Member: FieldInfo } field && IsKept(field.Expression);

        private static object? Value(Expression? node) => node is MemberExpression field ? Picture.Read(field.Member, Value(field.Expression)) : (node as ConstantExpression)?.Value;

        private int Number(object parameter)
        {
            if (!parameters.Contains(parameter)) parameters.Add(parameter);
            return parameters.IndexOf(parameter);
        }
    }
}
