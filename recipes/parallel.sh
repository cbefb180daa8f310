#!/bin/sh
set -eu
parallel evenhand run study.toml --shard '{}/4' --threads 1 --resume --quiet --out 'shards/{}' ::: 1 2 3 4
evenhand merge shards/* --out results/study
