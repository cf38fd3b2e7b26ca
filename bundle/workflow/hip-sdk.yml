# Written by `cudaway bundle workflow`.
name: HIP SDK for Windows
description: Installs AMD's HIP SDK or takes it from the cache, and sets HIP_PATH

inputs:
  release:
    description: The release in the name of AMD's installer
    default: 25.Q3

runs:
  using: composite
  steps:
    - id: cache
      uses: actions/cache@v4
      with:
        path: C:\Program Files\AMD\ROCm
        key: hip-sdk-${{ inputs.release }}
    - if: steps.cache.outputs.cache-hit != 'true'
      shell: pwsh
      env:
        RELEASE: ${{ inputs.release }}
      run: |
        $installer = Join-Path $env:RUNNER_TEMP 'hip-sdk.exe'
        $name = "AMD-Software-PRO-Edition-$env:RELEASE-WinSvr2022-For-HIP.exe"
        Invoke-WebRequest "https://download.amd.com/developer/eula/rocm-hub/$name" -OutFile $installer
        $run = Start-Process $installer -ArgumentList '-install' -PassThru
        if (-not $run.WaitForExit(20 * 60 * 1000)) { throw 'The installer did not end in 20 minutes' }
        if ($run.ExitCode -ne 0) { throw "The installer failed with status $($run.ExitCode)" }
    - shell: pwsh
      run: |
        $compiler = Get-Item 'C:\Program Files\AMD\ROCm\*\bin\clang.exe' | Select-Object -Last 1
        if (-not $compiler) { throw 'The HIP SDK has no clang.exe' }
        Add-Content $env:GITHUB_ENV "HIP_PATH=$($compiler.Directory.Parent.FullName)"
