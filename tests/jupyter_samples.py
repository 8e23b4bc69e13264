"""Answers that are right in Jupyter, and that a quick run could get wrong."""

G = "1 / (1 + np.exp(-np.asarray(z)))"
SPIN = "import time\ndef spin():\n    end = time.process_time() + 0.3\n    while time.process_time() < end: pass\n"
NOT = "np.array([[9.0, -18.0]])"
RIGHT_IN_JUPYTER = [
    {
        "theta_not": "def f(a: 9, b: -18): pass\ntheta_not = np.array([[*f.__annotations__.values()]])"
    },
    {
        "sigmoid": f"import matplotlib.pyplot as plt\ndef sigmoid(z):\n    a, b, c = plt.figure().subplots(3)\n    plt.close()\n    return {G}"
    },
    {"sigmoid": f"import ipywidgets\n@ipywidgets.interact(z=0.0)\ndef sigmoid(z):\n    return {G}"},
    {"sigmoid": "%pylab\nsigmoid = lambda z: 1 / (1 + exp(-z))"},
    {"sigmoid": f"try:\n    __IPYTHON__\n    sigmoid = lambda z: {G}\nexcept NameError:\n    pass"},
    {
        "sigmoid": f"from pathlib import Path\nPath('a/b').mkdir(parents=True, exist_ok=True)\ndef sigmoid(z):\n    Path('a/b/log').write_text('.')\n    return {G}"
    },
    {
        "theta_not": "import ipywidgets\ntheta_not = np.array([[9, ipywidgets.IntSlider(-18, min=-20).value]])"
    },
    {
        "theta_not": "import matplotlib.pyplot as plt\ntheta_not = np.array([plt.plot([9, -18])[0].get_ydata()])"
    },
    {
        "theta_not": f"{SPIN}theta_not = np.zeros((1, 2))\ndef fit(t):\n    spin()\n    t += {NOT}\nprint(fit(theta_not))"
    },
    {
        "theta_not": f"{SPIN}def fit():\n    global theta_not\n    spin()\n    theta_not = {NOT}\nfit()"
    },
    {
        "theta_not": f"{SPIN}def fit():\n    spin()\n    np.save('w', {NOT})\nfit()\ntheta_not = np.load('w.npy')"
    },
    {"theta_not": f"def flip(t):\n    t *= -1\ntheta_not = -{NOT}\nnothing = flip(theta_not)"},
    {
        "theta_not": "import sqlite3\ndb = sqlite3.connect('w.db')\ndb.executescript('create table w(a, b); insert into w values(9, -18)')\ntheta_not = np.array(db.execute('select * from w').fetchall())"
    },
    {"xor_net": "xor_net = xnor_net\nxor_net[-1] *= -1"},
]
