#!/usr/bin/env bash
# Usage: sbatch [SBATCH_OPTION...] scripts/bench.sbatch [BENCH_ARGUMENT...]
#
# Runs the benchmarks on every rank of a Slurm job. Submit it from the root of the repository, with
# Kokkos_ROOT set and MPI's module loaded, after `scripts/bench --build-only`. Ask for a task for each
# GPU that Kokkos sees. This script has not been run under Slurm.
#
#   NVIDIA, four cards                  --gpus-per-node=4
#   AMD, four MI250X of two dies each   --gpus-per-node=8 --ntasks-per-node=8 --cpus-per-task=7
#   Intel, six Max of two tiles each    --gpus-per-node=6 --ntasks-per-node=12
#
#SBATCH --job-name=kohort-bench
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --cpus-per-task=8
#SBATCH --exclusive
#SBATCH --time=02:00:00
set -euo pipefail

cd "${SLURM_SUBMIT_DIR:?Submit this script with sbatch.}"
if [[ ! -x scripts/bench ]]; then
  echo "Submit this script from the root of Kohort's repository." >&2
  exit 1
fi

# srun gives each rank its cores, and Kokkos picks its GPU by SLURM_LOCALID.
cores=${SLURM_CPUS_PER_TASK:-1}
export KOHORT_LAUNCHER="srun --kill-on-bad-exit --cpus-per-task=$cores --cpu-bind=cores"
export OMP_NUM_THREADS=$cores OMP_PROC_BIND=spread OMP_PLACES=threads
# Each tile of an Intel GPU is then a device of its own.
export ZE_FLAT_DEVICE_HIERARCHY=${ZE_FLAT_DEVICE_HIERARCHY:-FLAT}
export KOHORT_RESULTS=$PWD/build/results-$SLURM_JOB_ID

scripts/bench "$@"
scripts/report show "$KOHORT_RESULTS"
