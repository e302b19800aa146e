#!/bin/sh
# Installs aes-offline for this user. With --remove, takes it away again.
here=$(cd "$(dirname "$0")" && pwd)
for python in "$here/python/bin/python3" pythonVERSION python3; do
    command -v "$python" >/dev/null && exec "$python" -I -B "$here/install.py" "$@"
done
echo "This bundle needs Python VERSION, and no Python was found. Install it, or ask for a bundle that includes it." >&2
exit 1
