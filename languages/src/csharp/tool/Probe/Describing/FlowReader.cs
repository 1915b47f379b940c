using System.Collections.Generic;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Microsoft.CodeAnalysis.Operations;

namespace Refactor.Probe;

/// <summary>Finds where a file's values go, and which literals they meet there. This only guides the search.</summary>
internal sealed class FlowReader(Flows flows, SemanticModel model, bool isTraced)
{
    private static readonly string[] SharedKeys = ["first", "second"];

    private readonly Dictionary<IOperation, int?> known = [];

    public void Read()
    {
        static bool IsCode(SyntaxNode node) => node is BaseMethodDeclarationSyntax or AccessorDeclarationSyntax or ArrowExpressionClauseSyntax or EqualsValueClauseSyntax;
        foreach (var code in model.SyntaxTree.GetRoot().DescendantNodes(node => !IsCode(node)).Where(IsCode))
            foreach (var operation in model.GetOperation(code).DescendantsAndSelf()) Note(operation);
    }

    private void Note(IOperation operation)
    {
        if (operation is ILiteralOperation or IFieldReferenceOperation && Constant(operation) is { } literal and not string { Length: > 60 }) flows.Literals.Add(literal);
        switch (operation)
        {
            case IAssignmentOperation assignment:
                Give(assignment.Value, Node(assignment.Target));
                break;
            case IVariableDeclaratorOperation { Initializer: { } initial } declarator:
                Give(initial.Value, Node(declarator.Symbol));
                break;
            case IFieldInitializerOperation initial:
                Give(initial.Value, Node(initial.InitializedFields[0]));
                break;
            case IReturnOperation { ReturnedValue: { } value } when model.GetEnclosingSymbol(operation.Syntax.SpanStart) is IMethodSymbol function:
                Give(value, Node(function.AssociatedSymbol ?? function));
                break;
            case IForEachLoopOperation { Locals: [var item, ..] } loop:
                Give(loop.Collection, Node(item));
                break;
            case IArgumentOperation { Parameter: { } parameter } argument when parameter.Locations.Any(it => it.IsInSource):
                flows.Link(Node(argument.Value), Node(parameter));
                break;
            case IBinaryOperation { OperatorKind: >= BinaryOperatorKind.Equals and <= BinaryOperatorKind.GreaterThan } comparison:
                Compare(comparison.LeftOperand, comparison.RightOperand);
                break;
            case ISwitchOperation { Value: var subject } choice:
                foreach (var label in choice.Cases.SelectMany(it => it.Clauses).SelectMany(it => it.Descendants())) Meet(subject, label);
                if (choice.Cases.SelectMany(it => it.Clauses).Any(it => it is IDefaultCaseClauseOperation)) flows.OpenEnumerations.Add(subject.Type?.Name ?? "");
                break;
            case ISwitchExpressionOperation choice:
                foreach (var label in choice.Arms.SelectMany(it => it.Pattern.Descendants())) Meet(choice.Value, label);
                flows.OpenEnumerations.Add(choice.Value.Type?.Name ?? "");
                break;
            case IIsPatternOperation test:
                foreach (var label in test.Pattern.Descendants()) Meet(test.Value, label);
                break;
            case ICatchClauseOperation handler when isTraced:
                flows.Caught.Add(handler.ExceptionType.ToDisplayString());
                break;
            case ITryOperation { Finally: not null } or IUsingOperation or IUsingDeclarationOperation when isTraced:
                flows.Caught.Add("System.InvalidOperationException");
                break;
            case IInvocationOperation call:
                flows.Members.Add(call.TargetMethod.Name);
                if (!call.TargetMethod.Locations.Any(it => it.IsInSource)) Library(call);
                break;
            case IPropertyReferenceOperation property:
                flows.Members.Add(property.Property.MetadataName);
                if (property.Property.Name is "Count" or "Length" && Node(property) is { } length) flows.Add(Node(property.Instance), "length", length);
                if (property.Arguments is [var key]) LookUp(property.Instance, key.Value, Node(property));
                break;
            case IFieldReferenceOperation field:
                flows.Members.Add(field.Field.Name);
                break;
        }
    }

