"""A small course with a written question, and a class's folder open in `nnkit review`."""

import contextlib
import subprocess

from bs4 import BeautifulSoup

from helpers import invocation, nnkit, read_csv, write
from lesson_samples import WRITTEN, relu_master
from nnkit.authoring.mock_student import fill
from nnkit.review.app import make_app
from nnkit.review.desk import Desk
from nnkit.review.guard import Guard

STUB = "_Type your answer here, replacing this text._"
RIGHT = "def relu(z):\n    return z.clip(0)"
WRONG = "def relu(z):\n    return abs(z)"


class Term:
    def __init__(self, course, folder):
        self.course, self.folder, self.out = course, folder, folder / "graded"
        self.export()

    def export(self, size=4, **cells):
        rows = [f"Pupil{n},{1000 + n},A,{cells.get(f'n{n}', '')}" for n in range(1, size + 1)]
        return write(
            self.folder / "export.csv",
            "\n".join(["Student,ID,Section,relu (1)", "Points Possible,,,15", *rows]),
        )

    def notebook(self, text=STUB, code=RIGHT):
        notebook = fill((self.course / "assignments/relu/relu.ipynb").read_bytes(), {})
        for cell in notebook["cells"]:
            source = "".join(cell["source"])
            cell["source"] = (
                text if source == STUB else code if source.startswith("def relu") else source
            )
        return notebook

    def hand_in(self, number, content, serial=None, name="relu.ipynb"):
        content = self.notebook(content) if isinstance(content, str) else content
        write(
            self.folder / f"class/pupil{number}_{1000 + number}_{serial or 9000 + number}_{name}",
            content,
        )

    def grade(self, *options):
        return nnkit(
            "grade",
            "relu",
            "class",
            "--gradebook",
            "export.csv",
            "--course",
            self.course,
            *options,
            cwd=self.folder,
        ).stdout

    def uploaded(self):
        return {
            int(row["ID"]) - 1000: row["relu (1)"]
            for row in read_csv(self.out / "upload/gradebook.csv")
        }


def make_course(folder, *edits):
    write(folder / "solutions/relu/relu.ipynb", relu_master(WRITTEN, *edits))
    nnkit("build", cwd=folder)
    return folder


class Marker:
    """Someone at the app, without a browser: each page's forms are sent as they stand."""

    def __init__(self, out, name="ann"):
        self.guard = Guard(8000)
        self.client = make_app(Desk(out, name), self.guard).test_client()
        self.get(f"/?token={self.guard.token}")

    def get(self, place):
        return self._read(self.client.get(place, follow_redirects=True))

    def send(self, page, form="main form", **fields):
        found = page.select_one(form)
        data = {}
        for each in found.select("input[name][type=hidden], input[name][checked]"):
            data.setdefault(each["name"], []).append(each.get("value", ""))
        place = found.get("action") or page.place
        return self._read(
            self.client.post(
                place,
                data=data | fields,
                headers={"Origin": "http://localhost"},
                follow_redirects=True,
            )
        )

    def first_to_mark(self):
        return self.get(self.get("/marking").select_one("main [data-key='1']")["href"])

    def mark(self, page, *numbers, **fields):
        items = [each["value"] for each in page.select("#mark [name=item]")]
        return self.send(page, "#mark", item=[items[n - 1] for n in numbers], **fields)

    def case(self, kind):
        [card] = [each for each in self.get("/").select(".card") if kind in each.h2.text]
        return self.get(card.a["href"])

    def publish(self):
        return self.send(self.get("/publish"), "form:has([name=version])", nothing_uploaded="")

    def _read(self, response):
        page = BeautifulSoup(response.text, "html.parser")
        page.place, page.status = response.request.full_path, response.status_code
        assert page.status != 500
        return page


@contextlib.contextmanager
def serving(out, *options):
    with subprocess.Popen(
        [*invocation("nnkit"), "review", out, "--no-browser", *options],
        stdout=subprocess.PIPE,
        text=True,
    ) as server:
        try:
            server.stdout.readline()
            yield server, server.stdout.readline().strip()
        finally:
            server.kill()
