using System;
using System.Collections.Generic;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using static Microsoft.CodeAnalysis.CSharp.SyntaxFactory;

namespace Refactor.Probe;

/// <summary>
/// Numbers the declarations, statements, branches and conditions of a file, and rewrites it to count each one as it
/// runs, with all mutants behind a switch. Each insertion is marked, so that one that does not compile can be left out.
/// </summary>
internal sealed partial class Instrumenter(SemanticModel model, List<Site> sites, List<Mutant> mutants, ISet<string> leftOut)
    : CSharpSyntaxRewriter
{
    public const string Hook = "global::Refactor.Probe.Hooks";
    public const string Mark = "probe";

    private Place place = new("", "", 0, true, false, "");

    /// <param name="Member">The mark of the member around it.</param>
    private sealed record Place(string Function, string Context, int Statement, bool AtImport, bool InMain, string Member);

    public override SyntaxNode? Visit(SyntaxNode? node) => node switch
    {
        null => null,
        AttributeListSyntax or BaseParameterListSyntax or PatternSyntax or UsingDirectiveSyntax or BaseListSyntax => node,
        CompilationUnitSyntax file => File(file),
        BaseNamespaceDeclarationSyntax => base.Visit(node),
        GlobalStatementSyntax => Unrun(node, node.NormalizeWhitespace().ToString(), "the top-level statement"),
        MemberDeclarationSyntax member => Within(place with { Member = MarkOf(member, "member") }, () => Marked(Member(member), place.Member)),
        AccessorDeclarationSyntax { Body: null, ExpressionBody: null } => node,
        AccessorDeclarationSyntax accessor => Accessor(accessor),
        BlockSyntax block => block.WithStatements(List(block.Statements.SelectMany(Counted))),
        StatementSyntax statement => Block(Counted(statement)),
        ExpressionSyntax expression => Expression(expression),
        _ => base.Visit(node),
    };

    private SyntaxNode? File(CompilationUnitSyntax file)
    {
        foreach (var list in file.AttributeLists) Unrun(list, list.NormalizeWhitespace().ToString(), "the attribute");
        var unread = file.DescendantTrivia().Where(it => it.IsKind(SyntaxKind.DisabledTextTrivia) || it.Kind() is SyntaxKind.IfDirectiveTrivia or SyntaxKind.ElifDirectiveTrivia);
        foreach (var trivia in unread) Unrun(trivia.Token.Parent ?? file, trivia.ToString(), "code for another build,");
        return base.Visit(file);
    }

    /// <summary>Code that no case can run is only known by its text.</summary>
    private SyntaxNode Unrun(SyntaxNode node, string code, string what)
    {
        var text = string.Join(' ', code.Split((char[]?)null, StringSplitOptions.RemoveEmptyEntries));
        sites.Add(Unbuilt.Unrun(node, model, Wording.Line(node), text) with { Statement = sites.Count, BlindSpots = [$"{what} `{text}`"] });
        return node;
    }

    private SyntaxNode Member(MemberDeclarationSyntax member)
    {
        var symbol = model.GetDeclaredSymbol(member);
        var name = symbol is IMethodSymbol { MethodKind: MethodKind.Constructor or MethodKind.StaticConstructor } ? symbol.ContainingType.Name : symbol?.Name;
        var dotted = name is null || symbol is IFieldSymbol ? place.Function : $"{place.Function}.{name.Split('.')[^1]}".TrimStart('.');
        place = place with { Function = dotted, InMain = symbol is IMethodSymbol { Name: "Main", IsStatic: true } };
        switch (member)
        {
            case BaseMethodDeclarationSyntax method when (method.Body ?? (SyntaxNode?)method.ExpressionBody) is { } body:
                var site = Heading(method);
                if (method is ConstructorDeclarationSyntax { Initializer: { } first } made)
                    method = made.WithInitializer((ConstructorInitializerSyntax?)Visit(first));
                return method.WithBody(Body(site, body, symbol)).WithExpressionBody(null).WithSemicolonToken(default);
            case PropertyDeclarationSyntax { ExpressionBody: { } arrow } property:
                return property.WithAccessorList(Getter(property, arrow)).WithExpressionBody(null).WithSemicolonToken(default);
            case IndexerDeclarationSyntax { ExpressionBody: { } arrow } indexer:
                return indexer.WithAccessorList(Getter(indexer, arrow)).WithExpressionBody(null).WithSemicolonToken(default);
            default:
                Begin(member, "statement");
                return member is EnumMemberDeclarationSyntax || member.Modifiers.Any(SyntaxKind.ConstKeyword) ? member : base.Visit(member);
        }
    }

    private AccessorListSyntax Getter(MemberDeclarationSyntax property, ArrowExpressionClauseSyntax arrow)
    {
        var body = Body(Heading(property), arrow, (model.GetDeclaredSymbol(property) as IPropertySymbol)?.GetMethod);
        return AccessorList(SingletonList(AccessorDeclaration(SyntaxKind.GetAccessorDeclaration, body)));
    }

    private SyntaxNode Accessor(AccessorDeclarationSyntax accessor) => Within(place, () =>
    {
        var body = Body(Heading(accessor), accessor.Body ?? (SyntaxNode)accessor.ExpressionBody!, model.GetDeclaredSymbol(accessor));
        return accessor.WithBody(body).WithExpressionBody(null).WithSemicolonToken(default);
    });

    /// <summary>A function's own site counts its calls, which is when a changed signature shows.</summary>
    private int Heading(SyntaxNode function)
    {
        var isStatic = function is ConstructorDeclarationSyntax made && made.Modifiers.Any(SyntaxKind.StaticKeyword);
        place = place with { AtImport = isStatic, Context = "" };
        return Begin(function, isStatic ? "statement" : "function");
    }

    private BlockSyntax Body(int site, SyntaxNode body, ISymbol? function)
    {
        if (body is not ArrowExpressionClauseSyntax arrow) return Block(Count("Statement", site), (BlockSyntax)Visit(body)!);
        return Block(Count("Statement", site), Count("Statement", Begin(arrow, "statement")), Result(arrow.Expression, function));
    }

    private StatementSyntax Result(ExpressionSyntax value, ISymbol? function)
    {
        if (value is ThrowExpressionSyntax thrown) return ThrowStatement(Expression(thrown.Expression));
        var isVoid = function is IMethodSymbol { ReturnsVoid: true } or IMethodSymbol { IsAsync: true, ReturnType: INamedTypeSymbol { Arity: 0 } };
        return isVoid ? Performed(value) : ReturnStatement(Expression(value));
    }

    private IEnumerable<StatementSyntax> Counted(StatementSyntax statement) => Within(place, () => statement switch
    {
        BlockSyntax or EmptyStatementSyntax => new[] { statement is BlockSyntax ? (StatementSyntax)Visit(statement)! : statement },
        LocalFunctionStatementSyntax local => new[] { LocalFunction(local) },
        LabeledStatementSyntax label => Counted(label.Statement).Prepend(label.WithStatement(Count("Statement", Begin(label, "statement")))).ToArray(),
        _ => new[] { Count("Statement", Begin(statement, "statement")) }.Concat(Compound(statement)).ToArray(),
    });

    private StatementSyntax LocalFunction(LocalFunctionStatementSyntax local)
    {
        if ((local.Body ?? (SyntaxNode?)local.ExpressionBody) is not { } body) return local;
        place = place with { Function = $"{place.Function}.{local.Identifier.ValueText}" };
        return local.WithBody(Body(Heading(local), body, model.GetDeclaredSymbol(local))).WithExpressionBody(null).WithSemicolonToken(default);
    }

    private IEnumerable<StatementSyntax> Compound(StatementSyntax statement)
    {
        place = place with { Context = $"{place.Context}/{statement.Kind()}" };
        if (statement is CommonForEachStatementSyntax loop)
        {
            var noun = Wording.Noun(loop.Expression);
            var entered = Add("branch", loop, "the loop is entered", noun == "" ? "" : $"{noun} is not empty");
            var ended = Add("branch", loop, "the loop comes to an end");
            var counted = loop.WithExpression(Expression(loop.Expression)).WithStatement(Block(Count("Hit", entered), Nested(loop.Statement, "")));
            return new[] { counted, Count("Hit", ended) };
        }
        return new[]
        {
            statement switch
            {
                IfStatementSyntax choice => choice.WithCondition(Branch(choice.Condition)).WithStatement(Nested(choice.Statement, ".then"))
                    .WithElse(choice.Else?.WithStatement(Nested(choice.Else.Statement, ".else"))),
                SwitchStatementSyntax choice => Switch(choice),
                TryStatementSyntax attempt => Try(attempt),
                ExpressionStatementSyntax action => Performed(action.Expression),
                LocalDeclarationStatementSyntax { IsConst: true } or GotoStatementSyntax => statement,
                ContinueStatementSyntax => Switched(statement, statement, BreakStatement(), "`break`", false),
                BreakStatementSyntax { Parent: not SwitchSectionSyntax } when statement.Parent?.Parent is not SwitchSectionSyntax =>
                    Switched(statement, statement, Block(), "nothing", false),
                _ => (StatementSyntax)base.Visit(statement),
            },
        };
    }

    private StatementSyntax Nested(StatementSyntax body, string arm) =>
        Within(place with { Context = place.Context + arm }, () => (StatementSyntax)Visit(body)!);

    private StatementSyntax Switch(SwitchStatementSyntax choice)
    {
        var subject = Among(choice.Expression, choice.Sections.SelectMany(section => section.Labels));
        SwitchSectionSyntax Section(SwitchSectionSyntax section)
        {
            var label = section.Labels[0];
            var words = label is CaseSwitchLabelSyntax one ? $"{Wording.Noun(choice.Expression)} is {Wording.Noun(one.Value)}" : "";
            var entered = Count("Hit", Add("branch", label, $"`{Wording.Text(label)}` is taken", words));
            var labels = section.Labels.Select(it => it is CasePatternSwitchLabelSyntax ? (SwitchLabelSyntax)base.Visit(it) : it).ToList();
            var arm = string.Concat(section.Labels.SelectMany(it => it.DescendantTokens())).Replace(' ', '_');
            var body = Within(place with { Context = $"{place.Context}.{arm}" }, () => section.Statements.SelectMany(Counted).ToList());
            return SwitchSection(List(labels), List(body.Prepend(entered)));
        }
        return choice.WithExpression(subject).WithSections(List(choice.Sections.Select(Section).ToList()));
    }

    private StatementSyntax Try(TryStatementSyntax attempt)
    {
        CatchClauseSyntax Handler(CatchClauseSyntax handler, int index)
        {
            var (text, noun) = (Wording.Text(handler), handler.Declaration is { } caught ? Wording.Noun(caught.Type) : "an error");
            var entered = Count("Hit", Add("clause", handler, $"`{text}` is entered", $"{noun} is thrown"));
            var met = Count("Hit", Add("condition", handler, $"`{text}` is entered"));
            return handler.WithFilter((CatchFilterClauseSyntax?)Visit(handler.Filter)).WithBlock(Block(entered, met, Nested(handler.Block, $".{index}")));
        }
        return attempt.WithBlock((BlockSyntax)Nested(attempt.Block, "")).WithCatches(List(attempt.Catches.Select(Handler).ToList()))
            .WithFinally(attempt.Finally?.WithBlock((BlockSyntax)Nested(attempt.Finally.Block, ".finally")));
    }

    private int Begin(SyntaxNode node, string kind)
    {
        place = place with { Statement = sites.Count };
        var site = Add(kind, node, Wording.Text(node is ArrowExpressionClauseSyntax arrow ? arrow.Expression : node));
        sites[site] = Headers.Described(sites[site], node, model, place.Context);
        return site;
    }

    private int Add(string kind, SyntaxNode node, string text, string phrase = "")
    {
        var site = new Site(kind, node.SyntaxTree.FilePath, Wording.Line(node), place.Function, place.Statement, text);
        sites.Add(site with { Phrase = phrase, AtImport = place.AtImport, InMain = place.InMain });
        return sites.Count - 1;
    }

    private T Within<T>(Place inner, Func<T> rewrite)
    {
        var outer = place;
        place = inner;
        var rewritten = rewrite();
        place = outer;
        return rewritten;
    }

    private static StatementSyntax Count(string hook, int site) => ExpressionStatement(Call(hook, site));

    private static ExpressionSyntax Call(string hook, int number, params ExpressionSyntax[] more) =>
        InvocationExpression(ParseExpression($"{Hook}.{hook}"), ArgumentList(SeparatedList(more.Prepend(Number(number)).Select(Argument))));

    private static ExpressionSyntax Number(int number) => LiteralExpression(SyntaxKind.NumericLiteralExpression, Literal(number));

    private static string MarkOf(SyntaxNode node, string what) => $"{what} {node.SyntaxTree.FilePath} {node.Span}";

    private static T Marked<T>(T node, string mark) where T : SyntaxNode => node.WithAdditionalAnnotations(new SyntaxAnnotation(Mark, mark));
}
