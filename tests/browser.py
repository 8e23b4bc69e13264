"""Driving Chromium, and real JupyterLab inside it, with the keyboard as a student would."""

import contextlib
import json
import os
import secrets
import shutil
import socket
import subprocess
import sysconfig
import time
import venv

import pytest
from playwright.sync_api import expect, sync_playwright

from helpers import BIN, write

CHROMIUM = os.environ.get("NNKIT_TEST_CHROMIUM") or shutil.which("chromium")
needs_chromium = pytest.mark.skipif(not CHROMIUM, reason="needs `chromium`, or NNKIT_TEST_CHROMIUM")
expect.set_options(timeout=90_000)


@contextlib.contextmanager
def open_page(width=1200, height=900):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=CHROMIUM, args=["--disable-background-networking"]
        )
        try:
            yield browser.new_page(viewport={"width": width, "height": height})
        finally:
            browser.close()


def python_without_the_kit(folder):
    """A venv that borrows this one's libraries. The kit is an editable install, so it stays behind."""
    venv.create(folder, symlinks=os.name != "nt")
    write(next(folder.rglob("site-packages")) / "borrowed.pth", sysconfig.get_path("purelib"))
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    assert subprocess.run(
        [python, "-I", "-c", "import nnref"], capture_output=True, check=False
    ).returncode
    return python


def kernel_settings(folder, python):
    spec = {
        "argv": [str(python), "-m", "ipykernel_launcher", "-f", "{connection_file}"],
        "display_name": "Python 3",
        "language": "python",
    }
    write(folder / "kernels/python3/kernel.json", spec)
    return {"JUPYTER_PATH": str(folder), "IPYTHONDIR": str(folder / "ipython")}


@contextlib.contextmanager
def jupyterlab(notebook, home, python, app="lab"):
    """`app` is "lab", or "notebook" for Notebook 7."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    token = secrets.token_hex()
    every_cell = {"windowingMode": "none", "codeCellConfig": {"autoClosingBrackets": False}}
    write(
        home / "settings/@jupyterlab/notebook-extension/tracker.jupyterlab-settings",
        json.dumps(every_cell),
    )
    write(
        home / "settings/@jupyterlab/apputils-extension/notification.jupyterlab-settings",
        '{"fetchNews": "false", "checkForUpdates": false}',
    )
    folders = {
        "JUPYTERLAB_SETTINGS_DIR": "settings",
        "JUPYTERLAB_WORKSPACES_DIR": "spaces",
        "JUPYTER_RUNTIME_DIR": "run",
    }
    server = subprocess.Popen(
        [
            BIN / f"jupyter-{app}",
            "--no-browser",
            "--allow-root",
            "--ip=127.0.0.1",
            f"--port={port}",
            f"--IdentityProvider.token={token}",
            "--LabApp.extension_manager=readonly",
        ],
        cwd=notebook.parent,
        env=os.environ
        | kernel_settings(home, python)
        | {key: str(home / name) for key, name in folders.items()},
        stderr=subprocess.DEVNULL,
    )
    try:
        while server.poll() is None:
            with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                break
            time.sleep(0.2)
        with open_page() as page:
            place = "lab/tree" if app == "lab" else "notebooks"
            page.goto(f"http://127.0.0.1:{port}/{place}/{notebook.name}?token={token}")
            lab = Lab(page)
            lab.await_kernel()
            yield lab
    finally:
        server.terminate()
        server.wait()


class Lab:
    def __init__(self, page):
        self.page = page

    def await_kernel(self):
        """A notebook also shows as idle before it has a kernel, and then ignores Run All."""
        expect(self.page.locator(".jp-Toolbar-kernelName:visible")).to_contain_text("Python")
        idle = '.jp-Notebook-ExecutionIndicator[data-status="idle"]:visible'
        expect(self.page.locator(idle)).to_be_visible()

    def cell(self, text):
        return self.page.locator(
            ".jp-CodeCell:visible", has=self.page.locator(".cm-content", has_text=text)
        ).first

    def run(self, text, typing=None):
        """Run the cell that holds `text`, after typing over it if asked. Returns its output."""
        cell = self.cell(text)
        cell.locator(".jp-InputPrompt").click()
        if typing:
            self.page.keyboard.press("Enter")
            self.page.keyboard.press("ControlOrMeta+a")
            self.page.keyboard.insert_text(typing)
            cell = self.cell(typing.splitlines()[0])
        prompt = cell.locator(".jp-InputPrompt")
        earlier = prompt.inner_text()
        self.page.keyboard.press("Control+Enter")
        expect(prompt).not_to_have_text(earlier)
        expect(prompt).not_to_contain_text("*")
        return cell.locator(".jp-OutputArea")

    def run_all(self, meanwhile=lambda: None):
        self.page.get_by_role("menuitem", name="Run", exact=True).click()
        self.page.locator('.lm-Menu [data-command="runmenu:run-all"]').click()
        meanwhile()
        output = self.cell("hand_in(grader)").locator(".jp-OutputArea")
        expect(output).to_contain_text("Upload")
        expect(self.page.locator(".jp-InputPrompt", has_text="*")).to_have_count(0)
        return output

    def open(self, name):
        self.page.locator(".jp-DirListing-item", has_text=name).dblclick()
        expect(self.page.get_by_role("tab", name=name, selected=True)).to_be_visible()
        self.await_kernel()

    def rename(self, name):
        self.page.get_by_role("menuitem", name="File", exact=True).click()
        self.page.locator('.lm-Menu [data-command="docmanager:rename"]').click()
        self.page.locator(".jp-Dialog input").fill(name)
        self.page.keyboard.press("Enter")
        expect(self.page.locator(".jp-Dialog")).to_have_count(0)
