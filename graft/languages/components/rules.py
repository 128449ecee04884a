"""A component imports as any JavaScript module does."""

from graft.languages.ecmascript.rules import EcmaScriptRules

RULES = EcmaScriptRules
