"""Progress on a terminal, and stopping the tool part of the way."""

import contextlib
import os
import pty
import re
import signal
import subprocess
import time

from support import SCREE, ToolTest, torus, write_ply

ERASE_LINE = b"\r\x1b[K"


def run_on_terminal(line, *reactions):
    """Returns the exit status and what the terminal received. A reaction is a pattern and what to do on seeing it."""
    waiting = list(reactions)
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
            if waiting and re.search(waiting[0][0], shown):
                waiting.pop(0)[1](process)
    os.close(ours)
    return process.wait(), shown


def sending(number):
    return lambda process: process.send_signal(number)


def hold_up(process):
    process.send_signal(signal.SIGSTOP)
    time.sleep(1.1)
    process.send_signal(signal.SIGCONT)


class Terminal(ToolTest):
    def test_progress_shows_and_is_erased(self):
        status, shown = run_on_terminal("build torus.ply")
        self.assertEqual(status, 0)
        self.assertRegex(shown, rb"\[#* *\] +\d+% \w")
        self.assertRegex(shown.split(ERASE_LINE)[-1], rb"^wrote torus.scree[^\n]*\n$")

    def test_a_pipe_gets_no_progress(self):
        self.assertRegex(self.scree("build torus.ply").stderr, r"^wrote [^\n]*\n$")

    def test_long_work_shows_the_time_left(self):
        write_ply("large.ply", *torus(700))
        _, shown = run_on_terminal("build large.ply", (b"% Building", hold_up), (b" left", sending(signal.SIGINT)))
        self.assertRegex(shown, rb"% Reading(?s:.*)% Building, (\d+ min )?\d+ s left")

    def test_a_stopped_build_keeps_the_earlier_output_and_leaves_no_litter(self):
        write_ply("large.ply", *torus(700))
        self.scree("build square.ply -o out.scree")
        before = self.files()
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGKILL):
            for moment in (b"% Reading", rb"[1-9]\d?% Building"):
                with self.subTest(signal=number, moment=moment):
                    status, shown = run_on_terminal(
                        "build large.ply -o out.scree --memory 128M", (moment, sending(number))
                    )
                    self.assertEqual(status, -number)
                    self.assertTrue(number == signal.SIGKILL or shown.endswith(ERASE_LINE))
                    self.assertTrue(self.files() == before, list(self.files()))

    def test_an_interrupted_bench_writes_nothing(self):
        before = self.files()
        status, shown = run_on_terminal("bench torus.ply --samples 4 -o out.png", (b"Warming", sending(signal.SIGINT)))
        self.assertEqual(status, -signal.SIGINT)
        self.assertTrue(shown.endswith(ERASE_LINE))
        self.assertEqual(self.files(), before)
