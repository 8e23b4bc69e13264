from otter.test_files import test_case

OK_FORMAT = False

name = "q3_to_theta"
points = 15

@test_case(points=None, hidden=False)
def test_to_theta_on_the_example(env):
    import numpy as np
    from nncheck import Answer
    W, b = (np.array([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]), np.array([7.0, 8.0, 9.0]))
    Answer(env, 'to_theta').expect(W, b, gives=[[7, 1, 4], [8, 2, 5], [9, 3, 6]])

@test_case(points=None, hidden=False)
def test_to_theta_on_other_shapes(env):
    import numpy as np
    from nncheck import Answer
    to_theta = Answer(env, 'to_theta')
    to_theta.expect(np.array([[0.5, -1.0], [1.5, 0.25]]), np.array([0.4, -2.1]), gives=[[0.4, 0.5, 1.5], [-2.1, -1, 0.25]])
    to_theta.expect(np.array([[2.0], [3.0], [1.5]]), np.array([-1.34]), gives=[[-1.34, 2, 3, 1.5]])

@test_case(points=0, hidden=False)
def test_to_theta_on_every_kind_of_input(env):
    import numpy as np
    from nncheck import Answer
    to_theta = Answer(env, 'to_theta')
    W, b = (np.array([[412.34567, -3.0, 2.5e-08], [-987.0, 0.0, 6.0]]), np.array([0.5, -700.25, 0.0]))
    to_theta.expect(W, b, gives=[[0.5, 412.34567, -987], [-700.25, -3, 0], [0, 2.5e-08, 6]])
    to_theta.expect(W, b, gives=[[0.5, 412.34567, -987], [-700.25, -3, 0], [0, 2.5e-08, 6]])
    to_theta.expect(W[:1], b, gives=[[0.5, 412.34567], [-700.25, -3], [0, 2.5e-08]])
    to_theta.expect(W[:1, :1], b[:1], gives=[[0.5, 412.34567]])
    to_theta.expect(W.round(), b, gives=[[0.5, 412, -987], [-700.25, -3, 0], [0, 0, 6]])
    to_theta.expect(W, b.round(), gives=[[0, 412.34567, -987], [-700, -3, 0], [0, 2.5e-08, 6]])
    to_theta.expect(np.vstack([W, b]), 0 * b, gives=[[0, 412.34567, -987, 0.5], [0, -3, 0, -700.25], [0, 2.5e-08, 6, 0]])
    to_theta.expect(np.tile([[0.5], [2.0]], (6, 12)), np.full(12, -1.5), gives=[[-1.5] + [0.5, 2] * 6] * 12)

