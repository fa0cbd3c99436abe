"""How each client is set up, as docs/clients.md says, and how a model calls tools in it."""

import json
import subprocess
from abc import ABC, abstractmethod
from pathlib import Path

from model import ANTHROPIC, GEMINI, OPENAI, Api, Call, Json

_SECONDS = 300


class Client(ABC):
    api: Api

    def __init__(self, clone: Path, home: Path, project: Path, variables: dict[str, str]) -> None:
        self.clone, self.home, self.project, self._variables = clone, home, project, variables

    @abstractmethod
    def ours(self, tool: str, arguments: Json) -> Call: ...

    @abstractmethod
    def create(self, name: str, text: str) -> Call: ...

    @abstractmethod
    def replace(self, name: str, old: str, new: str) -> Call: ...

    @abstractmethod
    def converse(self, model_url: str) -> None:
        """Installs the product, and lets the model act until it ends."""

    def run(self, *command: str | Path, **variables: str) -> None:
        print("$", *command, flush=True)
        env = self._variables | variables
        subprocess.run(
            command, cwd=self.project, env=env, stdin=subprocess.DEVNULL, timeout=_SECONDS, check=True
        )


class ClaudeCode(Client):
    api = ANTHROPIC
    _SERVER = "mcp__plugin_python-docs_python-docs"

    def ours(self, tool: str, arguments: Json) -> Call:
        return Call(f"{self._SERVER}__{tool}", arguments)

    def create(self, name: str, text: str) -> Call:
        return Call("Write", {"file_path": str(self.project / name), "content": text})

    def replace(self, name: str, old: str, new: str) -> Call:
        return Call("Edit", {"file_path": str(self.project / name), "old_string": old, "new_string": new})

    def converse(self, model_url: str) -> None:
        self.run("claude", "plugin", "marketplace", "add", self.clone)
        self.run("claude", "plugin", "install", "python-docs@python-docs")
        self.run(
            *("claude", "--print", "Begin.", "--allowedTools", f"Write,Edit,{self._SERVER}"),
            *("--debug-file", self.home / "claude.log"),
            ANTHROPIC_BASE_URL=model_url,
            ANTHROPIC_API_KEY="dummy",
            CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC="1",
            # It is on by default only with Anthropic's own address.
            ENABLE_TOOL_SEARCH="true",
        )


class GeminiCli(Client):
    api = GEMINI

    def ours(self, tool: str, arguments: Json) -> Call:
        return Call(f"mcp_python-docs_{tool}", arguments)

    def create(self, name: str, text: str) -> Call:
        return Call("write_file", {"file_path": name, "content": text})

    def replace(self, name: str, old: str, new: str) -> Call:
        return Call("replace", {"file_path": name, "old_string": old, "new_string": new, "instruction": "."})

    def converse(self, model_url: str) -> None:
        command = f"uvx --offline --from {self.clone} python-docs-mcp-server hook; exit 0"
        hook = {"matcher": "write_file|replace", "hooks": [{"type": "command", "command": command}]}
        settings = {
            "hooks": {"AfterTool": [hook]},
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
            "general": {"enableAutoUpdate": False},
        }
        trusted = {str(folder): "TRUST_FOLDER" for folder in (self.project, self.clone)}
        write(self.home / ".gemini/settings.json", json.dumps(settings))
        write(self.home / ".gemini/trustedFolders.json", json.dumps(trusted))
        self.run("gemini", "extensions", "install", self.clone, "--consent")
        self.run(
            *("gemini", "--prompt", "Begin.", "--yolo", "--model", "gemini-2.5-pro"),
            GOOGLE_GEMINI_BASE_URL=model_url,
            GEMINI_API_KEY="dummy",
        )


class Codex(Client):
    """Its model calls tools from JavaScript."""

    api = OPENAI

    def ours(self, tool: str, arguments: Json) -> Call:
        return self._script(f"mcp__python_docs__{tool}", arguments)

    def create(self, name: str, text: str) -> Call:
        return self._patch(f"*** Add File: {name}", *_marked("+", text))

    def replace(self, name: str, old: str, new: str) -> Call:
        return self._patch(f"*** Update File: {name}", "@@", *_marked("-", old), *_marked("+", new))

    def converse(self, model_url: str) -> None:
        settings = f"""
            mcp_optional_startup_grace_ms = 60000
            model_provider = "scripted"
            check_for_update_on_startup = false
            analytics.enabled = false
            [model_providers.scripted]
            name = "scripted"
            base_url = "{model_url}"
            env_key = "MODEL_KEY"
        """
        write(self.home / ".codex/config.toml", settings)
        self.run("codex", "plugin", "marketplace", "add", self.clone)
        self.run("codex", "plugin", "add", "python-docs@python-docs")
        # A person trusts the hook in `/hooks`. This option is Codex's way for automation.
        trust = "--dangerously-bypass-hook-trust"
        self.run("codex", "exec", "--sandbox", "workspace-write", trust, "Begin.", MODEL_KEY="dummy")

    def _patch(self, *lines: str) -> Call:
        return self._script("apply_patch", "\n".join(["*** Begin Patch", *lines, "*** End Patch"]))

    def _script(self, tool: str, arguments: Json | str) -> Call:
        return Call("exec", f"text(await tools.{tool}({json.dumps(arguments)}))")


CLIENTS: dict[str, type[Client]] = {"claude": ClaudeCode, "gemini": GeminiCli, "codex": Codex}


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def _marked(mark: str, text: str) -> list[str]:
    return [mark + line for line in text.splitlines()]
