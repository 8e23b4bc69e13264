#!/usr/bin/env bash
# Runs once, when the image is built. Otter has not added files/ yet.
set -euo pipefail

if ! python3 -c 'import ensurepip' 2>/dev/null; then
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends python3 python3-venv
fi
python3 -m venv /opt/nnkit
/opt/nnkit/bin/pip install --no-cache-dir -r /autograder/source/requirements.txt
