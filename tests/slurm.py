"""The workflow on a real one-node Slurm, whose daemons this test starts and stops: `make slurm`.

It needs root, and Debian's slurm-wlm and munge. Slurm has no setting that binds it to loopback, so
`make slurm` runs it in a network namespace that has no other interface.
"""

import os
import shutil
import socket
import subprocess
import time

import pytest
from project import Project
from samples import DEMO_FASTA

CONFIG = """
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
SlurmctldLogFile={folder}/slurmctld.log
SlurmdLogFile={folder}/slurmd.log
JobCompType=jobcomp/filetxt
JobCompLoc={folder}/jobs.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
MinJobAge=3600
NodeName={host} NodeAddr=127.0.0.1 CPUs=2 RealMemory=8000
PartitionName=all Nodes=ALL Default=YES State=UP
"""
FASTA = "bob's $HOME.fa"
CHOICES = ("methods=[mismatch,fisher]", "shards=2", f"fasta={FASTA}")
RUN = ("results/custom/summary.tsv", "--config", *CHOICES)


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.2)


@pytest.fixture
def cluster(tmp_path_factory, monkeypatch):
    assert [name for _, name in socket.if_nameindex() if name.startswith(("eth", "en", "wl"))] == []
    folder = tmp_path_factory.mktemp("slurm")
    (folder / "slurm.conf").write_text(
        CONFIG.format(host=socket.gethostname().split(".")[0], folder=folder)
    )
    (folder / "munge.key").write_bytes(os.urandom(64))
    (folder / "munge.key").chmod(0o600)
    monkeypatch.setenv("SLURM_CONF", str(folder / "slurm.conf"))
    # Snakemake's plugin clears SLURM_CONF within a job.
    srun = f'SLURM_CONF={folder}/slurm.conf exec {shutil.which("srun")} "$@"'
    (folder / "srun").write_text(f"#!/bin/sh\n{srun}\n")
    (folder / "srun").chmod(0o755)
    monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)
    files = [f"--{kind}-file={folder}/munge.{kind}" for kind in ("key", "log", "pid", "seed")]
    daemons = [subprocess.Popen(["munged", "-F", "-f", f"--socket={folder}/munge.socket", *files])]
    try:
        wait_for((folder / "munge.socket").exists)
        daemons += [subprocess.Popen([name, "-D"]) for name in ("slurmctld", "slurmd")]
        wait_for(lambda: "idle" in subprocess.getoutput("sinfo"))
        yield folder
    finally:
        for daemon in reversed(daemons):
            daemon.terminate()
            daemon.wait(60)


def test_slurm_gives_the_scores_of_a_local_run(cluster, tmp_path):
    project, local = Project(tmp_path), tmp_path / "local"
    local.mkdir()
    for folder in (project.folder, local):
        shutil.copy(DEMO_FASTA, folder / FASTA)
    project.run(*RUN, folder=local)
    prompt = [
        "--slurm-init-seconds-before-status-checks",
        "2",
        "--seconds-between-status-checks",
        "2",
    ]
    profile = ["--workflow-profile", "slurm", "--slurm-status-command", "squeue"]
    project.run(*RUN, *profile, *prompt, limit="-j9")
    for name in ("scores/mismatch.tsv.gz", "scores/fisher.tsv.gz", "summary.tsv"):
        theirs, ours = (x / "results/custom" / name for x in (project.folder, local))
        assert theirs.read_bytes() == ours.read_bytes()
    assert (cluster / "jobs.log").read_text().count("JobState=COMPLETED") == 7
