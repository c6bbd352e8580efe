"""Start JupyterLab on loopback, and work in one of its notebooks with Chromium."""

import os
import secrets
import subprocess
import sys
import tempfile
from contextlib import contextmanager

import nbformat

from tests.support.browser import becomes_healthy, free_port

_PANEL = "jupyterapp.shell.currentWidget"


@contextmanager
def running_jupyter(folder, env):
    """Yield a function from a notebook's name to its address. The user's own settings play no part."""
    port, token = free_port(), secrets.token_hex()
    own = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    env = os.environ | env | {name: str(folder / ".jupyter" / name) for name in own}
    settings = folder / ".jupyter/JUPYTER_CONFIG_DIR/lab/user-settings/@jupyterlab/apputils-extension"
    settings.mkdir(parents=True, exist_ok=True)
    (settings / "notification.jupyterlab-settings").write_text('{"fetchNews": "false"}')
    flags = [
        "--no-browser",
        "--allow-root",
        "--expose-app-in-browser",
        "--ip=127.0.0.1",
        f"--port={port}",
        f"--IdentityProvider.token={token}",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
        "--ServerApp.jpserver_extensions=jupyter_lsp=False",
    ]
    address = f"http://127.0.0.1:{port}"
    with tempfile.TemporaryFile("w+") as log:
        command = [sys.executable, "-m", "jupyterlab", *flags]
        server = subprocess.Popen(command, cwd=folder, env=env, stdout=log, stderr=log)
        try:
            if not becomes_healthy(server, f"{address}/api"):
                log.seek(0)
                raise RuntimeError(f"JupyterLab did not start:\n{log.read()}")
            yield lambda name: f"{address}/lab/tree/{name}?token={token}&reset"
        finally:
            server.terminate()  # it then ends its kernels
            server.wait()


def write_notebook(path, *sources):
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}), path)


class Notebook:
    """One that is open in JupyterLab."""

    def __init__(self, page, address):
        self.page = page
        page.goto(address)
        self.wait_until_idle()

    def wait_until_idle(self):
        status = f"window.jupyterapp && {_PANEL}?.sessionContext?.session?.kernel?.status"
        self.page.wait_for_function(f"({status}) === 'idle'", timeout=90_000)

    def command(self, name, **arguments):
        run = "async ([name, given]) => void await jupyterapp.commands.execute(name, given)"
        self.page.evaluate(run, [name, arguments])

    def select(self, index):
        self.page.evaluate(f"{_PANEL}.content.activeCellIndex = {index}")
        self.page.evaluate(f"{_PANEL}.content.scrollToItem({index}, 'start')")

    def cell(self, index):
        self.select(index)
        return self.page.locator(f".jp-Notebook:visible .jp-Cell[data-windowed-list-index='{index}']")

    def view(self, index):
        """The document of the live view in that cell, once its picture is final."""
        view = self.cell(index).locator("iframe").element_handle(timeout=90_000).content_frame()
        wait_for_picture(view)
        return view

    def start(self, code):
        """Run code in the kernel, and do not wait for it."""
        send = f"(code) => void {_PANEL}.sessionContext.session.kernel.requestExecute({{ code }})"
        self.page.evaluate(send, code)

    def evaluate(self, expression, code=""):
        """The ``repr`` of an expression in the kernel, after any code."""
        ask = f"""async ([code, value]) => {{
            const {{ kernel }} = {_PANEL}.sessionContext.session;
            return (await kernel.requestExecute({{ code, user_expressions: {{ value }} }}).done).content;
        }}"""
        reply = self.page.evaluate(ask, [code, expression])
        assert reply["status"] == "ok", reply
        value = reply["user_expressions"]["value"]
        assert value["status"] == "ok", value
        return value["data"]["text/plain"]


def wait_for_picture(view):
    is_final = (
        "document.querySelector('.lab-charts[data-paints]') && !document.querySelector('[data-behind]')"
    )
    view.wait_for_function(is_final, timeout=90_000)
