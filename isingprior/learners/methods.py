"""The learners as one table, and how `learn` chooses and runs one of them."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace

from escher_ising.backend import array_module
from escher_ising.errors import require
from escher_ising.progress import Progress, silent
from escher_ising.threads import one_blas_thread
from isingprior import enumeration
from isingprior.learned import LearnedModel
from isingprior.learners import degeneracy, priors
from isingprior.learners.bethe import bethe
from isingprior.learners.checked_monte_carlo import checked_monte_carlo
from isingprior.learners.exact import exact
from isingprior.learners.missing import completed_by, fit_incomplete, observed_statistics
from isingprior.learners.monte_carlo import DEFAULT_SETTINGS, MonteCarloSettings
from isingprior.learners.nmf import naive_mean_field
from isingprior.learners.samples import Samples
from isingprior.learners.sparse import sparse_network
from isingprior.model import IsingModel
from isingprior.optimisation import NotConvergedError
from isingprior.sampling import quick_check
from isingprior.spins import spin_names


@dataclass(frozen=True)
class Method:
    most_spins: int
    instead: str  # for more spins than that
    fit: Callable[..., IsingModel]  # of the samples and the Learner
    inverts: bool = False  # the covariance; the other methods maximise a likelihood
    needs_spins: bool = False  # and not only their moments
    takes_missing: bool = False  # answers


METHODS = {
    "nmf": Method(
        4096, "fewer spins", lambda x, o: naive_mean_field(x.moments, o.ridge), inverts=True
    ),
    "ba": Method(4096, "fewer spins", lambda x, o: bethe(x.moments, o.ridge), inverts=True),
    "mc": Method(
        400,
        "plm, ba or nmf",
        lambda x, o: checked_monte_carlo(x, o.ridge, o.settings, o.seed, o.progress),
        needs_spins=True,
    ),
    "exact": Method(
        enumeration.MOST_SPINS, "mc or plm", lambda x, o: exact(x.moments, o.ridge, o.progress)
    ),
    "plm": Method(
        2048,
        "ba or nmf",
        lambda x, o: fit_incomplete(x, o.ridge, o.seed, o.progress)[0],
        needs_spins=True,
        takes_missing=True,
    ),
    "sparse": Method(
        1024,
        "plm, ba or nmf",
        lambda x, o: sparse_network(x, o.ridge, o.seed, o.progress),
        needs_spins=True,
        takes_missing=True,
    ),
}
CHOICES = ("auto", *METHODS)
AUTOMATIC = ("exact", "mc", "plm")  # auto takes the first of these that takes the data
FEW_SPINS = 512  # up to here, a fit's products are too small for BLAS's own threads
FALLBACK = "{} has not converged, so this is plm's model, whose samples may not be like the data"
COMPLETED = (
    "plm's samples were not like the data, so plm only drew the missing answers, and {} was fitted"
    " to the rows so completed"
)


def blas_threads_for(size: int) -> AbstractContextManager[None]:
    return one_blas_thread() if size <= FEW_SPINS else nullcontext()


@dataclass(frozen=True)
class Learner:
    """A method with its options."""

    method: str = "auto"
    ridge: float = 0
    settings: MonteCarloSettings = DEFAULT_SETTINGS
    seed: int = 0
    progress: Progress = silent

    def __post_init__(self) -> None:
        known = self.method == "auto" or self.method in METHODS
        require(known, f"unknown method {self.method!r}: choose one of {', '.join(CHOICES)}")
        require(0 <= self.ridge <= 1e6, f"the ridge must lie between 0 and 10⁶, not {self.ridge}")

    @property
    def row(self) -> Method:
        """The method's row of the table. The limits of auto are those of its last resort."""
        return METHODS[AUTOMATIC[-1] if self.method == "auto" else self.method]

    @property
    def needs_spins(self) -> bool:
        return self.row.needs_spins

    def check_size(self, size: int) -> None:
        most, instead = self.row.most_spins, self.row.instead
        if size > METHODS["nmf"].most_spins:
            instead = "smaller patches or, if a table has a spin in each row, its transpose"
        elif size > METHODS["plm"].most_spins:
            instead = METHODS["plm"].instead
        elif self.method == "exact" and size > METHODS["mc"].most_spins:
            instead = METHODS["mc"].instead
        require(size <= most, f"{self.method} takes up to {most} spins, not {size}: use {instead}")

    def fit(self, samples: Samples, names: Sequence[str] | None = None) -> LearnedModel:
        """Spins that never change are set aside, and the method is run on the others."""
        xp, moments = array_module(samples.moments.sums), samples.moments
        names = spin_names(len(moments.sums), names)
        require(moments.count >= 2, "one sample is too few to learn from")
        require(
            not samples.missing or self.row.takes_missing,
            f"{self.method} cannot use a table with missing answers, and this one has"
            f" {samples.missing:,}: use plm or sparse",
        )
        free = xp.flatnonzero(~degeneracy.constant_spins(moments))
        require(len(free), f"no spin ever changes ({degeneracy.listing(names)}): nothing to learn")
        fit = self._fit_automatically if self.method == "auto" else self._fit_changing
        with blas_threads_for(len(free)):
            model = fit(samples.of_spins(free), [names[i] for i in free.tolist()])
        if len(free) < len(names):
            model = degeneracy.with_constant_spins(model, moments, names)
        return _with_data(model, samples)

    def _fit_automatically(self, samples: Samples, names: Sequence[str]) -> LearnedModel:
        """Maximum likelihood wherever it can be had."""
        chosen = next(method for method in AUTOMATIC if len(names) <= METHODS[method].most_spins)
        if samples.missing and chosen != "plm":
            return self._fit_despite_gaps(samples, names)
        try:
            return replace(self, method=chosen)._fit_changing(samples, names)
        except NotConvergedError:
            if chosen == "plm":
                raise
        model = replace(self, method="plm")._fit_changing(samples, names)
        return replace(model, notes=(FALLBACK.format(chosen), *model.notes))

    def _fit_despite_gaps(self, samples: Samples, names: Sequence[str]) -> LearnedModel:
        """plm, which takes missing answers, unless its model is not one of the data."""
        model = replace(self, method="plm")._fit_changing(samples, names)
        if not quick_check(_with_data(model, samples), self.seed):
            return model
        model = self._fit_automatically(completed_by(model, samples, self.seed), names)
        if model.method == "plm":
            return model
        return replace(model, notes=(COMPLETED.format(model.method), *model.notes))

    def _fit_changing(self, samples: Samples, names: Sequence[str]) -> LearnedModel:
        """The fit, with a note of all that the data leave undecided."""
        doubts = degeneracy.unbounded_pairs(samples, names)
        if dependence := degeneracy.dependence(samples, names):
            cure = "use fewer spins, as in smaller patches, or give a ridge penalty, or use plm"
            invertible = self.ridge >= 1e-9 or not self.row.inverts
            require(invertible, f"{self.method} cannot invert the covariance: {dependence}; {cure}")
            doubts.insert(0, dependence)
        elif samples.moments.count < degeneracy.FEW_SAMPLES * len(names):
            doubts.append(f"{samples.moments.count:g} samples say little about {len(names)} spins")

        def fit(ridge: float) -> LearnedModel:
            model = self.row.fit(samples, replace(self, ridge=ridge))
            return model if isinstance(model, LearnedModel) else LearnedModel(model.w, model.h)

        try:
            if self.row.inverts:
                model = fit(self.ridge)
            else:
                model = priors.fit_with_prior(fit, self.method, samples, self.ridge, bool(doubts))
        except NotConvergedError as error:
            raise NotConvergedError("; ".join([*doubts, str(error)])) from error
        notes = (*doubts, *model.notes, *degeneracy.large_couplings(model, names))
        return replace(model, method=self.method, notes=notes)


def _with_data(model: LearnedModel, samples: Samples) -> LearnedModel:
    return replace(model, samples=round(samples.moments.count), **observed_statistics(samples))
