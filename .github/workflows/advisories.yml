# Looks for dependencies that have a security advisory or were yanked. It also runs weekly, because an advisory can
# appear when nothing here has changed.
name: advisories

on:
  pull_request:
    paths: [Cargo.lock, .ci/deny.toml]
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  advisories:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Install cargo-deny
        run: |
          rustup toolchain install stable --profile minimal
          cargo +stable install --locked cargo-deny --version '^0.19'
      - run: cargo +stable deny --locked check --config .ci/deny.toml advisories
