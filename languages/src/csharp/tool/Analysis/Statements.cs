using System.Collections.Generic;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Microsoft.CodeAnalysis.Text;

namespace Refactor.Analysis;

/// <summary>What a run of statements takes and gives, how it is left, and what ties it to its place.</summary>
internal sealed class Statements
{
    private readonly Snapshot snapshot;
    private readonly SemanticModel model;
    private readonly TextSpan span;
    private readonly List<StatementSyntax> all;
    private readonly SyntaxNode? function;
    private readonly Home home;

    public Statements(Snapshot snapshot, SyntaxTree tree, TextSpan span)
    {
        (this.snapshot, this.span, model) = (snapshot, span, snapshot.Model(tree));
        var token = tree.GetRoot().FindToken(span.Start);
        var first = token.Parent!.AncestorsAndSelf().OfType<StatementSyntax>().LastOrDefault(it => it.SpanStart == span.Start && span.Contains(it.Span));
        all = first?.Parent!.ChildNodes().OfType<StatementSyntax>().Where(it => span.Contains(it.Span)).ToList() ?? [];
        if (first is null || all[^1].Span.End != span.End || IsEmbedded(first) && (first is BlockSyntax || all.Count > 1) && first.Parent is not GlobalStatementSyntax)
            throw new Obstacle(token, Hazard.NoStatements);
        (function, home) = (Mentions.FunctionOf(first), new Home(snapshot, all));
    }

    private IEnumerable<SyntaxNode> Nodes => all.SelectMany(it => it.DescendantNodesAndSelf());

    /// <summary>Without what is inside the functions that they define.</summary>
    private IEnumerable<SyntaxNode> OwnNodes => Nodes.Where(it => Mentions.FunctionOf(it) == function);

    private bool Waits => OwnNodes.Any(node => node.ChildTokens().Any(it => it.IsKind(SyntaxKind.AwaitKeyword)));

    private bool Yields => OwnNodes.Any(it => it is YieldStatementSyntax);

    public object Facts(string name)
    {
        var hasErrors = snapshot.Errors(model.SyntaxTree).Any(it => home.Member.Span.Contains(it.Location.SourceSpan));
        var variables = new Variables(model, home, all, hasErrors, Waits || Yields);
        var crossing = Mentions.In(snapshot, home.Member).Where(variables.Crosses).ToList();
        var tied = crossing.Where(it => it.Symbol is not (IParameterSymbol or ILocalSymbol { IsConst: false })).ToList();
        var control = model.AnalyzeControlFlow(all[0], all[^1])!;
        var jumps = OwnNodes.OfType<StatementSyntax>().Where(Leaves).ToList();
        var result = Result();
        var givesResult = Yields || !control.EndPointIsReachable || jumps.Any(it => it is ReturnStatementSyntax);
        return new
        {
            Home = home.Facts(crossing.Select(it => it.Symbol.TypeOf()).Append(givesResult ? result : null)),
            Variables = crossing.Except(tied).Select(variables.Facts).ToList(),
            Jumps = jumps.Select(jump => Jump(jump, result)).ToList(),
            ReachesEnd = control.EndPointIsReachable,
            EndsLike = EndsLike(all[^1]),
            IsEmbedded = IsEmbedded(all[0]),
            DeclaresInCalls = snapshot.Trees.Any(tree => tree.GetRoot().DescendantNodes().OfType<DeclarationExpressionSyntax>().Any()),
            Waits,
            Yields,
            Returns = result?.SpecialType == SpecialType.System_Void ? null : model.Spell(result, span.Start) ?? "",
            Task = model.Standard("System.Threading.Tasks", "Task", span.Start),
            Sequence = model.Standard("System.Collections.Generic", "IEnumerable", span.Start),
            Findings = tied.Select(it => Finding.At(it.All[0], Hazard.Tied))
                // A call with a dynamic argument is itself bound as it runs, and so is all that uses its result.
                .Concat(crossing.Where(it => it.Symbol.TypeOf() is IDynamicTypeSymbol && !span.Contains(it.Start)).Select(it => Finding.At(it.All[0], Hazard.Unresolved)))
                .Concat(control.StartPointIsReachable ? [] : [Finding.At(all[0], Hazard.Unreachable)])
                .Concat(Ties()).Concat(home.Findings(name)).Take(1).ToList(),
        };
    }

    private static bool IsEmbedded(StatementSyntax statement) => statement.Parent is not (BlockSyntax or SwitchSectionSyntax);

    private bool Leaves(StatementSyntax statement) => statement.Kind() switch
    {
        SyntaxKind.ReturnStatement or SyntaxKind.YieldBreakStatement => true,
        SyntaxKind.BreakStatement => !statement.Ancestors().Any(it => (Mentions.IsLoop(it) || it is SwitchStatementSyntax) && span.Contains(it.Span)),
        SyntaxKind.ContinueStatement => !statement.Ancestors().Any(it => Mentions.IsLoop(it) && span.Contains(it.Span)),
        _ => false,
    };

