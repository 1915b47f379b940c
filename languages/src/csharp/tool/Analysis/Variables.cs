using System.Collections.Generic;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Microsoft.CodeAnalysis.Text;

namespace Refactor.Analysis;

/// <summary>How the variables of a member cross the edge of some of its statements.</summary>
internal sealed class Variables(SemanticModel model, Home home, List<StatementSyntax> statements, bool hasErrors, bool suspends)
{
    private readonly DataFlowAnalysis flow = model.AnalyzeDataFlow(statements[0], statements[^1])!;
    private readonly TextSpan span = TextSpan.FromBounds(statements[0].SpanStart, statements[^1].Span.End);
    private readonly SyntaxNode? function = Mentions.FunctionOf(statements[0]);

    public bool Crosses(Mentions variable) => variable.All.Any(use => span.Contains(use.Span) != span.Contains(variable.Start));

    public object Facts(Mentions variable)
    {
        var symbol = variable.Symbol;
        var declaration = symbol.Declarations().FirstOrDefault();
        var (inside, outside) = (variable.All.Where(it => span.Contains(it.Span)).ToList(), variable.All.Where(it => !span.Contains(it.Span)).ToList());
        bool Changes(IdentifierNameSyntax use) => variable.Changes(model, use);
        var isInner = span.Contains(variable.Start);
        var isChanged = isInner || inside.Any(Changes);
        var filled = UnseenStores(variable, declaration);
        var isSetBefore = !isInner && (variable.IsAmong(flow.DefinitelyAssignedOnEntry) || filled.Any(it => IsSureBefore(it, span.Start))
            || symbol is IParameterSymbol { RefKind: not RefKind.Out });
        if (!flow.Succeeded || !isInner && !isSetBefore && filled.Any(it => it.SpanStart < span.Start))
            throw new Obstacle(inside.Concat(outside).First(), Hazard.Unresolved);
        var isFilled = filled.Any(it => span.Contains(it.Span) && IsSureBefore(it, span.End));

        // Code that comes earlier in the text runs later too, if it is in a loop around both or in another function.
        var repeats = statements[0].Ancestors().Any(it => it != home.Member && Repeats(it, variable.Start) && home.Member.Contains(it))
            || home.Member.DescendantNodes().Any(it => it is GotoStatementSyntax);
        var owner = declaration is null ? null : Mentions.FunctionOf(declaration);
        bool IsInClosure(SyntaxNode use) => Mentions.FunctionOf(use) is var it && it != owner && it is not (AccessorDeclarationSyntax or MemberDeclarationSyntax);
        bool IsLater(SyntaxNode use) => repeats || use.SpanStart > span.Start || IsInClosure(use);
        var isReadLater = outside.Any(it => Mentions.Reads(it) && IsLater(it)) || repeats && !isInner && inside.Any(Mentions.Reads);

        // The compiler's own flow is exact, but only where all is bound, and for whole variables.
        var isBlurred = hasErrors || inside.Any(it => Changes(it) && !Mentions.IsStoredInto(it)) || outside.Any(IsInClosure);
        var isAlias = symbol is IParameterSymbol { RefKind: not RefKind.None } or ILocalSymbol { RefKind: not RefKind.None } || variable.All.Any(it => Mentions.IsAliased(it) || Mentions.IsLent(model, it));
        var isShared = outside.Any(it => IsInClosure(it) && (isChanged || Changes(it)))
            || IsInClosure(statements[0]) && (isChanged || suspends && outside.Any(Changes));
        var isHandled = isChanged && isSetBefore && statements[0].Ancestors().OfType<TryStatementSyntax>().Any(attempt =>
            !attempt.Span.Contains(variable.Start) && (repeats && isReadLater || outside.Any(it =>
                Mentions.Reads(it) && it.SpanStart > attempt.Block.Span.End && (attempt.Catches.Any() || attempt.Span.Contains(it.Span)))));
        var isCaptured = inside.Any(it => Mentions.FunctionOf(it) != function);
        return new
        {
            Name = Spelling.Escaped(symbol.Name),
            Type = model.TypeOf(symbol, span.Start),
            Line = model.SyntaxTree.LineOf(isInner ? variable.Start : inside[0].SpanStart),
            IsInner = isInner,
            IsInferred = Spelling.Declared(declaration)?.IsVar == true,
            Undeclared = Undeclared(declaration),
            IsSpare = outside.Count == 0 && declaration is VariableDeclaratorSyntax { Initializer: null },
            LastValue = LastValue(declaration, inside)?.Bytes(),
            IsSetBefore = isSetBefore,
            IsSetAfter = isSetBefore || isFilled || variable.IsAmong(flow.DefinitelyAssignedOnExit),
            IsAlwaysSet = variable.IsAmong(flow.AlwaysAssigned),
            IsChanged = isChanged,
            IsReadOnly = symbol is IParameterSymbol { RefKind: RefKind.In } or ILocalSymbol { RefKind: RefKind.RefReadOnly } or ILocalSymbol { IsForEach: true } or ILocalSymbol { IsUsing: true },
            FlowsIn = isSetBefore && (variable.IsAmong(flow.DataFlowsIn) || isBlurred && inside.Any(Mentions.Reads) && !IsSetFirst(inside)),
            FlowsOut = isChanged && (variable.IsAmong(flow.DataFlowsOut) || isBlurred && isReadLater),
            IsWatched = !isInner && (isAlias || isShared || isHandled),
            IsCaptured = isCaptured,
            IsKept = isInner && isAlias || inside.Any(it => it.Parent is AssignmentExpressionSyntax { Right: RefExpressionSyntax }) || isCaptured && (outside.Any(it => Changes(it) && IsLater(it)) || inside.Any(Changes) && isReadLater),
        };
    }

