rule judge:
    """The verdict on each claim about the tables."""
    input:
        ancient(course.needs),
    output:
        f"{ARTIFACT}/judge.sha256",
    log:
        "results/logs/{sheet}/{experiment}/judge-{fingerprint}.log",
    localrule: True
    resources:
        mem_mb=course.memory,
        runtime=course.minutes,
    run:
        course.run(output)


rule plot:
    """An experiment's figures, as SVG and PDF."""
    input:
        ancient(course.needs),
    output:
        f"{ARTIFACT}/plot.sha256",
    log:
        "results/logs/{sheet}/{experiment}/plot-{fingerprint}.log",
    localrule: True
    resources:
        mem_mb=course.memory,
        runtime=course.minutes,
    run:
        course.run(output)
