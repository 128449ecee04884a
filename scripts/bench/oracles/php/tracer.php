<?php
// Runs before PHPUnit. It traces the project's calls to descriptor 3, and at exit writes to
// $ORACLE_TYPES where each function is, followed by those that it overrides, nearest first.

(static function (): void {
    $output = getenv('ORACLE_TYPES');
    if (!$output) {
        return;
    }
    putenv('ORACLE_TYPES');
    $manifest = json_decode(file_get_contents('composer.json'), true);
    $needed = ($manifest['require'] ?? []) + ($manifest['require-dev'] ?? []);
    require 'PHPUnit/Autoload.php';
    foreach (glob('/usr/share/pkg-php-tools/autoloaders/*') as $listing) {
        foreach (file($listing) as $row) {
            [$vendor, $package, $loader] = preg_split('/\s+/', $row);
            if (isset($needed["$vendor/$package"])) {
                require_once $loader;
            }
        }
    }
    // A package that Debian does not list there has its loader in one of its namespace's folders.
    spl_autoload_register(static function (string $class): void {
        for ($path = strtr($class, '\\', '/'); ($path = dirname($path)) !== '.' && $path !== '/';) {
            if (is_file("/usr/share/php/$path/autoload.php")) {
                require_once "/usr/share/php/$path/autoload.php";
            }
        }
    });
    require getcwd() . '/vendor/autoload.php';

    $place = static fn($each) => [(string) $each->getFileName(), (int) $each->getEndLine(), $each->getShortName()];
    $write = static function () use ($output, $place): void {
        xdebug_stop_trace();
        $declared = [];
        foreach (get_defined_functions()['user'] as $function) {
            $declared[$function] = [$place(new ReflectionFunction($function))];
        }
        foreach ([...get_declared_classes(), ...get_declared_interfaces(), ...get_declared_traits()] as $name) {
            $type = new ReflectionClass($name);
            if ($type->isAnonymous()) {
                $name = "{anonymous-class:{$type->getFileName()}:{$type->getStartLine()}-{$type->getEndLine()}}";
            }
            $declared[strtolower("new $name")] = [$place($type)];
            $above = [];
            foreach ([$type->name, ...class_parents($type->name)] as $class) {
                array_push($above, $class, ...array_values(class_uses($class)));
            }
            // An interface comes before those that it extends.
            $interfaces = $type->getInterfaceNames();
            usort($interfaces, fn($a, $b) => count(class_implements($b)) <=> count(class_implements($a)));
            foreach ($type->getMethods() as $method) {
                $places = [];
                foreach ($method->class === $type->name ? [...$above, ...$interfaces] : [] as $each) {
                    $other = method_exists($each, $method->name) ? (new ReflectionClass($each))->getMethod($method->name) : null;
                    if ($other && ($each === $type->name || !$other->isPrivate())) {
                        $places[] = $place($other);
                    }
                }
                if ($places) {
                    $declared[strtolower("$name::$method->name")] = array_values(array_unique($places, SORT_REGULAR));
                }
                // A class may meet an interface with a method that it inherits.
                foreach ($places ? [] : $interfaces as $each) {
                    if (method_exists($each, $method->name)) {
                        $met[strtolower("$method->class::$method->name")][] = $place(new ReflectionMethod($each, $method->name));
                    }
                }
            }
        }
        foreach ($met ?? [] as $name => $places) {
            if (isset($declared[$name])) {
                $declared[$name] = array_values(array_unique([...$declared[$name], ...$places], SORT_REGULAR));
            }
        }
        file_put_contents($output, json_encode($declared, JSON_INVALID_UTF8_SUBSTITUTE));
    };
    $process = getmypid();
    register_shutdown_function(static fn() => getmypid() === $process ? $write() : null);
    xdebug_set_filter(XDEBUG_FILTER_TRACING, XDEBUG_PATH_INCLUDE, [getcwd() . '/']);
    xdebug_start_trace('/dev/fd/3', XDEBUG_TRACE_COMPUTERIZED | XDEBUG_TRACE_NAKED_FILENAME | XDEBUG_TRACE_APPEND);
})();