    private void Library(IInvocationOperation call)
    {
        var operands = call.Arguments.Select(it => it.Value).Prepend(call.Instance).OfType<IOperation>().ToList();
        if (operands.Count == 0) return;
        var (first, isText) = (operands[0], operands[0].Type?.SpecialType == SpecialType.System_String);
        var pieces = operands.Skip(1).SelectMany(it => it.DescendantsAndSelf()).Where(it => it is not IConversionOperation).Select(Constant).OfType<string>().ToList();
        foreach (var lambda in operands.Skip(1).SelectMany(it => it.ChildOperations).OfType<IAnonymousFunctionOperation>())
            foreach (var parameter in lambda.Symbol.Parameters) Give(first, Node(parameter));
        switch (call.TargetMethod.Name)
        {
            case "Equals" or "Compare" or "CompareTo" or "Min" or "Max" when operands.Count > 1:
                Compare(first, operands[1]);
                break;
            case "Split" when isText && Node(call) is { } part:
                var parts = flows.New();
                flows.Add(parts, "element", part);
                flows.Add(Node(first), "decoded", new object[] { new { split = pieces.FirstOrDefault(" ") }, parts });
                break;
            case "Parse" or "TryParse" or "ToInt32" or "ToInt64" or "ToDecimal" or "ToDouble" when isText && Node(call) is { } number:
                var target = $"{call.TargetMethod.ContainingType.Name}{call.TargetMethod.Name}";
                flows.Add(number, "is", new object[] { target.Contains("Int") ? "int" : "float", 6 });
                if (target.StartsWith("DateTime")) flows.Add(Node(first), "literal", "2024-03-15");
                else flows.Add(Node(first), "decoded", new object[] { "number", number });
                flows.Link(number, Node(operands[^1]));
                break;
            case "IsNullOrEmpty" or "IsNullOrWhiteSpace":
                foreach (var blank in new[] { "", " " }) flows.Add(Node(first), "hint", blank);
                break;
            case "Add" or "AddLast" or "AddRange" or "Push" or "Enqueue" or "Insert":
                foreach (var item in operands.Skip(1)) Give(item, Node(first));
                break;
            case "ContainsKey" or "TryGetValue" or "GetValueOrDefault" or "Get" when operands.Count > 1:
                LookUp(first, operands[1], operands.Count > 2 ? Node(operands[2]) : Node(call));
                break;
            case "Contains" or "IndexOf" when !isText && operands.Count > 1:
                Compare(first, operands[1]);
                break;
            case not ("Format" or "Concat" or "Join" or "WriteLine" or "Write") when isText:
                foreach (var piece in pieces) flows.Add(Node(first), "piece", piece);
                break;
        }
    }

    private void LookUp(IOperation? collection, IOperation key, int? item)
    {
        if (Node(collection) is not { } node || key.Type?.SpecialType != SpecialType.System_String && collection?.Type?.Name.Contains("Dictionary") != true) return;
        if (Constant(key) is string text)
        {
            flows.Keys.Add((node, text, item ?? node));
            return;
        }
        // The keys of a table and those that are looked for have to be alike.
        flows.Add(Node(key), "like", node);
        if (collection is IParameterReferenceOperation or IFieldReferenceOperation { Field.IsStatic: false })
            foreach (var shared in SharedKeys) foreach (var side in new[] { Node(key), flows.Of($"keys of {node}") }) flows.Add(side, "literal", shared);
    }

    private void Give(IOperation value, int? destination)
    {
        if (Constant(value) is { } constant) flows.Add(destination, "hint", constant);
        else flows.Link(Node(value), destination);
    }

    private void Compare(IOperation left, IOperation right)
    {
        foreach (var (one, other) in new[] { (left, right), (right, left) })
        {
            Meet(one, other);
            if (Node(other) is { } node) flows.Add(Node(one), "like", node);
        }
    }

    private void Meet(IOperation value, IOperation literal)
    {
        if (Constant(literal) is { } constant) flows.Add(Node(value), "literal", constant);
        if (value is IInvocationOperation { TargetMethod.Name: "ToLower" or "ToUpper" or "ToLowerInvariant" or "ToUpperInvariant" } && Constant(literal) is string text)
            flows.Add(Node(value), "literal", text.Any(char.IsLower) ? text.ToUpperInvariant() : text.ToLowerInvariant());
    }

