"""Eloquent's models, Laravel's container and events, and what it runs by convention."""

# ruff: noqa: E501 (a sample has its expectations on the line of its code)

import pytest
from support.applications import broken, create, review
from support.graphs import check, graph_of, outline

MODELS = r"""
#- composer.json
{"require": {"laravel/framework": "^11.0"}}
#- database/migrations/2020_create.php
<?php
return new class extends Illuminate\Database\Migrations\Migration {
    public function up() {
        Schema::create('birds', function ($table) {
            $table->id();
            $table->string('title');
            $table->integer('weight');
            $table->foreignIdFor(App\Farm::class);
        });
        Schema::create('farms', function ($table) {
            $table->integer('weight');
            $table->text('old');
        });
    }
    public function down() { Schema::drop('birds'); }
};
#- database/migrations/2021_change.php
<?php
return new class extends Illuminate\Database\Migrations\Migration {
    public function up() {
        DB::table('birds')->where('title', '')->delete();
        Schema::rename('birds', 'hens');
        Schema::table('hens', fn ($table) => $table->renameColumn('title', 'name'));
        Schema::table('farms', fn ($table) => $table->dropColumn('old'));
        foreach (['hens', 'farms'] as $each) {
            Schema::table($each, fn ($table) => $table->softDeletes());
        }
    }
};
#- app/Hen.php
<?php
namespace App;
use Illuminate\Database\Eloquent\{Builder, Model, Casts\Attribute, Relations\BelongsTo};
/**
 * @property int $weight
 * @property int $rank
 * @property Farm $farm
 */ #[\Illuminate\Database\Eloquent\Attributes\Hidden(['weight'])] #> references hens.weight
class Hen extends Model { use \Laravel\Sanctum\HasApiTokens;
    protected $fillable = ['name']; #> references hens.name
    public function farm(): BelongsTo { return $this->belongsTo(Farm::class); }
    public function scopeHeavy(Builder $query, $least) { $query->where('weight', $least); } #> references hens.weight
    public function getFullNameAttribute() {}
    protected function eggSize(): Attribute {}
    public function cluck() {}
    public function save(array $options = []) {}
    public static function laying(): Builder { return Hen::query(); }
}
#- app/Farm.php
<?php
namespace App;
class Farm extends \Illuminate\Database\Eloquent\Model {
    public function hens() { return $this->hasMany(Hen::class); }
    public function cluck() {}
}
#- app/use.php
<?php
use App\{Farm, Hen};
function report(Farm $farm, Hen $hen, $other) {
    Hen::heavy(3)->orderBy('name')->first()->cluck(); #> Hen.scopeHeavy, references hens.name, Hen.cluck
    foreach ($farm->hens as $each) $each->cluck(); #> references Farm.hens, Hen.cluck
    $hen->farm->weight; #> references Hen.farm, references farms.weight
    $hen->full_name . $hen->egg_size; #> references Hen.getFullNameAttribute, references Hen.eggSize
    $hen->weight + $hen->rank; #> references hens.weight, references Hen.rank
    Farm::with('hens.farm:id')->get()->each(fn ($f) => $f->cluck()); #> references Farm.hens, references Hen.farm, Farm.cluck
    Hen::laying()->where('weight', 2)->sole()->save(); #> Hen.laying, references hens.weight, Hen.save
    DB::table('hens')->pluck('farm_id'); #> references hens, references hens.farm_id
    $farm->hens()->create(['name' => 'Ada']); #> Farm.hens, references hens.name
    $other->where('weight', 1);
    return ['hen' => 'required|exists:hens,id']; #> references hens.id
    DB::raw('max(weight) as rank');
    Illuminate\Validation\Rule::unique('hens', 'name')->where('farm_id', 1); #> references hens.name, references hens.farm_id
}
"""


def lines(*numbers):
    return sorted(f"app/use.php:{number}" for number in numbers)


def test_models_have_the_columns_that_migrations_leave():
    graph = check(MODELS)
    assert {row for row in outline(MODELS) if row.startswith(("table", "column"))} == {
        *("table hens", "table farms", "column farms.weight", "column farms.deleted_at"),
        *(f"column hens.{name}" for name in ("id", "name", "weight", "farm_id")),
    }
    assert [use.unresolved for use in graph.key_uses("app/use.php") if use.site.line == 13] == [
        True
    ]


