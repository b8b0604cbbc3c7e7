"""A run over two hosts, which are network namespaces joined by a virtual cable. Needs root."""
import os
import subprocess
from pathlib import Path

import pytest
from program import bits, run, uninterrupted

NAMESPACE = f"ergodic-{os.getpid()}-"
HOSTS = ["10.77.0.1", "10.77.0.2"]


def ip(command):
    return subprocess.run(["ip", *command.split()], check=True, capture_output=True, text=True).stdout


@pytest.fixture
def hosts():
    first, second = (NAMESPACE + host for host in HOSTS)
    try:
        ip(f"netns add {first}")
        ip(f"netns add {second}")
        ip(f"link add cable netns {first} type veth peer name cable netns {second}")
        for host in HOSTS:
            for command in f"address add {host}/24 dev cable", "link set cable up", "link set lo up":
                ip(f"-n {NAMESPACE}{host} {command}")
        yield
    finally:
        for name in first, second:
            subprocess.run(["ip", "netns", "delete", name])


@pytest.mark.parametrize("options", ["--size 1021x1024 --chains 1", "--size 40x40 --beta 0.3,0.4 --chains 70"])
def test_two_hosts_give_the_bits_of_one(hosts, options):
    # Stands in for ssh. Open MPI tells hosts apart by their names.
    Path("enter").write_text(f'#!/bin/sh\nhost=$1; shift\n'
                             f'exec ip netns exec {NAMESPACE}$host unshare --uts sh -c "hostname second; $*"\n')
    os.chmod("enter", 0o755)
    command = f"ising {options} --draws 200 --seed 1"
    run(f"{command} --threads 1 --output run.h5",
        prefix=f"ip netns exec {NAMESPACE}{HOSTS[0]} mpirun -n 2 --host {','.join(HOSTS)} --bind-to none "
               f"--mca plm_rsh_agent {os.getcwd()}/enter --mca btl tcp,self --mca pml ob1")
    received = ip(f"netns exec {NAMESPACE}{HOSTS[1]} cat /sys/class/net/cable/statistics/tx_bytes")
    assert int(received) > 50_000 and bits("run.h5") == uninterrupted(command)
