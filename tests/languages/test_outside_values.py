"""graft says that a use means something outside the repository only when that is sure.

In each sample the marked lines are exactly the unresolved uses of the definition named `ours`.
"""

import pytest
from support.graphs import graph_of, split

SAMPLES = {
    "python": """
        #- hc/settings.py
        def ours(): ...
        #- hc/m.py
        import os, requests, lazy
        from abc import ABC
        from pathlib import Path
        from unittest.mock import Mock
        from django.conf import settings
        from django.db.models import QuerySet
        class Flip(ABC):
            owner = lazy.Link(int)
            def run(self):
                self.ours()                  #> open
        class Later(Flip): ...
        def f(flip: Flip, rows: QuerySet, text: str, items: list[Flip], path: Path):
            flip.owner.ours()                #> open
            rows.ours()                      #> open
            settings.ours                    #> open
            Mock().ours()                    #> open
            text.ours(); items.ours(); path.ours(); "".ours(); {}.ours()
            os.path.ours(); requests.ours()
    """,
    "python, with a changed sys.path": """
        #- tools/lib/helpers.py
        def ours(): ...
        #- a.py
        from helpers import ours
        ours()                               #> open
        #- b.py
        from helpers import *
        ours()                               #> open
        #- c.py
        from requests import ours
        ours()
    """,
    "typescript": """
        #- package.json
        {"dependencies": {"lodash": "4", "kit": "workspace:*"}}
        #- own.ts
        export class Store { ours() {} }
        #- use.ts
        import { once, Lazy } from "lodash"
        import * as fs from "node:fs"
        import { Store } from "./own"
        const store = once(() => new Store())
        export function f(part: Partial<Store>, all: Store[], text: string) {
            store().ours()                   #> open
            new Lazy(Store).ours()           #> open
            new Proxy(new Store(), {}).ours()    #> open
            window.ours()                    #> open
            all.ours(); text.ours(); console.ours(); fs.promises.ours()
        }
    """,
    "typescript, with imports that cannot be followed": """
        #- package.json
        {"dependencies": {"lodash": "4", "kit": "workspace:*"}}
        #- tsconfig.json
        {"extends": "./generated/tsconfig.json"}
        #- code/own.ts
        export function ours() {}
        #- a.ts
        import { ours } from "@app/own"
        ours()                               #> open
        #- b.ts
        import * as kit from "kit"
        kit.ours()                           #> open
        #- c.ts
        import { ours } from "lodash/fp"
        ours()
        #- d.ts
        import { ours } from "path"
        ours()
    """,
    "php": """
        #- Logger.php
        <?php namespace App;
        class Logger { function ours() {} }
        #- Activity.php
        <?php namespace App;
        use Illuminate\\Support\\Facades\\Facade;
        use Illuminate\\Support\\Facades\\Auth;
        class Activity extends Facade {}
        function f() {
            Activity::ours();                #> open
            Auth::ours();                    #> open
        }
    """,
    "ruby": """
        #- a.rb
        module Helper
          def ours; end
        end
        class Story < ActiveRecord::Base
          def f
            Rails.ours                       #> open
            "".ours; File.ours
          end
        end
    """,
    "go": """
        #- a.go
        package a
        import ("database/sql"; "os"; "example.org/lo"; "example.org/rpc")
        type Page struct{}
        func (p *Page) ours() {}
        func f(p *Page, r *rpc.Request[Page], db *sql.DB, c rpc.Client) {
            lo.Must(p).ours()                #> open
            r.Msg.ours()                     #> open
            r.Get().ours()                   #> open
            db.Query(p).ours(); os.Open(p).ours(); c.Send(p).ours(); lo.New("").ours()
        }
    """,
    "java": """
        #- A.java
        import org.lib.Pair;
        class A {
            void ours() {}
            void f(Pair<A, A> pair, Pair<String, String> texts) {
                pair.left.ours();            #> open
                texts.left.ours(); pair.ours();
            }
        }
    """,
    "rust": """
        #- src/lib.rs
        use web::{Shared, Client};
        struct State;
        impl State { fn ours(&self) {} }
        fn f(state: Shared<State>, client: Client, all: Vec<String>) {
            state.ours();                    #> open
            client.ours(); all.ours();
        }
    """,
}


@pytest.mark.parametrize("name", SAMPLES)
def test_only_what_could_be_ours_is_unresolved(name):
    graph, (_, marks) = graph_of(SAMPLES[name]), split(SAMPLES[name])
    found = graph.callers(graph.named("ours"))
    assert found.edges == []
    assert {(site.source.path, site.line) for site in found.unresolved} == set(marks)
    for path, line in marks:
        assert line not in graph.bound_elsewhere(path, "ours")


def test_an_inherited_member_of_a_type_without_subtypes_is_neither_unresolved_nor_sure():
    graph = graph_of("""
        #- a.py
        from django.db.models import Model
        class Form:
            def save(self): ...
        class Profile(Model): ...
        Profile().save()
    """)
    assert graph.callers(graph.named("save")).unresolved == []
    assert graph.bound_elsewhere("a.py", "save") == {}


def test_a_local_function_may_be_any_member_once_it_escapes():
    graph = graph_of("""
        #- timer.ts
        import { once } from "lodash"
        export const useTimer = once(() => {
            function rewind() {}
            function tick() {}
            tick()
            return { rewind }
        })
        useTimer().rewind(); useTimer().tick()
        const { rewind: again } = useTimer()
        rewind()
    """)
    assert [site.line for site in graph.callers(graph.named("rewind")).unresolved] == [8, 9]
    assert graph.callers(graph.named("tick")).unresolved == []


def test_a_call_that_leaves_the_repository_is_listed_only_if_it_has_a_namesake():
    graph = graph_of("""
        #- a.py
        from lib import client
        def ours(): ...
        client.ours(); client.theirs()
    """)
    assert [site.name for site in graph.unresolved("a.py")] == ["ours"]


def test_the_uses_that_are_surely_bound_elsewhere_are_counted_by_line():
    graph = graph_of("""
        #- a.py
        import json
        def load(): ...
        class A:
            def load(self): ...
        json.load(A().load())
        load()
        json.load(unknown.load())
        print("load")
    """)
    function, _ = graph.named("load")
    assert graph.bound_elsewhere("a.py", "load", [function]) == {5: 2}
