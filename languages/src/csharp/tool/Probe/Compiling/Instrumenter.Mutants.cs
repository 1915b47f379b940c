using System;
using System.Collections.Generic;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using static Microsoft.CodeAnalysis.CSharp.SyntaxFactory;
using static Microsoft.CodeAnalysis.CSharp.SyntaxKind;

namespace Refactor.Probe;

// Puts each mutant beside the code that it replaces, behind the switch.
internal sealed partial class Instrumenter
{
    // Each mutant copies the expression around it, so a huge one would take quadratic room.
    private const int MostNodes = 150;

    private static readonly Dictionary<SyntaxKind, SyntaxKind> Swaps = new()
    {
        [AddExpression] = SubtractExpression,
        [SubtractExpression] = AddExpression,
        [MultiplyExpression] = DivideExpression,
        [DivideExpression] = MultiplyExpression,
        [ModuloExpression] = DivideExpression,
        [LeftShiftExpression] = RightShiftExpression,
        [RightShiftExpression] = LeftShiftExpression,
        [BitwiseAndExpression] = BitwiseOrExpression,
        [BitwiseOrExpression] = BitwiseAndExpression,
        [ExclusiveOrExpression] = BitwiseAndExpression,
        [LogicalAndExpression] = LogicalOrExpression,
        [LogicalOrExpression] = LogicalAndExpression,
        [EqualsExpression] = NotEqualsExpression,
        [NotEqualsExpression] = EqualsExpression,
        [LessThanExpression] = LessThanOrEqualExpression,
        [LessThanOrEqualExpression] = LessThanExpression,
        [GreaterThanExpression] = GreaterThanOrEqualExpression,
        [GreaterThanOrEqualExpression] = GreaterThanExpression,
        [AddAssignmentExpression] = SubtractAssignmentExpression,
        [SubtractAssignmentExpression] = AddAssignmentExpression,
        [MultiplyAssignmentExpression] = DivideAssignmentExpression,
        [DivideAssignmentExpression] = MultiplyAssignmentExpression,
        [ModuloAssignmentExpression] = DivideAssignmentExpression,
        [OrAssignmentExpression] = AndAssignmentExpression,
        [AndAssignmentExpression] = OrAssignmentExpression,
    };

    private static readonly string[][] MethodSwaps = new[]
    {
        "ToUpper ToLower", "ToUpperInvariant ToLowerInvariant", "TrimStart TrimEnd", "PadLeft PadRight", "StartsWith EndsWith",
        "IndexOf LastIndexOf", "Min Max", "Floor Ceiling", "First Last", "FirstOrDefault LastOrDefault", "OrderBy OrderByDescending",
    }.Select(pair => pair.Split(' ')).ToArray();

    private ExpressionSyntax WithOtherConstants(ExpressionSyntax node, object? value)
    {
        var (own, converted) = (TypeOf(node), model.GetTypeInfo(node).ConvertedType);
        var isPlaced = node.Parent is not (InterpolationAlignmentClauseSyntax or AnonymousObjectMemberDeclaratorSyntax or NameColonSyntax or NameEqualsSyntax)
            && (node.Parent as ArrayRankSpecifierSyntax)?.Parent?.Parent is not ArrayCreationExpressionSyntax { Initializer: not null };
        if (value is null || own is null || !isPlaced) return node;
        if (converted is INamedTypeSymbol { Name: "Nullable", TypeArguments: [var inner] }) converted = inner;
        var type = IsScalar(converted) || converted?.TypeKind == TypeKind.Enum ? converted : own;
        var isCompared = node.Parent is ExpressionSyntax parent && IsComparison(parent);
        var result = node;
        foreach (var (code, words) in OtherConstants(type!, value, isCompared))
        {
            var mutated = Switched(node, Cast(type, result), Cast(type, ParseExpression(code)), words, true);
            if (mutated.HasAnnotations(Mark)) result = mutated;
        }
        return result;
    }

