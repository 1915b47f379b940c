using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using static Microsoft.CodeAnalysis.CSharp.SyntaxFactory;

namespace Refactor.Probe;

/// <summary>Makes each call and each turn of a loop use up fuel.</summary>
internal sealed class Fuelling : CSharpSyntaxRewriter
{
    private static readonly StatementSyntax Tick = ParseStatement($"{Instrumenter.Hook}.Tick();");

    public override SyntaxNode? Visit(SyntaxNode? node)
    {
        var visited = base.Visit(node);
        var isRepeated = node?.Parent switch
        {
            ForStatementSyntax or CommonForEachStatementSyntax or WhileStatementSyntax or DoStatementSyntax => true,
            BaseMethodDeclarationSyntax or AccessorDeclarationSyntax or LocalFunctionStatementSyntax or AnonymousFunctionExpressionSyntax => true,
            _ => node is GotoStatementSyntax,
        };
        return isRepeated && visited is StatementSyntax statement ? Block(Tick, statement) : visited;
    }
}
