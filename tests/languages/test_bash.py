from support.graphs import check, outline


def test_functions_are_visible_through_sourcing():
    check("""
        #- lib/log.sh
        readonly LEVEL=1
        log() { echo "$LEVEL"; }                   #> references LEVEL
        #- lib/net.sh
        function net::get { log "get"; }           #> lib/log.sh:log
        #- other.sh
        log() { :; }
        deploy() { :; }
        #- bin/run
        #!/usr/bin/env bash
        source "$(dirname "$0")/../lib/log.sh"     #> imports lib/log.sh
        . "${ROOT}/lib/net.sh"
        clean() { :; }
        main() {
          trap clean EXIT                          #> references clean
          local page="$(net::get)"                 #> net::get
          log "clean" | cat                        #> lib/log.sh:log
          deploy                                   #> ?deploy
          cat <<'END'
        clean                                      #> nothing
        END
        }
        main "$@"                                  #> main
    """)


def test_one_unreadable_function_loses_no_other():
    assert "function last" in outline("""
        #- a.sh
        first() {
          echo "${a[[ $(
        }
        last() {
          :
        }
    """)


def test_bats():
    sample = """
        #- test/helper.bash
        greet() { :; }
        #- test/a.bats
        load helper
        @test "it greets" {
          run greet                                #> greet
        }
    """
    check(sample)
    assert outline(sample) == ["function it greets", "function greet"]