    private static IEnumerable<(string Code, string Words)> OtherConstants(ITypeSymbol type, object value, bool bothWays)
    {
        if (type.TypeKind == TypeKind.Enum)
        {
            var other = type.GetMembers().OfType<IFieldSymbol>().FirstOrDefault(it => it.HasConstantValue && !value.Equals(it.ConstantValue));
            return other is null ? Array.Empty<(string, string)>() : new[] { ($"{other.ConstantValue}", "another member") };
        }
        var steps = bothWays ? new[] { 1, -1 } : new[] { 1 };
        var others = value switch
        {
            bool truth => new object[] { !truth },
            string text => new object[] { $"X{string.Concat(text.EnumerateRunes().Take(20))}X" },
            char letter => new object[] { letter == 'X' ? 'Y' : 'X' },
            double or float => steps.Select(step => (object)(Convert.ToDouble(value) + step)),
            _ => steps.Where(_ => Math.Abs(Convert.ToDouble(value)) < 1e28).Select(step => (object)(Convert.ToDecimal(value) + step)),
        };
        var suffix = value is decimal ? "m" : value is double or float ? "d" : "";
        return others.Select(it => SymbolDisplay.FormatPrimitive(it, true, false)).Select(code => (code + suffix, code));
    }

    private ExpressionSyntax WithMutants(ExpressionSyntax node, ExpressionSyntax counted)
    {
        if (!IsValue(node)) return counted;
        foreach (var (other, words, isToken) in CanCopy(node) ? Variants(node) : Array.Empty<(ExpressionSyntax, string, bool)>())
            counted = Switched(node, counted, other, words, isToken);
        var type = TypeOf(node);
        var isHandedOn = node.Parent is ReturnStatementSyntax or ArrowExpressionClauseSyntax or YieldStatementSyntax or EqualsValueClauseSyntax
            or InitializerExpressionSyntax or ArgumentSyntax { RefKindKeyword.RawKind: 0, Parent: ArgumentListSyntax }
            || (node.Parent as AssignmentExpressionSyntax)?.Right == node;
        var isTyped = type is { IsRefLikeType: false, TypeKind: not (TypeKind.Dynamic or TypeKind.Pointer or TypeKind.Error), SpecialType: not SpecialType.System_Void }
            && node is not (InterpolatedStringExpressionSyntax or TupleExpressionSyntax or ImplicitObjectCreationExpressionSyntax or InitializerExpressionSyntax
                or ConditionalExpressionSyntax or SwitchExpressionSyntax or LiteralExpressionSyntax or AnonymousFunctionExpressionSyntax
                or AssignmentExpressionSyntax or DeclarationExpressionSyntax or CollectionExpressionSyntax);
        if (!isHandedOn || !isTyped || place.AtImport || IsQuoted(node)) return counted;
        var (hook, change) = type!.SpecialType == SpecialType.System_Boolean ? ("OrOpposite", "its opposite") : ("OrDefault", "`default`");
        return Register(node, change, false) is { } mutant ? Marked(Call(hook, mutant, counted), MutantMark(node, change)) : counted;
    }

    private IEnumerable<(ExpressionSyntax, string, bool)> Variants(ExpressionSyntax node)
    {
        var isText = TypeOf(node)?.SpecialType == SpecialType.System_String;
        switch (node)
        {
            case BinaryExpressionSyntax pair when !isText && Swaps.TryGetValue(pair.Kind(), out var swap) && (IsScalar(TypeOf(pair)) || TypeOf(pair)?.SpecialType == SpecialType.System_Boolean):
                var other = BinaryExpression(swap, pair.Left, pair.Right);
                var dividesByZero = swap == DivideExpression && Headers.Plain(model.GetConstantValue(pair.Right).Value) is 0L or 0.0;
                if (!dividesByZero) yield return (other, $"the same with `{other.OperatorToken}`", true);
                // At its boundary an order may make no difference, and then nothing else would show that it counts.
                if (IsComparison(pair) && swap is not (EqualsExpression or NotEqualsExpression))
                    yield return (PrefixUnaryExpression(LogicalNotExpression, ParenthesizedExpression(pair)), "the opposite order", false);
                break;
            case PrefixUnaryExpressionSyntax sign when sign.Kind() is LogicalNotExpression or UnaryMinusExpression or BitwiseNotExpression:
                yield return (sign.Operand, "its operand", true);
                break;
            case InterpolatedStringExpressionSyntax when model.GetTypeInfo(node).ConvertedType?.SpecialType is SpecialType.System_String or SpecialType.System_Object:
                yield return (BinaryExpression(AddExpression, node, ParseExpression("\"X\"")), "the same with `X` added", true);
                break;
            case InvocationExpressionSyntax { Expression: MemberAccessExpressionSyntax member } call
                when MethodSwaps.FirstOrDefault(it => it.Contains(member.Name.ToString())) is { } names && model.GetSymbolInfo(call).Symbol?.Locations[0].IsInMetadata == true:
                var name = names.First(it => it != member.Name.ToString());
                yield return (call.WithExpression(member.WithName(IdentifierName(name))), $"the same with `{name}`", name.StartsWith("To"));
                break;
        }
    }

