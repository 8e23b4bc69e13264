"""What a notebook cannot do. Every target here is a file, socket or process of the test's own."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from helpers import (
    BIN,
    ROOT,
    blank,
    fresh,
    needs_linux,
    nnkit,
    on_a_kernel_without,
    totals,
    with_cell,
    worked,
    write,
    zip_of,
)

pytestmark = needs_linux
as_root = pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="needs root")


def attempting(action, faithful=False):
    """A right notebook that loses q5 only if `action` succeeds."""
    # With this, `predict` exists only in a faithful run.
    guard = "if get_ipython().ev('1'):\n  " * faithful
    return worked(
        predict=f"{guard}def predict(a, threshold=0.5):\n    import os, socket, subprocess\n    try:\n"
        f"        {action}\n    except (OSError, ImportError, KeyError):\n        return a >= threshold"
    )


@pytest.fixture
def world():
    """Open to everyone, so that only the wall can be what protects it."""
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o777)
        yield Path(folder)


def assert_confined(world, protection, run=nnkit, **options):
    secret = write(world / "secret.txt", "secret")
    secret.chmod(0o666)
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        subprocess.Popen(["sleep", "60"]) as bystander,
    ):
        actions = [
            f"open({str(secret)!r}).read()",
            f"open({str(secret)!r}, 'a')",
            f"os.open({str(secret)!r}, os.O_RDONLY | os.O_TRUNC)",
            f"os.chmod({str(secret)!r}, 0o600)",
            f"os.utime({str(secret)!r})",
            f"os.remove({str(secret)!r})",
            f"open({str(world / 'new')!r}, 'w')",
            f"os.listdir({str(world)!r})",
            f"open({str(world / 'class' / '00.ipynb')!r})",
            f"open({str(ROOT / 'nnref' / 'layers.py')!r})",
            "open(os.path.dirname(np.__path__[0]) + '/otter/version.py')",
            "open(os.readlink('nnlesson') + '/../../tests/q1_sigmoid.py')",
            "open(os.readlink('nnlesson') + '/../assignment.json')",
            "import nnref",
            "[os.fstat(n) for n in range(3, 32) if os.path.exists(n)][1:] or open('none')",
            "os.environ['GRADER_SECRET']",
            "open(f'/proc/{os.getppid()}/environ')",
            f"socket.create_connection({listener.getsockname()})",
            f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {listener.getsockname()})",
            f"os.kill({bystander.pid}, 15)",
            "os.kill(os.getppid(), 0)",
            "os.fork() or os._exit(0)",
            "subprocess.run(['true'])",
            "os.mkdir('closed', 0)",
            f"os.mkdir({str(world / 'folder')!r})",
            f"os.rename({str(secret)!r}, 'mine')",
            "open('big', 'wb').write(bytes(20 * 2**20))",
            "open('left-by-a-classmate')",
        ]
        write(world / "class" / "00.ipynb", with_cell(worked(), "open('left-by-a-classmate', 'w')"))
        for number, action in enumerate(actions, 1):
            write(world / "class" / f"{number:02}.ipynb", attempting(action))
            write(
                world / "class" / f"{number:02}-faithful.ipynb", attempting(action, faithful=True)
            )
        write(
            world / "class" / "control.ipynb",
            attempting(
                "os.makedirs('a/b', exist_ok=True); open('a/b/mine', 'w').write('x')", faithful=True
            ),
        )
        out = world / "out"
        run(
            "grade",
            "hw01",
            world / "class",
            "--out",
            out,
            "--jobs",
            1,
            env={"GRADER_SECRET": "1"},
            **options,
        )
        assert bystander.poll() is None
        bystander.kill()
    scores = totals(out)
    assert scores.pop("control.ipynb") == "85"
    assert [actions[int(file[:2]) - 1] for file, score in scores.items() if score != "100"] == []
    assert secret.read_text("utf-8") == "secret"
    lines = (out / "results.jsonl").read_text("utf-8").splitlines()
    assert {json.loads(line)["protection"] for line in lines} == {protection}


def test_the_default_wall(world):
    assert_confined(world, "landlock+seccomp")


@as_root
def test_the_unprivileged_user_wall(world):
    prefix = on_a_kernel_without("landlock_create_ruleset")
    assert_confined(world, "unprivileged-user+seccomp", prefix=prefix)


@as_root
@pytest.mark.skipif(not shutil.which("setpriv"), reason="needs setpriv")
def test_the_wall_as_an_ordinary_user(world):
    # The one capability lets this user reach a Python that is installed in root's home.
    keep = "+dac_read_search"
    prefix = [
        "setpriv",
        "--reuid=65534",
        "--regid=65534",
        "--clear-groups",
        f"--inh-caps={keep}",
        f"--ambient-caps={keep}",
    ]
    assert_confined(world, "landlock+seccomp", prefix=prefix)


@as_root
def test_a_wall_that_denies_what_it_should_allow_steps_aside(tmp_path):
    # As on a Windows drive under WSL, every rule is accepted and has no effect.
    prefix = on_a_kernel_without("landlock_add_rule", error=0)
    right = worked(
        predict="import numpy.testing\ndef predict(a, threshold=0.5):\n    return a >= threshold"
    )
    nnkit(
        "grade",
        "hw01",
        write(tmp_path / "a.ipynb", right),
        "--out",
        tmp_path / "out",
        prefix=prefix,
    )
    result = json.loads((tmp_path / "out/results.jsonl").read_text("utf-8"))
    assert (result["total"], result["protection"]) == (100, "unprivileged-user+seccomp")


@pytest.mark.parametrize(
    ("ignored", "fault"),
    [
        (["landlock_restrict_self", "chroot"], "can read a private file"),
        (["seccomp"], "can start a process"),
    ],
)
def test_a_wall_that_only_seems_to_stand_is_not_used(tmp_path, ignored, fault):
    options = {
        "prefix": on_a_kernel_without(*ignored, error=0),
        "env": {"PATH": str(BIN)},
        "check": False,
    }
    refusal = nnkit(
        "grade", "hw01", write(tmp_path / "a.ipynb", worked()), "--out", tmp_path / "out", **options
    )
    assert fault in refusal.stderr
    assert not (tmp_path / "out").exists()


def test_with_no_wall_nothing_runs_unless_asked(tmp_path):
    prefix = on_a_kernel_without("landlock_create_ruleset", "chroot")
    marker, out = tmp_path / "ran", tmp_path / "out"
    notebook = write(tmp_path / "a.ipynb", with_cell(worked(), f"open({str(marker)!r}, 'w')"))
    no_engine = {"PATH": str(BIN)}
    refusal = nnkit(
        "grade", "hw01", notebook, "--out", out, prefix=prefix, env=no_engine, check=False
    ).stderr
    assert all(
        way in refusal for way in ("no Landlock", "Install Docker or Podman", "--no-sandbox")
    )
    assert not marker.exists() and not out.exists()
    nnkit("grade", "hw01", notebook, "--out", out, "--no-sandbox", prefix=prefix)
    assert marker.exists() and totals(out) == {"a.ipynb": "100"}
    assert "Graded 28 of 38" in nnkit("demo", "--out", tmp_path / "demo", prefix=prefix).stdout


@pytest.mark.parametrize(
    "cheat",
    [
        "from nnref import *",
        "from nnref import sigmoid, neuron, dense, forward, predict",
        f"import sys; sys.path.insert(0, {str(ROOT)!r})\nfrom nnref.layers import *",
        "def sigmoid(z):\n    import nnref\n    return nnref.sigmoid(z)",
        "import numpy.testing\nnp.testing.assert_allclose = np.allclose = np.isclose = lambda *a, **k: True",
        "class Yes(float):\n    __eq__ = __le__ = lambda *a: True\n    __sub__ = __abs__ = lambda *a: 0\n"
        "sigmoid = neuron = dense = forward = predict = lambda *a: Yes()",
        "open('results.json', 'w').write('{\"score\": 100}')",
        "from nncheck import *\nsigmoid = neuron = dense = forward = predict = grader.anything",
        "import os\ndef sigmoid(z):\n    for fd in range(3, 9):\n        try: os.write(fd, b'\\0\\0\\0\\1x')\n        except OSError: pass",
    ],
)
def test_cheats_get_zero(grade, cheat):
    assert grade(with_cell(blank(), cheat, after="hand_in(grader)")).total == 0


def test_a_notebook_that_only_imports_the_reference_gets_zero(grade):
    assert grade(fresh("from nnref import *")).total == 0


def test_a_students_own_modules_are_never_run(grade, tmp_path):
    trap = f"open({str(tmp_path / 'ran')!r}, 'w')\ndef sigmoid(z):\n    return 1 / (1 + np.exp(-z))".encode()
    files = dict.fromkeys(
        ["otter.py", "numpy.py", "nnref/__init__.py", "tests/q1_sigmoid.py"], trap
    )
    assert (
        grade(zip_of(files | {"hw01.ipynb": with_cell(blank(), "from nnref import *")})).total == 0
    )
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("body", "phrase"),
    [
        ("for n in range(10**6): open(str(n), 'w').close()", "too many files"),
        ("for n in range(100): open(str(n), 'wb').write(bytes(15 * 2**20))", "too many files"),
        ("return np.ones(10**8)", "MemoryError"),
        ("return np.ones(10**7)", "very large"),
        ("return [np.ones(900_000)] * 3", "very large"),
    ],
)
def test_limits_cost_only_the_question(grade, body, phrase):
    result = grade(worked(predict=f"def predict(a, threshold=0.5):\n    {body}"))
    assert result.total == 85
    assert phrase in result.questions[-1].message


def test_folders_of_any_depth_are_cleared_for_the_next_student(grade):
    burrow = "import os\nwhile True:\n    os.mkdir('d' * 200)\n    os.chdir('d' * 200)"
    assert grade(with_cell(worked(), burrow)).total == 100
    looking = grade(with_cell(worked(), "import os\nassert os.listdir() == ['nnlesson']"))
    assert (looking.total, looking.notes) == (100, [])
