// A compiler plugin that writes what kotlinc resolved each call to, one JSON object to a line.
// It reads the front end's tree, in which inline calls, lambdas and default arguments are still as
// the source has them, and which exists although third-party imports may be missing.
@file:OptIn(ExperimentalCompilerApi::class, SymbolInternals::class)

import java.io.File
import org.jetbrains.kotlin.KtFakeSourceElementKind as Fake
import org.jetbrains.kotlin.KtNodeTypes
import org.jetbrains.kotlin.KtRealSourceElementKind
import org.jetbrains.kotlin.KtSourceElement
import org.jetbrains.kotlin.compiler.plugin.*
import org.jetbrains.kotlin.config.CompilerConfiguration
import org.jetbrains.kotlin.descriptors.ClassKind
import org.jetbrains.kotlin.diagnostics.*
import org.jetbrains.kotlin.fir.*
import org.jetbrains.kotlin.fir.analysis.checkers.*
import org.jetbrains.kotlin.fir.analysis.checkers.context.CheckerContext
import org.jetbrains.kotlin.fir.analysis.checkers.declaration.*
import org.jetbrains.kotlin.fir.analysis.extensions.FirAdditionalCheckersExtension
import org.jetbrains.kotlin.fir.declarations.*
import org.jetbrains.kotlin.fir.declarations.utils.*
import org.jetbrains.kotlin.fir.expressions.*
import org.jetbrains.kotlin.fir.extensions.*
import org.jetbrains.kotlin.fir.references.*
import org.jetbrains.kotlin.fir.resolve.*
import org.jetbrains.kotlin.fir.scopes.impl.typeAliasConstructorInfo
import org.jetbrains.kotlin.fir.symbols.*
import org.jetbrains.kotlin.fir.symbols.impl.*
import org.jetbrains.kotlin.fir.types.*
import org.jetbrains.kotlin.fir.visitors.FirVisitorVoid
import org.jetbrains.kotlin.lexer.KtTokens
import org.jetbrains.kotlin.util.getChildren

class Oracle : CompilerPluginRegistrar() {
    override val pluginId = "oracle"
    override val supportsK2 = true

    override fun ExtensionStorage.registerExtensions(configuration: CompilerConfiguration) =
        FirExtensionRegistrarAdapter.registerExtension(object : FirExtensionRegistrar() {
            override fun ExtensionRegistrarContext.configurePlugin() { +::Checkers }
        })
}

class Checkers(session: FirSession) : FirAdditionalCheckersExtension(session) {
    override val declarationCheckers = object : DeclarationCheckers() {
        override val fileCheckers = setOf(object : FirFileChecker(MppCheckerKind.Common) {
            context(context: CheckerContext, reporter: DiagnosticReporter)
            override fun check(declaration: FirFile) {
                declaration.accept(Scan(declaration, context))
                output.flush()
            }
        })
    }
}

val output = File(System.getProperty("oracle.output")).printWriter()
val keys = HashMap<FirBasedSymbol<*>, String>()

fun key(symbol: FirBasedSymbol<*>) = keys.getOrPut(symbol) { "%07d".format(keys.size) }

fun json(value: Any?): String = when (value) {
    is Map<*, *> -> value.entries.joinToString(",", "{", "}") { json(it.key) + ":" + json(it.value) }
    is List<*> -> value.joinToString(",", "[", "]", transform = ::json)
    is String -> '"' + value.replace(Regex("[\"\\\\\\s]"), " ") + '"'
    else -> value.toString()
}

val FirElement.isWritten get() = source?.kind == KtRealSourceElementKind
val FirProperty.hasGetter get() = getter?.isWritten == true && getter?.body != null
val FirProperty.hasSetter get() = setter?.isWritten == true && setter?.body != null

class Scan(private val file: FirFile, private val context: CheckerContext) : FirVisitorVoid() {
    private val path = File(file.sourceFile!!.path!!).absoluteFile.relativeTo(File("").absoluteFile).path
    private val session = context.session
    private var caller: String? = null
    private var owner: FirClass? = null

    private fun line(offset: Int) = file.sourceFileLinesMapping!!.getLineByOffset(offset) + 1

    private fun write(section: String, fields: Map<String, Any?>) =
        output.println(json(fields + ("section" to section) + ("path" to path)))

    // --- Definitions ---

    private fun define(declared: FirDeclaration, name: String, kind: String, more: Map<String, Any?>) {
        val source = declared.source!!
        val named = source.lighterASTNode.getChildren(source.treeStructure)
            .find { it.tokenType == KtTokens.IDENTIFIER || it.tokenType == KtTokens.CONSTRUCTOR_KEYWORD }
            ?.startOffset ?: source.startOffset
        val place = mapOf(
            "line" to line(named), "start" to line(source.startOffset), "end" to line(source.endOffset - 1))
        write("definitions", mapOf("key" to key(declared.symbol), "name" to name, "kind" to kind) + place + more)
    }

    /** Overloads have one owner, receiver and name. So do an `expect` and its `actual`. */
    private fun group(declared: FirCallableDeclaration, name: String): String {
        val type = declared.receiverParameter?.typeRef?.coneTypeOrNull
        val receiver = type?.let { it.classId ?: it.toString() }
        val home = when {
            declared.isLocal -> "$caller ${owner?.let { key(it.symbol) }}"
            owner != null -> group(owner!!)
            declared.visibility.name == "private" -> path
            else -> file.packageFqName.asString()
        }
        return "$home $receiver $name"
    }

    private fun group(declared: FirClass) =
        if (declared.symbol.classId.isLocal) key(declared.symbol) else declared.symbol.classId.asString()

