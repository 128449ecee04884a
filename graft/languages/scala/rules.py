"""Which names Scala sees without an import, and the collections that its types pass through."""

from typing import ClassVar

from graft.languages.java.library import JDK
from graft.languages.java.rules import JAVA_LANG, JavaRules

_PREDEF = """??? Any AnyRef AnyVal App Array BigDecimal BigInt Char Either Function Function0
Function1 Function2 IndexedSeq Int Iterator LazyList Left List Map Nil None Nothing Null Numeric
Option Ordered Ordering PartialFunction Product Range Right Seq Serializable Set Singleton Some
Stream StringContext Symbol Unit Vector annotation apply asInstanceOf assert assume classOf
collection concurrent deprecated eq identity implicitly inline isInstanceOf locally math ne print
println productIterator require summon synchronized sys throws transient tupled unapply unchecked
util volatile"""
_CONTAINERS = """Array ArrayBuffer Buffer Future IndexedSeq Iterable Iterator LazyList List
ListBuffer Option Seq Set Some Stream Try Vector"""


class ScalaRules(JavaRules):
    extensions = open_extensions = True
    separate_calls = foreign_results = inherits_statics = False
    builtins = frozenset(f"{JAVA_LANG} {_PREDEF}".split())
    protocols: ClassVar = {"<call>": ("apply",)}
    supertypes: ClassVar = {"List Vector IndexedSeq": "Seq", "Seq List Vector Set": "Iterable"}
    library: ClassVar = {
        **JDK,
        _CONTAINERS: (
            "T",
            {
                "<each> <call> getOrElse apply": "T",
                "head last get": "=T",
                "headOption lastOption toList toSeq toSet toVector toArray toOption iterator tail "
                "init reverse distinct sorted": "=List[T]",
                "zipWithIndex": "=List[tuple[T, Int]]",
                "filter filterNot find sortBy take drop takeWhile dropWhile orElse "
                "++ :+ +: ::": "((T) -> R) -> List[T]",
                "map collect collectFirst": "((T) -> R) -> List[R]",
                "flatMap": "((T) -> List[R]) -> List[R]",
                "maxBy minBy": "((T) -> R) -> T",
                "groupBy": "((T) -> K) -> Map[K, List[T]]",
                "foreach exists forall count": "((T) -> R) -> Unit",
                "foldLeft": "(A) -> ((A, T) -> A) -> A",
                "fold": "(A) -> ((T) -> A) -> A",
            },
        ),
        "Either": (
            "E T",
            {
                "<each> getOrElse": "T",
                "toOption": "=Option[T]",
                "map": "((T) -> R) -> Either[E, R]",
                "flatMap": "((T) -> R) -> R",
                "foreach exists forall": "((T) -> R) -> Unit",
            },
        ),
        "Map HashMap": (
            "K V",
            {
                "<each>": "tuple[K, V]",
                "<call> getOrElse getOrElseUpdate": "V",
                "get": "Option[V]",
                "keys keySet": "=List[K]",
                "values": "=List[V]",
                "map foreach filter": "((tuple[K, V]) -> R) -> List[R]",
            },
        ),
        "": ("", {"Seq List Vector Set Array Some Option Try Future": "(T) -> List[T]"}),
    }

    def provides(self, path: str, name: str) -> bool:
        return name in self.builtins or path.endswith(".sc")

    @staticmethod
    def surely_lacks(dotted: str, name: str) -> bool:
        return False


RULES = ScalaRules
