rule compute:
    """An experiment's deterministic tables."""
    input:
        ancient(course.needs),
    output:
        f"{ARTIFACT}/compute.sha256",
    log:
        "results/logs/{sheet}/{experiment}/compute-{fingerprint}.log",
    group:
        course.group
    resources:
        mem_mb=course.memory,
        runtime=course.minutes,
    run:
        course.run(output)


rule sample:
    """Some batches of an experiment's random trials."""
    input:
        ancient(course.needs),
    output:
        f"{ARTIFACT}/sample.sha256",
    log:
        "results/logs/{sheet}/{experiment}/sample-{fingerprint}.log",
    group:
        course.group
    resources:
        mem_mb=course.memory,
        runtime=course.minutes,
    run:
        course.run(output)


rule merge:
    """Fold all the batches into one set of tables, in their order."""
    input:
        ancient(course.needs),
    output:
        f"{ARTIFACT}/merge.sha256",
    log:
        "results/logs/{sheet}/{experiment}/merge-{fingerprint}.log",
    localrule: True
    resources:
        mem_mb=course.memory,
        runtime=course.minutes,
    run:
        course.run(output)
