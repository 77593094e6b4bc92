"""Help, flag syntax, and the mistakes that are caught before any work starts."""

import os
import re
from pathlib import Path

from support import ToolTest

COMMANDS = ("build", "info", "verify", "trim", "export", "render", "bench", "demo", "devices")


class Help(ToolTest):
    def test_overview_lists_every_command(self):
        for line in ("--help", "-h", "help"):
            for command in COMMANDS:
                self.assertIn(f"\n  {command} ", self.scree(line).stdout)

    def test_no_arguments_is_wrong_usage(self):
        self.refuses("", 2, "Usage:")

    def test_version(self):
        self.assertRegex(self.scree("--version").stdout, r"^scree \d+\.\d+\.\d+\n$")

    def test_each_command_has_help_with_examples(self):
        for command in COMMANDS:
            text = self.scree(f"{command} --help").stdout
            self.assertIn(f"Examples:\n  scree {command} ", text)
            self.assertIn("--memory SIZE", text)
            self.assertEqual(self.scree(f"help {command}").stdout, text)

    def test_reference_page_names_the_same_flags(self):
        page = (Path(__file__).parents[2] / "docs/command-line.md").read_text()
        helps = "".join(self.scree(f"{command} --help").stdout for command in COMMANDS)
        documented, offered = (set(re.findall(r"--[a-z][a-z-]+", text)) for text in (page, helps))
        self.assertEqual(documented - {"--help", "--version", "--flag"}, offered)

    def test_full_standard_output_is_a_failure(self):
        with open("/dev/full", "w") as full:
            self.refuses("--help", 1, "standard output", stdout=full)


class WrongUsage(ToolTest):
    def test_unknown_names_suggest_the_nearest(self):
        self.refuses("rendre square.ply", 2, "did you mean render?")
        self.refuses("render square.ply --resolutoin 8x8", 2, "did you mean --resolution?")
        self.refuses("render square.ply --position=1,2,3", 2, "did you mean --camera-position?")
        self.refuses("render square.ply -depth d.npy", 2, "did you mean --depth?")
        self.refuses("demo nowhere", 2, "unknown demo 'nowhere'")

    def test_flags_belong_to_their_commands(self):
        self.refuses("build square.ply --depth d.npy", 2, "build does not take --depth")
        self.refuses("render square.ply --until final", 2, "render does not take --until")
        self.refuses("demo --instances many.npy", 2, "demo does not take --instances")

    def test_operands_are_counted(self):
        self.refuses("render", 2, "needs a file")
        self.refuses("build square.ply out.scree", 2, "unexpected 'out.scree'")

    def test_missing_and_surplus_values(self):
        self.refuses("render square.ply -o", 2, "-o needs a value")
        self.refuses("render square.ply -o --json", 2, "-o needs a value")
        self.refuses("render square.ply --json=yes", 2, "--json takes no value")

    def test_bad_values_are_quoted(self):
        bad = {
            "--resolution": ("100", "0x5", "5x", "1.5x4", "16385x1", "4x4x4"),
            "--camera-position": ("1,2", "1,2,3,4", "1,nan,3", "1,2,"),
            "--camera-view-angle": ("0", "180", "-5"),
            "--up": ("w", "+", "xy"),
            "--error": ("-1", "inf", "1px"),
            "--threads": ("0", "-2", "1.5", "99999"),
            "--samples": ("0", "1025"),
            "--sun": ("0,0,0", "up"),
            "--sky": ("clouds.exr",),
            "--show": ("everything",),
            "--device": ("abacus",),
            "--instructions": ("mmx",),
        }
        for flag, values in bad.items():
            for value in values:
                self.refuses(f"render square.ply {flag} {value}", 2, f"{flag} takes", f"not '{value}'")
        self.refuses("build square.ply --precision 0", 2, "above 0")

    def test_contradictions(self):
        self.refuses("export square.ply -o out.ply --error 1 --triangles 5", 2, "not both")
        self.refuses("bench square.ply --until visibility -o out.png", 2, "no colour")
        self.refuses("render square.ply --camera-path p.txt --camera-position 1,1,1", 2, "--camera-path")
        self.refuses("render square.ply --camera-position 1,1,1 --camera-focal-point 1,1,1", 2, "must differ")
        self.refuses("build done.scree -o again.scree", 2, "already built")


class Destinations(ToolTest):
    """The input is missing in most of these, which shows that outputs are checked first."""

    def test_extensions(self):
        self.refuses("render missing.ply -o out.bmp", 2, "out.bmp", ".png")
        self.refuses("render missing.ply --depth out.jpg", 2, "--depth out.jpg")
        self.refuses("render missing.ply --ids out.png", 2, ".npy or .exr")
        self.refuses("build missing.ply -o out.ply", 2, ".scree")
        self.refuses("export missing.ply -o out.stl", 2, ".ply")
        self.refuses("export missing.ply", 2, "needs -o")

    def test_folders(self):
        for line in ("render missing.ply -o a.png --ids no/a.npy", "build missing.ply -o no/a.scree"):
            self.refuses(line, 1, "folder no/")
        os.mkdir("taken.png")
        self.refuses("render missing.ply -o taken.png", 1, "taken.png: Is a directory")

    def test_an_output_is_never_an_input(self):
        os.symlink("square.ply", "link.ply")
        Path("many.npy").write_bytes(b"precious")
        self.refuses("export square.ply -o ./square.ply", 2, "is an input")
        self.refuses("export link.ply -o square.ply", 2, "is an input")
        self.refuses("render square.ply --instances many.npy --ids many.npy", 2, "is an input")

    def test_two_outputs_never_share_a_file(self):
        self.refuses("render missing.ply --depth out.npy --normals ./out.npy", 2, "two outputs")

    def test_frame_patterns(self):
        for name in ("{frame.png", "{frame:}.png", "{frame:x}.png", "{frames}.png"):
            self.refuses(f"render missing.ply -o {name}", 2, "{frame:4}")

    def test_other_inputs_are_checked_before_the_mesh_is_built(self):
        self.refuses("render missing.ply --instances absent.npy", 1, "absent.npy")
        self.refuses("render missing.ply --camera-path absent.txt", 1, "absent.txt")
