"""A SLURM cluster of one node, on loopback, that lives in one folder."""
import os
import socket
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

from program import wait_until


def slurm(command):
    return subprocess.run(command.split(), capture_output=True, text=True).stdout.strip()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def configuration(folder):
    host = socket.gethostname().split(".")[0]
    settings = {
        "ClusterName": "ergodic", "SlurmctldHost": f"{host}(127.0.0.1)",
        "SlurmctldPort": free_port(), "SlurmdPort": free_port(),
        "CommunicationParameters": "NoCtldInAddrAny,NoInAddrAny",
        "AuthInfo": f"socket={folder}/munge,cred_expire=5",  # a requeued job waits that long
        "StateSaveLocation": folder, "SlurmdSpoolDir": folder, "TmpFS": folder,
        "SlurmctldPidFile": f"{folder}/controller.pid", "SlurmdPidFile": f"{folder}/node.pid",
        "ProctrackType": "proctrack/linuxproc", "SelectType": "select/cons_tres", "SelectTypeParameters": "CR_CPU",
        "SchedulerParameters": "sched_interval=1,batch_sched_delay=0", "SlurmdParameters": "config_overrides",
        "MailProg": "/bin/true", "NodeName": f"node NodeHostname={host} NodeAddr=127.0.0.1 CPUs=4",
        "PartitionName": "all Nodes=node Default=YES",
    }
    return "".join(f"{name}={value}\n" for name, value in settings.items())


@contextmanager
def running_cluster():
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        folder.chmod(0o755)  # MUNGE insists

        def daemon(command):
            process = subprocess.Popen(f"/usr/sbin/{command}".split(), stdin=subprocess.DEVNULL,
                                       stderr=stack.enter_context(open(folder / "log", "a")))
            stack.callback(process.wait)
            stack.callback(process.terminate)

        (folder / "slurm.conf").write_text(configuration(folder))
        os.environ["SLURM_CONF"] = str(folder / "slurm.conf")
        subprocess.run(["/usr/sbin/mungekey", f"--keyfile={folder}/key"], check=True)
        daemon(f"munged -F --origin=127.0.0.1 --socket={folder}/munge --key-file={folder}/key "
               f"--pid-file={folder}/munge.pid --seed-file={folder}/seed")
        wait_until((folder / "munge").exists)
        daemon("slurmctld -D")
        daemon("slurmd -D -N node")
        wait_until(lambda: slurm("sinfo -h -o %T") == "idle")
        try:
            yield
        finally:
            slurm("scancel --partition=all")
            wait_until(lambda: not slurm("squeue -h"))
