"""Progress on a terminal, and Ctrl-C."""

import contextlib
import os
import pty
import signal
import subprocess

from support import SCREE, ToolTest, torus, write_ply

ERASE_LINE = b"\r\x1b[K"


def run_on_terminal(line, interrupt_at=None):
    """Returns the exit status and what the terminal received."""
    ours, theirs = pty.openpty()
    process = subprocess.Popen(
        [SCREE, *line.split()],
        stdout=subprocess.DEVNULL,
        stderr=theirs,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    os.close(theirs)
    shown = b""
    # Reading fails once the other end has closed.
    with contextlib.suppress(OSError):
        while piece := os.read(ours, 4096):
            shown += piece
            if interrupt_at and interrupt_at in shown:
                process.send_signal(signal.SIGINT)
                interrupt_at = None
    os.close(ours)
    return process.wait(), shown


class Terminal(ToolTest):
    def test_progress_shows_and_is_erased(self):
        status, shown = run_on_terminal("build torus.ply")
        self.assertEqual(status, 0)
        self.assertRegex(shown, rb"\[#* *\] +\d+% \w")
        self.assertRegex(shown.split(ERASE_LINE)[-1], rb"^wrote torus.scree[^\n]*\n$")

    def test_a_pipe_gets_no_progress(self):
        self.assertRegex(self.scree("build torus.ply").stderr, r"^wrote [^\n]*\n$")

    def test_interrupt_leaves_no_output(self):
        write_ply("large.ply", *torus(700))
        before = self.files()
        for line, interrupt_at in (("build large.ply", b"%"), ("bench torus.ply --samples 4 -o out.png", b"warming")):
            status, shown = run_on_terminal(line, interrupt_at)
            self.assertEqual(status, -signal.SIGINT, line)
            self.assertTrue(shown.endswith(ERASE_LINE), line)
            self.assertEqual(self.files(), before, line)
