from support.graphs import check, outline


def test_modules_locals_and_globals():
    check("""
        #- lua/kit/init.lua
        local M = { deep = {} }
        function M.deep.dive() end
        local later
        local function trim() later() end          #> later
        function later() end
        function M.clean() trim() end              #> trim
        M.wash = function() M.clean() end          #> M.clean
        function shared() end
        return M
        #- lua/kit/small.lua
        local function pack() end
        return { pack = pack, open = function() end }
        #- main.lua
        local kit = require("kit")
        local small, json = require "kit.small", require "json"
        local wash = kit.wash
        local function run(thing)
          kit.clean()                              #> M.clean
          wash()                                   #> M.wash
          small.pack(); small.open()               #> pack, open
          json.clean()                             #> nothing
          trim()                                   #> ?trim
          local ok, again = pcall(require, "kit")
          again.deep.dive()                        #> M.deep.dive
          shared()                                 #> shared
          thing:clean()                            #> ?clean
        end
    """)


def test_classes():
    check("""
        #- animal.lua
        local Animal = {}
        Animal.__index = Animal
        function Animal.new()
          local self = setmetatable({}, Animal)
          self:eat()                               #> Animal.eat
          return self
        end
        function Animal:eat() self:rest() end      #> Animal.rest
        function Animal:rest() end
        return Animal
        #- dog.lua
        local Animal = require "animal"
        local Dog = setmetatable({}, { __index = Animal })
        function Dog:bark() self:eat() end         #> Animal.eat
        function Dog:rest() end                    #> overrides Animal.rest
        Animal.new():rest()                        #> Animal.new, Animal.rest
    """)


def test_symbols():
    assert outline("""
        #- bin/tool
        #!/usr/bin/env lua5.4
        local LIMIT, io = 3, require "io"
        local T = { go = function(self) end }
        T.inner = {}
        function T.inner.f() local function g() end end
    """) == [
        "constant LIMIT", "object T", "method T.go", "object T.inner", "function T.inner.f",
        "function T.inner.f.g",
    ]  # fmt: skip
