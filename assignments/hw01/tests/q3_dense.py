from otter.test_files import test_case

OK_FORMAT = False

name = "q3_dense"
points = 30

@test_case(points=None, hidden=False)
def test_dense_on_the_shirt(env):
    import numpy as np
    from nncheck import Answer
    shirt = np.array([0.8, 0.5, 0.9, 0.2])
    W = np.array([[-2.0, 0.0, 1.0], [-1.0, 0.0, 0.0], [0.0, 2.0, 0.0], [0.0, 0.0, 3.0]])
    b = np.array([1.25, -0.95, -2.8])
    Answer(env, 'dense').expect(shirt, W, b, gives=[0.3, 0.7, 0.2], within=0.005)

@test_case(points=None, hidden=False)
def test_dense_on_other_shapes(env):
    import numpy as np
    from nncheck import Answer
    dense = Answer(env, 'dense')
    a, W = (np.array([1.0, -2.0]), np.array([[0.5, -1.0, 2.0, 0.3], [1.5, 0.25, -0.5, 0.8]]))
    b = np.array([0.4, -0.6, -1.1, 2.0])
    dense.expect(a, W, b, gives=[0.10909682, 0.10909682, 0.86989153, 0.66818777])
    dense.expect(a, W[:, :2], b[:2], gives=[0.10909682, 0.10909682])
    dense.expect(a, W[:, 3:], b[3:], gives=[0.66818777])
    dense.expect(a, 5 * W[:, :3], b[:3], gives=[5.5594823e-06, 0.00030344703, 0.99999908])

@test_case(points=0, hidden=False)
def test_dense_on_every_kind_of_input(env):
    import numpy as np
    from nncheck import Answer
    dense = Answer(env, 'dense')
    a, b = (np.array([1.0, -2.0]), np.array([0.4, -0.6, -1.1]))
    W = np.array([[0.5, -1.0, 2.0], [1.5, 0.25, -0.5]])
    dense.expect(a[:1], W[:1], b, gives=[0.7109495, 0.16798161, 0.7109495])
    dense.expect(a[:1], W[:1, :1], b[:1], gives=[0.7109495])
    dense.expect(b, np.vstack([W, b]), -b, gives=[0.17653527, 0.67040116, 0.9680156])
    dense.expect(0 * a, W, b, gives=[0.59868766, 0.35434369, 0.24973989])
    dense.expect(a, W, 0 * b, gives=[0.07585818, 0.18242552, 0.95257413])
    dense.expect(a, W, np.array([-995.0, -15.0, 995.0]), gives=[0, 6.8256029e-08, 1])
    dense.expect(a, W, np.array([-995.0, -15.0, 995.0]), gives=[0, 6.8256029e-08, 1])
    dense.expect(np.tile(a, 6), np.tile(W, (6, 11)) / 6, np.tile(b, 11), gives=[0.10909682, 0.10909682, 0.86989153] * 11)

