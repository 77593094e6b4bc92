"""Listing and choosing devices. These need a Vulkan driver; Mesa's software one will do."""

import numpy as np
from support import FRONT, ToolTest


class WithDriver(ToolTest):
    def usable(self):
        devices = self.report("devices")["devices"]
        numbered = {number: device for number, device in enumerate(devices) if number and not device["problem"]}
        self.assertTrue(numbered, devices)
        return numbered

    def test_text_and_json_list_the_same_devices(self):
        lines = self.scree("devices --threads 3").stdout.splitlines()
        self.assertRegex(lines[0], r"^0  CPU: 3 threads, \w+$")
        self.assertEqual(self.report("devices")["devices"][0]["kind"], "cpu")
        for number, device in self.usable().items():
            self.assertIn(f"{number:<2} {device['name']}: {device['kind']}, ", lines[number])

    def test_auto_says_its_choice_and_is_never_software(self):
        gpus = [device["name"] for device in self.usable().values() if device["kind"].endswith("GPU")]
        said = self.scree(f"render square.ply {FRONT} --depth depth.npy").stderr
        self.assertIn(said, [f"device: {name}\n" for name in gpus or ["CPU"]])

    def test_gpu_takes_the_numbers_of_the_list(self):
        for number, device in self.usable().items():
            self.assertEqual(self.report(f"render square.ply {FRONT} --gpu {number}")["device"], device["name"])
        self.refuses("render square.ply --gpu 64", 1, "no Vulkan device 64")

    def test_each_way_draws_what_the_cpu_does(self):
        line = f"render square.ply {FRONT} --resolution 384x256"
        expected = self.depth(f"{line} --device cpu")
        for way, by_hardware in (("hardware", [2]), ("compute", [0]), ("auto", [0, 2])):
            work = self.report(f"{line} --device vulkan --large-triangles {way} --depth depth.npy")["work"]
            self.assertIn(work["triangles_hardware"], by_hardware, way)
            np.testing.assert_allclose(np.load("depth.npy"), expected, rtol=1e-5, err_msg=way)

    def test_wrong_usage(self):
        self.refuses("render square.ply --device cpu --gpu 1", 2, "--device cpu")
        self.refuses("render square.ply --device cpu --large-triangles compute", 2, "--device cpu")
        self.refuses("render square.ply --gpu 0", 2, "from 1 to")
        self.refuses("render square.ply --large-triangles both", 2, "auto, hardware or compute")
        self.refuses("devices square.ply", 2, "takes only flags")


class WithoutDriver(ToolTest):
    def test_the_list_says_why(self):
        self.assertRegex(
            self.scree("devices", env=self.without_vulkan()).stdout, r"\n1  Vulkan: unusable: no Vulkan driver"
        )

    def test_auto_draws_on_the_cpu(self):
        self.assertIn("device: CPU", self.scree(f"render square.ply {FRONT}", env=self.without_vulkan()).stderr)

    def test_asking_for_vulkan_fails(self):
        for flags in ("--device vulkan", "--gpu 1"):
            self.refuses(f"render square.ply {flags}", 1, "no Vulkan driver", env=self.without_vulkan())
