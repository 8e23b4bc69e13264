from otter.test_files import test_case

OK_FORMAT = False

name = "q5_train"
points = 25

@test_case(points=None, hidden=False)
def test_train_on_one_layer(env):
    from nnlesson.descent import expect_descent, make_task
    task = make_task(7, m=12, sizes=[4, 3], spreads=[3, 0.3], steps=5, rate=0.8)
    expect_descent(env, 'train', task, start=2.368326, end=0.45878)
    task = make_task(202, m=3, sizes=[2, 1], spreads=[1, 3], steps=3, rate=1.0)
    expect_descent(env, 'train', task, start=2.112344, end=0.460804)
    task = make_task(6, m=2, sizes=[2, 2], spreads=[0, 1], steps=3, rate=1.5)
    expect_descent(env, 'train', task, start=1.505193, end=0.385671)

@test_case(points=None, hidden=False)
def test_train_on_hidden_layers(env):
    from nnlesson.descent import expect_descent, make_task
    task = make_task(4, m=6, sizes=[3, 4, 2], spreads=[10, 0.01, 2], steps=3, rate=0.002)
    expect_descent(env, 'train', task, start=1.766148, end=0.990911)
    task = make_task(3, m=5, sizes=[2, 2, 2], spreads=[0, 0.1, 3], steps=3, rate=0.05)
    expect_descent(env, 'train', task, start=1.428247, end=1.030773)
    task = make_task(1, m=6, sizes=[3, 4, 2], spreads=[1, 1, 1], steps=4, rate=1.0)
    expect_descent(env, 'train', task, start=1.21258, end=0.536678)
    task = make_task(5, m=7, sizes=[2, 3, 5, 2], spreads=[1, 3, 0.02, 3], steps=3, rate=0.03)
    expect_descent(env, 'train', task, start=1.891607, end=1.002269)

@test_case(points=0, hidden=False)
def test_train_on_every_kind_of_input(env):
    from nnlesson.descent import expect_descent, make_task
    task = make_task(1, m=4, sizes=[2, 3, 1], spreads=[1, 1, 1], steps=3, rate=0.0)
    expect_descent(env, 'train', task, start=0.328554, end=0.328554)
    task = make_task(8, m=1, sizes=[1, 2, 2, 2, 1], spreads=[1, 1, 1, 1, 1], steps=1, rate=0.2)
    expect_descent(env, 'train', task, start=0.868655, end=0.713303)
    task = make_task(9, m=40, sizes=[3, 3, 3], spreads=[1, 1, 1], steps=12, rate=0.5)
    expect_descent(env, 'train', task, start=2.065324, end=1.108195)

