"""Words that code shortens and questions spell out, or the other way round."""

from graft.extract.words import stem

_PAIRS = """
    abs:absolute addr:address app:application arg:argument attr:attribute
    auth:authentication auth:authorization bool:boolean buf:buffer cert:certificate cfg:config
    char:character cmd:command col:column config:configuration conn:connection ctx:context
    db:database del:delete dep:dependency dest:destination dir:directory dir:folder doc:document
    el:element env:environment expr:expression ext:extension idx:index impl:implementation
    init:initialize int:integer lang:language len:length lib:library max:maximum min:minimum
    msg:message num:number obj:object param:parameter pkg:package pos:position prev:previous
    prop:property ref:reference repo:repository req:request resp:response src:source
    stmt:statement str:string sync:synchronize tmp:temporary tx:transaction tz:timezone
    util:utility val:value
"""


def other_spellings(terms: dict[str, float]) -> dict[str, float]:
    """The short form of each long term, and the long form of each short one, with its weight."""
    found: dict[str, float] = {}
    initials = {term[0] for term in terms}
    for pair in _PAIRS.split():
        short, _, long = pair.partition(":")
        if short[0] in initials or long[0] in initials:
            short, long = stem(short), stem(long)
            for given, other in ((short, long), (long, short)):
                if given in terms and other not in terms:
                    found[other] = terms[given]
    return found
