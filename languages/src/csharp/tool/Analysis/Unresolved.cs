using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace Refactor.Analysis;

internal static class Unresolved
{
    /// <summary>Whether a name that the compiler cannot bind could stand for the member, once all references are there.</summary>
    public static bool MayReach(Snapshot snapshot, SimpleNameSyntax use, ISymbol member)
    {
        var receiver = use.Access() switch
        {
            MemberAccessExpressionSyntax access => access.Expression,
            MemberBindingExpressionSyntax binding => binding.Ancestors().OfType<ConditionalAccessExpressionSyntax>()
                .First(it => it.WhenNotNull.Span.Contains(binding.Span)).Expression,
            _ => null,
        };
        if (receiver is null)
            return !member.IsStatic && use.Parent is NameColonSyntax { Parent: SubpatternSyntax }
                || use.Parent is AssignmentExpressionSyntax { Parent.Parent: ImplicitObjectCreationExpressionSyntax or WithExpressionSyntax or AssignmentExpressionSyntax };
        if (member is IMethodSymbol { IsExtensionMethod: true })
            return true;
        var model = snapshot.Model(use);
        return !member.IsStatic && model.GetTypeInfo(receiver).Type switch
        {
            IErrorTypeSymbol when IsMissingClass(model, receiver) => false,
            IErrorTypeSymbol => model.GetSymbolInfo(receiver).Symbol is not { } holder || Spelling.Written(holder) is null,
            var type => type is null or IDynamicTypeSymbol,
        };
    }

    /// <summary>A bare name that nothing declares, and that cannot be inherited or imported, is that of a class.</summary>
    private static bool IsMissingClass(SemanticModel model, ExpressionSyntax receiver) =>
        receiver is IdentifierNameSyntax && model.GetSymbolInfo(receiver) is { Symbol: null, CandidateSymbols.IsEmpty: true }
        && !model.SyntaxTree.ToString().Contains("using static")
        && receiver.Ancestors().OfType<TypeDeclarationSyntax>().All(it => !it.Modifiers.Any(SyntaxKind.PartialKeyword) && !model.GetDeclaredSymbol(it).HasMissingBase());
}
