# Installs or upgrades Otus for the current user. Arguments go to `otus install`. Start it with:
#   powershell -ExecutionPolicy Bypass -File installers\windows.ps1
# It calls no .NET method, since application control may allow only cmdlets.

$installer = Join-Path $PSScriptRoot 'install.py'
$fetched = Join-Path $env:LOCALAPPDATA 'otus-python'
$byHand = 'Install Python from python.org, or with "winget install Python.Python.3.13", then run this again.'
$script:reasons = @()

function Exit-Install($message) {
    Write-Warning $message
    exit 1
}

function Get-PythonCandidate {
    Get-Command python, python3 -CommandType Application -All -ErrorAction SilentlyContinue |
        ForEach-Object { $_.Source }
    # The launcher knows those that are not on PATH. Its tags, unlike its paths, are plain ASCII.
    if (Get-Command py -CommandType Application -ErrorAction SilentlyContinue) {
        py -0 2>$null | ForEach-Object { if ($_ -match '^\s*(-V:\S+|-3\S*)') { $Matches[1] } }
    }
    Get-ChildItem -LiteralPath $fetched -Filter 'cpython-*' -ErrorAction SilentlyContinue |
        ForEach-Object { Join-Path $_.FullName 'python.exe' } |
        Where-Object { Test-Path -LiteralPath $_ }
}

# The command for the first Python that will do.
function Find-Python {
    foreach ($candidate in Get-PythonCandidate) {
        $program, $options = $candidate, @('-I', $installer)
        if ($candidate -like '-*') { $program, $options = 'py', (@($candidate) + $options) }
        $global:LASTEXITCODE = 1  # a program that cannot start leaves it as it was
        try { $said = & $program @options --check 2>&1 } catch { continue }
        if ($LASTEXITCODE -eq 0) { return @{ Program = $program; Options = $options } }
        $script:reasons += $said | ForEach-Object { "$_" } | Where-Object { $_ -like '*will not do*' }
    }
}

function Install-Python {
    $uv = 'uv'
    $scratch = Join-Path $env:TEMP "otus-uv-$PID"
    if (-not (Get-Command uv -ErrorAction SilentlyContinue)) {
        $uv = Join-Path $scratch 'uv.exe'
        $env:UV_UNMANAGED_INSTALL = $scratch
        powershell -NoProfile -ExecutionPolicy Bypass -Command 'irm https://astral.sh/uv/install.ps1 | iex'
        if (-not (Test-Path -LiteralPath $uv)) { return }
    }
    & $uv python install --no-bin --no-registry --install-dir $fetched 3.13
    Remove-Item -LiteralPath $scratch -Recurse -ErrorAction SilentlyContinue
}

$python = Find-Python
if (-not $python) {
    $script:reasons | Select-Object -Unique | Write-Warning
    Write-Warning 'Otus needs Python 3.11 or newer.'
    $integrity = Get-ItemProperty 'HKLM:\SYSTEM\CurrentControlSet\Control\CI\Policy' -ErrorAction SilentlyContinue
    if ($integrity.VerifiedAndReputablePolicyState) {
        Exit-Install "Smart App Control accepts only a signed one. $byHand"
    }
    $answer = $env:OTUS_GET_PYTHON
    if (-not $answer) {
        try { $answer = Read-Host "Download one into $fetched with uv, from astral.sh? [y/N]" }
        catch { $answer = 'no' }  # there is no terminal
    }
    if ("$answer" -notlike 'y*') { Exit-Install "$byHand Or set OTUS_GET_PYTHON=yes to have one downloaded." }
    Install-Python
    $python = Find-Python
    if (-not $python) { Exit-Install "The download failed. $byHand" }
}

$global:LASTEXITCODE = 1
$options = $python.Options
& $python.Program @options @args
exit $LASTEXITCODE
