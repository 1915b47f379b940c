using System.Collections.Generic;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Microsoft.CodeAnalysis.Text;

namespace Refactor.Analysis;

/// <summary>What the types say about the opposites of the conditions in a span.</summary>
internal sealed class Conditions(Snapshot snapshot, SyntaxTree tree, TextSpan span)
{
    private readonly SemanticModel model = snapshot.Model(tree);

    public object Facts()
    {
        var conditions = tree.GetRoot().DescendantNodes(span).OfType<IfStatementSyntax>().Select(it => it.Condition);
        var parts = conditions.SelectMany(Parts).ToList();
        var alike = parts.OfType<BinaryExpressionSyntax>().GroupBy(it => it.ToString());
        return new
        {
            Flipping = alike.Where(same => same.All(Flips)).Select(same => same.Key).ToList(),
            Odd = parts.Where(it => model.GetTypeInfo(it).Type is not (null or IErrorTypeSymbol or { SpecialType: SpecialType.System_Boolean }))
                .Select(it => it.ToString()).ToList(),
        };
    }

    private static IEnumerable<ExpressionSyntax> Parts(ExpressionSyntax condition) => condition
        .DescendantNodesAndSelf(it => it.Kind() is SyntaxKind.ParenthesizedExpression or SyntaxKind.LogicalNotExpression
            or SyntaxKind.LogicalAndExpression or SyntaxKind.LogicalOrExpression)
        .OfType<ExpressionSyntax>();

    private bool Flips(BinaryExpressionSyntax comparison)
    {
        var types = new[] { comparison.Left, comparison.Right }.Select(it => model.GetTypeInfo(it).ConvertedType).ToList();
        if (model.GetSymbolInfo(comparison).Symbol is IMethodSymbol { MethodKind: MethodKind.UserDefinedOperator, IsImplicitlyDeclared: false } defined
            && (defined.IsOurs() || !defined.IsIn("System")))
            return false;
        return comparison.Kind() switch
        {
            SyntaxKind.EqualsExpression or SyntaxKind.NotEqualsExpression => types.All(HasOneEquality),
            SyntaxKind.LessThanExpression or SyntaxKind.LessThanOrEqualExpression
                or SyntaxKind.GreaterThanExpression or SyntaxKind.GreaterThanOrEqualExpression => types.All(IsInOneOrder) && !model.IsGuessed(comparison),
            _ => false,
        };
    }

    /// <summary>A value whose type cannot be told may be of any class, and a tuple asks its elements.</summary>
    private bool HasOneEquality(ITypeSymbol? type) => type switch
    {
        IErrorTypeSymbol { Name: "" or "var" } => !snapshot.Types.Any(it => it.GetMembers("op_Inequality").Any(member => !member.IsImplicitlyDeclared)),
        _ => type is not ({ IsTupleType: true } or IDynamicTypeSymbol or INamedTypeSymbol { TypeArguments: [{ IsTupleType: true }], IsValueType: true }),
    };

    /// <summary>Neither null nor NaN is less than, equal to or more than anything.</summary>
    private static bool IsInOneOrder(ITypeSymbol? type) => type is { TypeKind: TypeKind.Enum }
        or { SpecialType: >= SpecialType.System_Char and <= SpecialType.System_Decimal or SpecialType.System_DateTime }
        || type is { Name: "TimeSpan" or "DateTimeOffset" } && type.IsIn("System");
}
