from otter.test_files import test_case

OK_FORMAT = False

name = "q5_softmax"
points = 25

@test_case(points=None, hidden=False)
def test_softmax_on_small_numbers(env):
    import numpy as np
    from nncheck import Answer
    softmax = Answer(env, 'softmax')
    softmax.expect(np.array([[1.0, 2.0, 3.0]]), gives=[[0.090030573, 0.24472847, 0.66524096]])
    softmax.expect(np.array([[1.0, 2.0, 3.0], [0.5, -1.0, 0.5]]), gives=[[0.090030573, 0.24472847, 0.66524096], [0.44981622, 0.10036756, 0.44981622]])
    softmax.expect(np.array([[2.0, -1.0], [0.25, 4.0]]), gives=[[0.95257413, 0.047425873], [0.02297737, 0.97702263]])

@test_case(points=None, hidden=False)
def test_softmax_on_large_numbers(env):
    import numpy as np
    from nncheck import Answer
    softmax = Answer(env, 'softmax')
    softmax.expect(np.array([[998.0, 999.0, 1000.0]]), gives=[[0.090030573, 0.24472847, 0.66524096]])
    softmax.expect(np.array([[900.0, 901.0, 899.0], [-900.0, -902.0, -901.0]]), gives=[[0.24472847, 0.66524096, 0.090030573], [0.66524096, 0.090030573, 0.24472847]])
    softmax.expect(np.array([[1000.0, -1000.0, -990.0, 999.0, -995.0]]), gives=[[0.73105858, 0, 0, 0.26894142, 0]])
    softmax.expect(np.array([[-1000.0, -998.0]]), gives=[[0.11920292, 0.88079708]])
    softmax.expect(np.array([[400.0, 399.0, -600.0]]), gives=[[0.73105858, 0.26894142, 0]])

@test_case(points=0, hidden=False)
def test_softmax_on_every_kind_of_input(env):
    import numpy as np
    from nncheck import Answer
    softmax = Answer(env, 'softmax')
    softmax.expect(np.array([[4.0], [-7.0]]), gives=[[1], [1]])
    softmax.expect(np.array([[0.0, 0.0, 0.0], [6.0, 6.0, -10.0], [-1000.0, -1000.0, -1000.0]]), gives=[[0.33333333, 0.33333333, 0.33333333], [0.49999997, 0.49999997, 5.6267584e-08], [0.33333333, 0.33333333, 0.33333333]])
    softmax.expect(np.array([[0.0, 0.0, 0.0], [6.0, 6.0, -10.0], [-1000.0, -1000.0, -1000.0]]), gives=[[0.33333333, 0.33333333, 0.33333333], [0.49999997, 0.49999997, 5.6267584e-08], [0.33333333, 0.33333333, 0.33333333]])
    softmax.expect(np.array([[61.0, 58.0], [-29.0, -32.5], [0.5, 3.0]]), gives=[[0.95257413, 0.047425873], [0.97068777, 0.029312231], [0.07585818, 0.92414182]])
    softmax.expect(np.array([[-1000.0, 1000.0, -1000.0, -1000.0], [1000.0, 1000.0, -1000.0, 0.0]]), gives=[[0, 1, 0, 0], [0.5, 0.5, 0, 0]])
    softmax.expect(np.tile([[0.0, 2.0]], (35, 1)), gives=[[0.11920292, 0.88079708]] * 35)
    softmax.expect(np.tile([[0.0, 2.0]], (1, 20)), gives=[[0.005960146, 0.044039854] * 20])

