using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Reflection;
using System.Threading.Tasks;

namespace Refactor.Tests;

/// <summary>A test of NUnit, xUnit or MSTest, known by the names of its attributes.</summary>
internal sealed record TestMethod(Type Fixture, MethodInfo Method)
{
    private const BindingFlags Members = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance | BindingFlags.Static;

    public string Name => $"{Fixture.FullName}.{Method.Name}";

    /// <summary>The arguments of each run. There are none for a test that is ignored, or that gets them in another way.</summary>
    public List<object?[]> Rows =>
        Attributes(Method, "Ignore").Concat(Attributes(Fixture, "Ignore")).Any()
        || Method.CustomAttributes.SelectMany(it => it.NamedArguments).Any(it => it.MemberName == "Skip") ? []
        : Method.GetParameters().Length == 0 ? [[]]
        : [.. Attributes(Method, "TestCase", "InlineData", "DataRow").Select(it => it.ConstructorArguments.SelectMany(Values).ToArray())];

    public static IEnumerable<TestMethod> In(Type type) => type.IsAbstract && !type.IsSealed
        ? []
        : Marked(type, "Test", "TestCase", "Fact", "Theory", "TestMethod", "DataTestMethod").Select(it => new TestMethod(type, it));

    /// <summary>Runs it on a fixture of its own. It throws what the test throws.</summary>
    public void Run(object?[] row)
    {
        var instance = Fixture.IsAbstract ? null : Activator.CreateInstance(Fixture);
        using var disposable = instance as IDisposable;
        try
        {
            var before = Marked(Fixture, "OneTimeSetUp", "TestFixtureSetUp").Concat(Marked(Fixture, "SetUp", "TestInitialize"));
            before.ToList().ForEach(it => Call(it, instance, []));
            Call(Method, instance, [.. row.Zip(Method.GetParameters(), Converted)]);
        }
        finally
        {
            var after = Marked(Fixture, "TearDown", "TestCleanup").Concat(Marked(Fixture, "OneTimeTearDown", "TestFixtureTearDown"));
            after.ToList().ForEach(it => Call(it, instance, []));
        }
    }

    private static void Call(MethodInfo method, object? instance, object?[] arguments) =>
        (method.Invoke(instance, BindingFlags.DoNotWrapExceptions, null, arguments, null) as Task)?.GetAwaiter().GetResult();

    private static object? Converted(object? value, ParameterInfo parameter) =>
        value is IConvertible && Type.GetTypeCode(parameter.ParameterType) != TypeCode.Object && !parameter.ParameterType.IsEnum
            ? Convert.ChangeType(value, parameter.ParameterType, CultureInfo.InvariantCulture)
            : value;

    private static IEnumerable<object?> Values(CustomAttributeTypedArgument argument) =>
        argument.Value is IEnumerable<CustomAttributeTypedArgument> items ? items.Select(it => it.Value) : [argument.Value];

    private static IEnumerable<MethodInfo> Marked(Type type, params string[] names) =>
        type.GetMethods(Members).Where(it => Attributes(it, names).Any()).OrderBy(it => it.MetadataToken);

    private static IEnumerable<CustomAttributeData> Attributes(MemberInfo member, params string[] names) =>
        member.CustomAttributes.Where(it => names.Any(name => it.AttributeType.Name == name + "Attribute"));
}