@pytest.mark.parametrize(
    ("old", "expected"),
    [
        ("cluck", lines(4, 5)),
        ("scopeHeavy", lines(4)),
        ("function farm", lines(6, 9)),
        ("getFullName", lines(7)),
        ("save", []),
    ],
)
def test_a_model_loses_what_eloquent_does_not_supply(folder, old, expected):
    assert broken(folder, MODELS, "app/Hen.php", old, old + "Other") == expected


def test_a_later_migration_breaks_the_uses_of_what_it_renames(folder):
    sample = MODELS + "#- database/migrations/2022_later.php\n<?php\n// soon\n"
    step = "Schema::table('hens', fn ($table) => $table->renameColumn('weight', 'mass'));"
    found = broken(folder, sample, "database/migrations/2022_later.php", "// soon", step)
    assert found == ["app/Hen.php:12", *lines(8, 10)]


def test_a_doc_comment_does_not_keep_a_column_alive(folder):
    path, old = "database/migrations/2020_create.php", "'weight');\n            $table->foreign"
    found = broken(folder, MODELS, path, old, old.replace("weight", "mass"))
    assert found == ["app/Hen.php:12", *lines(8, 10)]


def test_a_documented_property_without_a_column_asks_for_a_migration(folder):
    report = review(folder, MODELS, "app/Hen.php", "int $rank", "int $rank\n * @property int $age")
    assert any("migration" in row["reason"] for row in report["siblings"])


def test_a_schema_dump_stands_in_for_old_migrations():
    check(r"""
        #- composer.json
        {"require": {"laravel/framework": "^11.0"}}
        #- database/schema/mysql-schema.sql
        CREATE TABLE `birds` (`weight` int);
        #- database/migrations/2024_rename.php
        <?php
        Schema::table('birds', fn ($table) => $table->rename('hens'));
        #- app/Hen.php
        <?php
        trait Found { static function named(): self {} }
        class Hen extends Illuminate\Database\Eloquent\Model { use Found; }
        Hen::named()->weight; #> Found.named, references birds.weight
    """)


SERVICES = r"""
#- composer.json
{"require": {"laravel/framework": "^11.0"}}
#- config/app.php
<?php
return ['aliases' => ['Diary' => App\Log::class]];
#- app/services.php
<?php
namespace App;
use Illuminate\Foundation\Bus\Dispatchable;
class Logger { public function add() {} }
class Basket { public function add() {} }
class Log extends \Illuminate\Support\Facades\Facade {
    protected static function getFacadeAccessor() { return 'log.hens'; } #> references Logger
}
class Provider extends \Illuminate\Support\ServiceProvider {
    protected $listen = [Laid::class => [Count::class]]; #> references Count.handle
    public function register() { $this->app->singleton('log.hens', fn () => new Logger()); }
}
class Laid {}
class Count { public function handle() {} }
class Feed { use Dispatchable; public function handle() {} }
class Keeper extends \Illuminate\Foundation\Auth\User { public function greet() {} }
class Sweep extends \Illuminate\Console\Command {
    protected $signature = 'barn:sweep {--all}';
    public function handle() {}
    public function unused() {}
}
#- app/Listeners/Cheer.php
<?php
namespace App\Listeners;
class Cheer { public function handle(\App\Laid $event) {} }
#- app/Policies/BasketPolicy.php
<?php
namespace App\Policies;
class BasketPolicy { public function viewAny() {} }
#- app/use.php
<?php
namespace App;
function run(\Illuminate\Http\Request $request) {
    Log::add(); #> Logger.add
    \Diary::add(); #> Logger.add, references Log
    app('log.hens')->add(); #> Logger.add
    resolve(Basket::class)->add(); #> Basket.add
    event(new Laid()); #> Laid, references Cheer.handle, references app/services.php:Laid@10
    Feed::dispatch(); #> references Feed.handle
    auth()->user()->greet() . $request->user()->greet(); #> Keeper.greet
    \Gate::authorize('view-any', Basket::class); #> references BasketPolicy.viewAny
    \Artisan::call('barn:sweep --all'); #> references Sweep.handle
}
#- resources/views/a.blade.php
{{ Diary::add() }} #> Logger.add
"""


def test_facades_services_events_jobs_policies_and_commands():
    check(SERVICES)


