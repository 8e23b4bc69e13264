from otter.test_files import test_case

OK_FORMAT = False

name = "q2_forward_batch"
points = 20

@test_case(points=None, hidden=False)
def test_forward_batch_on_the_shirts(env):
    import numpy as np
    from nncheck import Answer
    shirts = np.array([[0.8, 0.5, 0.9, 0.2], [0.2, 0.1, 0.1, 0.9]])
    W1 = np.array([[-2.0, 0.0, 1.0], [-1.0, 0.0, 0.0], [0.0, 2.0, 0.0], [0.0, 0.0, 3.0]])
    b1 = np.array([1.25, -0.95, -2.8])
    W2, b2 = (np.array([[4.0], [6.0], [2.0]]), np.array([-4.14]))
    Answer(env, 'forward_batch').expect(shirts, [(W1, b1), (W2, b2)], gives=[[0.83980347], [0.82514484]])

@test_case(points=None, hidden=False)
def test_forward_batch_at_other_depths(env):
    import numpy as np
    from nncheck import Answer
    forward_batch = Answer(env, 'forward_batch')
    X = np.array([[1.0, -2.0], [0.5, 3.0], [-1.5, 0.0]])
    first = (np.array([[0.5, -1.0], [1.5, 0.25]]), np.array([0.4, 2.1]))
    second = (np.array([[2.0, -1.5], [-0.5, 3.0]]), np.array([-0.3, 0.2]))
    third = (np.array([[-1.0, 2.5], [1.75, -2.0]]), np.array([0.6, -0.9]))
    forward_batch.expect(X, [first, second], gives=[[0.40019936, 0.87796766], [0.7741686, 0.80960593], [0.5100145, 0.92415131]])
    forward_batch.expect(X, [first, second, third], gives=[[0.85020936, 0.16037549], [0.77602352, 0.3580609], [0.8464793, 0.18644665]])
    forward_batch.expect(X[:1], [third], gives=[[0.019840306, 0.99631576]])
    forward_batch.expect(X[:2], [third, second, first, second], gives=[[0.73492826, 0.82170784], [0.69517448, 0.80596491]])

@test_case(points=0, hidden=False)
def test_forward_batch_on_every_kind_of_input(env):
    import numpy as np
    from nncheck import Answer
    forward_batch = Answer(env, 'forward_batch')
    X = np.array([[1.0, -0.5], [0.2, 0.9]])
    narrow = (np.array([[3.0], [-2.5]]), np.array([0.3]))
    fan = (np.array([[4.0, -3.0]]), np.array([-1.5, 1.0]))
    turn = (np.array([[-1.0, 7.0], [7.5, -1.5]]), np.array([-3.5, -2.5]))
    steep = (np.array([[990.0, -990.0], [2.0, 1.0]]), np.array([0.0, 0.5]))
    low = (np.array([[-12.0, -900.0], [3.0, 1.0]]), np.array([-4.0, 0.0]))
    wide = (np.linspace(-1, 2, 48).reshape(2, 24), np.linspace(1, -1, 24))
    back = (np.linspace(0.5, -0.6, 24).reshape(24, 1), np.array([0.2]))
    forward_batch.expect(X, [narrow, fan, narrow], gives=[[0.94031482], [0.45635969]])
    forward_batch.expect(X[:1, :1], [fan], gives=[[0.92414182, 0.11920292]])
    forward_batch.expect(X, [steep], gives=[[1, 0], [1, 0]])
    forward_batch.expect(X, [steep, low], gives=[[1.1253516e-07, 0], [1.1253516e-07, 0]])
    forward_batch.expect(X, [steep, low], gives=[[1.1253516e-07, 0], [1.1253516e-07, 0]])
    forward_batch.expect(X, [turn] * 12, gives=[[0.97995424, 0.020045764], [0.013001407, 0.98699859]])
    forward_batch.expect(X, [wide, back], gives=[[0.61339449], [0.37219992]])
    forward_batch.expect(np.tile(X, (20, 1)), [narrow], gives=[[0.98954329], [0.20587037]] * 20)

