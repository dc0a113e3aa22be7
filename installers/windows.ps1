# Installs or upgrades Otus for the current user. Arguments go to `otus install`.
$checkout = Split-Path -Parent $PSScriptRoot
$program = Join-Path $env:LOCALAPPDATA 'otus-program'
$python = Join-Path $program 'Scripts\python.exe'
$otus = Join-Path $program 'Scripts\otus.exe'

function Stop-Install($message) {
    [Console]::Error.WriteLine($message)
    exit 1
}

function Find-Python {
    foreach ($name in 'py', 'python', 'python3') {
        if (Get-Command $name -ErrorAction SilentlyContinue) {
            & $name -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>$null | Out-Null
            if ($LASTEXITCODE -eq 0) { return $name }
        }
    }
    Stop-Install 'Otus needs Python 3.11 or newer. Install it from python.org, then run this again.'
}

if (Test-Path -LiteralPath $otus) {
    # Windows cannot replace the files of a running program.
    & $otus stop | Out-Null
} else {
    & (Find-Python) -m venv --clear $program
    if ($LASTEXITCODE -ne 0) { Stop-Install "Python could not make $program." }
}
[Console]::Error.WriteLine("Installing Otus into $program")
& $python -m pip install --quiet --disable-pip-version-check $checkout
if ($LASTEXITCODE -ne 0) { Stop-Install 'pip could not install Otus. Its message is above.' }

# This folder is on every user's PATH, so PATH itself stays as it is.
$commands = Join-Path $env:LOCALAPPDATA 'Microsoft\WindowsApps'
New-Item -ItemType Directory -Force -Path $commands | Out-Null
Copy-Item -LiteralPath $otus -Destination $commands -Force

& $otus install @args
exit $LASTEXITCODE
