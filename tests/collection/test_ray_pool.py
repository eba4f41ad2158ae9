"""Indexing on Ray nodes that each have a network namespace, and so an address, of their own."""

import os
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import pytest

from cups import assert_fully_indexed
from scenery import COMMAND

HEAD, OTHER = "10.213.0.1", "10.213.0.2"
ADDRESS = f"{HEAD}:6379"
RAY = Path(sys.executable).with_name("ray")
# Added to the detector. Each worker notes its GPU, and one with a GPU stalls after its first batch of 8 pictures.
STALLING = """
unstalled = Cups.scene

def scene(self, image, count):
    import ray
    gpus = ray.get_gpu_ids()
    self.log(f"has {options.device} {[*map(int, gpus)]}")
    self.seen = getattr(self, "seen", 0) + 1
    if gpus and self.seen > 8:
        self.log("stalled")
        time.sleep(600)
    return unstalled(self, image, count)

def load(self, given):
    global options
    options = given

Cups.scene, Cups.__init__ = scene, load
"""


class Host:
    """A network namespace, which holds only the processes that the test starts in it."""

    def __init__(self, address, scratch):
        self.address, self.scratch, self.name = address, scratch, f"nsvqa-{os.getpid()}-{address[-1]}"

    def command(self, *words):
        return ["ip", "netns", "exec", self.name, *map(str, words)]

    def run(self, *words):
        done = subprocess.run(self.command(*words), capture_output=True, text=True, timeout=300)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def start_ray(self, *options):
        common = ("--node-ip-address", self.address, "--object-store-memory", 100_000_000, "--disable-usage-stats")
        self.run(RAY, "start", *common, *options)

    def kill(self):
        """End every process at once, as a power cut would."""
        while pids := subprocess.run(["ip", "netns", "pids", self.name], capture_output=True).stdout.split():
            for pid in pids:
                with suppress(psutil.NoSuchProcess):
                    psutil.Process(int(pid)).kill()


@pytest.fixture
def hosts():
    """Two hosts that are joined by a virtual cable, and to nothing else."""
    if not (shutil.which("ip") and RAY.exists()):
        pytest.skip("needs iproute2 and Ray")
    # The paths of Ray's sockets would be too long under pytest's folder.
    with TemporaryDirectory(prefix="ray-", ignore_cleanup_errors=True) as scratch:
        made = []
        try:
            for host in (Host(HEAD, scratch), Host(OTHER, scratch)):
                if subprocess.run(["ip", "netns", "add", host.name], capture_output=True).returncode:
                    pytest.skip("cannot make network namespaces")
                made.append(host)
            made[0].run("ip", "link", "add", "eth0", "type", "veth", "peer", "name", "eth0", "netns", made[1].name)
            for host in made:
                host.run("ip", "address", "add", f"{host.address}/24", "dev", "eth0")
                for link in ("lo", "eth0"):
                    host.run("ip", "link", "set", link, "up")
            yield made
        finally:
            for host in made:
                host.kill()
                subprocess.run(["ip", "netns", "delete", host.name], check=True)


@pytest.mark.slow
def test_an_empty_cluster_gets_a_node_with_gpus_and_loses_it(photos, log, hosts, tmp_path):
    with (tmp_path / "site/nsvqa_cups.py").open("a") as plugin:
        plugin.write(STALLING)
    head, other = hosts
    head.start_ray("--head", "--num-cpus", 0, "--num-gpus", 0, "--include-dashboard=false", "--temp-dir", head.scratch)
    index = head.command(*COMMAND, "index", photos, "--detector", "cups", "--ray", ADDRESS)
    run = subprocess.Popen(index, stderr=subprocess.PIPE, text=True)

    def wait_for(condition):
        deadline = time.monotonic() + 300
        while not condition():
            assert run.poll() is None, run.stderr.read()
            assert time.monotonic() < deadline
            time.sleep(1)

    # An autoscaler adds nodes for what `ray status` lists as pending.
    wait_for(lambda: "'GPU': 1.0" in head.run(RAY, "status", "--address", ADDRESS))
    other.start_ray("--address", ADDRESS, "--num-cpus", 3, "--num-gpus", 2)
    wait_for(lambda: len(log("stalled")) == 2)
    first, second = ({*log(f"has auto [{gpu}]")} for gpu in (0, 1))
    assert len(first) == len(second) == 1 and first != second

    other.kill()
    other.start_ray("--address", ADDRESS, "--num-cpus", 1, "--num-gpus", 0)
    output = run.communicate(timeout=300)[1]
    assert run.returncode == 0, output
    # The two batches that were in hand are read again, and the two that were finished are not.
    assert len(log("has cpu []")) == 64 - 16 and len(log("read")) == 64
    assert_fully_indexed(photos)
