from otter.test_files import test_case

OK_FORMAT = False

name = "q1_sigmoid"
points = 15

@test_case(points=None, hidden=False)
def test_sigmoid_of_numbers(env):
    from nncheck import Answer
    sigmoid = Answer(env, 'sigmoid')
    sigmoid.expect(2.0, gives=0.88079708)
    sigmoid.expect(0, gives=0.5)
    sigmoid.expect(-2, gives=0.11920292)

@test_case(points=None, hidden=False)
def test_sigmoid_of_arrays(env):
    import numpy as np
    from nncheck import Answer
    sigmoid = Answer(env, 'sigmoid')
    sigmoid.expect(np.array([-1.5, 0.25, 3.0]), gives=[0.18242552, 0.5621765, 0.95257413])
    sigmoid.expect(np.array([[-3, 0, 1], [2, 5, -1]]), gives=[[0.047425873, 0.5, 0.73105858], [0.88079708, 0.99330715, 0.26894142]])
    sigmoid.expect(np.array([[[0.5], [-0.75]]]), gives=[[[0.62245933], [0.3208213]]])
    sigmoid.expect(np.array([-1000.0, -17.0, -9.0, 12.0, 1000.0]), gives=[0, 4.1399375e-08, 0.00012339458, 0.99999386, 1])

@test_case(points=0, hidden=False)
def test_sigmoid_on_every_kind_of_input(env):
    import numpy as np
    from nncheck import Answer
    sigmoid = Answer(env, 'sigmoid')
    sigmoid.expect(1000, gives=1)
    sigmoid.expect(-1000, gives=0)
    sigmoid.expect(-800.5, gives=0)
    sigmoid.expect(750.0, gives=1)
    sigmoid.expect(-18.5, gives=9.2374496e-09)
    sigmoid.expect(2e-05, gives=0.500005)
    sigmoid.expect(np.array([0.7]), gives=[0.66818777])
    sigmoid.expect(np.array([[-2.0], [0.4]]), gives=[[0.11920292], [0.59868766]])
    sigmoid.expect(np.array([[0.3, -1.2], [2.2, 0.9]]), gives=[[0.57444252, 0.23147522], [0.90024951, 0.7109495]])
    sigmoid.expect(np.array([-1000, -745, -16, 40, 710, 1000]), gives=[0, 0, 1.1253516e-07, 1, 1, 1])
    sigmoid.expect(np.full((1, 2, 1, 2, 1), 2.0), gives=np.full((1, 2, 1, 2, 1), 0.88079708))
    sigmoid.expect(np.tile([2.0, 0.0, -2.0], 50), gives=[0.88079708, 0.5, 0.11920292] * 50)

