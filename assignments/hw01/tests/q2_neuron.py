from otter.test_files import test_case

OK_FORMAT = False

name = "q2_neuron"
points = 15

@test_case(points=None, hidden=False)
def test_neuron_on_the_shirt(env):
    import numpy as np
    from nncheck import Answer
    shirt, w = (np.array([0.8, 0.5, 0.9, 0.2]), np.array([-2.0, -1.0, 0.0, 0.0]))
    Answer(env, 'neuron').expect(shirt, w, 1.25, gives=0.3, within=0.005)

@test_case(points=None, hidden=False)
def test_neuron_on_other_sizes(env):
    import numpy as np
    from nncheck import Answer
    neuron = Answer(env, 'neuron')
    neuron.expect(np.array([1.0, -2.0, 3.0]), np.array([0.5, 1.5, 0.25]), 0.6, gives=0.24048908)
    neuron.expect(np.array([2.0]), np.array([1.5]), -0.7, gives=0.90887704)
    neuron.expect(np.array([4.0, 3.0]), np.array([-2.5, -1.0]), -2.0, gives=3.0590223e-07)

@test_case(points=0, hidden=False)
def test_neuron_on_every_kind_of_input(env):
    import numpy as np
    from nncheck import Answer
    neuron = Answer(env, 'neuron')
    x, w = (np.array([30.0, -12.0, 8.0]), np.array([10.0, 15.0, -14.0]))
    neuron.expect(x, w, -9.0, gives=0.26894142)
    neuron.expect(x, w, -9.0, gives=0.26894142)
    neuron.expect(x, w, -26.0, gives=1.522998e-08)
    neuron.expect(x, w, 4.0, gives=0.99999386)
    neuron.expect(x, w, -1000.0, gives=0)
    neuron.expect(x, w, 990.0, gives=1)
    neuron.expect(0 * x, w, 0.8, gives=0.68997448)
    neuron.expect(np.array([2.0, 0.0, 2.0, -1.0, 2.0]), np.array([0.3, 5.0, -0.7, 0.2, 0.9]), 0.0, gives=0.68997448)
    neuron.expect(np.linspace(-1, 2, 130), np.linspace(0.1, -0.06, 130), 0.0, gives=0.018331727)

