"""Variational EM for supervised LDA."""

import math
import operator
from dataclasses import dataclass
from functools import partial, reduce

import numpy as np

from lda_cli import defaults
from lda_cli.arrays import Arrays, Doubles, padded
from lda_cli.events import note, progress
from lda_cli.fitting.job import Job, Settings
from lda_cli.fitting.method import OBJECTIVE, Method
from lda_cli.fitting.priors import fit_alpha
from lda_cli.fitting.starts import topics_from
from lda_cli.models.base import Model
from lda_cli.models.lda import Lda
from lda_cli.models.slda import Slda, mean_assignments
from lda_cli.passes.estep import MASS, Effort
from lda_cli.passes.shard import Shard
from lda_cli.passes.slda import TILTS, Errors, SldaStep
from lda_cli.passes.threads import Threads
from lda_cli.passes.topics import Emission, log_topics

EFFORT = Effort(soft_steps=0, max_steps=10, tolerance=1e-2)
EFFECT_VARIANCE = 25.0  # of the normal prior on a coefficient, in standard units
LEARNED = 0.0  # in place of a held noise
TRIED_NOISES = (LEARNED, 0.1, 0.01)
MOST_TRIAL_ITERATIONS = 20
FEWEST_HIDDEN = 20
TRIAL_STREAM = 21


@dataclass(frozen=True, kw_only=True)
class SldaSettings(Settings):
    response: str = ""  # its fingerprint
    noise: float | None = None  # sigma squared over the response's variance


def _first_masses(lda: Lda, shard: Shard, threads: Threads, _: Doubles) -> None:
    mass = padded(np.maximum(lda.infer(shard.documents, threads).weights - lda.alpha, 0))
    shard.write(MASS, mass.shape)[...] = mass
    shard.write(TILTS, (len(mass),))[...] = 0


def _blind_shares(lda: Lda, shard: Shard, threads: Threads) -> Doubles:
    return mean_assignments(lda.infer(shard.documents, threads).weights, lda.alpha, shard.documents)


def _predict(lda: Lda, effects: Doubles, shard: Shard, threads: Threads) -> Doubles:
    return _blind_shares(lda, shard, threads) @ effects


def _blind_errors(lda: Lda, responses: Doubles, shard: Shard, threads: Threads) -> Errors:
    shares = _blind_shares(lda, shard, threads)
    responses = responses[shard.first : shard.first + len(shares)]
    known = ~np.isnan(responses)
    return Errors.of(shares[known], responses[known])


def _regression(effects: Doubles, noise: float, errors: Errors) -> Arrays:
    """The best effects and noise by `errors`, which were measured at `effects`.

    The noise also sees one imagined document that nothing explains, so it never reaches zero.
    """
    ridge = noise / EFFECT_VARIANCE
    step = np.linalg.solve(
        errors.curvature + ridge * np.eye(len(effects)), errors.gradient - ridge * effects
    )
    squared = errors.squared - 2 * step @ errors.gradient + step @ errors.curvature @ step
    return {"effects": effects + step, "noise": np.array((squared + 1) / (errors.n + 1))}


