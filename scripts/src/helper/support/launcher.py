"""Runs a Python helper: launcher.py ORIGINAL_PATH [ARGUMENT...]

An uncaught exception normally gives exit code 1, with which a checker says "wrong answer".
In a thread it even gives exit code 0. Here both give 3, which means that the helper has failed.
"""

import os
import sys
import threading

HELPER_FAILED: int = 3


def fail(error: BaseException) -> None:
    sys.__excepthook__(type(error), error, error.__traceback__)
    sys.stderr.flush()
    os._exit(HELPER_FAILED)


def fail_in_thread(report: "threading.ExceptHookArgs") -> None:
    if not isinstance(report.exc_value, SystemExit):
        fail(report.exc_value)


def main() -> None:
    copy: str = os.path.join(os.path.dirname(sys.argv.pop(0)), "helper.py")
    original: str = sys.argv[0]
    with open(copy, encoding="utf-8") as file:
        source: str = file.read()
    # The helper imports the modules beside its original, and a traceback names the original.
    sys.path[0] = os.path.dirname(original)
    threading.excepthook = fail_in_thread
    try:
        exec(compile(source, original, "exec"), {"__name__": "__main__", "__file__": original})
    except Exception as error:
        # The first frame of the traceback is this function's.
        fail(error.with_traceback(error.__traceback__.tb_next))


main()
