from otter.test_files import test_case

OK_FORMAT = False

name = "q4_forward_theta"
points = 20

@test_case(points=None, hidden=False)
def test_forward_theta_on_the_example(env):
    import numpy as np
    from nncheck import Answer
    thetas = [np.array([[-1.0, 2.0, 0.0, 0.5], [0.0, -1.0, 3.0, 0.5], [1.0, 0.0, 1.0, -1.0]]), np.array([[-1.0, 2.0, 1.0, -1.0]])]
    x = np.array([1.0, 0.0, 2.0])
    Answer(env, 'forward_theta').expect(x, thetas, gives=[0.73], within=0.005)

@test_case(points=None, hidden=False)
def test_forward_theta_at_other_depths(env):
    import numpy as np
    from nncheck import Answer
    forward_theta = Answer(env, 'forward_theta')
    x = np.array([0.5, -2.0])
    first = np.array([[0.4, 0.5, 1.5], [2.1, -1.0, 0.25]])
    second = np.array([[-0.3, 2.0, -0.5], [0.2, -1.5, 3.0]])
    square = np.array([[-1.0, 1.0, 3.0], [0.3, -2.0, 0.5], [0.8, 0.5, -1.5]])
    forward_theta.expect(x, [first, second], gives=[0.37730604, 0.91053474])
    forward_theta.expect(x, [square], gives=[0.0015011823, 0.15446527, 0.98287597])
    forward_theta.expect(x, [second, first, square], gives=[0.88387803, 0.33148235, 0.49510978])

@test_case(points=0, hidden=False)
def test_forward_theta_on_every_kind_of_input(env):
    import numpy as np
    from nncheck import Answer
    forward_theta = Answer(env, 'forward_theta')
    x = np.array([1.0, -0.5])
    narrow, fan = (np.array([[0.3, 3.0, -2.5]]), np.array([[-1.5, 4.0], [1.0, -3.0]]))
    turn = np.array([[-3.5, -1.0, 7.5], [-2.5, 7.0, -1.5]])
    steep = np.array([[0.0, 990.0, 2.0], [0.5, -990.0, 1.0]])
    low = np.array([[-4.0, -12.0, 3.0], [0.0, -900.0, 1.0]])
    wide, back = (np.linspace(-1, 2, 72).reshape(24, 3), np.linspace(0.5, -0.6, 25).reshape(1, 25))
    forward_theta.expect(x, [narrow, fan, narrow], gives=[0.94031482])
    forward_theta.expect(x[:1], [fan], gives=[0.92414182, 0.11920292])
    forward_theta.expect(x, [steep], gives=[1, 0])
    forward_theta.expect(x, [steep, low], gives=[1.1253516e-07, 0])
    forward_theta.expect(x, [steep, low], gives=[1.1253516e-07, 0])
    forward_theta.expect(x, [turn] * 12, gives=[0.97995424, 0.020045764])
    forward_theta.expect(x, [wide, back], gives=[0.076625071])

