"""The processes that run jobs, and what a job is allowed to see."""
