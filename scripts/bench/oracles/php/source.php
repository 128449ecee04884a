<?php
// The definitions and calls of one file, as PHP-Parser reads them.

use PhpParser\{ErrorHandler, Node, NodeTraverser, NodeVisitor, NodeVisitorAbstract, ParserFactory};
use PhpParser\Node\{Expr, Stmt};

final class Definition
{
    public array $overrides = [];
    public ?string $constructs = null;

    public function __construct(
        public string $key,
        public string $path,
        public string $name,
        public string $kind,
        public int $line,
        public int $start,
        public int $end,
    ) {}
}

final class Site
{
    public bool $ran = false;

    public function __construct(
        public int $line,
        public int $start,
        public int $end,
        public string $label,
        public string $shape,
        public ?Definition $from,
        public string $class,
    ) {}
}

final class Source extends NodeVisitorAbstract
{
    /** @var Definition[] */
    public array $definitions = [];
    /** @var Site[] */
    public array $sites = [];
    private array $named = [];
    private array $functions = [];
    private array $classes = [];

    public function __construct(public string $path)
    {
        $errors = new ErrorHandler\Collecting();
        $parser = (new ParserFactory())->create(ParserFactory::PREFER_PHP7);
        $statements = $parser->parse(file_get_contents($path), $errors) ?? [];
        foreach ([new NodeVisitor\NameResolver($errors), $this] as $visitor) {
            $traverser = new NodeTraverser();
            $traverser->addVisitor($visitor);
            $traverser->traverse($statements);
        }
    }

    public function enterNode(Node $node)
    {
        if ($node instanceof Stmt\ClassLike) {
            $this->classes[] = [$node, $node->name ? $this->define($node, 'class') : null];
        } elseif ($node instanceof Stmt\ClassMethod || $node instanceof Stmt\Function_) {
            $this->functions[] = $function = $this->define($node, 'function');
            if ($function->name === '__construct') {
                $function->constructs = end($this->classes)[1]?->key;
            }
        } elseif ($node instanceof Expr\New_) {
            if ($node->class instanceof Node\Name) {
                $class = $node->class->isSpecialClassName() ? end($this->classes)[0]->namespacedName : $node->class;
                $this->site($node, $node->class, 'new', (string) $class?->getLast(), 'new', (string) $class);
            }
        } elseif ($node instanceof Expr\CallLike && !$node->name instanceof Expr) {
            $name = $node->name instanceof Node\Name ? $node->name->getLast() : $node->name->name;
            $key = $node instanceof Expr\FuncCall ? $name : "::$name";
            $this->site($node, $node->name, $node->isFirstClassCallable() ? '' : $key, $name, self::shape($node));
        }
    }

    public function leaveNode(Node $node)
    {
        if ($node instanceof Stmt\ClassLike) {
            array_pop($this->classes);
        } elseif ($node instanceof Stmt\ClassMethod || $node instanceof Stmt\Function_) {
            array_pop($this->functions);
        }
    }

    /** The calls that an event on a line may be. A method's name starts with `::`. */
    public function sitesAt(int $line, string $name): array
    {
        $around = array_filter($this->named[$name] ?? [], fn($site) => $site->start <= $line && $line <= $site->end);
        usort($around, fn($a, $b) => $a->end - $a->start <=> $b->end - $b->start);
        return array_filter($around, fn($site) => $site->line === $line) ?: array_slice($around, 0, 1);
    }

    public function functionAround(int $line): ?Definition
    {
        $around = $this->where('function', fn($each) => $each->start <= $line && $line <= $each->end);
        return end($around) ?: null;
    }

    /** A trait's method may have been given another name. */
    public function functionEnding(int $line, string $name): ?Definition
    {
        $ending = $this->where('function', fn($each) => $each->end === $line);
        return current(array_filter($ending, fn($each) => $each->name === $name) ?: $ending) ?: null;
    }

    public function classEnding(int $line, string $name): ?Definition
    {
        return current($this->where('class', fn($each) => $each->end === $line && $each->name === $name)) ?: null;
    }

    private function where(string $kind, callable $holds): array
    {
        return array_filter($this->definitions, fn($each) => $each->kind === $kind && $holds($each));
    }

    private function define(Node $node, string $kind): Definition
    {
        $key = $this->path . ':' . count($this->definitions);
        $lines = [$node->name->getStartLine(), $node->getStartLine(), $node->getEndLine()];
        return $this->definitions[] = new Definition($key, $this->path, $node->name->name, $kind, ...$lines);
    }

    private function site(Node $call, Node $place, string $name, string $label, string $shape, string $class = ''): void
    {
        $lines = [$place->getStartLine(), $call->getStartLine(), $call->getEndLine()];
        $site = new Site(...$lines, label: $label, shape: $shape, from: end($this->functions) ?: null, class: $class);
        $this->sites[] = $this->named[strtolower($name)][] = $site;
    }

    private static function shape(Expr\CallLike $call): string
    {
        if ($call instanceof Expr\FuncCall) {
            return 'function';
        }
        if ($call instanceof Expr\StaticCall) {
            $scope = $call->class instanceof Node\Name ? $call->class->toLowerString() : null;
            return $scope === 'parent' ? 'parent' : ($scope ? 'static' : 'static on a value');
        }
        return match (true) {
            $call->var instanceof Expr\Variable => $call->var->name === 'this' ? '$this' : 'variable',
            $call->var instanceof Expr\PropertyFetch, $call->var instanceof Expr\StaticPropertyFetch => 'property',
            $call->var instanceof Expr\CallLike => 'result',
            $call->var instanceof Expr\ArrayDimFetch => 'element',
            default => 'other',
        };
    }
}