    private static object? Constant(IOperation operation) => operation switch
    {
        IConversionOperation { Operand.Type.SpecialType: SpecialType.System_Char } conversion => Constant(conversion.Operand),
        { Type.TypeKind: TypeKind.Enum } => null,
        { ConstantValue.HasValue: true } => Headers.Plain(operation.ConstantValue.Value),
        IConversionOperation conversion => Constant(conversion.Operand),
        _ => null,
    };

    private int? Node(IOperation? operation)
    {
        if (operation is null || operation.ConstantValue.HasValue) return null;
        if (!known.TryGetValue(operation, out var node)) known[operation] = node = Fresh(operation);
        return node;
    }

    private int? Fresh(IOperation operation) => operation switch
    {
        ILocalReferenceOperation local => Node(local.Local),
        IParameterReferenceOperation parameter => Node(parameter.Parameter),
        IFieldReferenceOperation field => Node(field.Field),
        IConversionOperation conversion => Node(conversion.Operand),
        IDeclarationExpressionOperation declaration => Node(declaration.Expression),
        IArrayElementReferenceOperation element => Node(element.ArrayReference),
        IAwaitOperation awaited => Node(awaited.Operation),
        IConditionalAccessOperation access => Node(access.WhenNotNull),
        IInstanceReferenceOperation { ReferenceKind: InstanceReferenceKind.ImplicitReceiver } =>
            Node(Ancestors(operation).FirstOrDefault(it => it is IObjectCreationOperation)),
        IConditionalAccessInstanceOperation => Node(Ancestors(operation).OfType<IConditionalAccessOperation>().FirstOrDefault(it => it.Operation.Syntax == operation.Syntax)?.Operation),
        IPropertyReferenceOperation { Property.Name: "Count" or "Length" } => flows.New(),
        IPropertyReferenceOperation item when item.Property.IsIndexer || item.Property.Name is "Value" or "Values" or "Key" or "Keys" && !IsOwn(item.Property) =>
            Joined(Node(item.Property), item.Arguments is [{ Value.ConstantValue.Value: string }] ? null : Node(item.Instance)),
        IPropertyReferenceOperation property => Node(property.Property),
        IInvocationOperation call when IsOwn(call.TargetMethod) => Node(call.TargetMethod),
        IInvocationOperation { TargetMethod.Name: "Split" or "Parse" or "TryParse" or "ToInt32" or "Count" } => flows.New(),
        IInvocationOperation call => Joined(call.TargetMethod.ContainingType.Name is "String" or "Enumerable" or "Math" ? null : Node(call.TargetMethod),
            Node(call.Instance ?? call.Arguments.FirstOrDefault()?.Value)),
        IObjectCreationOperation { Arguments: [var only] } made when made.Constructor is { } constructor && !IsOwn(constructor) => Joined(Node(only.Value)),
        IBinaryOperation { OperatorKind: < BinaryOperatorKind.Equals } or ICoalesceOperation or IConditionalOperation or IUnaryOperation
            or IArrayCreationOperation or IArrayInitializerOperation or IObjectCreationOperation { Arguments: [] } => Gathered(operation),
        _ => null,
    };

    private int Gathered(IOperation whole)
    {
        var node = flows.New();
        foreach (var part in whole.ChildOperations) Give(part, node);
        return node;
    }

    private int Joined(params int?[] sources)
    {
        var node = flows.New();
        foreach (var source in sources) flows.Link(source, node);
        return node;
    }

    private int Node(ISymbol symbol) => flows.Of(symbol switch
    {
        IParameterSymbol { ContainingSymbol: IMethodSymbol { AssociatedSymbol: { } property } } => Key(property),
        IParameterSymbol { ContainingSymbol: IMethodSymbol { MethodKind: not MethodKind.AnonymousFunction } method } => $"{Key(method)}({symbol.Name})",
        IParameterSymbol or ILocalSymbol => $"{symbol.Name} {model.SyntaxTree.FilePath} {symbol.Locations.FirstOrDefault()?.SourceSpan}",
        _ => Key(symbol),
    });

    private static string Key(ISymbol member) => $"{member.ContainingType?.MetadataName}.{member.MetadataName}";

    private static bool IsOwn(ISymbol symbol) => symbol.Locations.Any(it => it.IsInSource);

    private static IEnumerable<IOperation> Ancestors(IOperation operation)
    {
        for (var outer = operation.Parent; outer is not null; outer = outer.Parent) yield return outer;
    }
}
