"""Which version of a package the project asks for."""

import posixpath
import re

from compactlint.clients.call import Call
from compactlint.semantic.program import Program

_ONE_MAJOR = re.compile(r"[\^~=]?(?P<major>\d+)(\.[\w.*-]*)?")
_SECTIONS = ("dependencies", "devDependencies", "peerDependencies")


def major_version(call: Call, package: str) -> int | None:
    """From the nearest manifest that names the package, if that admits only one major version."""
    program = call.machine.program
    for folder in program.imports.folders_up(posixpath.dirname(call.span.source.path)):
        if wanted := _dependencies(program, f"{folder}/package.json").get(package):
            match = _ONE_MAJOR.fullmatch(wanted)
            return int(match["major"]) if match else None
    return None


def _dependencies(program: Program, path: str) -> dict[str, str]:
    sections = [program.imports.manifest(path).get(name) for name in _SECTIONS]
    return {name: str(wanted) for section in sections if isinstance(section, dict) for name, wanted in section.items()}
