using System.Collections.Generic;
using Refactor.Probe;
using Refactor.Projects;

namespace Refactor.Tests;

/// <summary>How a test framework is spelt, in words that all its versions have.</summary>
internal abstract class Framework
{
    public static readonly IReadOnlyDictionary<string, Framework> ByName = new Dictionary<string, Framework>
    {
        ["nunit"] = new NUnit(),
        ["xunit"] = new XUnit(),
        ["mstest"] = new MSTest(),
    };

    public abstract string Namespace { get; }

    public abstract string ClassAttribute { get; }

    public abstract string TestAttribute { get; }

    public virtual string Bases => "";

    /// <summary>The members that give each test its <c>outside</c>.</summary>
    public abstract IEnumerable<string> Fixture { get; }

    /// <summary>A generic method that takes an action and returns the exception, which must be of that very type.</summary>
    public virtual string Throws => "Assert.Throws";

    /// <summary>The definition of <see cref="Throws"/>, where the framework has none.</summary>
    public virtual IEnumerable<string> ThrowsHelper => [];

    public Substitute StandIn => new(Namespace, $"{Namespace}.Assert");

    public abstract string Assertion(Check check, string actual, string expected);

    private static string[] SetUpAndTearDown(string before, string after) =>
    [
        "private Outside outside;",
        "",
        $"[{before}]",
        "public void SetUp() => outside = new Outside();",
        "",
        $"[{after}]",
        "public void TearDown() => outside.Dispose();",
    ];

    private sealed class NUnit : Framework
    {
        public override string Namespace => "NUnit.Framework";

        public override string ClassAttribute => "TestFixture";

        public override string TestAttribute => "Test";

        public override IEnumerable<string> Fixture => SetUpAndTearDown("SetUp", "TearDown");

        public override string Assertion(Check check, string actual, string expected) => check switch
        {
            Check.Equal or Check.Sequence => $"Assert.That({actual}, Is.EqualTo({expected}));",
            Check.NotNull => $"Assert.That({actual}, Is.Not.Null);",
            _ => $"Assert.That({actual}, Is.{check});",
        };
    }

    private sealed class XUnit : Framework
    {
        public override string Namespace => "Xunit";

        // The classes of one collection do not run at the same time.
        public override string ClassAttribute => "Collection(\"Characterisation\")";

        public override string TestAttribute => "Fact";

        public override string Bases => " : IDisposable";

        public override IEnumerable<string> Fixture =>
            ["private readonly Outside outside = new Outside();", "", "public void Dispose() => outside.Dispose();"];

        public override string Assertion(Check check, string actual, string expected) =>
            check is Check.Equal or Check.Sequence ? $"Assert.Equal({expected}, {actual});" : $"Assert.{check}({actual});";
    }

    private sealed class MSTest : Framework
    {
        public override string Namespace => "Microsoft.VisualStudio.TestTools.UnitTesting";

        public override string ClassAttribute => "TestClass";

        public override string TestAttribute => "TestMethod";

        public override IEnumerable<string> Fixture => SetUpAndTearDown("TestInitialize", "TestCleanup");

        public override string Throws => "Throws";

        public override IEnumerable<string> ThrowsHelper =>
        [
            "private static T Throws<T>(Action code) where T : Exception",
            "{",
            "    try { code(); }",
            "    catch (T error) when (error.GetType() == typeof(T)) { return error; }",
            "    throw new AssertFailedException(\"Expected \" + typeof(T).Name + \".\");",
            "}",
        ];

        public override string Assertion(Check check, string actual, string expected) => check switch
        {
            Check.Equal => $"Assert.AreEqual({expected}, {actual});",
            Check.Sequence => $"CollectionAssert.AreEqual({expected}, {actual});",
            _ => $"Assert.Is{check}({actual});",
        };
    }
}
