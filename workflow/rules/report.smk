rule html:
    """One edition of a sheet as a web page."""
    input:
        ancient(course.needs),
    output:
        f"{BUILD}/html.sha256",
    log:
        "results/logs/{sheet}/{edition}/html-{fingerprint}.log",
    localrule: True
    resources:
        mem_mb=course.memory,
        runtime=course.minutes,
    run:
        course.run(output)


rule latex:
    """One edition of a sheet as LaTeX."""
    input:
        ancient(course.needs),
    output:
        f"{BUILD}/latex.sha256",
    log:
        "results/logs/{sheet}/{edition}/latex-{fingerprint}.log",
    localrule: True
    resources:
        mem_mb=course.memory,
        runtime=course.minutes,
    run:
        course.run(output)


rule pdf:
    """Compile the LaTeX."""
    input:
        ancient(course.needs),
    output:
        f"{BUILD}/pdf.sha256",
    log:
        "results/logs/{sheet}/{edition}/pdf-{fingerprint}.log",
    localrule: True
    resources:
        mem_mb=course.memory,
        runtime=course.minutes,
    run:
        course.run(output)


rule publish:
    """Swap the build into results/report and results/questions, and record its version."""
    input:
        ancient(course.results),
    output:
        touch(PUBLISHED),
    log:
        "results/logs/publish.log",
    localrule: True
    run:
        course.publish()
