from otter.test_files import test_case

OK_FORMAT = False

name = "q3_activations"
points = 15

@test_case(points=None, hidden=False)
def test_relu(env):
    import numpy as np
    from nncheck import Answer
    relu = Answer(env, 'relu')
    relu.expect(np.array([-2.0, 0.5, 3.0]), gives=[0, 0.5, 3])
    relu.expect(np.array([[0.0, -0.25, 7.5], [1.25, 4.0, -6.0]]), gives=[[0, 0, 7.5], [1.25, 4, 0]])

@test_case(points=None, hidden=False)
def test_relu_slope(env):
    import numpy as np
    from nncheck import Answer
    relu_slope = Answer(env, 'relu_slope')
    relu_slope.expect(np.array([-2.0, 0.5, 3.0]), gives=[0, 1, 1])
    relu_slope.expect(np.array([[0.1, -0.25, 7.5], [1.25, 4.0, -6.0]]), gives=[[1, 0, 1], [1, 1, 0]])

@test_case(points=None, hidden=False)
def test_sigmoid_slope(env):
    import numpy as np
    from nncheck import Answer
    sigmoid_slope = Answer(env, 'sigmoid_slope')
    for z, slopes in [(np.array([0.0, 5.0, -1.0]), [0.25, 0.0066480567, 0.19661193]), (np.array([[0.5, -2.0], [3.0, 0.25]]), [[0.23500371, 0.10499359], [0.04517666, 0.24613408]])]:
        sigmoid_slope.expect(z, gives=slopes)

@test_case(points=0, hidden=False)
def test_activations_on_every_kind_of_input(env):
    import numpy as np
    from nncheck import Answer
    from nnlesson.corner import expect_a_slope_at_zero
    z = np.array([[-1000.0, -12.0, -1e-05], [1e-05, 12.0, 1000.0]])
    for name, wanted in [('relu', [[0, 0, 0], [1e-05, 12, 1000]]), ('relu_slope', [[0, 0, 0], [1, 1, 1]]), ('sigmoid_slope', [[0, 6.1441369e-06, 0.25], [0.25, 6.1441369e-06, 0]])]:
        answer, values = (Answer(env, name), np.array(wanted))
        answer.expect(z, gives=values)
        answer.expect(z, gives=values)
        for part in (np.s_[0, 1:2], np.s_[1], np.s_[:1], np.s_[:, 1:2], np.s_[1:, 1:2]):
            answer.expect(z[part], gives=values[part])
        answer.expect(np.tile(z, (10, 2)), gives=np.tile(values, (10, 2)))
    expect_a_slope_at_zero(env, 'relu_slope')

