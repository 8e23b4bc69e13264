import time

import pytest

from nncheck.values.time_limit import OutOfTime, in_one_piece, within


def test_time_runs_out_only_between_steps_that_must_stay_whole():
    begun, ended = [], []

    def converse():
        while True:
            with in_one_piece:
                begun.append(until := time.process_time() + 0.2)
                while time.process_time() < until:
                    pass
                ended.append(until)

    with pytest.raises(OutOfTime):
        within(0.05, converse)
    assert begun == ended != []
