from otter.test_files import test_case

OK_FORMAT = False

name = "q1_theta_shapes"
points = 10

@test_case(points=None, hidden=False)
def test_theta_shapes_of_the_examples(env):
    from nncheck import Answer
    theta_shapes = Answer(env, 'theta_shapes')
    theta_shapes.expect([3, 3, 1], gives=[(3, 4), (1, 4)])
    theta_shapes.expect([2, 4], gives=[(4, 3)])

@test_case(points=None, hidden=False)
def test_theta_shapes_of_deeper_networks(env):
    from nncheck import Answer
    theta_shapes = Answer(env, 'theta_shapes')
    theta_shapes.expect([5, 8, 2, 6], gives=[[8, 6], [2, 9], [6, 3]])
    theta_shapes.expect([4, 4, 7, 4, 2], gives=[[4, 5], [7, 5], [4, 8], [2, 5]])

@test_case(points=0, hidden=False)
def test_theta_shapes_on_every_kind_of_input(env):
    from nncheck import Answer
    theta_shapes = Answer(env, 'theta_shapes')
    theta_shapes.expect([1, 1], gives=[[1, 2]])
    theta_shapes.expect([300, 20, 12], gives=[[20, 301], [12, 21]])
    theta_shapes.expect([3, 3, 3, 3], gives=[[3, 4], [3, 4], [3, 4]])
    theta_shapes.expect([3, 3, 3, 3], gives=[[3, 4], [3, 4], [3, 4]])
    theta_shapes.expect([2, 5, 2, 1, 2, 5], gives=[[5, 3], [2, 6], [1, 3], [2, 2], [5, 3]])
    theta_shapes.expect([2, 7] * 7 + [2], gives=[[7, 3], [2, 8]] * 7)

