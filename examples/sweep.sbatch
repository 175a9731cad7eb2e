#!/usr/bin/env bash
# A sweep as a Slurm job array, one GPU a task. Submit it, and a merge that waits for it, with:
#   job=$(sbatch --parsable sweep.sbatch)
#   sbatch --dependency="afterany:$job" --wrap 'tailwave report sweep -o sweep-report'
# To finish a sweep that ran out of time, submit it again: finished shards end at once.
#SBATCH --job-name=tailwave
#SBATCH --array=1-8
#SBATCH --gpus=1
#SBATCH --cpus-per-task=4
#SBATCH --time=00:30:00
#SBATCH --requeue

# With exec, Slurm's SIGTERM reaches tailwave, which then reports what it has.
exec tailwave run sort -p n=1k:100M:x2 -p type=u32,u64 --tasks 2,4,8 \
  --shard auto --resume -o sweep
