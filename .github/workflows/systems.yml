# The installer, the demo and the tests on each system, with the branded browsers of its image.
name: Systems

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  install:
    strategy:
      fail-fast: false
      matrix:
        include:
          - {system: ubuntu-latest, browser: chrome, program: google-chrome}
          - {system: ubuntu-latest, browser: edge, program: microsoft-edge}
          - system: macos-latest
            browser: chrome
            program: /Applications/Google Chrome.app/Contents/MacOS/Google Chrome
          - system: macos-latest
            browser: edge
            program: /Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge
          - system: windows-latest
            browser: chrome
            program: C:\Program Files\Google\Chrome\Application\chrome.exe
          - system: windows-latest
            browser: edge
            program: C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    env:
      BROWSER_NAME: ${{ matrix.browser }}
      OTUS_BROWSER: ${{ matrix.program }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with: {python-version: "3.13"}
      - if: runner.os != 'Windows'
        run: |
          case "$RUNNER_OS" in Linux) system=linux ;; *) system=macos ;; esac
          sh "installers/$system.sh" --browser "$BROWSER_NAME" --no-wait
          "$HOME/.local/bin/otus" demo --headless
          python -m pip install '.[dev]'
          python -m pytest -q -n 2 tests/unit
      - if: runner.os == 'Windows'
        shell: cmd
        run: |
          powershell -ExecutionPolicy Bypass -File installers\windows.ps1 --browser %BROWSER_NAME% --no-wait || exit /b 1
          call "%LOCALAPPDATA%\Microsoft\WindowsApps\otus" demo --headless || exit /b 1
          python -m pip install . pytest pytest-timeout || exit /b 1
          python -m pytest -q --confcutdir tests/windows tests/windows

  # The browser tests load the extension by a flag that branded Chrome ignores.
  suite:
    runs-on: ubuntu-latest
    container:
      image: python:3.11-bookworm
      options: --init --shm-size 1g
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with: {node-version: "22"}
      - run: git config --global --add safe.directory "$PWD"
      - run: .ci/run
      - run: .venv/bin/python scripts/check_wheels.py
