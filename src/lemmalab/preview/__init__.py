"""`lemmalab preview`: the report in a browser, kept current while it is written."""
