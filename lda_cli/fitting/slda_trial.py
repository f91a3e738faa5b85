"""Choosing supervised LDA's --noise, by fits that leave out a fifth of the documents."""

import math
from dataclasses import replace

import numpy as np

from lda_cli.arrays import Array, Arrays, Doubles
from lda_cli.events import note, progress
from lda_cli.fitting.slda import LEARNED, SldaEm
from lda_cli.fitting.starts import topics_from
from lda_cli.models.base import Model
from lda_cli.models.lda import Lda

HELD_NOISES = (0.05, 0.003)
MOST_ITERATIONS = 20
FEWEST_HIDDEN = 20
TRIAL_STREAM = 21


class TriedSldaEm(SldaEm):
    """It learns the noise, unless a lower one clearly predicts the hidden documents better."""

    def start(self, given: Model | None) -> Arrays:
        lda, known = topics_from(self.job, given), np.flatnonzero(~np.isnan(self.responses))
        hidden = np.zeros(len(self.responses), bool)
        hidden[self.settings.random(TRIAL_STREAM).permutation(known)[: len(known) // 5]] = True
        if hidden.sum() >= FEWEST_HIDDEN and np.nanstd(self.responses[~hidden]) > 1e-6:
            errors = self.squared_errors(lda, hidden)
            for noise in HELD_NOISES:
                gains = errors[self.noise] - errors[noise]
                if gains.mean() > gains.std() / math.sqrt(len(gains)):
                    self.noise = noise
            left = errors[self.noise].mean() / max(self.responses[hidden].var(), 1e-12)
            note(
                f"Chose --noise {self.noise:g}: R^2 {1 - left:.3f} on {hidden.sum():,} "
                "documents left out."
            )
        return super().start(lda)

    def squared_errors(self, lda: Lda, hidden: Array) -> dict[float, Doubles]:
        job, test = (
            replace(self.job, corpus=self.corpus.subset(~hidden)),
            self.corpus.subset(hidden),
        )
        noises, n_iterations = (LEARNED, *HELD_NOISES), min(self.max_iter, MOST_ITERATIONS)
        errors = {}
        with progress("Choosing --noise", len(noises) * n_iterations) as advance:
            for noise in noises:
                trial = SldaEm(job, self.responses[~hidden], noise)
                state = trial.start(lda)
                for _ in range(n_iterations):
                    trial.passes.commit()
                    state = trial.improved(state)
                    advance(1)
                model = trial.model(trial.calibrated(state))
                guesses = [model.infer(part, self.threads).columns["prediction"] for part in test]
                errors[noise] = (np.concatenate(guesses) - self.responses[hidden]) ** 2
        return errors
