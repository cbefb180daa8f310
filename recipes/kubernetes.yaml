apiVersion: batch/v1
kind: Job
metadata: { name: study }
spec:
  completionMode: Indexed
  completions: 32
  parallelism: 8
  # Each shard has its own retries, and an eviction uses none of them.
  backoffLimitPerIndex: 3
  podFailurePolicy:
    rules: [{ action: Ignore, onPodConditions: [{ type: DisruptionTarget, status: "True" }] }]
  # A new pod waits until the old one has ended, and so has let go of the shard's lock.
  podReplacementPolicy: Failed
  template:
    spec:
      restartPolicy: Never
      volumes: [{ name: studies, persistentVolumeClaim: { claimName: studies } }]
      containers:
        - name: evenhand
          image: YOUR-IMAGE
          workingDir: /studies
          volumeMounts: [{ name: studies, mountPath: /studies }]
          command: [sh, -c]
          args:
            - i=`expr $JOB_COMPLETION_INDEX + 1`;
              exec evenhand run study.toml --shard $i/32 --resume --out shards/$i
