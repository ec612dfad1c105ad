"""The algorithm that a one-sided claim is about, and how the claim stays with it."""

from dataclasses import replace

from algoverdict.project.studies import Study
from stats_core.options import Options

OPPOSITE = {"two-sided": "two-sided", "greater": "less", "less": "greater"}


def subject_of(study: Study) -> int | None:
    """The algorithm that a side is stated for: the control, or else the first of two."""
    if study.options.control is None and len(study.included) == 2:
        return next(iter(study.included))
    return study.options.control


def carried_over(earlier: Study, new: Study) -> Options:
    """The earlier options for new data. The control and the side go by name, or lapse."""
    identities = {name: identity for identity, name in new.included.items()}

    def same(algorithm: int | None) -> int | None:
        return None if algorithm is None else identities.get(earlier.included.get(algorithm, ""))

    options = replace(earlier.options, control=same(earlier.options.control))
    meant, now = same(subject_of(earlier)), subject_of(new.changed(control=options.control))
    if meant is None or now is None:
        return replace(options, alternative="two-sided")
    return options if meant == now else replace(options, alternative=OPPOSITE[options.alternative])
