#!/bin/sh
set -eu
# `--workdir ...` gives each job a new remote folder, so no earlier study's shards are in its way.
seq 8 | parallel --sshlogin "${MACHINES:-one,two}" --jobs 1 --retries 3 --workdir ... --cleanup \
  --transferfile study.toml --return 'shards/{}/run.json' \
  evenhand run study.toml --shard '{}/8' --quiet --out 'shards/{}'
evenhand merge shards/* --out results/study
