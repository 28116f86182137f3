name: Test and build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    # The whole suite needs Debian's Chromium, proxies and searx.
    runs-on: ubuntu-latest
    container:
      image: python:${{ matrix.python }}-bookworm
      options: --init
    timeout-minutes: 30
    strategy:
      matrix:
        python: ["3.11", "3.13"]
    steps:
      - uses: actions/checkout@v4
      - run: bash .ci/run

  windows-browsers:
    runs-on: windows-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        browser:
          - C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe
          - C:\Program Files\Google\Chrome\Application\chrome.exe
    env:
      DSH_CHROME: ${{ matrix.browser }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: python -m pip install -e ".[dev]"
      - run: >-
          python -m pytest -q -rs --ignore tests/browser/test_real_widgets.py
          tests/browser tests/network tests/pages tests/reports tests/e2e/test_self_check.py

  build:
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest, ubuntu-22.04]
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y libegl1 libxcb-cursor0 libxcb-icccm4 libxcb-image0 \
            libxcb-keysyms1 libxcb-render-util0 libxcb-shape0 libxkbcommon-x11-0
      - if: runner.os == 'Windows'
        run: choco install nsis --no-progress
      - run: python -m pip install -e ".[dev,build]"
      - run: python -m pytest -q -m portable
      - run: python packaging/build.py
      - run: dist/websift-tray/websift-tray digest README.md -q "proxy"
      - uses: actions/upload-artifact@v4
        with:
          name: websift-tray-${{ runner.os }}
          path: |
            dist/*.exe
            dist/*.tar.gz
            dist/SHA256SUMS.txt
