"""Runs a Python helper: launcher.py ORIGINAL_PATH [ARGUMENT...]

An uncaught exception normally gives exit code 1, with which a checker says "wrong answer".
In a thread it even gives exit code 0. Here both give 3, which means that the helper has failed.
"""

import os
import sys
import threading
import types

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
    # Accepted code may be older than Python's limit on the digits of an integer.
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(0)
    # At its exit, Python clears each module, which flushes the files that the helper has left open.
    helper: types.ModuleType = types.ModuleType("__main__")
    helper.__file__ = original
    sys.modules["launcher"] = sys.modules["__main__"]
    sys.modules["__main__"] = helper
    try:
        exec(compile(source, original, "exec"), vars(helper))
    except Exception as error:
        # The first frame of the traceback is this function's.
        fail(error.with_traceback(error.__traceback__.tb_next))


main()
