from otter.test_files import test_case

OK_FORMAT = False

name = "q1_dense_batch"
points = 25

@test_case(points=None, hidden=False)
def test_dense_batch_on_small_batches(env):
    import numpy as np
    from nncheck import Answer
    dense_batch = Answer(env, 'dense_batch')
    shirts = np.array([[0.8, 0.5, 0.9, 0.2], [0.2, 0.1, 0.1, 0.9]])
    W = np.array([[-2.0, 0.0, 1.0], [-1.0, 0.0, 0.0], [0.0, 2.0, 0.0], [0.0, 0.0, 3.0]])
    b = np.array([1.25, -0.95, -2.8])
    dense_batch.expect(shirts, W, b, gives=[[0.29943286, 0.70056714, 0.19781611], [0.6791787, 0.3208213, 0.52497919]])
    dense_batch.expect(shirts[:1], W, b, gives=[[0.29943286, 0.70056714, 0.19781611]])
    A, square = (np.array([[1.0, -2.0], [0.5, 3.0]]), np.array([[0.5, -1.0], [1.5, 0.25]]))
    dense_batch.expect(A, square, b[:2], gives=[[0.22270014, 0.079438549], [0.99752738, 0.33181223]])

@test_case(points=None, hidden=False)
def test_dense_batch_has_no_loop(env):
    import numpy as np
    from nncheck import Answer
    dense_batch = Answer(env, 'dense_batch')
    A, W, b = (np.array([[1.0, -2.0], [0.5, 3.0]]), np.array([[0.5], [1.5]]), np.array([0.4]))
    dense_batch.expect(A, W, b, gives=[[0.10909682], [0.99423403]])
    small, large = (np.tile(A, (505, 1)), np.tile(A, (1010, 1)))
    dense_batch.expect_no_loop((small, W, b), (large, W, b), over='examples')

@test_case(points=0, hidden=False)
def test_dense_batch_on_every_kind_of_input(env):
    import numpy as np
    from nncheck import Answer
    dense_batch = Answer(env, 'dense_batch')
    A, b = (np.array([[1.0, -2.0], [0.0, 0.0], [0.5, 3.0]]), np.array([0.4, -0.6, -1.1]))
    W = np.array([[0.5, -1.0, 2.0], [1.5, 0.25, -0.5]])
    dense_batch.expect(A, W, b, gives=[[0.10909682, 0.10909682, 0.86989153], [0.59868766, 0.35434369, 0.24973989], [0.99423403, 0.41338242, 0.16798161]])
    dense_batch.expect(A, W, 0 * b, gives=[[0.07585818, 0.18242552, 0.95257413], [0.5, 0.5, 0.5], [0.99142251, 0.5621765, 0.37754067]])
    dense_batch.expect(A[:2], W, b, gives=[[0.10909682, 0.10909682, 0.86989153], [0.59868766, 0.35434369, 0.24973989]])
    dense_batch.expect(A[:, :1], W[:1], b, gives=[[0.7109495, 0.16798161, 0.7109495], [0.59868766, 0.35434369, 0.24973989], [0.65701046, 0.24973989, 0.47502081]])
    dense_batch.expect(A[:1, :1], W[:1, :1], b[:1], gives=[[0.7109495]])
    dense_batch.expect(A @ W, W.T @ W / 9, b, gives=[[0.45257356, 0.18989471, 0.645974], [0.59868766, 0.35434369, 0.24973989], [0.84580663, 0.37322579, 0.22042448]])
    dense_batch.expect(A[::2], W, np.array([-990.0, -15.0, 990.0]), gives=[[0, 6.8256029e-08, 1], [0, 3.927862e-07, 1]])
    dense_batch.expect(A[::2], W, np.array([-990.0, -15.0, 990.0]), gives=[[0, 6.8256029e-08, 1], [0, 3.927862e-07, 1]])
    dense_batch.expect(np.tile(A[::2], (35, 5)), np.tile(W[:, :1], (5, 1)) / 5, b[:1], gives=[[0.10909682], [0.99423403]] * 35)

