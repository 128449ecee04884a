"""Call-edge oracle for Kotlin: oracle_kotlin.py KOTLIN_HOME FILE...

It runs kotlinc 2.3.20 with the plugin in Oracle.kt, which it builds on first use. Only the jars
that come with the compiler are on the class path, and a call that needs another is `unknown`.
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

SOURCE = Path(__file__).with_name("Oracle.kt")
SERVICE = "META-INF/services/org.jetbrains.kotlin.compiler.plugin.CompilerPluginRegistrar"
LIBRARIES = ("kotlin-test", "kotlinx-coroutines-core-jvm", "annotations-13.0")
COMMON = r"(^|/)(?!jvm)\w+(Main|Test)/"
"""In a multiplatform project, the source sets that are not the JVM's own."""


def kotlinc(home: Path, *arguments: object) -> subprocess.CompletedProcess:
    command = [home / "bin/kotlinc", "-J-Xmx3g", "-J-XX:TieredStopAtLevel=1", "-nowarn", *arguments]
    return subprocess.run(list(map(str, command)), stdout=sys.stderr)


def plugin(home: Path) -> Path:
    built = home.parent / "kotlin-oracle"
    service = built / SERVICE
    if not service.exists() or service.stat().st_mtime < SOURCE.stat().st_mtime:
        compiler = home / "lib/kotlin-compiler.jar"
        kotlinc(
            home, "-Xcontext-parameters", "-cp", compiler, SOURCE, "-d", built
        ).check_returncode()
        service.parent.mkdir(parents=True, exist_ok=True)
        service.write_text("Oracle\n")
    return built


def compiled(home: Path, files: list[str]) -> list[dict]:
    """The plugin's rows. The compiler's status is no matter, because imports may be missing."""
    with tempfile.TemporaryDirectory() as work:
        output = Path(work, "rows.jsonl")
        options = [f"-Xplugin={plugin(home)}", f"-Doracle.output={output}", "-d", work]
        options += ["-cp", ":".join(f"{home}/lib/{name}.jar" for name in LIBRARIES)]
        options += ["-Xcontext-parameters"]
        if common := [path for path in files if re.search(COMMON, path)]:
            options += ["-Xmulti-platform", f"-Xcommon-sources={','.join(common)}"]
        kotlinc(home, *options, *files)
        return [json.loads(line) for line in output.read_text().splitlines()]


def main() -> None:
    home, *files = sys.argv[1:]
    rows = compiled(Path(home), files)
    if unread := set(files) - {row["path"] for row in rows if row["section"] == "files"}:
        sys.exit(f"the compiler stopped before {min(unread)}")
    keys = {row["key"] for row in rows if row["section"] == "definitions"}
    rows = [row for row in rows if "to" not in row or row["to"] in keys]
    result = {
        section: [row for row in rows if row["section"] == section]
        for section in ("definitions", "calls", "neutral", "unknown")
    }
    print(json.dumps({"oracle": "kotlinc 2.3.20", **result}))


if __name__ == "__main__":
    main()
