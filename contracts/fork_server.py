"""Runs the Python programs named on stdin, each in a fork, so that a library is imported only once.

For each it prints one line: a JSON string, empty unless the program failed.
"""

import ast
import json
import os
import runpy
import signal
import sys
import tempfile
import traceback
from pathlib import Path

TIME_LIMIT_SECONDS = 120


def stay_on_loopback(event, arguments):
    if event == "socket.getaddrinfo":
        host = arguments[0]
    elif event == "socket.connect" and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if host not in ("127.0.0.1", b"127.0.0.1"):
        raise PermissionError(f"contract programs may reach only the mock, not {host}")


def import_libraries(path):
    imports = [
        node for node in ast.parse(Path(path).read_bytes()).body if isinstance(node, ast.Import | ast.ImportFrom)
    ]
    exec(compile(ast.Module(imports, []), path, "exec"), {})


def run(path):
    import_libraries(path)
    with tempfile.TemporaryFile("w+") as output:
        if (child := os.fork()) == 0:
            signal.alarm(TIME_LIMIT_SECONDS)
            sys.stdout = sys.stderr = output
            status = 0
            try:
                runpy.run_path(path, run_name="__main__")
            except BaseException:
                traceback.print_exc()
                status = 1
            output.flush()
            os._exit(status)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        output.seek(0)
        return f"exit status {status}\n{output.read()}" if status else ""


if __name__ == "__main__":
    sys.addaudithook(stay_on_loopback)
    replies, sys.stdout = sys.stdout, sys.stderr
    for line in sys.stdin:
        print(json.dumps(run(line.rstrip("\n"))), file=replies, flush=True)
