#!/usr/bin/env bash
# Builds a Python environment beside source/, with the versions that this zip was exported from.
set -euo pipefail
cd "$(dirname "$0")"
[ -d source ] || cd ..
chmod 700 source
version=$(cat source/python-version)

if ! "python$version" -m venv venv 2>/dev/null; then
    # The image's own Python is another version, so uv fetches the right one.
    python3 -m pip --version >/dev/null 2>&1 || { apt-get update && apt-get install -y python3-pip; }
    python3 -m pip install --quiet --target tools uv
    UV_PYTHON_INSTALL_DIR="$PWD/python" tools/bin/uv venv --clear --python "$version" venv
    venv/bin/python -m ensurepip
fi
venv/bin/python -m pip install --quiet --no-cache-dir --requirement source/requirements.txt
packages=$(venv/bin/python -c "import sysconfig; print(sysconfig.get_path('purelib'))")
cp -R source/classlib "$packages"
chmod -R a+rX "$packages/classlib"

venv/bin/python -I -m classlib.export.gradescope.hosted self-test
