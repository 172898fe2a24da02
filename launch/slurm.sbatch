#!/usr/bin/env bash
# A Slurm job with one task for each GPU. It stops before its time limit, is requeued, and resumes.
# Usage: sbatch [OPTIONS] launch/slurm.sbatch solve TASKS --time 40h -o results/solve.h5
# Options of sbatch outrank the lines below. On a cluster without GPUs, remove --gpus-per-task.
# ARCBATT names the program, or an Apptainer image. Only task 0 opens the job's files.

#SBATCH --job-name=arcbatt
#SBATCH --ntasks=2
#SBATCH --gpus-per-task=1
#SBATCH --mem-per-cpu=3G
#SBATCH --time=12:00:00
# USR1 goes to the tasks, not to this shell, two to three minutes before the limit.
#SBATCH --signal=USR1@120
#SBATCH --requeue
#SBATCH --open-mode=append
set -uo pipefail

# Each task must see all the job's cards on its node, or NCCL cannot reach its neighbours'. These
# would make srun bind it to one. --gpu-bind=none is no cure: Slurm 22.05 then names no cards at all.
unset SLURM_GPUS_PER_TASK SLURM_TRES_PER_TASK SLURM_TRES_BIND

# A stopped job's tasks all exit with 75, and killing the slower ones would hide that.
srun --mpi=pmix --kill-on-bad-exit=0 --wait=60 "${ARCBATT:-build/arcbatt}" "$@" --resume
status=$?

# scancel stops the tasks in the same way, but then the job is no longer running.
if ((status == 75)) && [[ $(squeue --noheader --jobs="$SLURM_JOB_ID" --format=%T) == RUNNING ]]; then
  echo "Stopped with work left: requeueing job $SLURM_JOB_ID"
  scontrol requeue "$SLURM_JOB_ID"
fi
exit "$status"
