# UNTESTED: this has never been run on Windows. It builds dist\psos-windows.zip, and needs PowerShell 7.4,
# micromamba and Visual Studio Build Tools with the C++ workload.
$ErrorActionPreference = 'Stop'
$PSNativeCommandUseErrorActionPreference = $true
Set-Location "$PSScriptRoot\..\.."

$root = "$PWD\dist\windows\psos"
if (Test-Path $root) { Remove-Item -Recurse -Force $root }
New-Item -ItemType Directory $root | Out-Null

micromamba create --yes --always-copy --override-channels --channel conda-forge --prefix "$root\runtime" `
    python=3.11 pip tesseract
$env:CMAKE_ARGS = '-DGGML_NATIVE=OFF -DGGML_AVX2=ON -DLLAVA_BUILD=OFF'
& "$root\runtime\python.exe" -I -m pip install .
Copy-Item LICENSE $root

Set-Content "$root\psos.cmd" @'
@echo off
setlocal
set "PATH=%PATH%;%~dp0runtime;%~dp0runtime\Library\bin"
for %%d in ("%~dp0runtime\share\tessdata" "%~dp0runtime\Library\share\tessdata") do if exist "%%~d\eng.traineddata" set "TESSDATA_PREFIX=%%~d"
if "%~1"=="" (start "" "%~dp0runtime\pythonw.exe" -I -m psos) else ("%~dp0runtime\python.exe" -I -m psos %*)
'@

& "$root\psos.cmd" doctor
tar --create --auto-compress --file dist\psos-windows.zip -C dist\windows psos
