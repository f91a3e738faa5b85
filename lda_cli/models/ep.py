"""LDA whose documents are inferred by expectation propagation (Minka and Lafferty, 2002)."""

from dataclasses import dataclass

from lda_cli.corpus.documents import Documents
from lda_cli.models.base import Inference
from lda_cli.models.dirichlet import most_likely
from lda_cli.models.lda import Lda
from lda_cli.passes.ep import Propagation
from lda_cli.passes.threads import Threads

INFERENCE_STEPS, INFERENCE_TOLERANCE = 500, 3e-4


@dataclass(frozen=True, eq=False, kw_only=True)
class EpLda(Lda):
    """A document's likelihood is an estimate, not a bound."""

    kind = "ep"

    def infer(self, documents: Documents, threads: Threads, *, assign: bool = False) -> Inference:
        emission, merged = self.emission(threads), documents.merged()
        propagation = Propagation(emission, self.alpha, INFERENCE_STEPS, INFERENCE_TOLERANCE)
        gamma, sites = propagation.first_guess(merged, threads)
        found = propagation.refine(merged, gamma, sites, threads)
        assignments = most_likely(documents, emission.topics, gamma) if assign else None
        return Inference(gamma[:, : self.n_topics], found.likelihoods, assignments)
