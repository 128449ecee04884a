// Call-edge oracle for C#, on Roslyn. All files form one compilation, without third-party packages.
using System.Text.Json;
using System.Text.RegularExpressions;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

var options = new CSharpParseOptions(LanguageVersion.Preview);
var trees = args.Select(p => CSharpSyntaxTree.ParseText(File.ReadAllText(p), options, p)).ToList();
var implied = "System System.IO System.Linq System.Collections.Generic System.Net.Http System.Threading System.Threading.Tasks";
var usings = CSharpSyntaxTree.ParseText(string.Concat(implied.Split().Select(n => $"global using {n};")), options);
var packs = Path.Combine(Path.GetDirectoryName(typeof(object).Assembly.Location), "../../../packs");
var libraries = Directory.GetFiles(packs, "*.dll", SearchOption.AllDirectories).Where(p => p.Contains("/ref/"));
var compilation = CSharpCompilation.Create("corpus", [usings, .. trees], libraries.Select(p => MetadataReference.CreateFromFile(p)));
List<object> definitions = [], calls = [], neutral = [], unknown = [];

foreach (var tree in trees)
{
    var model = compilation.GetSemanticModel(tree);
    foreach (var node in tree.GetRoot().DescendantNodes())
    {
        if (node is BaseTypeDeclarationSyntax or BaseMethodDeclarationSyntax or LocalFunctionStatementSyntax or BasePropertyDeclarationSyntax)
            Define(model.GetDeclaredSymbol(node), node);
        else if (node is SimpleNameSyntax or BaseObjectCreationExpressionSyntax or ConstructorInitializerSyntax or PrimaryConstructorBaseTypeSyntax)
            Use(model, node);
    }
    foreach (var skipped in tree.GetRoot().DescendantTrivia().Where(t => t.IsKind(SyntaxKind.DisabledTextTrivia)))
        foreach (Match word in Regex.Matches(skipped.ToString(), @"\w+"))
            unknown.Add(new { path = tree.FilePath, line = Line(tree, skipped.SpanStart + word.Index), name = word.Value });
}
var oracle = "Roslyn " + typeof(Compilation).Assembly.GetName().Version;
Console.Write(JsonSerializer.Serialize(new { oracle, definitions, calls, neutral, unknown }));

static int Line(SyntaxTree tree, int offset) => tree.GetText().Lines.GetLinePosition(offset).Line + 1;

static string Key(ISymbol symbol)
{
    if (symbol is IMethodSymbol method)
    {
        var isWritten = method.DeclaringSyntaxReferences.Any(r => r.GetSyntax() is ConstructorDeclarationSyntax);
        symbol = method.MethodKind == MethodKind.Constructor && !isWritten ? method.ContainingType : method.ReducedFrom ?? method;
    }
    var node = symbol?.OriginalDefinition.DeclaringSyntaxReferences.FirstOrDefault()?.GetSyntax();
    var isDefined = node is BaseTypeDeclarationSyntax or BaseMethodDeclarationSyntax or LocalFunctionStatementSyntax or BasePropertyDeclarationSyntax;
    return isDefined ? $"{node.SyntaxTree.FilePath}:{node.SpanStart}" : null;
}

void Define(ISymbol symbol, SyntaxNode node)
{
    var (tree, owner) = (node.SyntaxTree, symbol.ContainingType);
    var constructs = symbol is IMethodSymbol { MethodKind: MethodKind.Constructor };
    var implemented = owner?.AllInterfaces.SelectMany(i => i.GetMembers())
        .Where(m => SymbolEqualityComparer.Default.Equals(owner.FindImplementationForInterfaceMember(m), symbol)).ToList() ?? [];
    for (var above = (symbol as IMethodSymbol)?.OverriddenMethod; above != null; above = above.OverriddenMethod)
        implemented.Add(above);
    definitions.Add(new
    {
        key = $"{tree.FilePath}:{node.SpanStart}",
        path = tree.FilePath,
        name = constructs ? owner.Name : symbol.Name,
        kind = symbol is ITypeSymbol ? "class" : symbol is IMethodSymbol ? "function" : "value",
        line = Line(tree, symbol.Locations.First(l => l.SourceTree == tree && node.Span.Contains(l.SourceSpan)).SourceSpan.Start),
        start = Line(tree, node.SpanStart),
        end = Line(tree, node.Span.End),
        group = symbol is ITypeSymbol ? symbol.ToDisplayString() : $"{symbol.ContainingSymbol.ToDisplayString()}#{symbol.Name}",
        constructs = constructs ? Key(owner) : null,
        overrides = implemented.Select(Key).Where(k => k != null),
    });
}

void Use(SemanticModel model, SyntaxNode node)
{
    var (path, line) = (node.SyntaxTree.FilePath, Line(node.SyntaxTree, node.SpanStart));
    var around = node.Ancestors().FirstOrDefault(a => a is BaseMethodDeclarationSyntax or LocalFunctionStatementSyntax);
    var from = around == null ? null : $"{path}:{around.SpanStart}";
    var named = node.Parent is MemberAccessExpressionSyntax access && access.Name == node || node.Parent is MemberBindingExpressionSyntax ? node.Parent : node;
    var isCall = node is not SimpleNameSyntax || named.Parent is InvocationExpressionSyntax;
    var info = model.GetSymbolInfo(node);
    if (info.Symbol == null)
    {
        var type = node is ExpressionSyntax made ? model.GetTypeInfo(made).Type : null;
        var names = info.CandidateSymbols.Select(c => c.Name == ".ctor" ? c.ContainingType.Name : c.Name);
        foreach (var name in names.Append((node as SimpleNameSyntax)?.Identifier.Text ?? type?.Name ?? ""))
            unknown.Add(new { path, line, from, name });
    }
    else if (info.Symbol is IMethodSymbol or IPropertySymbol && Key(info.Symbol) is { } to)
    {
        var shape = node is not SimpleNameSyntax ? "new" : info.Symbol is IMethodSymbol { ReducedFrom: not null } ? "extension" : named == node ? "bare" : "member";
        (isCall && info.Symbol is IMethodSymbol ? calls : neutral).Add(new { path, line, from, to, shape });
    }
}
