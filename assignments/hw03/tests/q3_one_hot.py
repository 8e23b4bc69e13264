from otter.test_files import test_case

OK_FORMAT = False

name = "q3_one_hot"
points = 15

@test_case(points=None, hidden=False)
def test_one_hot_on_the_example(env):
    import numpy as np
    from nncheck import Answer
    rows = [[0, 0, 1, 0], [1, 0, 0, 0], [0, 0, 1, 0]]
    Answer(env, 'one_hot').expect(np.array([2, 0, 2]), 4, gives=rows)

@test_case(points=None, hidden=False)
def test_one_hot_on_other_shapes(env):
    import numpy as np
    from nncheck import Answer
    one_hot = Answer(env, 'one_hot')
    one_hot.expect(np.array([1, 2, 0]), 3, gives=[[0, 1, 0], [0, 0, 1], [1, 0, 0]])
    one_hot.expect(np.array([3]), 5, gives=[[0, 0, 0, 1, 0]])
    one_hot.expect(np.array([1, 1, 0, 1]), 2, gives=[[0, 1], [0, 1], [1, 0], [0, 1]])

@test_case(points=0, hidden=False)
def test_one_hot_on_every_kind_of_input(env):
    import numpy as np
    from nncheck import Answer
    one_hot = Answer(env, 'one_hot')
    one_hot.expect(np.array([0]), 2, gives=[[1, 0]])
    one_hot.expect(np.array([0, 0]), 1, gives=[[1], [1]])
    one_hot.expect(np.array([0, 0]), 3, gives=[[1, 0, 0], [1, 0, 0]])
    one_hot.expect(np.array([3, 1, 3, 4]), 6, gives=[[0, 0, 0, 1, 0, 0], [0, 1, 0, 0, 0, 0], [0, 0, 0, 1, 0, 0], [0, 0, 0, 0, 1, 0]])
    one_hot.expect(np.array([3, 1, 3, 4]), 6, gives=[[0, 0, 0, 1, 0, 0], [0, 1, 0, 0, 0, 0], [0, 0, 0, 1, 0, 0], [0, 0, 0, 0, 1, 0]])
    one_hot.expect(np.array([3, 1, 2]), 4, gives=[[0, 0, 0, 1], [0, 1, 0, 0], [0, 0, 1, 0]])
    one_hot.expect(np.array([259]), 260, gives=[[0] * 259 + [1]])
    one_hot.expect(np.tile([1, 0], 65), 2, gives=[[0, 1], [1, 0]] * 65)

