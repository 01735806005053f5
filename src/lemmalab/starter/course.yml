# Checks the course on each push. From the default branch, it also publishes to GitHub Pages the
# sheets under `publish` in config/config.yaml, and nothing while there are none.
#
# Keep the repository private: its write-ups hold every solution.
# To publish, choose "GitHub Actions" as the source under Settings, Pages.
name: Course

on:
  push:
  workflow_dispatch:

env:
  # Where pip gets lemmalab, which is not on PyPI: git+https://HOST/OWNER/lemmalab@COMMIT,
  # or a wheel in this repository, as vendor/NAME.whl.
  LEMMALAB_SOURCE: ""

permissions:
  contents: read

# An older run must not finish last, and put back a sheet that was taken off the list.
concurrency:
  group: course-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-latest
    env:
      IS_PRIVATE: ${{ github.event.repository.private }}
    outputs:
      has_site: ${{ steps.upload.outcome == 'success' }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install lemmalab
        run: |
          # Without a slash pip would take it for a name, and look for that on PyPI.
          if [[ "$LEMMALAB_SOURCE" != */* ]]; then
            echo "::error::Set LEMMALAB_SOURCE in .github/workflows/course.yml to an address or a path."
            exit 1
          fi
          python -m pip install --quiet "$LEMMALAB_SOURCE"
          if [ -f requirements.txt ]; then
            python -m pip install --quiet --requirement requirements.txt
          fi
      - name: Install TeX
        id: tex
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq --no-install-recommends texlive-latex-recommended lmodern \
            texlive-pictures poppler-utils librsvg2-bin
      # Verdicts and errors quote solutions, and anyone may read a public repository's logs.
      - name: Check every sheet
        run: |
          if [ "$IS_PRIVATE" != true ]; then
            echo "::warning::This repository is public, and so is every solution in it. The log is left out: run lemmalab yourself to see it."
            exec >/dev/null 2>&1
          fi
          lemmalab run
      # It checks what it exports, so a fault in a later week's draft does not hold it up.
      - name: Export the listed sheets
        id: export
        if: >-
          !cancelled() && steps.tex.outcome == 'success' &&
          github.ref == format('refs/heads/{0}', github.event.repository.default_branch)
        run: |
          if [ "$IS_PRIVATE" != true ]; then
            exec >/dev/null 2>&1
          fi
          lemmalab export "$RUNNER_TEMP/site" --listed
          if [ -f "$RUNNER_TEMP/site/index.html" ]; then
            echo "site=$RUNNER_TEMP/site" >>"$GITHUB_OUTPUT"
          fi
      # Only the export leaves this job. Never upload or cache results/ or .snakemake/.
      - uses: actions/upload-pages-artifact@v4
        id: upload
        if: ${{ !cancelled() && steps.export.outputs.site }}
        with:
          path: ${{ steps.export.outputs.site }}

  publish:
    needs: check
    if: ${{ !cancelled() && needs.check.outputs.has_site == 'true' }}
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/deploy-pages@v4
        id: deploy
