"""The first view of a method's page: the standard comparison, with tuning done once for each sample."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Generic, TypeVar

from lecture_core.cautions import GridEdge
from lecture_core.ratio import RatioEstimator
from lecture_core.teaching.comparison import Comparison, baselines, compare_estimator
from lecture_core.teaching.display import Display
from lecture_core.teaching.sample import SAMPLES_KEPT, ModelSettings, SampleSettings
from lecture_core.teaching.standard import refusal_script, standard_display, standard_script

S = TypeVar("S", bound=ModelSettings)


def fitted(settings: SampleSettings, method: type, **arguments: Any) -> Any:
    """The method fitted to the sample. It is cached and shared, so leave it as it is."""
    return _fitted(settings.sample_only(), method, **arguments)


@lru_cache(maxsize=SAMPLES_KEPT)
def _fitted(settings: SampleSettings, method: type[RatioEstimator], **arguments: Any) -> RatioEstimator:
    sample = settings.draw()
    return method(**arguments).fit(source=sample.x_source, target=sample.x_target)


@lru_cache(maxsize=32)
def _remembered(method: "Method[Any]", settings: ModelSettings) -> Comparison:
    """The picture and its script ask for the same result."""
    return method._run(settings)


@dataclass(frozen=True)
class Method(Generic[S]):
    """Supplies a view's ``run``, ``present`` and ``script`` for one estimator.

    ``tunable`` names the arguments that are tuned when None. Each is a setting of the same name, and
    is learned under that name with an underscore. *Automatic* means the value found by tuning them all
    together, so that moving one slider costs one plain fit and leaves the others where they were.
    """

    estimator: type[RatioEstimator]
    name: str
    arguments: Callable[[S], Mapping[str, Any]]
    tunable: tuple[str, ...] = ()
    #: Arguments that tuning leaves at their defaults, so that changing them does not set it off.
    after_tuning: tuple[str, ...] = ()
    #: Whether the estimate is a function of x at these settings, and not only weights.
    has_curve: Callable[[S], bool] = lambda settings: True

    def run(self, settings: S) -> Comparison:
        return _remembered(self, settings)

    def _run(self, settings: S) -> Comparison:
        try:
            tuned = self.tuned(settings)
        except ValueError as refusal:
            return replace(baselines(settings), warnings=(str(refusal),))
        estimator = self.estimator(**{**self.arguments(settings), **tuned})
        result = compare_estimator(settings, estimator, curve=self.has_curve(settings))
        warnings = list(result.warnings)
        if tuned and len(tuned) == len(self.tunable):
            warnings += [w for w in self.tuning_fit(settings).warnings_ if isinstance(w, GridEdge)]
        return replace(result, warnings=tuple(warnings), tuned=tuned)

    def present(self, settings: S, result: Comparison) -> Display:
        return standard_display(result, self.name)

    def script(self, settings: S) -> str:
        name, automatic = self.estimator.__name__, self._automatic(settings)
        spelled = self._spell(self.arguments(settings)) | {key: f"tuned.{key}_" for key in automatic}
        lines = ['inputs = {"source": sample.x_source, "target": sample.x_target}']
        if automatic:
            lines.append(f"tuned = {_call(name, self._spell(self._for_tuning(settings)))}.fit(**inputs)")
        lines += [f"estimator = {_call(name, spelled)}", "w = estimator.fit(**inputs).weights_"]
        write = refusal_script if self.run(settings).weights is None else standard_script
        return write(settings, f"from lecture_core.ratio import {name}", "\n".join(lines))

    def tuned(self, settings: S) -> dict[str, float]:
        """The values of the settings that are on automatic."""
        return {key: getattr(self.tuning_fit(settings), f"{key}_") for key in self._automatic(settings)}

    def tuning_fit(self, settings: S) -> Any:
        return fitted(settings, self.estimator, **self._for_tuning(settings))

    def _automatic(self, settings: S) -> list[str]:
        return [
            key for key, value in self.arguments(settings).items() if key in self.tunable and value is None
        ]

    def _for_tuning(self, settings: S) -> dict[str, Any]:
        left_out = self.tunable + self.after_tuning
        return {key: value for key, value in self.arguments(settings).items() if key not in left_out}

    def _spell(self, arguments: Mapping[str, Any]) -> dict[str, str]:
        defaults = self.estimator().get_params()
        changed = {key: value for key, value in arguments.items() if value != defaults[key]}
        return {key: repr(value).replace("'", '"') for key, value in changed.items()}


def _call(name: str, arguments: Mapping[str, str]) -> str:
    pairs = [f"{key}={value}" for key, value in arguments.items()]
    if len(", ".join(pairs)) < 52:
        return f"{name}({', '.join(pairs)})"
    return "\n".join([f"{name}(", *(f"    {pair}," for pair in pairs), ")"])
