import json

import pytest

from graft.hooks.events import Event
from graft.hooks.hook import respond
from graft.hooks.turn import Turn


class Agent:
    """A host that calls the hook in this process."""

    def __init__(self, repo):
        self.repo = repo

    def reply(self, event, session="one", **fields):
        place = {"session_id": session, "cwd": str(self.repo.root)}
        payload = json.dumps({"hook_event_name": event, **place, **fields}).encode()
        reply = json.loads(respond(Turn(Event(payload, "/"))) or "{}")
        assert '"error"' not in self.log, self.log
        return reply.get("hookSpecificOutput", reply)

    def hears(self, event, **fields):
        return self.reply(event, **fields).get("additionalContext", "")

    def asks(self, prompt, **fields):
        return self.hears("UserPromptSubmit", prompt=prompt, **fields)

    def runs(self, command, **fields):
        return self.hears("PreToolUse", tool_name="Bash", tool_input={"command": command}, **fields)

    def ran(self, command, **fields):
        """Really runs it."""
        self.repo.edit_by_shell(command)
        tool = {"tool_name": "Bash", "tool_input": {"command": command}}
        return self.hears("PostToolUse", **tool, **fields)

    def stops(self, **fields):
        """Why it may not."""
        reply = self.reply("Stop", **fields)
        assert not reply or reply["decision"] == "block"
        return reply.get("reason", "")

    def edits(self, path, old, new):
        original = (self.repo.root / path).read_text()
        assert old in original
        self.repo.write({path: original.replace(old, new)})
        return self.wrote(path, tool_response={"originalFile": original})

    def wrote(self, path, **fields):
        file = {"file_path": str(self.repo.root / path)}
        return self.hears("PostToolUse", tool_name="Write", tool_input=file, **fields)

    def patched(self, *lines, **fields):
        patch = {"command": "\n".join(["*** Begin Patch", *lines, "*** End Patch"])}
        return self.hears("PostToolUse", tool_name="apply_patch", tool_input=patch, **fields)

    @property
    def log(self):
        path = self.repo.root / ".git/graft/hooks.log"
        return path.read_text() if path.exists() else ""


@pytest.fixture
def agent(shop):
    return Agent(shop)
