using System.Collections.Generic;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace Refactor.Analysis;

/// <summary>A static call or value, or the building of an object: what it takes and gives, and how often it runs.</summary>
internal sealed class Dependency
{
    private readonly Snapshot snapshot;
    private readonly SemanticModel model;
    private readonly ExpressionSyntax code;
    private readonly IMethodSymbol? called;
    private readonly Home home;

    public Dependency(Snapshot snapshot, SyntaxToken token)
    {
        (this.snapshot, model) = (snapshot, snapshot.Model(token.Parent!));
        code = Building(token) ?? StaticUse(token);
        called = code is InvocationExpressionSyntax ? model.GetSymbolInfo(code).Symbol as IMethodSymbol : null;
        home = new Home(snapshot, [code]);
    }

    public object Facts(string name)
    {
        var type = KeptAs() ?? model.GetTypeInfo(code).Type;
        string Spelt(ITypeSymbol? it) => model.Spell(it, code.SpanStart) ?? throw new Obstacle(code, Hazard.Untyped);
        var gives = called is { ReturnsVoid: true } ? null
            : code is ObjectCreationExpressionSyntax built && KeptAs() is null ? built.Type.ToString()
            : Spelt(type);
        var takes = called?.Parameters.Select(it => Spelt(it.Type)).ToList() ?? [];
        var mark = model.GetNullableContext(code.SpanStart).AnnotationsEnabled() ? "?" : "";
        var parts = takes.Append(gives).OfType<string>().ToList();
        var used = Mentions.In(snapshot, home.Member).Where(it => it.All.Any(code.Contains) && !code.Span.Contains(it.Start)).ToList();
        var variables = used.Select(it => new[] { Spelling.Escaped(it.Symbol.Name), model.TypeOf(it.Symbol, code.SpanStart) }).ToList();
        var isPlain = variables.All(it => it[1] is not null) && used.All(it => it.Symbol is ILocalSymbol { IsConst: false } or IParameterSymbol
            && it.All.Where(code.Contains).All(use => !it.Changes(model, use) && Mentions.FunctionOf(use) == Mentions.FunctionOf(code)));
        var receiver = new Receiver(snapshot, home, code, name);
        return new
        {
            Home = home.Facts(used.Select(it => it.Symbol.TypeOf()).Append(type)),
            Span = code.Bytes(),
            Callee = (code as InvocationExpressionSyntax)?.Expression.Bytes(),
            Takes = takes,
            Gives = gives,
            Optional = gives is null || code.Parent is ExpressionStatementSyntax || type is null ? null
                // A missing type that is only handed on may be an enum, whatever it is called.
                : type.IsSurelyClass() && (type is not IErrorTypeSymbol || code is ObjectCreationExpressionSyntax || type.Name is ['I', >= 'A' and <= 'Z', ..]) ? gives.TrimEnd('?') + mark
                : type.IsValueType && type is not IErrorTypeSymbol && !type.IsRefLikeType ? gives.TrimEnd('?') + "?"
                : null,
            Function = model.Standard("System", gives is null ? "Action" : "Func", code.SpanStart) + (parts.Count > 0 ? $"<{string.Join(", ", parts)}>" : "") + mark,
            Variables = isPlain ? variables : null,
            IsRepeated = IsRepeated(),
            StandsApart = code.Parent is EqualsValueClauseSyntax or ArgumentSyntax or ReturnStatementSyntax or ParenthesizedExpressionSyntax or ArrowExpressionClauseSyntax or InitializerExpressionSyntax
                || code.Parent is AssignmentExpressionSyntax store && store.Right == code,
            OwnLocal = OwnLocal(name, type),
            Receiver = receiver.Facts(),
            Findings = Findings(type).Take(1).ToList(),
            AgainstParameter = receiver.Findings().Concat(AsFunction()).Take(1).ToList(),
            AgainstMethod = AsMethod(name).Take(1).ToList(),
        };
    }

    public static ObjectCreationExpressionSyntax? Building(SyntaxToken token) =>
        token.Parent!.AncestorsAndSelf().SkipWhile(it => it is TypeSyntax).FirstOrDefault() as ObjectCreationExpressionSyntax;

    /// <summary>Whether the code is in a lambda or query that may be translated, as to SQL, or examined, as by a mock.</summary>
    public static bool MayBeTranslated(SemanticModel model, SyntaxNode code) => code.Ancestors().Any(outer => outer switch
    {
        LambdaExpressionSyntax { ExpressionBody: not null } lambda =>
            model.GetTypeInfo(lambda).ConvertedType is not { TypeKind: TypeKind.Delegate }
            || lambda.Parent is ArgumentSyntax { Parent.Parent: { } call } && model.GetSymbolInfo(call).Symbol is null,
        QueryBodySyntax { Parent: QueryExpressionSyntax query } =>
            model.GetTypeInfo(query).Type is null or IErrorTypeSymbol or { Name: "IQueryable" or "IOrderedQueryable" },
        _ => false,
    });

