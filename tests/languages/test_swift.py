from support.graphs import check, graph_of, problems

from graft.model.facts import TEST


def test_targets_are_modules():
    check("""
        #- Package.swift
        let package = Package(name: "P", targets: [
            .target(name: "Core"),
            .target(name: "Other", path: "Elsewhere"),
            .executableTarget(name: "App", dependencies: ["Core"]),
        ])
        #- Sources/Core/Log.swift
        public func log() {}
        #- Elsewhere/Log.swift
        public func log() {}
        public func spare() {}
        #- Sources/App/main.swift
        import Core
        log()                            #> Sources/Core/Log.swift:log
        spare()                          #> nothing
    """)


def test_labels_choose_overloads():
    check("""
        #- a.swift
        struct Boat {
            init(oars: Int) {}
            init(sail: Int) {}
            func move(to: Int) {}
            func move(by: Int, then: () -> Void) {}
        }
        func use() {
            let boat = Boat(sail: 1)     #> Boat, Boat.init@3
            boat.move(to: 1)             #> Boat.move@4
            boat.move(by: 1) { }         #> Boat.move@5
        }
    """)


def test_receivers():
    check("""
        #- a.swift
        protocol Fillable {
            func size() -> Int
        }
        extension Fillable {
            func fill() {}
        }
        class Cup: Fillable {            #> implements Fillable
            static func plain() -> Cup { Cup() }
            func size() -> Int { 1 }
        }
        enum Gift {
            case cup(Cup)
            case boxed(cup: Cup)
        }
        extension Array {
            func second() -> Int { 1 }
        }
        func pour(into cup: Cup, each: (Cup) -> Int) {}
        func use(cups: [Cup], maybe: Cup?, gift: Gift, other: (any Fillable)?) {
            other?.size()                #> Fillable.size
            Gift.boxed(cup: .plain())    #> Gift.boxed, Cup.plain
            guard let cup = maybe else { return }
            cup.fill()                   #> Fillable.fill
            let n = 1 + cup.size()       #> Cup.size
            cups.map { $0.size() }       #> Cup.size
            cups.second()                #> Array.second
            pour(into: .plain()) { c in c.size() }  #> pour, Cup.plain, Cup.size
            switch gift {
            case .cup(let inner): inner.size()  #> Cup.size, references Gift.cup
            }
        }
    """)


def test_tests_are_flagged():
    graph = graph_of("""
        #- a.swift
        class A: XCTestCase {
            func testSum() {}
            func testHelper(a: Int) {}
        }
        @Test func adds() {}
    """)
    assert [s.name for s in graph.view.outline("a.swift") if s.flags & TEST] == [
        "A.testSum",
        "adds",
    ]


def test_only_sure_problems_are_reported():
    assert problems("""
        #- a.swift
        func f(_ a: Int, with b: Int = 1, done: () -> Void, fail: () -> Void = {}) {}
        func use() {
            f(1) { }
            f(1, with: 2) { } fail: { }
            let g = f(_:with:done:fail:)
            f(1, using: 2, done: {})
        }
    """) == {("a.swift", 6): "has no parameter 'using'"}


def test_static_extensions_of_an_outside_type():
    check("""
        #- a.swift
        import Foundation
        extension URL { static func home() -> URL { fatalError() } }
        extension NotificationCenter { func shout() {} }
        func use() {
            URL.home()                         #> URL.home
            NotificationCenter.default.shout() #> ?shout
        }
    """)
