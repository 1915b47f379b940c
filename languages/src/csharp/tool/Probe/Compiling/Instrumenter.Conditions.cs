using System;
using System.Collections.Generic;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Microsoft.CodeAnalysis.Operations;
using static Microsoft.CodeAnalysis.CSharp.SyntaxFactory;

namespace Refactor.Probe;

// Counts the outcomes of conditions, and notes the operands of comparisons.
internal sealed partial class Instrumenter
{
    private ExpressionSyntax Expression(ExpressionSyntax node)
    {
        if (IsLoopCondition(node)) return Branch(node);
        return Value(node);
    }

    private ExpressionSyntax Value(ExpressionSyntax node)
    {
        if (model.GetConstantValue(node) is { HasValue: true } constant) return WithOtherConstants(node, constant.Value);
        if (node is MemberAccessExpressionSyntax { Name.Identifier.Text: "Empty" } && model.GetSymbolInfo(node).Symbol?.ContainingType?.SpecialType == SpecialType.System_String)
            return WithOtherConstants(node, "");
        var counted = WithMutants(node, Parts(node));
        return IsCondition(node) && !IsComparison(node) ? Outcomes(node, counted, Pair("condition", node)) : counted;
    }

    private ExpressionSyntax Parts(ExpressionSyntax node)
    {
        switch (node)
        {
            case BinaryExpressionSyntax pair when IsComparison(pair):
                return Comparison(pair);
            case BinaryExpressionSyntax pair when pair.IsKind(SyntaxKind.CoalesceExpression):
                return pair.WithLeft(Presence(pair.Left)).WithRight(Expression(pair.Right));
            case ConditionalAccessExpressionSyntax access when access.Expression.GetFirstToken().Kind() is not (SyntaxKind.DotToken or SyntaxKind.OpenBracketToken):
                return access.WithExpression(Presence(access.Expression)).WithWhenNotNull(Expression(access.WhenNotNull));
            case MemberAccessExpressionSyntax { Name.Identifier.Text: "Now" or "UtcNow" or "Today" } clock
                when model.GetSymbolInfo(clock).Symbol?.ContainingType?.SpecialType == SpecialType.System_DateTime && IsQuoted(clock):
                return ParseExpression($"{Hook}.QuotedClock({(clock.Name.Identifier.Text == "Today" ? "true" : "false")})");
            case MemberAccessExpressionSyntax access:
                return access.WithExpression(Expression(access.Expression));
            case TypeSyntax or MemberBindingExpressionSyntax or TypeOfExpressionSyntax:
                return node;
            case IsPatternExpressionSyntax test:
                return test.WithExpression(Among(test.Expression, new[] { test.Pattern }));
            case SwitchExpressionSyntax choice:
                return choice.WithGoverningExpression(Among(choice.GoverningExpression, choice.Arms.Select(arm => arm.Pattern)))
                    .WithArms(SeparatedList(choice.Arms.Select(Arm).ToList()));
            case AnonymousFunctionExpressionSyntax lambda:
                return Within(place, () => Lambda(lambda));
            case ElementAccessExpressionSyntax { ArgumentList.Arguments: [var key] } item when IsLookUp(item.Expression, key):
                return Tried(item, "look-up", () => (ExpressionSyntax)base.Visit(item), () =>
                    item.WithExpression(Call("Searched", place.Statement, Expression(item.Expression)))
                        .WithArgumentList(BracketedArgumentList(SingletonSeparatedList(Argument(Call("Sought", place.Statement, Expression(key.Expression)))))));
            case InvocationExpressionSyntax call when Quotations(call) is { Length: > 0 } texts:
                return ((InvocationExpressionSyntax)base.Visit(call)).AddArgumentListArguments(texts);
            default:
                return (ExpressionSyntax)base.Visit(node);
        }
    }

    /// <summary>The arguments that the compiler fills with the text of others, as they are without instruments.</summary>
    private ArgumentSyntax[] Quotations(InvocationExpressionSyntax call) => ((model.GetOperation(call) as IInvocationOperation)?.Arguments ?? [])
        .Where(it => it.ArgumentKind == ArgumentKind.DefaultValue && it.Value.ConstantValue.Value is string
            && it.Parameter!.GetAttributes().Any(attribute => attribute.AttributeClass?.Name == "CallerArgumentExpressionAttribute"))
        .Select(it => Argument(NameColon(Code.Name(it.Parameter!.Name)), default, ParseExpression(Code.Text((string)it.Value.ConstantValue.Value!)))).ToArray();

    private bool IsLookUp(ExpressionSyntax collection, ArgumentSyntax key) =>
        TypeOf(key.Expression)?.SpecialType == SpecialType.System_String && TypeOf(collection)?.Name.Contains("Dictionary") == true && IsWhole(collection);

