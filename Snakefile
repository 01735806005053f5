from lemmalab.locations import WORKFLOW


include: WORKFLOW


rule all:
    default_target: True
    input:
        course.targets,
