<?php
// Ground truth for PHP, from a trace of a project's own tests.
//
//     php oracle.php --tests 'PHPUNIT ARGUMENTS' FILE...
//
// Needs Debian's php-xdebug, php-parser, phpunit and composer, and the project's dependencies as
// Debian packages. Xdebug says which method each call reached, Reflection where that is written and
// what it overrides, and PHP-Parser where the calls are. A call counts when its line names the
// method or the class. Any other, such as a callback, `__toString` or `new $type`, is neutral.
// A call that reached a mock or other generated code counts for the method that this overrides.
// Tests may write anywhere, so run this as a user with no rights and no network.

require 'PhpParser/autoload.php';
require __DIR__ . '/source.php';

/** Each distinct call in a trace, as its callee, file and line. */
function trace(string $tests, string $types): array
{
    exec('COMPOSER_DISABLE_NETWORK=1 composer dump-autoload --dev --no-scripts --no-plugins >&2');
    $settings = [
        'xdebug.mode=trace', 'xdebug.use_compression=0', 'xdebug.collect_assignments=0',
        'xdebug.var_display_max_depth=0', 'xdebug.var_display_max_data=0',
        'xdebug.max_nesting_level=-1', 'memory_limit=-1', 'auto_prepend_file=' . __DIR__ . '/tracer.php',
    ];
    $options = implode(' ', array_map(fn($each) => '-d ' . escapeshellarg($each), $settings));
    $process = proc_open(
        'ORACLE_TYPES=' . escapeshellarg($types) . " php $options /usr/bin/phpunit $tests",
        [['file', '/dev/null', 'r'], STDERR, STDERR, ['pipe', 'w']],
        $pipes,
    );
    $events = [];
    while (($record = fgets($pipes[3])) !== false) {
        $fields = explode("\t", $record, 11);
        if (count($fields) === 11) {
            $events["$fields[5]\t$fields[8]\t$fields[9]"] = true;
        }
    }
    proc_close($process);
    return array_map(fn($event) => explode("\t", $event), array_keys($events));
}

/** Joins the trace to the sources. */
final class Truth
{
    private array $calls = [];
    private array $neutral = [];

    /**
     * @param array<string, Source> $sources by absolute path
     * @param array $declared from tracer.php
     */
    public function __construct(private array $sources, private array $declared, array $events)
    {
        foreach ($events as [$callee, $file, $line]) {
            if (isset($sources[$file])) {
                $this->join($sources[$file], (int) $line, $callee);
            }
        }
        foreach ($declared as $callee => $_) {
            $found = $this->definitions($callee);
            if ($found && $found[0]->name !== '__construct') {
                array_push($found[0]->overrides, ...array_column(array_slice($found, 1), 'key'));
            }
        }
    }

    /** The judged definition of a traced name, then those that it overrides. */
    private function definitions(string $callee): array
    {
        $found = [];
        foreach ($this->declared[$callee] ?? [] as [$file, $end, $name]) {
            $found[] = ($this->sources[$file] ?? null)?->functionEnding($end, $name);
        }
        return array_values(array_filter($found));
    }

    private function join(Source $source, int $line, string $traced): void
    {
        $callee = strtolower(str_replace('->', '::', $traced));
        $name = preg_replace('/^.*(?=::)|^.*\\\\/', '', $callee);
        // Xdebug also lists the name that `__call` was asked for, which is no method.
        if (str_contains($callee, '::') && !isset($this->declared[$callee])) {
            return;
        }
        $target = $this->definitions($callee)[0] ?? null;
        $isNamed = false;
        foreach ($source->sitesAt($line, $name) as $site) {
            $site->ran = $isNamed = true;
            if ($target) {
                $call = $this->place($source, $site) + ['to' => $target->key, 'shape' => $site->shape];
                $this->calls[] = $site->shape === 'parent' ? $call + ['or' => []] : $call;
            }
        }
        foreach ($name === '::__construct' ? $source->sitesAt($line, 'new') : [] as $site) {
            $site->ran = true;
            if ($built = $this->classNamed($site->class)) {
                $this->calls[] = $this->place($source, $site) + ['to' => $built->key, 'shape' => 'new'];
            }
        }
        if ($target && !$isNamed) {
            $from = $source->functionAround($line)?->key;
            $this->neutral[] = ['path' => $source->path, 'line' => $line, 'from' => $from, 'to' => $target->key];
        }
    }

    private function classNamed(string $name): ?Definition
    {
        [$file, $end, $short] = $this->declared['new ' . strtolower($name)][0] ?? ['', 0, ''];
        return ($this->sources[$file] ?? null)?->classEnding($end, $short);
    }

    private function place(Source $source, Site $site): array
    {
        return ['path' => $source->path, 'line' => $site->line, 'from' => $site->from?->key];
    }

    public function toArray(): array
    {
        $definitions = $spellings = $unknown = $ran = [];
        foreach ($this->sources as $source) {
            array_push($definitions, ...$source->definitions);
        }
        foreach ($definitions as $each) {
            $spellings[strtolower($each->name)][$each->name] = $each->name;
        }
        foreach ($this->sources as $source) {
            foreach ($source->sites as $site) {
                if ($site->ran) {
                    $ran[$source->path][] = $site->line;
                }
                foreach ($site->ran ? [] : $spellings[strtolower($site->label)] ?? [] as $name) {
                    $unknown[] = $this->place($source, $site) + ['name' => $name];
                }
            }
        }
        $oracle = 'Xdebug ' . phpversion('xdebug') . ', PHP ' . PHP_VERSION;
        return compact('oracle', 'definitions', 'unknown', 'ran') + ['calls' => $this->calls, 'neutral' => $this->neutral];
    }
}

ini_set('memory_limit', '-1');
ini_set('xdebug.max_nesting_level', '-1');
$sources = [];
foreach (array_slice($argv, 3) as $path) {
    $sources[realpath($path)] = new Source($path);
}
$types = tempnam(sys_get_temp_dir(), 'oracle');
$events = trace($argv[2], $types);
$declared = json_decode(file_get_contents($types), true, flags: JSON_THROW_ON_ERROR);
unlink($types);
echo json_encode((new Truth($sources, $declared, $events))->toArray(), JSON_THROW_ON_ERROR);