    private ExpressionSyntax Lambda(AnonymousFunctionExpressionSyntax lambda)
    {
        if (IsQuoted(lambda)) return (ExpressionSyntax)base.Visit(lambda);
        var called = Count("Hit", Add("condition", lambda, $"`{Wording.Text(lambda)}` is called"));
        if (lambda.ExpressionBody is not { } value)
        {
            var around = lambda.Ancestors().First(it => it is StatementSyntax or MemberDeclarationSyntax);
            var earlier = around.DescendantNodes().Count(it => it is AnonymousFunctionExpressionSyntax && it.SpanStart < lambda.SpanStart);
            place = place with { AtImport = false, Context = $"{place.Context}/lambda{earlier}" };
            return lambda.WithBlock(Block(called, (BlockSyntax)Visit(lambda.Block)!));
        }
        return Tried(lambda, "lambda", () => lambda, () =>
            lambda.WithExpressionBody(null).WithBlock(Block(called, Result(value, model.GetSymbolInfo(lambda).Symbol))));
    }

    private SwitchExpressionArmSyntax Arm(SwitchExpressionArmSyntax arm)
    {
        var taken = Call("Hit", Add("condition", arm, $"`{Wording.Text(arm.Pattern)}` is matched"));
        var guard = arm.WhenClause is { } own ? And(Expression(own.Condition), taken) : taken;
        return arm.WithWhenClause(WhenClause(guard)).WithExpression(Expression(arm.Expression));
    }

    /// <summary>No mutant can change a label or a pattern, so each constant in one has to be met.</summary>
    private ExpressionSyntax Among(ExpressionSyntax subject, IEnumerable<SyntaxNode> patterns)
    {
        static bool IsAboutWhole(SyntaxNode part) => part is not (ExpressionSyntax or RecursivePatternSyntax or ListPatternSyntax or WhenClauseSyntax);
        var constants = patterns.SelectMany(it => it.DescendantNodes(IsAboutWhole)).OfType<ExpressionSyntax>()
            .Where(it => model.GetConstantValue(it).Value is not null).ToList();
        var first = sites.Count;
        foreach (var constant in constants) Add("condition", constant, $"`{Wording.Text(subject)}` is `{Wording.Text(constant)}`");
        var counted = Expression(subject);
        if (constants.Count == 0) return counted;
        var typed = constants.Select(it => Cast(model.GetTypeInfo(it).ConvertedType, it));
        return Tried(subject, "labels", () => counted, () => Call("Among", first, typed.Prepend(counted).ToArray()));
    }

    private ExpressionSyntax Presence(ExpressionSyntax node)
    {
        var (text, noun) = (Wording.Text(node), Wording.Noun(node));
        if (node is ThisExpressionSyntax || model.GetConstantValue(node).HasValue) return node;
        var site = Add("condition", node, $"`{text}` is null", noun == "" ? "" : $"{noun} is null");
        Add("condition", node, $"`{text}` is not null");
        NeedsArgument(site + 1, node);
        var counted = Expression(node);
        return Tried(node, "presence", () => counted, () => Call("Present", site, counted));
    }

    private ExpressionSyntax Comparison(BinaryExpressionSyntax pair)
    {
        var site = Pair("condition", pair);
        foreach (var kind in new[] { "distance", "near", "near", "near", "distance" }) Add(kind, pair, "");
        if (pair.Right.IsKind(SyntaxKind.NullLiteralExpression)) NeedsArgument(pair.IsKind(SyntaxKind.EqualsExpression) ? site : site + 1, pair.Left);
        var counted = pair.WithLeft(Expression(pair.Left)).WithRight(Expression(pair.Right));
        var type = model.GetTypeInfo(pair.Left).ConvertedType;
        var isPlain = new[] { type, TypeOf(pair.Left), TypeOf(pair.Right) }.All(it => IsScalar(it) || it?.SpecialType == SpecialType.System_DateTime)
            && SymbolEqualityComparer.Default.Equals(type, model.GetTypeInfo(pair.Right).ConvertedType);
        // Letters are compared as numbers, but are of use to the search only as letters.
        if (new[] { pair.Left, pair.Right }.All(it => TypeOf(it)?.SpecialType == SpecialType.System_Char)) type = TypeOf(pair.Left);
        var noted = !isPlain ? counted : Tried(pair, "operands", () => counted, () =>
            counted.WithLeft(Call("Left", site, Cast(type, counted.Left))).WithRight(Call("Right", site, Cast(type, counted.Right))));
        return Outcomes(pair, noted, site);
    }

    private void NeedsArgument(int site, ExpressionSyntax node)
    {
        if (model.GetSymbolInfo(node).Symbol is IParameterSymbol { HasExplicitDefaultValue: true, ExplicitDefaultValue: null } parameter)
            sites[site] = sites[site] with { NeedsArgument = parameter.Name };
    }

