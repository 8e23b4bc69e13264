#!/usr/bin/env bash
# Runs once, when the image is built. Otter has not added files/ yet.
set -euo pipefail

if ! python3 -c 'import ensurepip' 2>/dev/null; then
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends python3 python3-venv
fi
if ! python3 -c 'import sys; sys.exit(sys.version_info < (3, 10))'; then
  echo "This autograder needs Python 3.10 or later. Choose Ubuntu 22.04 or later as the base image." >&2
  exit 1
fi
python3 -m venv /opt/nnkit
/opt/nnkit/bin/pip install --no-cache-dir -r /autograder/source/requirements.txt
# Otherwise every container would build Matplotlib's list of fonts again.
/opt/nnkit/bin/python -c 'import matplotlib.font_manager'
