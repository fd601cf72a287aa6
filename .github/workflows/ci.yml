name: CI

on:
  push:
    branches: [main]
  pull_request:
  # A release runs all of this first, and publishes what the pack job has made.
  workflow_call:

permissions:
  contents: read

env:
  NO_COLOR: "1"
  HIVE_MIND_REQUIRE_PYTHON: "1"

defaults:
  run:
    shell: bash

jobs:
  lint:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/build
      - run: npm run lint
      - run: npm run typecheck
      - uses: mamba-org/setup-micromamba@v2
      - name: Check the workflows
        run: |
          micromamba create --quiet --yes --prefix "$RUNNER_TEMP/actionlint" --channel conda-forge actionlint
          "$RUNNER_TEMP/actionlint/bin/actionlint"

  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        node: ["20"]
        suite: [test, "test:installs", "test:conformance"]
        include:
          - { os: ubuntu-latest, node: "24", suite: test }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/build
        with:
          node: ${{ matrix.node }}
      - run: npm run ${{ matrix.suite }}

  with-debian-package:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { suite: "test:web", package: chromium tmux }
          - { suite: "test:terminals", package: tmux }
          - { suite: "test:sync", package: postgresql }
    runs-on: ubuntu-latest
    # Ubuntu's Chromium is a snap, which cannot read a test's temporary folder.
    container: node:20-bookworm
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - run: apt-get update -qq && apt-get install -y -qq ${{ matrix.package }}
      - run: npm run ${{ matrix.suite }}

  hosts:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/build
      - name: Allow the namespaces that the real hosts run in
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: sudo apt-get update -qq && sudo apt-get install -y -qq tmux
      - run: npm run test:hosts

  pack:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          # The tests clone this checkout, and npm cannot install from a shallow one.
          fetch-depth: 0
      - uses: ./.github/actions/build
      - run: npm run test:packaging
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: dist/release
          # The marketplace's manifests are in dot folders.
          include-hidden-files: true
          if-no-files-found: error
          retention-days: 7

  try-elsewhere:
    needs: pack
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, node: "24" }
          - { os: macos-latest, node: "20" }
          - { os: windows-latest, node: "20" }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: ./.github/actions/build
        with:
          node: ${{ matrix.node }}
      - uses: actions/download-artifact@v5
        with:
          name: release
          path: dist/release
      - run: npm run test:packaging -- --packed