    private fun overridden(symbol: FirCallableSymbol<*>): List<String> = with(context) {
        symbol.directOverriddenSymbolsSafe().flatMap { base ->
            val original = base.unwrapFakeOverrides()
            listOf(key(original)) + overridden(base) + if (original == base) listOf() else overridden(original)
        }.distinct()
    }

    private fun callable(declared: FirCallableDeclaration, name: String, kind: String) {
        val overrides = if (declared.isOverride) overridden(declared.symbol) else listOf()
        val space = if (declared is FirProperty) " property" else ""
        define(declared, name, kind, mapOf("group" to group(declared, name) + space, "overrides" to overrides))
    }

    private fun inside(declared: FirDeclaration) {
        val outer = caller
        caller = key(declared.symbol)
        declared.acceptChildren(this)
        caller = outer
    }

    private fun visitType(declared: FirClass) {
        val outer = owner
        owner = declared
        if (declared is FirRegularClass && declared.isWritten)
            define(declared, declared.name.asString(), "class", mapOf("group" to group(declared)))
        declared.acceptChildren(this)
        owner = outer
    }

    override fun visitElement(element: FirElement) {
        when {
            element is FirFile -> write("files", mapOf())
            element is FirClass -> return visitType(element)
            element is FirTypeAlias -> define(element, element.name.asString(), "value", mapOf())
            element is FirNamedFunction -> {
                if (!element.isWritten) return
                callable(element, element.name.asString(), "function")
                return inside(element)
            }
            element is FirConstructor && !element.isPrimary && element.isWritten -> {
                val built = owner as FirRegularClass
                val more = mapOf("group" to "${group(built)} <init>", "constructs" to key(built.symbol))
                define(element, built.name.asString(), "function", more)
                return inside(element)
            }
            element is FirProperty && element.symbol !is FirLocalPropertySymbol && element.source != null -> {
                val runs = element.hasGetter || element.hasSetter
                callable(element, element.name.asString(), if (runs) "function" else "value")
                if (runs) return inside(element)
            }
            element is FirVariableAssignment -> {
                val target = element.lValue
                if (target is FirPropertyAccessExpression) {
                    use(target, target.calleeReference, isCall = false)
                    target.acceptChildren(this)
                    return element.rValue.accept(this)
                }
            }
            element is FirDelegatedConstructorCall -> if (element.isWritten) use(element, element.calleeReference, true)
            element is FirAnnotationCall -> use(element, element.calleeReference, isCall = false)
            element is FirCallableReferenceAccess -> use(element, element.calleeReference, isCall = false)
            element is FirQualifiedAccessExpression -> use(element, element.calleeReference, isCall = true)
        }
        element.acceptChildren(this)
    }

    // --- Uses ---

    /** Calls that no name or operator spells: `for`, destructuring and delegation. */
    private fun isImplied(source: KtSourceElement) = source.kind in listOf(
        Fake.DesugaredForLoop, Fake.DesugaredComponentFunctionCall, Fake.DelegatedPropertyAccessor)

    private fun use(element: FirElement, reference: FirReference, isCall: Boolean) {
        val source = element.source ?: return
        if (reference !is FirNamedReference) return
        val named = (reference.source ?: source).takeIf { it.elementType == KtNodeTypes.REFERENCE_EXPRESSION || it.elementType == KtNodeTypes.OPERATION_REFERENCE }
        val offset = named?.startOffset ?: if (element is FirDelegatedConstructorCall) source.startOffset else source.endOffset - 1
        val site = mapOf("line" to line(offset), "from" to caller)
        val access = element as? FirQualifiedAccessExpression
        val receivers = listOfNotNull(access?.explicitReceiver, access?.extensionReceiver)
        var target = (reference as? FirResolvedNamedReference)?.resolvedSymbol as? FirCallableSymbol<*>
        if (target == null || reference.isError() || receivers.any { it.resolvedType is ConeErrorType })
            return write("unknown", site + ("name" to reference.name.asString()))
        if (target is FirConstructorSymbol) target = target.typeAliasConstructorInfo?.originalConstructor?.symbol ?: target
        target = target.unwrapFakeOverrides()
        while (target!!.origin == FirDeclarationOrigin.Delegated)
            target = target.fir.delegatedWrapperData!!.wrapped.symbol.unwrapFakeOverrides()
        val declared = target.fir
        val built = declared.returnTypeRef.coneTypeOrNull?.toRegularClassSymbol(session)
        val isSam = declared.origin == FirDeclarationOrigin.SamConstructor
        val to = if (isSam || declared is FirConstructor && (declared.isPrimary || !declared.isWritten)) built else target
        val runs = when (declared) {
            is FirConstructor -> built?.classKind != ClassKind.ENUM_CLASS && built?.classKind != ClassKind.ANNOTATION_CLASS
            is FirProperty -> declared.hasGetter
            else -> declared is FirFunction && !isSam
        }
        if (to == null || to is FirValueParameterSymbol || to is FirLocalPropertySymbol) return
        if (isCall && runs && !isImplied(source))
            write("calls", site + mapOf("to" to key(to), "shape" to shape(access, declared)))
        else write("neutral", site + ("to" to key(to)))
    }

    private fun shape(access: FirQualifiedAccessExpression?, declared: FirCallableDeclaration): String {
        val form = when {
            declared is FirConstructor -> return "constructor"
            access is FirImplicitInvokeCall -> return "invoke"
            access is FirFunctionCall && access.origin == FirFunctionCallOrigin.Operator -> return "operator"
            declared is FirProperty -> "property"
            declared.receiverParameter != null -> "extension"
            access?.dispatchReceiver == null -> "function"
            else -> "method"
        }
        return if (access?.explicitReceiver == null) "$form, bare" else form
    }
}
