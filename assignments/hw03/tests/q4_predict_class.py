from otter.test_files import test_case

OK_FORMAT = False

name = "q4_predict_class"
points = 15

@test_case(points=None, hidden=False)
def test_predict_class_on_the_example(env):
    import numpy as np
    from nncheck import Answer
    outputs = np.array([[0.1, 0.9, 0.6], [0.3, 0.1, 0.2]])
    Answer(env, 'predict_class').expect(outputs, gives=[1, 0])

@test_case(points=None, hidden=False)
def test_predict_class_on_ties_and_negatives(env):
    import numpy as np
    from nncheck import Answer
    predict_class = Answer(env, 'predict_class')
    predict_class.expect(np.array([[0.6, 0.7, 0.9], [0.2, 0.4, 0.1], [0.8, 0.3, 0.5]]), gives=[2, 1, 0])
    predict_class.expect(np.array([[0.1, 0.7, 0.7], [0.4, 0.4, 0.4]]), gives=[1, 0])
    predict_class.expect(np.array([[-3.0, -0.5, -2.0], [-6.0, 1.0, 2.0]]), gives=[1, 2])
    predict_class.expect(np.array([[0.2, 0.7001, 0.1, 0.7002]]), gives=[3])

@test_case(points=0, hidden=False)
def test_predict_class_on_every_kind_of_input(env):
    import numpy as np
    from nncheck import Answer
    predict_class = Answer(env, 'predict_class')
    predict_class.expect(np.array([[0.3], [-2.0]]), gives=[0, 0])
    predict_class.expect(np.array([[0.6, 0.6 + 1e-09, 0.1], [0.0, 0.0, 0.0], [0.0, 1e-09, 2e-09]]), gives=[1, 0, 2])
    predict_class.expect(np.array([[-999.9, -999.6, -1000.0], [700.0, 900.0, -980.0]]), gives=[1, 1])
    predict_class.expect(np.array([[-999.9, -999.6, -1000.0], [700.0, 900.0, -980.0]]), gives=[1, 1])
    predict_class.expect(np.tile([0.25, 0.0, 0.5, 0.5], (2, 10)), gives=[2, 2])
    predict_class.expect(np.linspace(0, 1, 260).reshape(1, 260), gives=[259])
    predict_class.expect(np.tile([[0.1, 0.8], [0.6, 0.3]], (65, 1)), gives=[1, 0] * 65)