    private object Jump(StatementSyntax jump, ITypeSymbol? result)
    {
        var value = (jump as ReturnStatementSyntax)?.Expression;
        var isMade = value is ObjectCreationExpressionSyntax or InterpolatedStringExpressionSyntax || value.IsKind(SyntaxKind.StringLiteralExpression);
        return new
        {
            Way = jump is BreakStatementSyntax ? "break" : jump is ContinueStatementSyntax ? "continue" : "return",
            Span = jump.Bytes(),
            Value = value?.Bytes(),
            // A class may convert to null, or have an opinion of its own on being equal to it.
            IsSomething = isMade && result is { IsReferenceType: true } and not (IErrorTypeSymbol or IDynamicTypeSymbol) && !model.GetConversion(value!).IsUserDefined
                && !model.GetNullableContext(span.Start).AnnotationsEnabled()
                && (result.SpecialType == SpecialType.System_String || (result as INamedTypeSymbol).Lineage().All(it => it.GetMembers("op_Inequality").IsEmpty)),
            IsEmbedded = IsEmbedded(jump),
        };
    }

    private string? EndsLike(SyntaxNode statement) => statement.Parent switch
    {
        BlockSyntax block => block.Statements[^1] == statement ? EndsLike(block) : null,
        IfStatementSyntax or ElseClauseSyntax => EndsLike(statement.Parent is ElseClauseSyntax other ? other.Parent! : statement.Parent),
        var parent when parent == function => "return",
        var parent => parent is not null && Mentions.IsLoop(parent) ? "continue" : null,
    };

    /// <summary>What a <c>return</c> or a <c>yield</c> of the function gives.</summary>
    private ITypeSymbol? Result()
    {
        var symbol = function is AnonymousFunctionExpressionSyntax ? model.GetSymbolInfo(function).Symbol : model.GetDeclaredSymbol(function!);
        if (symbol is not IMethodSymbol { RefKind: RefKind.None } method
            || function is AnonymousFunctionExpressionSyntax lambda && Guesses.Results(lambda).Any() && (model.GoesToUnknown(lambda) || model.IsGuessed(lambda.Parent!.Parent!.Parent!)))
            return null;
        var isIterator = function!.DescendantNodes().Any(it => it is YieldStatementSyntax && Mentions.FunctionOf(it) == function);
        if (!method.IsAsync && !isIterator)
            return method.ReturnType;
        var plain = snapshot.Compilation.GetSpecialType(isIterator ? SpecialType.System_Object : SpecialType.System_Void);
        return (method.ReturnType as INamedTypeSymbol)?.TypeArguments.FirstOrDefault() ?? plain;
    }

    private IEnumerable<Finding> Ties()
    {
        var lasting = all.OfType<LocalDeclarationStatementSyntax>().Where(it => it.UsingKeyword != default && it.Parent!.ChildNodes().Last() != all[^1]);
        var cases = OwnNodes.OfType<GotoStatementSyntax>().Where(it => !it.IsKind(SyntaxKind.GotoStatement)
            && !it.Ancestors().Any(outer => outer is SwitchStatementSyntax && span.Contains(outer.Span)));
        // What an asynchronous method sets in its context is lost when it returns, and where it resumes is its own affair.
        var ambient = Nodes.OfType<SimpleNameSyntax>().Where(name => Waits && (name.Identifier.ValueText is "ConfigureAwait" or "SetCurrent" or "LogicalSetData"
            || Mentions.IsStoredInto(name.Access()) && model.GetSymbolInfo(name).Symbol is var it
                && (it?.ContainingType?.Name == "AsyncLocal" || name.Identifier.ValueText.StartsWith("Current"))));
        var isCopied = home.Type is { IsValueType: true, IsReadOnly: false } && home.UsesObject
            && (Waits || Yields || model.GetEnclosingSymbol(span.Start) is IMethodSymbol { IsReadOnly: true });
        var stops = OwnNodes.Where(it => it is YieldStatementSyntax && (Waits || !OwnNodes.Any(other => other.IsKind(SyntaxKind.YieldReturnStatement))
            || it.IsKind(SyntaxKind.YieldBreakStatement) && EndsLike(all[^1]) != "return"));
        return lasting.Select(it => Finding.At(it, Hazard.Scoped))
            .Concat(cases.Select(it => Finding.At(it, Hazard.Tied)))
            .Concat(ambient.Concat(stops).Concat(all.Where(_ => isCopied)).Select(it => Finding.At(it, Hazard.Context)))
            .Concat(Directives());
    }

    /// <summary>Code that is switched off may use any variable, and a region must move whole.</summary>
    private IEnumerable<Finding> Directives()
    {
        var words = all.SelectMany(it => it.Identifiers()).Select(it => it.ValueText).Distinct();
        var directives = home.Member.DescendantTrivia(home.Member.Span).Select(it => it.GetStructure()).OfType<DirectiveTriviaSyntax>();
        var isSelected = home.Member.DescendantTrivia(home.Member.Span).Any(it => it.IsKind(SyntaxKind.DisabledTextTrivia));
        var torn = directives.Where(it => span.Contains(it.Span)
            ? it is not (RegionDirectiveTriviaSyntax or EndRegionDirectiveTriviaSyntax) || it.GetRelatedDirectives().Any(other => !span.Contains(other.Span))
            : it is IfDirectiveTriviaSyntax && it.SpanStart < span.Start && it.GetRelatedDirectives()[^1].SpanStart > span.Start);
        return torn.Select(it => Finding.At(it, Hazard.Directive)).Concat(isSelected ? words.SelectMany(home.Member.Inactive) : []);
    }
}
