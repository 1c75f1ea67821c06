"""Exercises a small project: runs each module as a script, then calls its functions and methods twice."""

import asyncio
import contextlib
import copy
import importlib.abc
import inspect
import io
import json
import os
import re
import runpy
import sys
import time
from functools import partial
from importlib.machinery import ModuleSpec
from pathlib import Path
from unittest.mock import MagicMock

import anthropic

ARGUMENTS = json.loads(Path(__file__).with_name("arguments.json").read_text())


GUESSES = ("Hello", [{"role": "user", "content": "Hello"}], {"a": "Hello"}, MagicMock())
MOST_REQUESTS = 20  # in one call
VARYING = re.compile(r"0x[0-9a-f]+|id='\d+'|\(\d+\.\ds\)")  # addresses and timings

connections = []


class EndlessError(BaseException):
    """A loop that waits for a reply which the mock never gives."""


def count_requests(event, arguments):
    if event == "socket.connect":
        connections.append(arguments[1])
        if len(connections) > MOST_REQUESTS:
            raise EndlessError


class StandInFinder(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """Answers the project's own imports of packages that are not installed, such as a web framework."""

    def find_spec(self, name, path, target=None):
        importer = next(one for one in inspect.stack(0)[1:] if not one.filename.startswith("<"))
        return ModuleSpec(name, self, is_package=True) if Path(importer.filename).is_relative_to(Path.cwd()) else None

    def exec_module(self, module):
        module.__getattr__ = lambda name: getattr(MagicMock(), name)


def argument_for(name, guess):
    if "client" in name:
        return anthropic.Anthropic()
    known = (value for pattern, value in ARGUMENTS.items() if re.search(pattern, name, re.IGNORECASE))
    return copy.deepcopy(next(known, guess))


def arguments_for(function, guess):
    given = inspect.signature(function).parameters.values()
    required = (one for one in given if one.default is one.empty and not str(one).startswith("*"))
    return {one.name: argument_for(one.name, guess) for one in required}


async def finish(result):
    if inspect.isasyncgen(result):
        return [piece async for piece in result]
    return await result if inspect.isawaitable(result) else list(result) if inspect.isgenerator(result) else result


def attempt(outcomes, label, action):
    sys.stdin, printed = io.StringIO("Hello\nAnd then?\n"), io.StringIO()
    connections.clear()
    try:
        with contextlib.redirect_stdout(printed), contextlib.suppress(EOFError, SystemExit):
            result = action()
            result = asyncio.run(finish(result)) if not isinstance(result, dict) else result
            outcomes[label] = {"result": result if isinstance(result, str | int | bool) else None}
            return result
    except (Exception, EndlessError) as error:
        outcomes[label] = {"error": f"{type(error).__name__}: {error}"[:300]}
    finally:
        outcomes.setdefault(label, {})["printed"] = VARYING.sub("", printed.getvalue())
    return None


def exercise(outcomes, name, value):
    """A parameter whose name says nothing is given one kind of value after another, until the call works."""
    for number, guess in enumerate(GUESSES):
        label, arguments = f"{name} #{number}", arguments_for(value, guess)
        result = attempt(outcomes, label, partial(value, **arguments))
        if "error" in outcomes[label] and arguments:
            continue
        if not inspect.isclass(value):
            attempt(outcomes, f"{label} again", partial(value, **arguments))
        elif result is not None:
            for key, member in vars(value).items():
                if inspect.isfunction(member) and not key.startswith("_"):
                    exercise(outcomes, f"{label}.{key}", getattr(result, key))
        return


def drive(folder):
    os.chdir(folder)
    sys.addaudithook(count_requests)
    sys.meta_path.append(StandInFinder())
    Path("Hello").write_text("[]")  # for an argument that is taken for a saved history's path
    time.sleep = lambda seconds: None
    sys.argv, sys.dont_write_bytecode, outcomes = ["program"], True, {}
    for path in sorted(Path().rglob("*.py")):
        sys.path[:0] = [os.path.abspath(one) for one in (".", "src", path.parent)]
        name = ".".join(path.with_suffix("").parts)
        attempt(outcomes, name, lambda name=name: runpy.run_module(name, run_name="__main__"))
        module = attempt(outcomes, f"import {name}", lambda name=name: __import__(name, fromlist=["*"]))
        for key, value in list(vars(module).items()) if module else ():
            if (inspect.isfunction(value) or inspect.isclass(value)) and value.__module__ == name:
                with contextlib.suppress(ValueError):  # it has no signature
                    exercise(outcomes, f"{name}.{key}", value)
    Path("outcomes.json").write_text(json.dumps(outcomes))