    private ExpressionSyntax StaticUse(SyntaxToken token)
    {
        var use = (token.Parent as SimpleNameSyntax)?.Access() ?? (ExpressionSyntax?)(token.Parent as PredefinedTypeSyntax) ?? throw new Obstacle(token, Hazard.NoDependency);
        while (model.GetSymbolInfo(use).Symbol is INamespaceOrTypeSymbol && use.Parent is MemberAccessExpressionSyntax outer)
            use = outer;
        return model.GetSymbolInfo(use).Symbol switch
        {
            null => throw new Obstacle(use.Parent as MemberAccessExpressionSyntax ?? use, Hazard.Untyped),
            IMethodSymbol { IsStatic: true, MethodKind: MethodKind.Ordinary } when use.Call() is { } call => call,
            IPropertySymbol { IsStatic: true } or IFieldSymbol { IsStatic: true, IsConst: false } when !Mentions.IsStoredInto(use) => use,
            _ => throw new Obstacle(use, Hazard.NoDependency),
        };
    }

    /// <summary>The interface or base class of the variable that a new object is kept in, which a stand-in can have too.</summary>
    private ITypeSymbol? KeptAs() =>
        code is ObjectCreationExpressionSyntax && code.Parent is EqualsValueClauseSyntax or AssignmentExpressionSyntax { RawKind: (int)SyntaxKind.SimpleAssignmentExpression }
        && model.GetConversion(code) is { IsImplicit: true, IsReference: true } && model.GetTypeInfo(code).ConvertedType is { } wider && wider.IsOurs()
            ? wider
            : null;

    private bool IsRepeated() => home.Member.DescendantNodes().Any(it => it is GotoStatementSyntax)
        || Mentions.FunctionOf(code) != home.Member
        || code.Ancestors().Any(outer => outer switch
        {
            CommonForEachStatementSyntax loop => !loop.Expression.Contains(code),
            ForStatementSyntax loop => code.SpanStart > loop.FirstSemicolonToken.SpanStart,
            _ => Mentions.IsLoop(outer),
        });

    /// <summary>A declaration of that name which holds just this object, so that it can become the parameter.</summary>
    private Bytes? OwnLocal(string name, ITypeSymbol? type) =>
        code.Parent?.Parent is VariableDeclaratorSyntax { Parent: VariableDeclarationSyntax { Variables.Count: 1, Parent: LocalDeclarationStatementSyntax statement } } declarator
        && declarator.Identifier.ValueText == name && statement.UsingKeyword == default && type?.IsSurelyClass() == true
        && type.Is(model.GetDeclaredSymbol(declarator)?.TypeOf())
            ? statement.Bytes()
            : null;

    private IEnumerable<Finding> Findings(ITypeSymbol? type)
    {
        if (MayBeTranslated(model, code))
            yield return Finding.At(code, Hazard.Translated);
        if (code is InvocationExpressionSyntax && model.IsGuessed(code))
            yield return Finding.At(code, Hazard.Untyped);
        var symbol = model.GetSymbolInfo(code).Symbol;
        if (symbol is IMethodSymbol { RefKind: not RefKind.None } or IPropertySymbol { RefKind: not RefKind.None }
            || symbol is IFieldSymbol && (Mentions.ChangesInPlace(model, code, type) || IsPassedInPlace())
            || symbol?.HasAttribute("Conditional") == true || symbol is IMethodSymbol { IsPartialDefinition: true }
            || symbol?.Name is "GetCurrentMethod" or "GetCallingAssembly")
            yield return Finding.At(code, Hazard.Context);
    }

    private bool IsPassedInPlace() => code.Parent is ArgumentSyntax { Parent.Parent: { } call }
        && snapshot.Meanings(call).OfType<IMethodSymbol>().Any(it => it.Parameters.Any(parameter => parameter.RefKind == RefKind.In));

    /// <summary>A delegate takes each of its arguments by value and in its place.</summary>
    private IEnumerable<Finding> AsFunction()
    {
        // A choice between two values is no statement.
        if (code is ObjectCreationExpressionSyntax { Parent: ExpressionStatementSyntax })
            yield return Finding.At(code, Hazard.Intricate);
        if (code is InvocationExpressionSyntax { ArgumentList.Arguments: var given } && called is not null
            && (given.Count != called.Parameters.Length || given.Any(it => it.NameColon is not null)
                || called.Parameters.Any(it => it.RefKind != RefKind.None || it.IsParams)))
            yield return Finding.At(code, Hazard.Intricate);
    }

    private IEnumerable<Finding> AsMethod(string name) =>
        home.IsStatic || home.Member is BaseFieldDeclarationSyntax || home.Type.IsSealed
            ? [Finding.At(code, Hazard.NoHome)]
            : home.Findings(name);
}
