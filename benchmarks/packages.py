"""Nine published packages, about 3.1 million lines. They are unpacked, and never installed or run."""

import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

LITELLM = "litellm-1.115.1"
_WHEELS = [
    "anthropic==2.25.0",
    "fast-agent-mcp==0.10.48",
    "gptme==0.35.1",
    "inspect-ai==0.3.299",
    "litellm==1.115.1",
    "openai==3.77.0",
    "pydantic-ai-slim==2.85.0",
    "strands-agents==1.72.0",
]


def _unpack_wheel(pin: str, scratch: Path) -> None:
    options = ["--quiet", "--no-deps", "--only-binary=:all:", "--python-version=3.13"]
    subprocess.run([sys.executable, "-m", "pip", "download", *options, pin], cwd=scratch, check=True)
    shutil.unpack_archive(next(scratch.glob("*.whl")), scratch / "kept", "zip")


def _unpack_npm_sources(pin: str, scratch: Path) -> None:
    subprocess.run(["npm", "pack", "--silent", pin], cwd=scratch, check=True, stdout=subprocess.DEVNULL)
    shutil.unpack_archive(next(scratch.glob("*.tgz")), scratch, filter="data")
    (scratch / "kept").mkdir()
    for name in ("src", "package.json"):
        (scratch / "package" / name).rename(scratch / "kept" / name)


PACKAGES: dict[str, tuple[Callable[[str, Path], None], str]] = {
    **{pin.replace("==", "-"): (_unpack_wheel, pin) for pin in _WHEELS},
    "librechat-agents-4.1.1": (_unpack_npm_sources, "@librechat/agents@4.1.1"),
}


def fetch_missing(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, (unpack, pin) in PACKAGES.items():
        if not (folder / name).exists():
            print(f"Fetching {pin}", file=sys.stderr)
            # A package appears whole or not at all, so an interrupted fetch is repeated.
            with TemporaryDirectory(dir=folder) as scratch:
                unpack(pin, Path(scratch))
                Path(scratch, "kept").rename(folder / name)
