rule publish:
    """Put the build in results/report and results/questions, and record its version."""
    input:
        course.results,
    output:
        touch(FINISHED),
    log:
        f"{FINISHED}.log",
    localrule: True
    conda:
        course.environment
    shell:
        COMMAND


# These only say that the files come from `publish`. With `update`, Snakemake never deletes them.
rule published_file:
    """Any published file, for a rule of your own to ask for."""
    input:
        FINISHED,
    output:
        update("results/{file,(report/(?!figures/)|questions/).+|manifest\\.json}"),
    localrule: True


rule published_figure:
    input:
        FINISHED,
    output:
        report(
            update("results/report/figures/{sheet}/{name}"),
            category="Figures",
            subcategory="{sheet}",
            labels={"figure": "{name}"},
        ),
    localrule: True


rule published_verdicts:
    input:
        FINISHED,
    output:
        report(update("results/claims.csv"), category="Verdicts"),
    localrule: True