    /// <summary>Whether the first of the statements to mention it does nothing with it but set it.</summary>
    private bool IsSetFirst(List<IdentifierNameSyntax> inside) =>
        inside[0].Parent is AssignmentExpressionSyntax { Parent: ExpressionStatementSyntax statement } store && statements.Contains(statement)
        && !Mentions.Reads(inside[0]) && !inside.Skip(1).Any(store.Contains);

    /// <summary>The compiler does not count an <c>out</c> argument of a call that it cannot bind.</summary>
    private List<ArgumentSyntax> UnseenStores(Mentions variable, SyntaxNode? declaration) => variable.All.Append(declaration?.Parent)
        .Select(it => it?.Parent).OfType<ArgumentSyntax>()
        .Where(it => it.RefKindKeyword.IsKind(SyntaxKind.OutKeyword) && model.GetSymbolInfo(it.Parent!.Parent!).Symbol is null).ToList();

    /// <summary>Whether every way to that position, further on in its block, goes through the argument.</summary>
    private static bool IsSureBefore(ArgumentSyntax store, int position)
    {
        var around = store.Ancestors().TakeWhile(it => it is not StatementSyntax).ToList();
        var statement = around[^1].Parent!;
        return store.Span.End <= position && statement.Parent is BlockSyntax block && block.Span.Contains(position)
            && statement is ExpressionStatementSyntax or LocalDeclarationStatementSyntax or IfStatementSyntax
            && !around.Any(it => it is BinaryExpressionSyntax or ConditionalExpressionSyntax or ConditionalAccessExpressionSyntax
                or AnonymousFunctionExpressionSyntax or SwitchExpressionSyntax or QueryExpressionSyntax);
    }

    /// <summary>Whether it runs its body again with the same variable. That of a <c>for</c> lasts for all rounds.</summary>
    private static bool Repeats(SyntaxNode node, int declared) => node switch
    {
        ForStatementSyntax loop => !loop.Statement.Span.Contains(declared),
        _ => (Mentions.IsLoop(node) || node is AnonymousFunctionExpressionSyntax or LocalFunctionStatementSyntax) && !node.Span.Contains(declared),
    };

    private ExpressionSyntax? LastValue(SyntaxNode? declaration, List<IdentifierNameSyntax> inside) => (statements[^1], inside) switch
    {
        (LocalDeclarationStatementSyntax { Declaration.Variables: [var only] }, []) when only == declaration =>
            only.Initializer?.Value is var value and not InitializerExpressionSyntax ? value : null,
        (ExpressionStatementSyntax { Expression: AssignmentExpressionSyntax store }, [var only])
            when store.Left == only && !Mentions.Reads(only) && !span.Contains(declaration?.SpanStart ?? -1) => store.Right,
        _ => null,
    };

    private object[]? Undeclared(SyntaxNode? declaration)
    {
        var tree = model.SyntaxTree;
        switch (declaration)
        {
            case SingleVariableDesignationSyntax { Parent: DeclarationExpressionSyntax { Parent: ArgumentSyntax { Parent: ArgumentListSyntax } } whole }:
                return [tree.Bytes(whole.SpanStart, declaration.SpanStart), ""];
            case VariableDeclaratorSyntax { Parent: VariableDeclarationSyntax { Variables.Count: 1, Parent: LocalDeclarationStatementSyntax statement } } it:
                if (it.Initializer is { Value: InitializerExpressionSyntax elements })
                    return [tree.Bytes(statement.SpanStart, elements.SpanStart), $"{it.Identifier} = new {statement.Declaration.Type} "];
                if (it.Initializer is not null)
                    return [tree.Bytes(statement.SpanStart, it.SpanStart), ""];
                if (!span.Contains(statement.Span))
                    return statement.ToFullString().Trim() == statement.ToString() && statement.GetTrailingTrivia().Any(SyntaxKind.EndOfLineTrivia)
                        && statement.GetFirstToken().GetPreviousToken().TrailingTrivia.Any(SyntaxKind.EndOfLineTrivia)
                        ? [tree.Bytes(tree.GetText().Lines.GetLineFromPosition(statement.SpanStart).Start, statement.FullSpan.End), ""]
                        : null;
                var end = statement.Span.End;
                while (char.IsWhiteSpace(tree.GetText()[end]))
                    end++;
                return statement == statements[^1] ? null : [tree.Bytes(statement.SpanStart, end), ""];
            default:
                return null;
        }
    }
}
