"""indir-pro (s = 10, shuffled), as a researcher would write it in plain Mesa or plain NumPy."""

import mesa
import numpy as np

COUNTS = (242, 2743, 3073)  # dir_ref_syn_amb, dir_syn_amb, indir_unamb
EVENTS = sum(COUNTS)
W, CHANCE = 1 / 3.9, 1 / 10


def update(nbar, nbar_seen, incl, incl_seen, kind):
    p, q = nbar / nbar_seen, incl / incl_seen
    if kind == 0:
        rep1, rep2 = p * W * q, p * (1 - W) * (1 - q) * CHANCE
        scale = 1 / (rep1 + rep2 + (1 - p) * (1 - q) * CHANCE)
        return nbar + (rep1 + rep2) * scale, nbar_seen + 1, incl + rep1 * scale, incl_seen + 1
    if kind == 1:
        rep4 = p * (1 - W)
        return nbar + rep4 / (rep4 + 1 - p), nbar_seen + 1, incl, incl_seen
    return nbar, nbar_seen, incl + 1, incl_seen + 1


class Infant(mesa.Agent):
    state = (1.0, 2.0, 1.0, 2.0)

    def hear(self, kind):
        self.state = update(*self.state, kind)


class Caregiver(mesa.Agent):
    def __init__(self, model):
        super().__init__(model)
        self.infant = Infant(model)
        self.script = np.repeat(range(3), COUNTS).tolist()
        self.random.shuffle(self.script)

    def speak(self):
        self.infant.hear(self.script.pop())


def plain_mesa(infants):
    model = mesa.Model(rng=1)
    caregivers = Caregiver.create_agents(model, infants)
    for _ in range(EVENTS):
        caregivers.shuffle_do("speak")
    return np.mean([each.infant.state[0] / each.infant.state[1] for each in caregivers])


def plain_numpy(infants):
    script = np.tile(np.repeat(np.arange(3, dtype=np.int8), COUNTS), (infants, 1))
    script = np.ascontiguousarray(np.random.default_rng(1).permuted(script, axis=1).T)
    nbar, incl = np.ones((2, infants))
    nbar_seen, incl_seen = np.full((2, infants), 2.0)
    for kind in script:
        p, q = nbar / nbar_seen, incl / incl_seen
        rep1, rep2, rep4 = p * W * q, p * (1 - W) * (1 - q) * CHANCE, p * (1 - W)
        scale = 1 / (rep1 + rep2 + (1 - p) * (1 - q) * CHANCE)
        ref_syn, syn = kind == 0, kind == 1
        nbar += ref_syn * (rep1 + rep2) * scale + syn * rep4 / (rep4 + 1 - p)
        incl += ref_syn * rep1 * scale + (kind == 2)
        nbar_seen += kind < 2
        incl_seen += ~syn
    return np.mean(nbar / nbar_seen)
