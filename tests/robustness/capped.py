"""Runs the linter in a process that dies if it takes too much memory or processor time. Only Linux enforces both."""

import json

MEMORY_BYTES = 2 * 2**30  # of address space, which includes the stacks and arenas that threads reserve
PROCESSOR_SECONDS = 20


def _cap():
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (PROCESSOR_SECONDS, PROCESSOR_SECONDS))


def run_capped(checkout, *arguments):
    # The timeout is for a process that waits, as on a FIFO, and so uses no processor time.
    done = checkout.spawn(*arguments, "--no-cache", preexec_fn=_cap, timeout=PROCESSOR_SECONDS * 15)
    assert done.returncode in (0, 1, 2), f"killed by signal {-done.returncode}"
    assert b"Traceback" not in done.stderr, done.stderr.decode()
    assert b"internal error" not in done.stdout + done.stderr, (done.stdout + done.stderr).decode()[-600:]
    return done


def report_on(checkout, files):
    checkout.write(files)
    return json.loads(run_capped(checkout, "check", "--format", "json").stdout)


def rules_in(report, path):
    return [finding["rule"] for finding in report["findings"] if finding["path"] == path]


def is_accounted_for(report, path):
    """Whether a file has a finding, or the summary says that it was not wholly checked."""
    summary = report["summary"]
    notices = [*summary["skipped"], *summary["cut_short"], *summary["errors"]]
    return any(entry["path"] == path for entry in [*report["findings"], *notices])
