# A GitHub Actions workflow that fails a pull request which makes a hotspot slower. Copy it to
# .github/workflows/. It needs a runner with a GPU, and tailwave on that runner's PATH.
#
# Register the runner with a PRIVATE repository only, and turn off "Allow forking" in its settings.
# A pull request brings its own workflow files, so no line in this one can keep a fork's code off a
# runner that a public repository can reach. For a public project, keep the runner on a private
# copy of it, and push a contributor's branch there once you have read it.
name: GPU regression gate

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  # Name your own workload here. The baseline and the new run must use the same options.
  SWEEP: sort -p n=1M,10M --tasks 4 --streams 1,4

jobs:
  baseline:
    if: github.event.repository.private && github.event_name == 'push'
    runs-on: [self-hosted, gpu]
    steps:
      - uses: actions/checkout@v4
      - run: tailwave run $SWEEP --repeat 5 --label "$GITHUB_SHA" -o baseline
      - uses: actions/cache/save@v4
        with:
          path: baseline
          key: tailwave-${{ github.sha }}

  gate:
    if: github.event.repository.private && github.event_name == 'pull_request'
    runs-on: [self-hosted, gpu]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache/restore@v4
        with:
          path: baseline
          key: tailwave-${{ github.event.pull_request.base.sha }}
          restore-keys: tailwave-
          fail-on-cache-miss: true
      - run: tailwave run $SWEEP --label "$GITHUB_SHA" -o new
      - run: tailwave compare baseline new -o gate
      - if: always() && hashFiles('gate/report.md') != ''
        run: cat gate/report.md >> "$GITHUB_STEP_SUMMARY"
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: tailwave
          path: |
            gate
            new
