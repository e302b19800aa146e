@echo off
rem Installs aes-offline for this user. With --remove, takes it away again.
setlocal
set PYTHON=
for %%P in ("python" "py -3" "py -VERSION") do %%~P -c "" >nul 2>&1 && set "PYTHON=%%~P"
if exist "%~dp0python\python.exe" set PYTHON="%~dp0python\python.exe"
if not defined PYTHON (
    echo This bundle needs 64-bit Python VERSION, and no Python was found. Install it, or ask for a bundle that includes it.
    pause
    exit /b 1
)
%PYTHON% -I -B "%~dp0install.py" %*
set STATUS=%ERRORLEVEL%
pause
exit /b %STATUS%
