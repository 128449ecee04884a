"""The variables that a Compose file gives its services, and those that it expands itself."""

from graft.formats import env
from graft.formats.entries import Entry, entries, items
from graft.languages.recorder import Recorder
from graft.model.patterns import lazy_pattern

FRAMEWORK = env.FRAMEWORK

_NAME = lazy_pattern(rb"""["']?([A-Za-z_]\w*+)(?![\w.-])""")


def read(file: Recorder) -> None:
    text = file.text
    for section in entries(file.parse("yaml"), text):
        if section.key == "services":
            for service in entries(section.value, text):
                _read_service(file, service)
        elif section.key.startswith("x-"):
            # What services take in through an alias: a part of one, or its variables.
            _read_service(file, section)
            listed = (*entries(section.value, text), *items(section.value, text))
            _declare(file, section, [e for e in listed if e.key.partition("=")[0].isupper()])
    env.read_expansions(file, braced=False)


def _read_service(file: Recorder, service: Entry) -> None:
    for part in entries(service.value, file.text):
        if part.key == "environment":
            _declare(file, service, entries(part.value, file.text) + items(part.value, file.text))


def _declare(file: Recorder, service: Entry, variables: list[Entry]) -> None:
    for variable in variables:
        if name := _NAME.match(file.text, variable.start):
            env.declare(file, *name.span(1), service.key)