@pytest.mark.parametrize(
    ("path", "old", "new", "expected"),
    [
        (
            "app/services.php",
            "Logger { public function add",
            "Logger { public function put",
            [*lines(4, 5, 6), "resources/views/a.blade.php:1"],
        ),
        ("app/services.php", "barn:sweep", "barn:clean", lines(12)),
        ("app/Policies/BasketPolicy.php", "viewAny", "list", lines(11)),
    ],
)
def test_a_change_to_a_service_breaks_its_uses(folder, path, old, new, expected):
    assert broken(folder, SERVICES, path, old, new) == expected


def test_what_laravel_runs_is_an_entry():
    graph = graph_of(SERVICES)
    nodes = [node for path in graph.view.files for node in graph.nodes(path)]
    entries = {graph.name(node): graph.entry(node) for node in nodes}
    assert entries["Sweep"] == entries["Sweep.handle"] == "an Artisan command"
    assert entries["Provider.register"] == "a service provider"
    assert entries["BasketPolicy.viewAny"] == "a policy"
    assert entries["Sweep.unused"] == entries["Basket.add"] == ""


@pytest.mark.parametrize(
    ("heading", "expected"),
    [
        (r"implements \Feeds\Feedable, \Feeds\Listed {", ["app/a.php:7", "app/a.php:9"]),
        (r"implements \Feeds\Feedable { use \Feeds\Traits\Feedable;", []),
    ],
)
def test_a_packages_interface_gives_a_model_no_method(folder, heading, expected):
    sample = rf"""
        #- composer.json
        {{"require": {{"laravel/framework": "^11.0"}}}}
        #- database/migrations/2020_create.php
        <?php
        return new class extends Illuminate\Database\Migrations\Migration {{
            function up() {{ Schema::create('hens', fn ($table) => $table->id()); }}
        }};
        #- app/a.php
        <?php
        namespace App;
        use Illuminate\Http\Resources\Json\JsonResource;
        class Hen extends \Illuminate\Database\Eloquent\Model {heading}
            function cluck() {{}}
        }}
        (new Hen)->cluck();
        /** @mixin Hen */
        class Shown extends JsonResource {{ function toArray() {{ $this->cluck(); }} }}
    """
    assert broken(folder, sample, "app/a.php", "function cluck() {}", "") == expected


@pytest.mark.parametrize(
    ("name", "body", "expected"),
    [("cluck", "1", ["app/a.php:6"]), ("cluck", "parent::cluck()", []), ("latest", "1", [])],
)
def test_a_packages_trait_does_not_hide_a_rename(folder, name, body, expected):
    sample = rf"""
        #- composer.json
        {{"require": {{"laravel/framework": "^11.0"}}}}
        #- app/a.php
        <?php
        class Hen extends \Illuminate\Database\Eloquent\Model {{
            use \Some\Package\Revised;
            function {name}() {{ return {body}; }}
        }}
        (new Hen)->{name}();
    """
    assert broken(folder, sample, "app/a.php", f"function {name}", "function other") == expected


def test_a_job_is_sent_as_a_value_too():
    check(
        SERVICES
        + """#- app/more.php
<?php
namespace App;
class Milk { static function of(): self {} function handle() {} }
dispatch(Milk::of()); #> Milk.of, references Milk.handle
"""
    )


BARE = r"""
#- composer.json
{"require": {"laravel/framework": "^11.0"}}
#- app/User.php
<?php
namespace App;
use Illuminate\Foundation\Auth\User as Authenticatable;
class User extends Authenticatable {
    public function greet() {}
    public function scopeAsleep($query) {}
}
#- app/pages.php
<?php
use Illuminate\Support\Facades\Auth;
function page($users) {
    Auth::user()->greet();  #> User.greet
    $users->asleep();
}
"""


def test_the_signed_in_user_is_known_in_an_application_that_binds_no_service():
    check(BARE)


def test_a_scope_that_is_called_on_an_unknown_value_is_mentioned_and_not_dead(folder):
    (row,) = create(folder, BARE).ask("callers", symbol="User.scopeAsleep")["mentions"]
    assert row["text"] == "$users->asleep();"
    assert "User.scopeAsleep" not in [row["name"] for row in folder.ask("unused")["symbols"]]


def test_a_scope_may_be_named_like_a_property_of_every_model():
    check(r"""
        #- app/models.php
        <?php
        /** @method static Goat visible() */
        class Duck extends \Illuminate\Database\Eloquent\Model {
            protected $table = 'ducks';
            function scopeVisible($query) {}
            function call() {}
        }
        class Goat { function scopeVisible($query) {} function call() {} }
        Duck::visible()->first()->call(); #> Duck.scopeVisible, Duck.call
    """)
