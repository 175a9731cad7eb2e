"""The wheel's `tailwave` command, which becomes the real program."""

import os
import signal
import sys


def main() -> None:
    # Python ignores these, and tailwave and the programs that it starts would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    program = os.path.join(os.path.dirname(__file__), "bin", "tailwave")
    os.execv(program, [program, *sys.argv[1:]])


if __name__ == "__main__":
    main()
