from support.graphs import check, graph_of, outline, problems

from graft.extract.facts import extract
from graft.extract.terms import postings


def test_linkage_and_prototypes():
    check("""
        #- include/valve.h
        int drain(int litres);
        static inline int level(void) { return 1; }
        #ifdef CONFIG_PUMP
        int pump(void);
        #else
        static inline int pump(void) { return 0; }
        #endif
        #- hw/valve.c
        int drain(int litres) { return litres; }
        int pump(void) { return 1; }
        #- app/other.h
        static inline int level(void) { return 2; }
        #- app/battery.c
        static int drain(int charge);
        int idle(void) { return drain(80); }       #> app/battery.c:drain
        int drain(int charge) { return charge; }
        static int spare(void) { return 0; }
        #- app/main.c
        #include <valve.h>
        int run(int (*idle)(void)) {
            drain(1);                              #> hw/valve.c:drain
            level();                               #> include/valve.h:level
            pump();                                #> hw/valve.c:pump
            idle();                                #> nothing
        }
        #- app/check.c
        #include "battery.c"
        int test_spare(void) { return spare(); }   #> spare
    """)


def test_macros_tables_and_tags():
    check("""
        #- a.h
        struct stat { int size; };
        int stat(struct stat *into);
        #define TWICE(x) \\
            (scale(x) + x())                       #> scale
        #define grow scale
        #- a.c
        int scale(int x) { return x; }
        int stat(struct stat *into) { return 0; }  #> references a.h:stat
        static const struct ops table = {
            .scale = scale,                        #> references scale
        };
        EXPORT_SYMBOL(scale);                      #> references scale
        static int __init start(char __user *name) {
            list_for_each(item, all) {
                TWICE(1);                          #> TWICE
            }
            grow(2);                               #> scale
            stat(0);                               #> a.c:stat
            table.scale(1);                        #> nothing
        }
    """)


def test_symbols_survive_the_preprocessor():
    assert outline("""
        #- a.h
        #ifndef A_H
        #define A_H
        /*
        #define GHOST 1 */
        #define SIZE 4
        typedef struct { int x; } point;
        typedef struct node node;
        typedef struct list { node *first; } list_t;
        enum color { RED };
        extern int count;
        LIB_API const char *name(void) { return 0; }
        #if 0
        int dead(void) {}
        #endif
        #ifdef WIDE
        int split(long x) {
        #else
        int split(int x) {
        #endif
        }
        SYSCALL_DEFINE1(close, unsigned int, fd) { }
        int (*pick(int which))(void) { }
        int (*handler)(void);
        #endif
    """) == [
        "constant SIZE", "struct point", "struct list", "type list_t", "enum color",
        "constant RED", "function name", "function split", "function SYSCALL_DEFINE1(close)",
        "function pick", "variable handler",
    ]  # fmt: skip


def test_signature_and_doc():
    graph = graph_of("#- a.c\n/* Adds up. */\nstatic int\nadd(int a, int b)\n{\n}\n")
    (node,) = graph.nodes("a.c")
    assert (graph.signature(node), graph.doc(node)) == ("static int add(int a, int b)", "Adds up.")
    assert graph.symbol(node).line == 3


def test_only_sure_problems_are_reported():
    assert set(problems("""
        #- a.c
        int two(int a, int b) {}
        int any() {}
        int some(const char *format, ...) {}
        int main(void) {
            two(1);
            any(1, 2); some("", 1, 2); printf("");
            gone();
        }
    """)) == {("a.c", 5), ("a.c", 7)}  # fmt: skip


def test_a_generated_table_of_macros_is_not_indexed():
    table = "".join(f"#define REG{n}__SHIFT 0x{n:x}L\n" for n in range(1500))
    facts = extract("c-header", f"{table}#define READ(r) load(r)\n".encode())
    assert [(symbol.name, symbol.line) for symbol in facts.symbols] == [("READ", 1501)]
    assert "shift" not in postings(facts.terms)[0]


def test_a_stale_prototype_hides_no_misfit():
    assert set(problems("""
        #- a.c
        int add(int a, int b) { return a; }
        #- b.c
        int add(int a);
        int main(void) { return add(1); }
    """)) == {("b.c", 2)}  # fmt: skip


def test_a_skeleton_lists_prototypes(folder):
    header = "/* Opens it. */\nint open_it(int how);\nint both(void);\nint both(void) {}\n"
    rows = folder.create({"a.h": header}).ask("skeleton", file="a.h")["symbols"]
    assert [(row["name"], row["line"], row["doc"]) for row in rows] == [
        ("open_it", 2, "Opens it."),
        ("both", 4, ""),
    ]
