from otter.test_files import test_case

OK_FORMAT = False

name = "q4_forward"
points = 25

@test_case(points=None, hidden=False)
def test_forward_on_the_shirt(env):
    import numpy as np
    from nncheck import Answer
    shirt = np.array([0.8, 0.5, 0.9, 0.2])
    W1 = np.array([[-2.0, 0.0, 1.0], [-1.0, 0.0, 0.0], [0.0, 2.0, 0.0], [0.0, 0.0, 3.0]])
    b1 = np.array([1.25, -0.95, -2.8])
    W2, b2 = (np.array([[4.0], [6.0], [2.0]]), np.array([-4.14]))
    Answer(env, 'forward').expect(shirt, [(W1, b1), (W2, b2)], gives=[0.84], within=0.005)

@test_case(points=None, hidden=False)
def test_forward_at_other_depths(env):
    import numpy as np
    from nncheck import Answer
    forward = Answer(env, 'forward')
    x = np.array([1.0, -2.0])
    first = (np.array([[0.5, -1.0], [1.5, 0.25]]), np.array([0.4, 2.1]))
    second = (np.array([[2.0, -1.5], [-0.5, 3.0]]), np.array([-0.3, 0.2]))
    third = (np.array([[-1.0, 2.5], [1.75, -2.0]]), np.array([0.6, -0.9]))
    wide = (np.array([[1.0, -2.0, 0.5], [3.0, 0.5, -1.5]]), np.array([-1.0, 0.3, 0.8]))
    forward.expect(x, [first, second], gives=[0.40019936, 0.87796766])
    forward.expect(x, [first, second, third], gives=[0.85020936, 0.16037549])
    forward.expect(x, [wide], gives=[0.0024726232, 0.062973356, 0.98661308])
    forward.expect(x, [third, second, first, wide], gives=[0.92618635, 0.26507174, 0.47897797])

@test_case(points=0, hidden=False)
def test_forward_on_every_kind_of_input(env):
    import numpy as np
    from nncheck import Answer
    forward = Answer(env, 'forward')
    x = np.array([1.0, -0.5])
    narrow = (np.array([[3.0], [-2.5]]), np.array([0.3]))
    fan = (np.array([[4.0, -3.0]]), np.array([-1.5, 1.0]))
    turn = (np.array([[-1.0, 7.0], [7.5, -1.5]]), np.array([-3.5, -2.5]))
    steep = (np.array([[990.0, -990.0], [2.0, 1.0]]), np.array([0.0, 0.5]))
    low = (np.array([[-12.0, -900.0], [3.0, 1.0]]), np.array([-4.0, 0.0]))
    wide = (np.linspace(-1, 2, 48).reshape(2, 24), np.linspace(1, -1, 24))
    back = (np.linspace(0.5, -0.6, 24).reshape(24, 1), np.array([0.2]))
    forward.expect(x, [narrow, fan, narrow], gives=[0.94031482])
    forward.expect(x[:1], [fan], gives=[0.92414182, 0.11920292])
    forward.expect(x, [steep], gives=[1, 0])
    forward.expect(x, [steep, low], gives=[1.1253516e-07, 0])
    forward.expect(x, [steep, low], gives=[1.1253516e-07, 0])
    forward.expect(x, [turn] * 12, gives=[0.97995424, 0.020045764])
    forward.expect(x, [wide, back], gives=[0.61339449])

