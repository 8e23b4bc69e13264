"""Showing what will change in the LMS, and then writing it."""

import io
import tempfile
from pathlib import Path

from flask import Blueprint, abort, render_template, request, send_file, url_for
from werkzeug import Response

from nnkit.classroom.attempts import digest
from nnkit.classroom.credit import Credits
from nnkit.classroom.grading import add_export, read_export
from nnkit.classroom.outcome import Outcome, conclude
from nnkit.classroom.output_folder import FEEDBACK_ZIP, GRADEBOOK, REPORT
from nnkit.model.errors import KitError
from nnkit.reports.publish import publish
from nnkit.reports.terminal import upload_steps
from nnkit.review.desk import Published, desk, go_to

pages = Blueprint("publishing", __name__)


def _version(outcome: Outcome) -> str:
    cells = outcome.difference.cells if outcome.difference else []
    return digest([(each.student.id, each.ours) for each in cells if each.verdict == "send"])


@pages.get("/publish")
def preview() -> str:
    outcome = desk().outcome
    withheld = [each for each in outcome.grades if each.students and each.result.total is None]
    return render_template(
        "publish.html", outcome=outcome, withheld=withheld, version=_version(outcome)
    )


@pages.post("/export")
def take_export() -> Response:
    given = request.files["export"]
    if not given.filename:
        raise KitError("Choose the export's file.")
    with tempfile.TemporaryDirectory(prefix="nnkit-") as temporary, desk().open_folder() as folder:
        given.save(path := Path(temporary, "export.csv"))
        try:
            add_export(
                folder.record, read_export(path, folder.record, request.form.get("column") or None)
            )
        except KitError as error:
            raise KitError(
                str(error)
                .replace(str(path), given.filename)
                .replace("--column", "the box for a column")
            ) from error
        Credits(folder.record, folder.decisions()).require_own_gradebook()
        folder.save_record()
    return desk().done(
        [], "The upload is now the difference from that export.", url_for("publishing.preview")
    )


@pages.post("/publish")
def write() -> Response:
    notices: list[str] = []
    with desk().open_folder() as folder:
        outcome = conclude(
            folder.record,
            folder.decisions(),
            folder.earlier,
            all_feedback="everyone" in request.form,
        )
        if _version(outcome) != request.form["version"]:
            raise KitError(
                "Grades have changed since this page was shown. Reload it, and look again."
            )
        if (
            outcome.difference
            and folder.record.has_prepared_an_upload
            and "nothing_uploaded" not in request.form
        ):
            raise KitError("An upload has been made from this export meanwhile. Reload the page.")
        uploads = publish(outcome, folder, notices, with_upload=True)
    heading, *steps = [*upload_steps(outcome, uploads, desk().folder)] or [
        "With no gradebook, there is no upload."
    ]
    desk().published = Published(
        heading, [each.strip().partition(" ")[2] for each in steps], uploads, notices
    )
    return go_to(url_for("publishing.published"))


@pages.get("/published")
def published() -> str | Response:
    if not desk().published:
        return go_to(url_for("publishing.preview"))
    return render_template(
        "published.html", published=desk().published, report=desk().folder.resolve() / REPORT
    )


@pages.get("/upload/<name>")
def upload(name: str) -> Response:
    path = desk().folder.resolve() / "upload" / name
    if f"upload/{name}" not in (GRADEBOOK, FEEDBACK_ZIP) or not path.exists():
        abort(404)
    return send_file(io.BytesIO(path.read_bytes()), as_attachment=True, download_name=name)
