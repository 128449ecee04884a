"""Which command lines an agent's hook may send through `graft run`."""

import re

_ALLOWED = (
    r"((uv|poetry) run )?(pytest|python[\d.]* -m pytest)"
    r"|((npx|pnpm|yarn) )?(jest|vitest run|tsc)"
    r"|(npm|pnpm|yarn) (run )?test"
    r"|go (test|build|vet)"
    r"|cargo (test|build|check|nextest run)"
    r"|(mvn|\./mvnw)( -\S+| clean)* (test|verify|compile|package|test-compile)"
)
# Words and quoted strings in which a shell finds nothing to expand, redirect or run.
_PLAIN = r"""(?:[\w .,:/=@%+-]|'[^'\n\r\0]*'|"[^"$`\\!\n\r\0]*")+"""
# With these a command never ends, talks to the user, or is run for output that would be dropped.
_WANTS_ITS_OUTPUT = (
    r"-[hsw]|-[a-z]*V|--?(help|version|watch\w*|pdb|trace|inspect\S*|ui|json|list\w*|bench|fuzz|co"
    r"|collect-?only|fixtures|markers|durations|capture|no-?capture|show-?\w+|cov\S*|init"
    r"|message-format|reporters?)"
)


def is_routable(command_line: str) -> bool:
    """Whether `graft run -- ` may be put before this line without changing what it does."""
    if not re.fullmatch(_PLAIN, command_line):
        return False
    words = command_line.split()
    if not re.match(f"({_ALLOWED})( |$)", " ".join(words)):
        return False
    flags = (word.strip("'\"").partition("=")[0] for word in words)
    return not any(re.fullmatch(_WANTS_ITS_OUTPUT, flag) for flag in flags)