class SldaEm(Method):
    """The state's `effects` and `noise` are for the standardised response.

    One response weighs little against a document's many words. Holding the noise low makes it
    weigh more, but then training assignments lean on it, which a new document's cannot. So such
    a fit also keeps `blind_effects`, fitted to assignments that were made without the response.
    """

    title = "EM"

    def __init__(self, job: Job, responses: Doubles, noise: float | None) -> None:
        super().__init__(job, defaults.EM_ITERATIONS, defaults.EM_TOLERANCE)
        responses = np.where(self.corpus.lengths > 0, responses, np.nan)
        self.centre, self.unit = np.nanmean(responses), np.nanstd(responses)
        self.responses, self.noise = (responses - self.centre) / self.unit, noise

    def working_bytes(self) -> int:
        return super().working_bytes() + 8 * (4 + len(self.corpus.shards)) * self.n_topics**2

    def start(self, given: Model | None) -> Arrays:
        lda = topics_from(self.job, given)
        return self.begin(lda, self.choose_noise(lda) if self.noise is None else self.noise)

    def begin(self, lda: Lda, noise: float) -> Arrays:
        self.passes.sum(partial(_first_masses, lda), (1, 1))
        return lda.arrays() | {
            "log_beta_sum": lda.log_beta.sum(dtype=np.float64),
            "effects": np.zeros(self.n_topics),
            "noise": np.array(noise or 1.0),
            "held": np.array(noise != LEARNED),
        }

    def choose_noise(self, lda: Lda) -> float:
        """Hide a fifth of the responses. A lower noise must predict them clearly better."""
        known = np.flatnonzero(~np.isnan(self.responses))
        hidden = self.settings.random(TRIAL_STREAM).permutation(known)[: len(known) // 5]
        if len(hidden) < FEWEST_HIDDEN:
            return LEARNED
        shown, errors = self.responses.copy(), {}
        shown[hidden] = np.nan
        n_iterations = min(self.max_iter, MOST_TRIAL_ITERATIONS)
        with progress("Choosing --noise", len(TRIED_NOISES) * n_iterations) as advance:
            for noise in TRIED_NOISES:
                state = self.begin(lda, noise)
                for _ in range(n_iterations):
                    self.passes.commit()
                    state = self.improved(state, shown)
                    advance(1)
                effects = (self.blind_fit(state, shown) if noise else state)["effects"]
                guesses = self.passes.map(partial(_predict, self.lda(state), effects))
                errors[noise] = (np.concatenate(list(guesses)) - self.responses)[hidden] ** 2
        best = LEARNED
        for noise in TRIED_NOISES[1:]:
            gains = errors[best] - errors[noise]
            if gains.mean() > gains.std() / math.sqrt(len(hidden)):
                best = noise
        explained = 1 - errors[best].mean() / max(self.responses[hidden].var(), 1e-12)
        note(f"Chose --noise {best:g}: R^2 {explained:.3f} on {len(hidden):,} hidden responses.")
        return best

    def step(self, state: Arrays, iteration: int) -> Arrays:
        state = self.improved(state, self.responses)
        blind = self.blind_fit(state, self.responses) if state["held"] else {}
        return state | {f"blind_{name}": array for name, array in blind.items()}

    def improved(self, state: Arrays, responses: Doubles) -> Arrays:
        effects, noise, eta = state["effects"], float(state["noise"]), float(state["eta"])
        emission = Emission.from_logs(state["log_beta"], self.threads)
        visit = SldaStep(emission, state["alpha"], effects, noise, responses, EFFORT)
        parts, statistics = self.passes.sum(visit, self.shape)
        bounds, log_thetas, by_shard = zip(*parts, strict=True)
        errors = reduce(operator.add, by_shard)
        misfit = (errors.n + 1) * math.log(2 * math.pi * noise) + (errors.squared + 1) / noise
        log_prior = eta * state["log_beta_sum"] - effects @ effects / (2 * EFFECT_VARIANCE)
        log_beta, total = log_topics(statistics, self.n_topics, eta, self.threads)
        mean_log_theta = np.sum(log_thetas, axis=0) / np.count_nonzero(self.corpus.lengths)
        fitted = _regression(effects, noise, errors)
        return state | {
            "log_beta": log_beta,
            "log_beta_sum": np.array(total),
            "alpha": fit_alpha(state["alpha"], mean_log_theta, self.settings.alpha_rule),
            "effects": fitted["effects"],
            "noise": (state if state["held"] else fitted)["noise"],
            OBJECTIVE: np.array(sum(bounds) - misfit / 2 + log_prior),
        }

    def blind_fit(self, state: Arrays, responses: Doubles) -> Arrays:
        parts = self.passes.map(partial(_blind_errors, self.lda(state), responses))
        return _regression(np.zeros(self.n_topics), 1.0, reduce(operator.add, parts))

    def lda(self, state: Arrays) -> Lda:
        return Lda.of(state, self.corpus.vocabulary)

    def model(self, state: Arrays) -> Slda:
        """Topics are numbered in order of coefficient."""
        effects, noise = (state.get(f"blind_{name}", state[name]) for name in ("effects", "noise"))
        order = np.argsort(effects, kind="stable")
        return Slda(
            vocabulary=self.corpus.vocabulary,
            log_beta=state["log_beta"].take(order, axis=1),
            alpha=state["alpha"][order],
            eta=state["eta"],
            effects=self.centre + self.unit * effects[order],
            sigma=self.unit * np.sqrt(noise),
        )
