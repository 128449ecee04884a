from support.graphs import check, outline, problems


def test_packages_tests_and_scripts():
    check("""
        #- pkg/DESCRIPTION
        Package: rain
        #- pkg/R/a.R
        total <- function(x) x
        sum <- function(x) x
        `%+%` <- function(a, b) a
        `size<-` <- function(x, value) x
        #- pkg/R/b.R
        use <- function(x, given) {
          x %>% total                    #> total
          x %+% x                        #> %+%
          size(x) <- 1                   #> size<-
          do.call("total", list(x))      #> total
          lapply(x, total)               #> references total
          total <- 1
          total(x)                       #> total
          first <- function() later()    #> use.later
          later <- function() given()    #> nothing
        }
        #- pkg/tests/testthat/helper-a.R
        fake <- function() 1
        #- pkg/tests/testthat/test-a.R
        test_that("a", { total(fake()) })  #> total, fake
        #- pkg/tools/release.R
        sum(1)                           #> nothing
        #- work/lib/inner.R
        deep <- function() 1
        #- work/lib/outer.R
        source("lib/inner.R")            #> imports work/lib/inner.R
        #- work/run.R
        source(here::here("lib", "outer.R"))
        deep()                           #> deep
        rain::total(1)                   #> total
        fake()                           #> ?fake
        #- work/other.R
        library(rain)
        total(1)                         #> total
    """)


def test_r6_and_reference_classes():
    check("""
        #- a.R
        Cup <- R6::R6Class("Cup", public = list(fill = function() invisible(self)))
        Jar <- R6Class("Jar", inherit = Cup,  #> extends Cup
          public = list(
            lid = NULL,
            initialize = function() self$lid <- Cup$new(),  #> Cup
            fill = function() super$fill(),  #> Cup.fill
            open = function() self$lid$fill() + private$turn()  #> Cup.fill, Jar.turn
          ),
          private = list(turn = function() 1),
          active = list(size = function(value) 1))
        Jar$set("public", "shake", function() self$open())  #> Jar.open
        Bank <- setRefClass("Bank", fields = list(vault = "Safe"), methods = list(
          pay = function() log() + vault$lock(),  #> Bank.log, Safe.lock
          log = function() 1))
        Safe <- setRefClass("Safe")
        Safe$methods(lock = function() 1)
        Shop <- setRefClass("Shop", contains = "Bank", methods = list(
          pay = function() callSuper()))  #> Bank.pay
        use <- function(thing) {
          jar <- Jar$new()               #> Jar, Jar.initialize
          jar$shake(); jar$size          #> Jar.shake, Jar.size
          Cup$new()$fill()$fill()        #> Cup, Cup.fill
          thing$fill()                   #> ?fill
        }
    """)


def test_a_generic_reaches_its_methods():
    sample = """
        #- a.R
        area <- function(x) UseMethod("area")
        area.unit.circle <- function(x) 1  #> overrides area
        read <- function(x) 1
        read.table <- function(x) 1
        setClass("Shape", representation("VIRTUAL"))
        setClass("Square", contains = "Shape")  #> extends Shape
        setGeneric("sides", function(x) standardGeneric("sides"))
        setMethod("sides", "Square", function(x) 4)  #> overrides sides
        use <- function(x) area(x) + read(x) + sides(new("Square"))  #> area, read, sides, Square
    """
    graph = check(sample)
    reached = {
        graph.name(node)
        for node in graph.nodes("a.R")
        if any(edge.via for edge in graph.callers([node]).edges)
    }
    assert reached == {"area.unit.circle", "Square.sides"}
    assert [graph.name(n) for n in graph.overriders(graph.named("area")[0])] == ["area.unit.circle"]


def test_lists_of_functions():
    sample = """
        #- a.R
        tools <- list(cut = function() 1)
        tools$glue <- function() 2
        counter <- function() {
          bump <- function() 1
          list(up = bump)
        }
        tools$cut() + tools$glue()       #> tools.cut, tools.glue
        counter()$up()                   #> counter, counter.bump
    """
    check(sample)
    assert outline(sample)[:3] == ["object tools", "function tools.cut", "function tools.glue"]


def test_only_sure_problems_are_reported():
    assert problems("""
        #- DESCRIPTION
        Package: a
        #- NAMESPACE
        importFrom(rlang,abort)
        #- R/a.R
        f <- function(first, second) 1
        use <- function(x, ...) {
          f(1, first = 2); f(sec = 1); f(); f(...); x |> f(1); x %>% f(1, .); abort(); nchar(x)
          x |> f(1, 2)
          f(third = 1)
          gone()
        }
    """) == {
        ("R/a.R", 4): "takes at most 2 arguments, but is given 3",
        ("R/a.R", 5): "has no parameter 'third'",
        ("R/a.R", 6): "missing",
    }
