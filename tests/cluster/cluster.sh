#!/usr/bin/env bash
# A two-node Slurm for the tests, kept in the folder given. Run it as root, as the first process of
# new network and process namespaces: then its daemons can be reached from there alone, and they
# all end when it does. It prints "ready" and waits for its standard input to close.
set -euo pipefail
cd "$1"
mkdir -p bin state spool/n1 spool/n2
ip link set lo up
ip address add 127.0.0.2/8 dev lo # with 127.0.0.1 alone, Slurm resolves no address

export SLURM_CONF=$PWD/slurm.conf
host=$(hostname -s)
cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=$host(127.0.0.1)
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket=$PWD/munge.socket
StateSaveLocation=$PWD/state
SlurmdSpoolDir=$PWD/spool/%n
SlurmctldPidFile=$PWD/slurmctld.pid
SlurmdPidFile=$PWD/slurmd-%n.pid
JobCompType=jobcomp/filetxt
JobCompLoc=$PWD/jobs.txt
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
ReturnToService=2
KillWait=5
NodeName=n1 NodeHostname=$host NodeAddr=127.0.0.1 Port=16821 CPUs=1 RealMemory=4000
NodeName=n2 NodeHostname=$host NodeAddr=127.0.0.1 Port=16822 CPUs=2 RealMemory=4000
PartitionName=main Nodes=n1,n2 Default=YES MaxTime=240 State=UP
PartitionName=second Nodes=n2 MaxTime=240 State=UP
END

# Snakemake's job step clears SLURM_CONF before it calls srun.
printf '#!/bin/sh\nSLURM_CONF="%s" exec "%s" "$@"\n' "$SLURM_CONF" "$(command -v srun)" >bin/srun
chmod +x bin/srun

await() {
  for _ in $(seq 300); do "$@" && return || sleep 0.2; done
  return 1
}
both_idle() { [ "$(sinfo --noheader --Node --partition main --format %t | grep -cx idle)" = 2 ]; }

mungekey --create --keyfile=munge.key
munged --foreground --force --key-file="$PWD/munge.key" --socket="$PWD/munge.socket" \
  --pid-file="$PWD/munge.pid" --seed-file="$PWD/munge.seed" >munged.log 2>&1 &
await test -S munge.socket
slurmctld -D >slurmctld.log 2>&1 &
for node in n1 n2; do slurmd -D -N $node >$node.log 2>&1 & done
await both_idle
echo ready
read -r || true
