from otter.test_files import test_case

OK_FORMAT = False

name = "q4_layer"
points = 25

@test_case(points=None, hidden=False)
def test_dense_going_forward(env):
    import numpy as np
    from nncheck import Answer
    from nnlesson.curves import tanh_slope
    A_in = np.array([[1.0, 2.0, 0.0], [3.0, -1.0, 2.0]]) / 2
    W, b = (np.array([[1.0, -1.0], [0.5, 2.0], [-1.0, 1.0]]), np.array([0.25, -0.5]))
    layer = Answer(env, 'Dense').instance(W, b, np.tanh, tanh_slope)
    layer.expect('forward', A_in, gives=[[0.84828364, 0.76159416], [0.46211716, -0.96402758]])
    layer.expect('forward', -A_in[:1], gives=[[-0.63514895, -0.96402758]])
    layer = Answer(env, 'Dense').instance(W[:2], b, np.sin, np.cos)
    layer.expect('forward', A_in[:, :2], gives=[[0.94898462, 0.84147098], [0.99749499, -0.14112001]])

@test_case(points=None, hidden=False)
def test_dense_going_backward(env):
    import numpy as np
    from nncheck import Answer
    from nnlesson.curves import tanh_slope
    A_in = np.array([[0.5, 1.0, 0.0], [1.5, -0.5, 1.0], [-1.0, 0.25, 0.5], [0.0, -0.5, -1.5]])
    W, b = (np.array([[1.0, -1.0], [0.5, 2.0], [-1.0, 1.0]]), np.array([0.25, -0.5]))
    dA = np.array([[0.5, -1.0], [2.0, 3.0], [-1.5, 0.25], [1.0, -2.0]])
    layer = Answer(env, 'Dense').instance(W, b, np.tanh, tanh_slope)
    layer.call('forward', A_in)
    layer.expect('backward', dA, gives=[[0.56018177, -0.76984497, -0.56018177], [1.360943, 1.2103527, -1.360943], [-0.56272433, -0.16842051, 0.56272433], [0.20043871, 0.050889171, -0.20043871]])
    layer.expect_attribute('dW', [[2.9469946, 0.062764881], [-0.86598054, -0.50479038], [1.0430617, 0.26413892]])
    layer.expect_attribute('db', [1.3762619, -0.18257728])
    layer.expect_attribute('W', W)
    layer.expect_attribute('b', b)
    layer = Answer(env, 'Dense').instance(W[:2], b, np.sin, np.cos)
    layer.call('forward', A_in[:2, :2])
    layer.expect('backward', dA[:2], gives=[[0.69796349, -1.001774], [3.1114519, -5.8692178]])
    layer.expect_attribute('dW', [[0.2910422, -4.7251174], [0.08692398, 0.94468644]])
    layer.expect_attribute('db', [0.29913558, -3.5102798])

@test_case(points=0, hidden=False)
def test_dense_on_every_kind_of_input(env):
    import numpy as np
    from nncheck import Answer
    from nnlesson.curves import tanh_slope
    from nnlesson.pairs import expect_separate
    A_in, dA = (np.array([[0.5, -1.0], [2.0, 0.0], [-0.25, 1.5]]), np.array([[1.5], [-0.5], [2.0]]))
    W, b = (np.array([[0.75], [-0.5]]), np.array([0.3]))
    layer = Answer(env, 'Dense').instance(W, b, np.sin, np.cos)
    layer.call('forward', A_in[:1])
    layer.expect('backward', dA[:1], gives=[[0.43373596, -0.28915731]])
    layer.expect_attribute('dW', [[0.28915731], [-0.57831461]])
    layer.expect_attribute('db', [0.57831461])
    layer.call('forward', -A_in)
    W, b = (1 - W, -b)
    layer.call('__setattr__', 'W', W)
    layer.call('__setattr__', 'b', b)
    layer.expect('forward', A_in, gives=[[-0.99457571], [0.19866933], [0.95026717]])
    layer.expect('backward', dA, gives=[[-0.039005698, -0.23403419], [-0.12250832, -0.73504993], [-0.15571793, -0.9343076]])
    layer.expect_attribute('dW', [[-0.90236004], [-0.77828481]])
    layer.expect_attribute('db', [-1.2689278])
    W, b = (np.array([[990.0, 0.5, -2.0]]), np.array([0.0, -0.2, 0.1]))
    layer = Answer(env, 'Dense').instance(W, b, np.tanh, tanh_slope)
    layer.expect('forward', A_in[:1, 1:], gives=[[-1, -0.60436778, 0.97045194]])
    layer.expect('backward', 20 * dA.T, gives=[[-7.831541]])
    layer.expect_attribute('dW', [[0, 6.3473959, -2.3289215]])
    layer.expect_attribute('db', [0, -6.3473959, 2.3289215])
    expect_separate(env, 'Dense', W[:, 1:], b[1:])

