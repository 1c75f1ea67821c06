"""Runs a program against the mock, in an environment that holds nothing of the user's."""

import json
import os
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
BASE_URLS = [
    "ANTHROPIC_API_BASE",
    "ANTHROPIC_API_URL",
    "ANTHROPIC_BASE_URL",
    "ANTHROPIC_BEDROCK_BASE_URL",
    "AWS_BEDROCK_RUNTIME_ENDPOINT",
    "AWS_ENDPOINT_URL",
]
SETTINGS = {
    "ANTHROPIC_API_KEY": "dummy",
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

    def _run_python(self, program):
        print(program, file=self._python.stdin, flush=True)
        return json.loads(self._python.stdout.readline())

    def _run_node(self, program):
        command = ["node", "--require", HERE / "stay_on_loopback.cjs", program]
        result = subprocess.run(command, capture_output=True, timeout=120, **self._options)
        return f"exit status {result.returncode}\n{result.stderr}" if result.returncode else ""

    def close(self):
        self._python.communicate()
