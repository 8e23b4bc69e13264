from otter.test_files import test_case

OK_FORMAT = False

name = "q2_slope"
points = 15

@test_case(points=None, hidden=False)
def test_numerical_gradient_on_vectors(env):
    import numpy as np
    from nncheck import Answer
    from nnlesson.curves import bowl, ripple
    numerical_gradient = Answer(env, 'numerical_gradient')
    numerical_gradient.expect(bowl, np.array([1.0, -2.0]), gives=[2, -12], within=0.001)
    w = np.array([0.3, 0.0, -1.7])
    numerical_gradient.expect(ripple, w, gives=[1.264655, 0.482327, -1.378448], within=0.001)

@test_case(points=None, hidden=False)
def test_numerical_gradient_on_matrices(env):
    import numpy as np
    from nncheck import Answer
    from nnlesson.curves import corners, ripple
    numerical_gradient = Answer(env, 'numerical_gradient')
    w = np.array([[0.5, -1.0, 2.0], [1.5, 0.25, -3.0]])
    numerical_gradient.expect(ripple, w, gives=[[1.330012, -0.584994, 2.276671], [1.707503, 0.416002, -2.861665]], within=0.001)
    numerical_gradient.expect(corners, w, gives=[[-3, 0, 0], [0, 0, 0.5]], within=0.001)
    numerical_gradient.expect(ripple, w[:, :2], gives=[[1.345924, -0.577038], [1.781975, 0.461481]], within=0.001)

@test_case(points=0, hidden=False)
def test_numerical_gradient_on_every_kind_of_input(env):
    import numpy as np
    from nncheck import Answer
    from nnlesson.curves import bowl, corners, ripple
    numerical_gradient = Answer(env, 'numerical_gradient')
    w = np.array([[0.1], [-0.7], [1.3]])
    numerical_gradient.expect(ripple, w, gives=[[1.083241], [-0.208379], [1.627747]], within=0.001)
    numerical_gradient.expect(ripple, w, gives=[[1.083241], [-0.208379], [1.627747]], within=0.001)
    numerical_gradient.expect(ripple, w.T, gives=[[1.083241, -0.208379, 1.627747]], within=0.001)
    numerical_gradient.expect(ripple, w[1], gives=[0.064842], within=0.001)
    numerical_gradient.expect(corners, w[2:], gives=[[2.6]], within=0.001)
    numerical_gradient.expect(bowl, np.array([40.1, -30.3]), gives=[80.2, -181.8], within=0.001)
    numerical_gradient.expect(bowl, np.ones(2), gives=[2, 6], within=0.001)
    numerical_gradient.expect(bowl, np.zeros(2), gives=[0, 0], within=0.001)
    numerical_gradient.expect(np.sum, np.zeros((5, 4)), gives=np.ones((5, 4)), within=0.001)

