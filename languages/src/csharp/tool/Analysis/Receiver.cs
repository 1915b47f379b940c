using System.Collections.Generic;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace Refactor.Analysis;

/// <summary>The method or constructor that would take a dependency, and whatever relies on its parameters as they are.</summary>
internal sealed class Receiver(Snapshot snapshot, Home home, ExpressionSyntax code, string name)
{
    /// <summary>Names by which the usual containers for dependency injection are set up.</summary>
    private static readonly string[] Containers =
    [
        "SetResolver",
        "SetControllerFactory",
        "IDependencyResolver",
        "IUnityContainer",
        "UnityContainer",
        "IKernel",
        "StandardKernel",
        "NinjectModule",
        "ContainerBuilder",
        "IWindsorContainer",
        "WindsorContainer",
        "StructureMap",
        "SimpleInjector",
        "IServiceCollection",
        "ServiceCollection",
        "AddControllers",
        "AddControllersWithViews",
        "AddMvc",
        "AddRazorPages",
        "AddScoped",
        "AddSingleton",
        "AddTransient",
    ];

    private readonly SemanticModel model = snapshot.Model(code);

    /// <summary>The field that has the dependency as its first value.</summary>
    private VariableDeclaratorSyntax? Field => home.Member is FieldDeclarationSyntax && !home.IsStatic ? code.Parent?.Parent as VariableDeclaratorSyntax : null;

    private IMethodSymbol? Method => Field is null
        ? model.GetDeclaredSymbol(home.Member) as IMethodSymbol
        : home.Type.InstanceConstructors is [var only] ? only : null;

    private BaseMethodDeclarationSyntax? Declaration => Method?.Declarations().FirstOrDefault() as BaseMethodDeclarationSyntax;

    private bool IsConstructor => Method?.MethodKind == MethodKind.Constructor;

    public object Facts()
    {
        var list = Declaration?.ParameterList;
        var lastField = home.Member.Parent!.ChildNodes().SkipWhile(it => it != home.Member).TakeWhile(it => it is FieldDeclarationSyntax).LastOrDefault();
        var tree = code.SyntaxTree;
        return new
        {
            Name = Method?.Spelling() ?? "",
            Modifiers = Declaration?.Modifiers.ToString() ?? (home.Type.IsAbstract ? "protected" : "public"),
            Last = list is null ? null : list.Parameters.LastOrDefault()?.Bytes() ?? list.SyntaxTree.Bytes(list.CloseParenToken.SpanStart, list.CloseParenToken.SpanStart),
            IsConstructor,
            IsSought = IsConstructor && (Builder() is not null || Method!.Parameters.IsEmpty && snapshot.Exposure.Of(home.Type) is not null),
            IsPrivate = Method?.DeclaredAccessibility == Accessibility.Private && !Method.IsInPartial(),
            Field = Field is null ? null : new
            {
                Name = Field.Identifier.ValueText == name || Declared(Field.Identifier.ValueText).Any() ? $"this.{Field.Identifier}" : Field.Identifier.Text,
                Initialiser = tree.Bytes(Field.Identifier.Span.End, Field.Span.End),
                At = Declaration?.Body is { } body ? body.SyntaxTree.Offset(body.OpenBraceToken.Span.End) : tree.Offset(lastField!.Span.End),
            },
        };
    }

    public IEnumerable<Finding> Findings()
    {
        if (Method is not { } method)
            return [Finding.At(code, Field is null ? Hazard.NoHome : Hazard.Reordered)];
        var isFixed = method.MethodKind is not (MethodKind.Ordinary or MethodKind.Constructor)
            || method.IsOverride || method.IsVirtual || Family.Of(snapshot, method).Count > 1
            || method.Parameters.Any(it => it.IsParams || it.Type.Name == "StreamingContext")
            || IsConstructor && home.Type.IsValueType && method.Parameters.IsEmpty;
        if (isFixed)
            return [Finding.At(method, Hazard.FixedSignature)];
        if (Field is not null && !MovesUnnoticed())
            return [Finding.At(code, Hazard.Reordered)];
        var unseen = IsConstructor
            ? method.Marks().Select(it => Finding.At(it, Hazard.Marked)).Append(Container()).Append(method.Parameters.IsEmpty ? null : Builder())
            : new NameReaders(snapshot, method).Callers().Concat(snapshot.Named(method.Name).Select(Use))
                .Concat(snapshot.Mentioning(method.Name).SelectMany(tree => tree.GetRoot().Inactive(method.Name)));
        var hiding = Declared(name).Where(it => it.Parent != code.Parent?.Parent).Select(it => Finding.At(it, Hazard.Taken));
        return unseen.Concat(hiding).Concat(Declaration?.Inactive(name) ?? []).Concat(IsConstructor ? Buildings() : []).OfType<Finding>();
    }

