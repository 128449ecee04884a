"""What every layer may need to know about agents' hosts."""

import os

from graft.model.tuples import NamedTuple

IGNORE_FILES = (
    *(".aiderignore", ".aiexclude", ".aiignore", ".augmentignore", ".claudeignore"),
    *(".clineignore", ".codeiumignore", ".continueignore", ".copilotignore", ".cursorignore"),
    *(".devinignore", ".geminiignore", ".gooseignore", ".kilocodeignore", ".kiroignore"),
    *(".qwenignore", ".rooignore", ".tabnineignore", ".windsurfignore"),
)
"""Each lists, as `.gitignore` does, the files that some agent may not read."""
OWN_FILES = frozenset(
    (
        *(f"{host}/skills/graft/SKILL.md" for host in (".adal", ".agents", ".claude")),
        *(f"{host}/hooks/graft.json" for host in (".github", ".grok", ".kiro")),
        *(".cursor/rules/graft.mdc", ".kiro/steering/graft.md", ".windsurf/rules/graft.md"),
        ".opencode/plugins/graft.js",
    )
)
"""The files that `init` writes whole. They say nothing about the repository."""
_VARIABLES = (
    *("AGENT", "AI_AGENT", "CLAUDECODE", "CLINE_ACTIVE", "CODEX_SANDBOX", "CODEX_THREAD_ID"),
    *("COPILOT_CLI", "CURSOR_AGENT", "GEMINI_CLI", "OPENCODE"),
    *("ANTIGRAVITY_AGENT", "GROK_SESSION_ID", "JUNIE_DATA"),
)
_HOMES = {
    "antigravity": ("", "~/.gemini"),
    "claude": ("CLAUDE_CONFIG_DIR", "~/.claude"),
    "cline": ("CLINE_DIR", "~/.cline"),
    "codex": ("CODEX_HOME", "~/.codex"),
    "copilot": ("COPILOT_HOME", "~/.copilot"),
    "grok": ("GROK_HOME", "~/.grok"),
    "kiro": ("", "~/.kiro"),
}
"""A variable that names the folder, and the folder without it."""


class RuleFile(NamedTuple):
    """A file that says what an agent may not read."""

    path: str
    text: str
    folder: str
    """Where a pattern that starts with one slash is anchored."""
    starts: tuple[str, ...] = ()
    """For settings: the folders that the host may have been started in."""
    host: str = ""
    """Whose settings they are. Empty for an ignore file."""


def home_of(host: str) -> str:
    """The folder of a host's settings for all of this user's repositories."""
    if host in _HOMES:
        return folder_in(*_HOMES[host])
    if os.name == "nt" and host != "opencode":
        return os.path.join(folder_in("APPDATA", "~/AppData/Roaming"), host)
    return os.path.join(folder_in("XDG_CONFIG_HOME", "~/.config"), host)


def folder_in(variable: str, default: str) -> str:
    return os.path.abspath(os.environ.get(variable) or os.path.expanduser(default))


def is_run_by_agent() -> bool:
    """Hosts say so in the environment of the commands that they run."""
    return any(name in os.environ for name in _VARIABLES)
