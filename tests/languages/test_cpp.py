import pytest
from support.graphs import check, graph_of, outline, problems

from graft.extract.facts import extract


def test_classes_in_a_h_file_and_out_of_line_methods():
    graph = check("""
        #- dock.h
        namespace port {
        class PORT_EXPORT Lifter {
         public:
          virtual int lift(int tons) = 0;
        };
        class Crane final : public Lifter {                #> extends Lifter
         public:
          explicit Crane(int height = 1);
          int lift(int tons) override;
          static Crane* make();
          int reach() const { return 12; }
          int load_ GUARDED_BY(mutex_);
        };
        }
        #- dock.cpp
        #include "dock.h"
        namespace port {
        Crane::Crane(int height) : load_(height) {}
        int Crane::lift(int tons) { return reach(); }      #> Crane.reach, overrides Lifter.lift
        }
        port::Crane* port::Crane::make() { return new Crane; }  #> Crane, Crane.Crane
        #- main.cpp
        struct Elevator { int lift(int people) { return 1; } };
        using port::Crane;
        int main(port::Lifter& any) {
          Crane tall(3);                                   #> Crane, Crane.Crane
          tall.lift(0);                                    #> dock.cpp:Crane.lift
          any.lift(0);                                     #> Lifter.lift
          Crane::make()->reach();                          #> Crane.make, Crane.reach
          auto owned = std::make_unique<Elevator>();       #> Elevator
          owned->lift(1);                                  #> Elevator.lift
          std::vector<std::shared_ptr<Crane>> all;
          for (auto& each : all) each->reach();            #> Crane.reach
          std::vector<Crane*>::iterator at;
          (*at)->reach();                                  #> Crane.reach
          Crane** fleet;
          fleet[0]->reach();                               #> Crane.reach
          unknown().lift(1);                               #> ?lift
        }
    """)
    assert graph.view.language("dock.h") == "cpp"


def test_namespaces_overloads_and_templates():
    check("""
        #- a.hpp
        namespace one { inline void put(int n) {}
                        inline void put(const char* s) {} }
        namespace two::inner { inline void put(int n) {} }
        template <class T> struct Box { T& get(); void swap() {} };
        struct Toy { void wind() {} };
        #- b.cpp
        namespace { void hidden() {} }
        #- c.cpp
        namespace two { void f() { inner::put(1); } }      #> put@3
        using namespace one;
        void g(Box<Toy> box, std::string text) {
          put(1);                                          #> put@1
          put("x");                                        #> put@2
          box.get().wind();                                #> Toy.wind
          text.swap();                                     #> nothing
          hidden();                                        #> ?hidden
          auto put = [](Toy toy) { toy.wind(); };          #> Toy.wind
          put(1);                                          #> nothing
        }
    """)


def test_macros_of_frameworks_and_types_of_one_file():
    check("""
        #- a.cu
        UCLASS(Blueprintable)
        class GAME_API Hero {
            GENERATED_BODY()
            UFUNCTION(BlueprintCallable)
            void Jump() {}
        };
        namespace ui { class widget { void draw(); }; void widget::draw() {} }
        __global__ void kernel(int n) {}
        void run(Hero* hero, ui::widget w) {
            LOCK_SCOPE
            run();                                         #> run
            hero->Jump(); w.draw();                        #> Hero.Jump, widget.draw
            kernel<<<1, 2>>>(3);                           #> kernel
        }
    """)


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("struct A { int n; int size(); };", "cpp"),
        ("std::string name();", "cpp"),
        ("/* see A::b, a class of {x} */ struct A { int (*size)(void); int class; };", "c"),
        ('#ifdef __cplusplus\nextern "C" {\n#endif\nint new(void);', "c"),
    ],
)
def test_a_h_file_is_sniffed(text, language):
    assert extract("c-header", text.encode()).language == language


def test_tests_see_their_fixture():
    sample = """
        #- a_test.cc
        class Shop : public testing::Test { void open() {} };
        TEST_F(Shop, Opens) {
          open();                                          #> Shop.open
        }
        TEST_CASE("it closes", "[shop]") { }
    """
    check(sample)
    assert outline(sample)[2:] == ["function Shop.Opens", "function it closes"]


def test_operators_and_destructors_are_named():
    graph = graph_of("""
        #- a.cc
        struct A { ~A() {} operator bool() const { return 1; } bool operator ==(A&) {} };
    """)
    names = [graph.name(node) for node in graph.nodes("a.cc")]
    assert names == ["A", "A.~A", "A.operator bool", "A.operator=="]


def test_a_prototype_gives_default_arguments():
    assert set(problems("""
        #- a.hpp
        struct A { void f(int a, int b = 1); };
        #- a.cpp
        void A::f(int a, int b) {}
        void g(A a) {
          a.f(1);
          a.f();
          A plain, copy(a);
        }
    """)) == {("a.cpp", 4)}  # fmt: skip


def test_a_private_function_overloads_those_of_other_files():
    check("""
        #- a.cc
        void tidy(int a) {}
        void tidy(int a, int b) {}
        #- b.cc
        static void tidy(int own) {}
        void run() {
          tidy(1);                             #> b.cc:tidy
          tidy(1, 2);                          #> a.cc:tidy@2
        }
    """)
