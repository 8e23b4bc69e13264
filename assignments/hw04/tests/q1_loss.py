from otter.test_files import test_case

OK_FORMAT = False

name = "q1_loss"
points = 10

@test_case(points=None, hidden=False)
def test_cross_entropy_on_the_example(env):
    import numpy as np
    from nncheck import Answer
    cross_entropy = Answer(env, 'cross_entropy')
    A, Y = (np.array([[0.9, 0.2, 0.1], [0.6, 0.5, 0.1]]), np.array([[1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]))
    cross_entropy.expect(A, Y, gives=1.0743315, within=0.0001)

@test_case(points=None, hidden=False)
def test_cross_entropy_with_several_ones(env):
    import numpy as np
    from nncheck import Answer
    cross_entropy = Answer(env, 'cross_entropy')
    A, Y = (np.array([[0.8, 0.3], [0.35, 0.95], [0.6, 0.1]]), np.array([[1.0, 1.0], [0.0, 1.0], [0.0, 0.0]]))
    cross_entropy.expect(A, Y, gives=0.97694794, within=0.0001)
    cross_entropy.expect(A[:2], Y[:2], gives=0.95459628, within=0.0001)

@test_case(points=0, hidden=False)
def test_cross_entropy_on_every_kind_of_input(env):
    import numpy as np
    from nncheck import Answer
    cross_entropy = Answer(env, 'cross_entropy')
    A = np.array([[0.99, 0.01], [0.3, 0.75], [0.01, 0.99], [0.45, 0.5]])
    Y = np.array([[0.0, 1.0], [1.0, 1.0], [0.0, 1.0], [0.0, 0.0]])
    cross_entropy.expect(A, Y, gives=3.00327, within=0.0001)
    cross_entropy.expect(A, Y, gives=3.00327, within=0.0001)
    cross_entropy.expect(A[:, :1], Y[:, :1], gives=1.6042576, within=0.0001)
    cross_entropy.expect(A[1:2], Y[1:2], gives=1.4916549, within=0.0001)
    cross_entropy.expect(A[:1, :1], Y[:1, :1], gives=4.6051702, within=0.0001)
    cross_entropy.expect(np.tile(A, (15, 5)), np.tile(Y, (15, 5)), gives=15.01635, within=0.0001)

