"""Workers come and go without disturbing the caller or the other submissions."""

import contextlib
import os
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from helpers import WRONG_DENSE, worked, write
from nnkit.engine.pool import Pool
from nnkit.reading.files import SubmittedFile


def submission(folder, name, notebook):
    return [SubmittedFile(name, write(folder / name, notebook))]


@pytest.mark.parametrize(("deaths", "total"), [(1, 85), (2, None)])
def test_a_workers_death_costs_only_a_submission_that_brings_it_about_again(
    pools, tmp_path, deaths, total
):
    endless = worked(
        predict="def predict(a, threshold=0.5):\n    open('running', 'w')\n    while True: pass"
    )
    notebooks = [worked(), endless, *[worked(dense=WRONG_DENSE)] * 30]
    submissions = [submission(tmp_path, f"{n}.ipynb", each) for n, each in enumerate(notebooks)]

    def kill_in_the_endless_answer(worker):
        while worker.is_running():
            time.sleep(0.01)
            # Where there is no fork, processes come and go meanwhile.
            with contextlib.suppress(psutil.Error):
                if any(os.path.exists(f"{each.cwd()}/running") for each in worker.children()):
                    worker.kill()

    class Doomed(Pool):
        def _new_worker(self):
            worker = super()._new_worker()
            if len(self._workers) <= deaths:
                process = psutil.Process(worker.submit(os.getpid).result())
                threading.Thread(
                    target=kill_in_the_endless_answer, args=[process], daemon=True
                ).start()
            return worker

    steps = []
    with Doomed(pools("hw01").bundle, "off") as pool:
        results = pool.grade_all(submissions, lambda: steps.append(1))
    assert [result.total for result in results] == [100, total, *[70] * 30]
    assert [review.kind for review in results[1].reviews] == ["grader_fault"] * (total is None)
    assert len(steps) == len(notebooks)


def test_the_caller_keeps_its_folder_and_modules_and_may_be_any_thread(pools, tmp_path):
    import nnref

    def state():
        return os.getcwd(), list(sys.path), sys.modules["nnref"]

    def grade():
        with Pool(pools("hw01").bundle, "if available") as pool:
            return pool.grade(submission(tmp_path, "a.ipynb", worked()))

    before = state()
    with ThreadPoolExecutor() as threads:
        grading = threads.submit(grade)
        while not grading.done():
            assert state() == before
            time.sleep(0.001)
    assert grading.result().total == 100 and sys.modules["nnref"] is nnref
