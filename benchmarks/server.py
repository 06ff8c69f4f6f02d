"""A dashboard on the loopback address, and a browser for it. The tests use these too."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
CHROMIUM_FLAGS = ["--disable-background-networking", "--disable-gpu"]


@contextmanager
def serving(workspace: Path, *data: object, host: str = "127.0.0.1") -> Iterator[str]:
    """`bundle-explorer app`, started outside the checkout."""
    with socket.create_server((host, 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "explorer", "app", *map(str, data), f"--port={port}"]
    command += [f"--host={host}"] * (host != "127.0.0.1")
    workspace.mkdir(parents=True, exist_ok=True)
    environment = os.environ | {"STREAMLIT_SERVER_HEADLESS": "true", "EXPLORER_WORKSPACE": str(workspace)}
    with subprocess.Popen(command, cwd=workspace, env=environment, stdout=subprocess.DEVNULL) as server:
        try:
            for _ in range(6000):
                with socket.socket() as knock:
                    if knock.connect_ex((host, port)) == 0 or server.poll() is not None:
                        break
                time.sleep(0.02)
            yield f"http://{host}:{port}"
        finally:
            server.kill()