    private StatementSyntax Performed(ExpressionSyntax action)
    {
        StatementSyntax result = ExpressionStatement(Parts(action));
        if (!CanCopy(action)) return result;
        var target = (action as AssignmentExpressionSyntax)?.Left;
        if (action is AssignmentExpressionSyntax change && Swaps.TryGetValue(change.Kind(), out var swap) && IsScalar(TypeOf(change)))
        {
            var other = AssignmentExpression(swap, change.Left, change.Right);
            if (TypeOf(change)?.SpecialType != SpecialType.System_String)
                result = Switched(action, result, ExpressionStatement(other), $"the same with `{other.OperatorToken}`", true);
            if (SymbolEqualityComparer.Default.Equals(TypeOf(change.Left), TypeOf(change.Right)))
                result = Switched(action, result, ExpressionStatement(AssignmentExpression(SimpleAssignmentExpression, change.Left, change.Right)), "a plain assignment", false);
        }
        // The compiler insists on the first assignment to a variable.
        var mayBeFirst = action.IsKind(SimpleAssignmentExpression) && (target is TupleExpressionSyntax || model.GetSymbolInfo(target!).Symbol is ILocalSymbol or IParameterSymbol)
            || action.DescendantTokens().Any(token => token.IsKind(OutKeyword));
        return mayBeFirst ? result : Switched(action, result, Block(), "nothing", false);
    }

    private T Switched<T>(SyntaxNode node, T counted, T other, string words, bool isToken) where T : SyntaxNode
    {
        if (Register(node, words, isToken) is not { } mutant) return counted;
        var isOn = BinaryExpression(EqualsExpression, ParseExpression($"{Hook}.Mutant"), Number(mutant));
        SyntaxNode choice = (other, counted) is (StatementSyntax instead, StatementSyntax usual)
            ? IfStatement(isOn, instead, ElseClause(usual))
            : ParenthesizedExpression(ConditionalExpression(isOn, (ExpressionSyntax)(SyntaxNode)other, (ExpressionSyntax)(SyntaxNode)counted));
        return Marked((T)choice, MutantMark(node, words));
    }

    private int? Register(SyntaxNode node, string words, bool isToken)
    {
        var isCut = node.Parent?.Parent?.Parent is ObjectCreationExpressionSyntax made && made.Type.ToString().EndsWith(".MissingHere");
        if (place.InMain || isCut || leftOut.Contains(MutantMark(node, words)) || leftOut.Contains(place.Member)) return null;
        var around = node is ExpressionSyntax value && model.GetConstantValue(value).HasValue ? node.Parent! : node;
        var token = isToken ? $"{words} in {Outline(around)}" : null;
        mutants.Add(new Mutant(place.Statement, Wording.Line(node), $"`{Wording.Text(node)}` becomes {words}", token, place.AtImport));
        return mutants.Count - 1;
    }

    /// <summary>The operator and constants of an expression. It survives a move, a rename and the naming of a constant.</summary>
    private string Outline(SyntaxNode node)
    {
        var parts = node.ChildNodes().OfType<ExpressionSyntax>().Take(8).Select(part => model.GetConstantValue(part).Value ?? "_");
        return $"{(node is ArrowExpressionClauseSyntax ? SyntaxKind.ReturnStatement : node.Kind())}({string.Join(' ', parts)})";
    }

    /// <summary>Whether another expression may stand in its place.</summary>
    private static bool IsValue(ExpressionSyntax node) =>
        IsWhole(node) && node.Parent is not ExpressionStatementSyntax && (node.Parent is not ForStatementSyntax || IsLoopCondition(node));

    private bool CanCopy(SyntaxNode node) =>
        !(node.DescendantTokens().Any(it => it.Text is "Now" or "UtcNow" or "Today") && IsQuoted(node))
        && !node.DescendantNodes().Skip(MostNodes).Any() && !node.DescendantNodes().Any(it => it is StatementSyntax or SingleVariableDesignationSyntax);

    private static string MutantMark(SyntaxNode node, string words) => MarkOf(node, $"mutant {words}");
}