    private ExpressionSyntax Branch(ExpressionSyntax test)
    {
        if (model.GetConstantValue(test).HasValue) return test;
        var site = Pair("branch", test);
        return Outcomes(test, Value(test), site);
    }

    /// <summary>The constants keep what the compiler knows to be assigned on either outcome.</summary>
    private ExpressionSyntax Outcomes(ExpressionSyntax node, ExpressionSyntax counted, int site) =>
        Tried(node, $"outcomes of {sites[site].Kind}", () => counted, () => Or(
            And(counted, Or(Call("Hit", site + 1), LiteralExpression(SyntaxKind.TrueLiteralExpression))),
            And(Call("Hit", site), LiteralExpression(SyntaxKind.FalseLiteralExpression))));

    private int Pair(string kind, ExpressionSyntax test)
    {
        Add(kind, test, $"`{Wording.Text(test)}` is false", Wording.Phrase(test, false));
        return Add(kind, test, $"`{Wording.Text(test)}` is true", Wording.Phrase(test, true)) - 1;
    }

    /// <summary>Without its counter a site is never reached, so nothing is claimed for it.</summary>
    private ExpressionSyntax Tried(SyntaxNode node, string what, Func<ExpressionSyntax> plain, Func<ExpressionSyntax> counted) =>
        leftOut.Contains(MarkOf(node, what)) || leftOut.Contains($"all of {place.Member}") ? plain() : Marked(counted(), MarkOf(node, what));

    private static bool IsLoopCondition(ExpressionSyntax node) =>
        node.Parent is WhileStatementSyntax or DoStatementSyntax || (node.Parent as ForStatementSyntax)?.Condition == node;

    /// <summary>Whether it is a plain part of a test, or decides whether another operand is looked at.</summary>
    private bool IsCondition(ExpressionSyntax node)
    {
        static bool IsConnective(SyntaxNode? it) => it?.Kind() is SyntaxKind.LogicalAndExpression or SyntaxKind.LogicalOrExpression
            or SyntaxKind.LogicalNotExpression or SyntaxKind.ParenthesizedExpression;
        static bool Decides(SyntaxNode it) => it.Parent switch
        {
            IfStatementSyntax or WhenClauseSyntax or CatchFilterClauseSyntax or WhereClauseSyntax => true,
            ConditionalExpressionSyntax choice => choice.Condition == it,
            BinaryExpressionSyntax pair when IsConnective(pair) && pair.Left == it => true,
            var parent => IsConnective(parent) ? Decides(parent!) : it is ExpressionSyntax test && IsLoopCondition(test),
        };
        return !IsConnective(node) && Decides(node) && TypeOf(node)?.SpecialType == SpecialType.System_Boolean;
    }

    private bool IsComparison(ExpressionSyntax node) =>
        node.Kind() is SyntaxKind.EqualsExpression or SyntaxKind.NotEqualsExpression or SyntaxKind.LessThanExpression
            or SyntaxKind.LessThanOrEqualExpression or SyntaxKind.GreaterThanExpression or SyntaxKind.GreaterThanOrEqualExpression
        && TypeOf(node)?.SpecialType == SpecialType.System_Boolean;

    private bool IsQuoted(SyntaxNode node) => node.AncestorsAndSelf().Where(it => it is LambdaExpressionSyntax or QueryExpressionSyntax)
        .Any(it => model.GetTypeInfo(it).ConvertedType?.Name is "Expression" or "LambdaExpression" || model.GetTypeInfo(it).Type?.Name is "IQueryable" or "IOrderedQueryable");

    private static bool IsWhole(ExpressionSyntax node) => node.GetFirstToken().Kind() is not (SyntaxKind.DotToken or SyntaxKind.OpenBracketToken or SyntaxKind.BaseKeyword);

    private static bool IsScalar(ITypeSymbol? type) => type?.SpecialType is >= SpecialType.System_Char and <= SpecialType.System_String;

    private ITypeSymbol? TypeOf(ExpressionSyntax node) => model.GetTypeInfo(node).Type;

    private static ExpressionSyntax Cast(ITypeSymbol? type, ExpressionSyntax value) => type is null ? value
        : ParenthesizedExpression(CastExpression(ParseTypeName(type.ToDisplayString(SymbolDisplayFormat.FullyQualifiedFormat)), ParenthesizedExpression(value)));

    private static ExpressionSyntax And(ExpressionSyntax left, ExpressionSyntax right) => Joined(SyntaxKind.LogicalAndExpression, left, right);

    private static ExpressionSyntax Or(ExpressionSyntax left, ExpressionSyntax right) => Joined(SyntaxKind.LogicalOrExpression, left, right);

    private static ExpressionSyntax Joined(SyntaxKind kind, ExpressionSyntax left, ExpressionSyntax right) =>
        ParenthesizedExpression(BinaryExpression(kind, left, right));
}
