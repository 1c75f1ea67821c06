"""Runs a program against the mock, in an environment that holds nothing of the user's."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
DRIVE_NODE = HERE / "drivers/drive.mjs"
DRIVE_PYTHON = "import sys, {}\nsys.path.append({!r})\n__import__('drivers.drive').drive.drive({!r})"
SLOW_IMPORTS = ("boto3", "langchain_anthropic", "litellm", "pydantic_ai", "requests")  # made once, ahead of the forks
BASE_URLS = [
    "ANTHROPIC_API_BASE",
    "ANTHROPIC_API_URL",
    "ANTHROPIC_BASE_URL",
    "ANTHROPIC_BEDROCK_BASE_URL",
    "ANTHROPIC_FOUNDRY_BASE_URL",
    "AWS_BEDROCK_RUNTIME_ENDPOINT",
    "AWS_ENDPOINT_URL",
]
SETTINGS = {
    "ANTHROPIC_API_KEY": "dummy",
    "ANTHROPIC_FOUNDRY_API_KEY": "dummy",
    "AWS_ACCESS_KEY_ID": "dummy",
    "AWS_SECRET_ACCESS_KEY": "dummy",
    "AWS_DEFAULT_REGION": "us-east-1",
    "AWS_REGION": "us-east-1",
    # No telemetry, remote tables or metadata look-ups.
    "AGNO_TELEMETRY": "false",
    "AWS_EC2_METADATA_DISABLED": "true",
    "DO_NOT_TRACK": "1",
    "HF_HUB_OFFLINE": "1",
    "LANGCHAIN_TRACING_V2": "false",
    "LANGSMITH_TRACING": "false",
    "LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS": "True",
    "LITELLM_LOCAL_AUTOROUTER_PRESETS": "True",
    "LITELLM_LOCAL_BLOG_POSTS": "True",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "LITELLM_LOCAL_POLICY_TEMPLATES": "True",
    "LITELLM_MODE": "PRODUCTION",  # otherwise it loads any .env file above it
    "OTEL_SDK_DISABLED": "true",
    "PYDANTIC_AI_NO_BANNER": "1",
    "PYDANTIC_AI_NO_VERSION_CHECK": "1",
}


class Runner:
    def __init__(self, api, home):
        self._api = api
        environment = {"PATH": os.environ["PATH"], "HOME": str(home), **SETTINGS, **dict.fromkeys(BASE_URLS, api.url)}
        self._options = {"env": environment, "cwd": home, "text": True}
        self._python = subprocess.Popen(
            [sys.executable, HERE / "fork_server.py"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, **self._options
        )

    def run(self, program):
        """The requests that the program made."""
        self._api.recordings.clear()
        failure = self._run_python(program) if program.suffix == ".py" else self._run_node(program)
        assert not failure, failure
        return list(self._api.recordings)

    def drive(self, project):
        """Exercise a copy of a project. Gives how each call ended, and the requests that were made."""
        self._api.recordings.clear()
        folder = Path(shutil.copytree(project, project.with_name(f".{project.name}-run")))
        for path in filter(Path.is_file, folder.rglob("*")):
            path.write_bytes(path.read_bytes().replace(b"https://api.anthropic.com", self._api.url.encode()))
        if any(folder.rglob("*.py")):
            text = "".join(path.read_text(encoding="utf-8") for path in folder.rglob("*.py"))
            libraries = ", ".join(["anthropic", *(name for name in SLOW_IMPORTS if name in text)])
            (program := folder.with_suffix(".py")).write_text(DRIVE_PYTHON.format(libraries, str(HERE), str(folder)))
            failure = self._run_python(program)
            program.unlink()
        else:
            if any("require(" in path.read_text(encoding="utf-8") for path in folder.rglob("*.js")):
                (folder / "package.json").write_text('{"type": "commonjs"}')
            failure = self._run_node("--import", HERE / "node_modules/tsx/dist/loader.mjs", DRIVE_NODE, folder)
        assert not failure, f"{project}: {failure}"
        outcomes = json.loads((folder / "outcomes.json").read_text().replace(str(folder), ""))
        shutil.rmtree(folder)
        return outcomes, list(self._api.recordings)

    def _run_python(self, program):
        print(program, file=self._python.stdin, flush=True)
        return json.loads(self._python.stdout.readline())

    def _run_node(self, *arguments):
        command = ["node", "--require", HERE / "stay_on_loopback.cjs", *arguments]
        result = subprocess.run(command, input="Hello\n", capture_output=True, timeout=120, **self._options)
        return f"exit status {result.returncode}\n{result.stderr}" if result.returncode else ""

    def close(self):
        self._python.communicate()
