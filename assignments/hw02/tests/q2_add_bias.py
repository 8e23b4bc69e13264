from otter.test_files import test_case

OK_FORMAT = False

name = "q2_add_bias"
points = 10

@test_case(points=None, hidden=False)
def test_add_bias_on_the_example(env):
    import numpy as np
    from nncheck import Answer
    Answer(env, 'add_bias').expect(np.array([0.8, 0.5]), gives=[1, 0.8, 0.5])

@test_case(points=None, hidden=False)
def test_add_bias_on_other_lengths(env):
    import numpy as np
    from nncheck import Answer
    add_bias = Answer(env, 'add_bias')
    add_bias.expect(np.array([-2.5, 0.0, 7.25, 3.0]), gives=[1, -2.5, 0, 7.25, 3])
    add_bias.expect(np.array([0.4]), gives=[1, 0.4])
    add_bias.expect(np.array([1.0, 0.0, 0.5]), gives=[1, 1, 0, 0.5])

@test_case(points=0, hidden=False)
def test_add_bias_on_every_kind_of_input(env):
    import numpy as np
    from nncheck import Answer
    add_bias = Answer(env, 'add_bias')
    add_bias.expect(np.ones(2), gives=[1, 1, 1])
    add_bias.expect(np.ones(2), gives=[1, 1, 1])
    add_bias.expect(np.ones(1), gives=[1, 1])
    add_bias.expect(np.zeros(3), gives=[1, 0, 0, 0])
    add_bias.expect(np.array([0.0, 1.0]), gives=[1, 0, 1])
    add_bias.expect(np.array([-1000.0, 2.5e-08, 998.375, 0.98765432, 2.5e-08]), gives=[1, -1000, 2.5e-08, 998.375, 0.98765432, 2.5e-08])
    add_bias.expect(np.tile([0.3, -0.7], 65), gives=[1] + [0.3, -0.7] * 65)