    /// <summary>The variables of that name anywhere in the method.</summary>
    private IEnumerable<SyntaxToken> Declared(string word) => Declaration?.Identifiers()
        .Where(it => it.ValueText == word && it.Parent is not SimpleNameSyntax && it.Parent != Declaration) ?? [];

    /// <summary>What may build objects of the class by reflection, or through a <c>new()</c> constraint.</summary>
    private Finding? Builder()
    {
        var type = home.Type;
        if (type.IsHosted() || type.Lineage().Any(it => it.Name == "Attribute") || type.Marks().Any() || type.MayHaveMissingInterface())
            return Finding.At(type, Hazard.Conventional);
        return snapshot.Exposure.Building(type) ?? new NameReaders(snapshot, type).ByName().FirstOrDefault();
    }

    /// <summary>A container takes the longest constructor, and builds what other classes ask for without being told of it.</summary>
    private Finding? Container()
    {
        var asked = snapshot.Types.SelectMany(it => it.GetMembers()).SelectMany(member => member switch
        {
            IMethodSymbol { MethodKind: MethodKind.Constructor } it => it.Parameters.Select(parameter => parameter.Type),
            IPropertySymbol it when it.Marks().Any() => [it.Type],
            _ => Enumerable.Empty<ITypeSymbol>(),
        });
        var isAsked = asked.SelectMany(Symbols.Parts).Any(it => it.IsOurs() && home.Type.Supertypes().Any(it.OriginalDefinition.Is));
        return Containers.SelectMany(snapshot.Named).Take(1).Where(_ => !home.Type.IsAbstract && (isAsked || Builder() is not null))
            .Select(it => Finding.At(it, Hazard.Contained)).FirstOrDefault();
    }

    private IEnumerable<Finding?> Buildings() =>
        from token in snapshot.Named(home.Type.Name)
        let building = (token.Parent as SimpleNameSyntax)?.Access().Parent as ObjectCreationExpressionSyntax
        where building is not null && snapshot.Meanings(building).Any(Method.Is)
        select Dependency.MayBeTranslated(snapshot.Model(building), building) ? Finding.At(building, Hazard.Translated) : Drawn(building);

    /// <summary>Only a plain call fills in an optional argument.</summary>
    private Finding? Use(SyntaxToken token)
    {
        if (token.Parent is not SimpleNameSyntax use || token.IsPartOfStructuredTrivia() || use.Access().Parent?.Parent?.Parent.IsNameOf() == true)
            return null;
        var meanings = snapshot.Meanings(token);
        if (!(meanings.Count == 0 ? Unresolved.MayReach(snapshot, use, Method!) : meanings.Any(Method.Is)))
            return null;
        if (use.Access().Call() is null)
            return Finding.At(use.Access(), Hazard.Delegated);
        return Dependency.MayBeTranslated(snapshot.Model(use), use) ? Finding.At(use.Access(), Hazard.Translated) : Drawn(use.Access().Call()!);
    }

    /// <summary>A call of another overload, with arguments of unknown types, may come to fit the longer list.</summary>
    private Finding? Drawn(ExpressionSyntax call) =>
        snapshot.Meanings(call).Count > 1 && call.ChildNodes().OfType<ArgumentListSyntax>().Any(it => it.Arguments.Count == Method!.Parameters.Length + 1
            || Method.IsExtensionMethod && it.Arguments.Count == Method.Parameters.Length)
            ? Finding.At(call, Hazard.Unresolved)
            : null;

    /// <summary>Between a field's first value and the constructor's body run the later fields' and the base's constructor.</summary>
    private bool MovesUnnoticed()
    {
        bool IsQuiet(ExpressionSyntax value) => model.GetConstantValue(value).HasValue
            || value is ObjectCreationExpressionSyntax { Initializer: null, ArgumentList.Arguments.Count: 0 }
                && model.GetTypeInfo(value).Type is INamedTypeSymbol type && (type.IsPlain() || type.SpecialType == SpecialType.System_Object);
        var later = from member in home.Member.Parent!.ChildNodes().OfType<MemberDeclarationSyntax>()
                    where member is BaseFieldDeclarationSyntax or PropertyDeclarationSyntax && !member.Modifiers.Any(SyntaxKind.StaticKeyword)
                    from value in member.DescendantNodes(it => it is not (AccessorListSyntax or ExpressionSyntax)).OfType<EqualsValueClauseSyntax>()
                    where value.SpanStart > code.SpanStart
                    select value.Value;
        var isBaseQuiet = home.Type.BaseType is { SpecialType: SpecialType.System_Object } or { Name: "Controller" or "ApiController" or "ControllerBase" }
            && !home.Type.BaseType.IsOurs();
        var hasRoom = Method!.IsImplicitlyDeclared || Declaration is ConstructorDeclarationSyntax { Body: not null, Initializer: null };
        return isBaseQuiet && hasRoom && home.Type.Declarations().Count() == 1 && later.All(IsQuiet);
    }
}
