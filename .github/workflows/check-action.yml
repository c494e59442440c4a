# Runs the composite action on this repository, by hand. It is also what lets actionlint check the action's inputs.
name: check action

on: workflow_dispatch

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/check
        with:
          threshold: "3"
