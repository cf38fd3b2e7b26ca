# Written by `cudaway bundle workflow`.
name: llama.cpp bundles

on:
  workflow_dispatch:
    inputs:
      llama:
        description: The tag, branch or commit of llama.cpp
        required: true
      cudaway:
        description: The repository of CUDAway as owner/name, if it is not this one
        required: false

permissions:
  contents: read

jobs:
  bundle:
    name: ${{ matrix.job }}
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    timeout-minutes: 360
    strategy:
      fail-fast: false
      matrix:
        include:
          # The jobs go here.
    defaults:
      run:
        shell: bash
    env:
      CCACHE_MAXSIZE: 1G
    steps:
      - name: Install the tools for Linux
        if: runner.os == 'Linux'
        env:
          PACKAGES: ${{ matrix.packages }} ca-certificates ccache git python3
        run: |
          read -ra packages <<<"$PACKAGES"
          apt=(env DEBIAN_FRONTEND=noninteractive apt-get --yes)
          if ((EUID != 0)); then apt=(sudo "${apt[@]}"); fi
          "${apt[@]}" update
          "${apt[@]}" install --no-install-recommends "${packages[@]}"
      - name: Install the tools for macOS
        if: runner.os == 'macOS'
        run: brew install ccache ninja
      - name: Install the tools for Windows
        if: runner.os == 'Windows'
        run: choco install --no-progress ccache ninja
      - uses: actions/setup-python@v5
        if: matrix.container == ''
        with:
          python-version: "3.12"

      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: ${{ inputs.cudaway || github.repository }}
          path: .cudaway
      - uses: actions/checkout@v4
        with:
          repository: ggml-org/llama.cpp
          ref: ${{ inputs.llama }}
          path: .llama
      - uses: ./.github/actions/hip-sdk
        if: matrix.job == 'windows-x64-rocm'

      - uses: actions/cache@v4
        with:
          path: .ccache
          key: llama-${{ matrix.job }}-${{ github.run_id }}
          restore-keys: llama-${{ matrix.job }}-
      - name: Build
        env:
          JOB: ${{ matrix.job }}
        run: |
          export CCACHE_DIR="$GITHUB_WORKSPACE/.ccache"
          python3 .cudaway/bundle/cudaway-bundle build "$JOB" --source .llama --output bundles
      - uses: actions/upload-artifact@v4
        with:
          name: llama-${{ matrix.job }}
          path: bundles/llama-*
          if-no-files-found: error
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: log-${{ matrix.job }}
          path: bundles/work/*/build.log
