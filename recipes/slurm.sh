#!/bin/sh
set -eu
export SHARDS="${SHARDS:-32}" PLAY_SECONDS="${PLAY_SECONDS:-3300}"

# Slurm doesn't requeue a task at its time limit, so each stops five minutes early and requeues itself.
job=$(sbatch --parsable --array="1-$SHARDS" --cpus-per-task="${CPUS:-8}" --export=ALL \
  --time=$((PLAY_SECONDS / 60 + 5)) --requeue --open-mode=append <<'TASK'
#!/bin/sh
i=$SLURM_ARRAY_TASK_ID
timeout "$PLAY_SECONDS" evenhand run study.toml --shard "$i/$SHARDS" --threads "$SLURM_CPUS_PER_TASK" \
  --resume --out "shards/$i"
status=$?
if [ $status = 124 ]; then scontrol requeue "${SLURM_ARRAY_JOB_ID}_$i"; fi
exit $status
TASK
)

# --parsable may print `id;cluster`. If a task fails, the merge is cancelled and doesn't wait for ever.
sbatch --dependency="afterok:${job%%;*}" --kill-on-invalid-dep=yes \
  --wrap 'evenhand merge shards/* --out results/study'
