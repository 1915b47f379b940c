using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace Refactor.Projects;

/// <summary>Empty types for those that no source or library declares, so that signatures which name them compile.</summary>
internal static class Placeholders
{
    public static bool IsUnknownName(Diagnostic error) => error.Id is "CS0246" or "CS0234" or "CS1069";

    /// <summary>A stub of one would not compile against the real library.</summary>
    public static bool Is(Type type) => type.IsDefined(typeof(System.Runtime.CompilerServices.CompilerGeneratedAttribute), inherit: false);

    /// <summary>The declaration of each by its name.</summary>
    public static SortedDictionary<string, string> For(IEnumerable<Diagnostic> errors)
    {
        var found = new SortedDictionary<string, string>(StringComparer.Ordinal);
        foreach (var node in errors.Where(IsUnknownName).Select(Mender.NodeAt))
        {
            var name = node.AncestorsAndSelf().TakeWhile(it => it is NameSyntax).LastOrDefault() as NameSyntax;
            if (name == null || name.Ancestors().Any(it => it is UsingDirectiveSyntax or AttributeSyntax))
            {
                continue;
            }
            var last = (name as QualifiedNameSyntax)?.Right ?? name as SimpleNameSyntax;
            var space = (name as QualifiedNameSyntax)?.Left.ToString().Replace("global::", "");
            if (last != null && space?.Contains('<') != true)
            {
                var parameters = last.Arity == 0 ? "" : $"<{string.Join(", ", Enumerable.Range(0, last.Arity).Select(it => $"T{it}"))}>";
                var type = Declaration(last.Identifier.Text, parameters);
                found[$"{space}.{last.Identifier.Text}{parameters}".TrimStart('.')] = space == null ? type : $"namespace {space} {{ {type} }}";
            }
        }
        return found;
    }

    /// <summary>A class can be derived from, but not made.</summary>
    private static string Declaration(string name, string parameters)
    {
        var parent = name.EndsWith("Exception", StringComparison.Ordinal) ? " : System.Exception" : "";
        return "[System.Runtime.CompilerServices.CompilerGenerated] " + (Regex.IsMatch(name, "^I[A-Z][a-z]")
            ? $"public interface {name}{parameters} {{ }}"
            : $"public abstract class {name}{parameters}{parent} {{ protected {name}(params object[] arguments) {{ }} }}");
    }
}
