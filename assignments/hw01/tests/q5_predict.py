from otter.test_files import test_case

OK_FORMAT = False

name = "q5_predict"
points = 15

@test_case(points=None, hidden=False)
def test_predict_on_the_shirt(env):
    import numpy as np
    from nncheck import Answer
    predict = Answer(env, 'predict')
    predict.expect(np.array([0.84]), gives=[1])
    predict.expect(np.array([0.3, 0.7, 0.2]), gives=[0, 1, 0])

@test_case(points=None, hidden=False)
def test_predict_at_other_thresholds(env):
    import numpy as np
    from nncheck import Answer
    predict = Answer(env, 'predict')
    a = np.array([0.0, 0.25, 0.499, 0.5, 0.55, 1.0])
    predict.expect(a, gives=[0, 0, 0, 1, 1, 1])
    predict.expect(a, 0.25, gives=[0, 1, 1, 1, 1, 1])
    predict.expect(a, 0.0, gives=[1, 1, 1, 1, 1, 1])
    predict.expect(np.array([[0.95, 0.6, 0.1], [0.84, 0.9, 0.99]]), 0.9, gives=[[1, 0, 0], [0, 1, 1]])
    predict.expect(np.array(0.84), gives=1)

@test_case(points=0, hidden=False)
def test_predict_on_every_kind_of_input(env):
    import numpy as np
    from nncheck import Answer
    predict = Answer(env, 'predict')
    a = np.array([[0.0, 1.0], [0.999, 0.001]])
    predict.expect(a, 1.0, gives=[[0, 1], [0, 0]])
    predict.expect(a, gives=[[0, 1], [1, 0]])
    predict.expect(a, gives=[[0, 1], [1, 0]])
    predict.expect(a / 4, gives=[[0, 0], [0, 0]])
    predict.expect(a[1:, :1], 0.7, gives=[[1]])
    predict.expect(np.array([0.5 - 1e-09, 0.5, 0.5 + 1e-09]), gives=[0, 1, 1])
    predict.expect(np.array([0.3 - 1e-09, 0.3, 0.3 + 1e-09]), 0.3, gives=[0, 1, 1])
    predict.expect(np.array([0.06, 0.07, 0.8125]), 0.07, gives=[0, 1, 1])
    predict.expect(np.array([0.2]), gives=[0])
    predict.expect(a.reshape(2, 1, 2, 1), gives=np.reshape([0, 1, 1, 0], (2, 1, 2, 1)))
    predict.expect(np.tile([0.6, 0.4], 65), gives=[1, 0] * 65)

