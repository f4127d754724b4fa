"""Studies of methods on simulated data: comparing them, taking one apart, and fitting its prior."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

from skimage.metrics import structural_similarity

from psos.core.imaging import figures
from psos.core.imaging.arrays import Array, psnr
from psos.core.imaging.operators.building import operator_of
from psos.core.imaging.priors import PRIORS
from psos.core.imaging.protocol import Instrument
from psos.core.imaging.simulation import fitted, quality
from psos.core.imaging.solvers import METHODS, NAMES, Fit, Recipe, solve
from psos.core.imaging.studies.experiment import Experiment, own_scene, setting, spread
from psos.core.imaging.studies.notebook import Notebook, Verdict

SHORT = {"direct": "Direct", "smooth": "Tikhonov", "tv": "Total variation"}


def compare(book: Notebook) -> Verdict:
    instrument = book.protocol.instrument
    experiment, fits = _fitted(book, METHODS)
    scores = _tested(book, experiment, fits)
    best = fits[max(scores, key=lambda method: fmean(scores[method]))].recipe
    _ablate(book, experiment, max((fits[prior] for prior in PRIORS), key=lambda fit: fit.score).recipe)
    others = ", ".join(
        f"{fit.recipe.name(experiment.operator)} {fmean(scores[method]):.1f} dB"
        for method, fit in fits.items()
        if method != best.method
    )
    name, top = best.name(experiment.operator), fmean(scores[best.method])
    return f"Methods for {instrument}", f"For {instrument}, {name} did best, at {top:.1f} dB ({others})."


def fit_prior(book: Notebook) -> Verdict:
    protocol = book.protocol
    experiment, fits = _fitted(book, [protocol.method] if protocol.method in PRIORS else [*PRIORS])
    curves = {SHORT[method]: fit.curve for method, fit in fits.items()}
    book.note(
        "The search",
        "Tikhonov expects smooth scenes, and total variation few edges. "
        "A weight is for scenes between 0 and 1, and an instrument whose gain is scaled to 1.",
        figure=figures.chart(curves, "Weight", "PSNR on the fitting scenes, dB", is_logarithmic=True),
    )
    scores, best = _tested(book, experiment, fits), max(fits.values(), key=lambda fit: fit.score).recipe
    return f"A prior for {protocol.instrument}", (
        f"For {protocol.instrument}, the fit chose {NAMES[best.method]} with a weight of {best.weight:.2g}. "
        f"On what it had not seen, that gives {fmean(scores[best.method]):.1f} dB."
    )


def _fitted(book: Notebook, methods: Sequence[str]) -> tuple[Experiment, dict[str, Fit]]:
    book.watch.report("Simulating")
    experiment, fits = Experiment.of(book, book.protocol.instrument, own_scene(book)), {}
    for done, method in enumerate(methods):
        book.watch.report("Fitting weights", done, len(methods))
        fits[method] = fitted(experiment.operator, experiment.fitting, method, book.watch)
    return experiment, fits


def _tested(book: Notebook, experiment: Experiment, fits: dict[str, Fit]) -> dict[str, list[float]]:
    operator, shots, scores, rows = experiment.operator, experiment.testing, {}, []
    panels = {"Measured": operator.shown(shots[0].data), "Truth": operator.visible(shots[0].truth)}
    book.watch.report("Testing")
    for method, fit in fits.items():
        pairs = [(shot, solve(operator, shot.data, fit.recipe, book.watch.check)) for shot in shots]
        scores[method] = [quality(operator, *pair) for pair in pairs]
        alike = fmean(_ssim(operator.visible(shot.truth), operator.visible(found)) for shot, found in pairs)
        rows.append(
            (
                fit.recipe.name(operator).capitalize(),
                f"{fit.recipe.weight:.2g}",
                spread(scores[method]),
                f"{alike:.3f}",
            )
        )
        panels[f"{SHORT[method]}\n{scores[method][0]:.1f} dB"] = operator.visible(pairs[0][1])
    header = ("Method", "Fitted weight", "PSNR, dB", "SSIM")
    book.note("Results", setting(book), header, rows, figures.strip(panels, len(panels) - 1))
    return scores


def _ssim(truth: Array, found: Array) -> float:
    bands = 0 if truth.ndim == 3 else None
    return float(structural_similarity(truth, found, data_range=1, channel_axis=bands))


def _ablate(book: Notebook, experiment: Experiment, whole: Recipe) -> None:
    operator, shots, protocol = experiment.operator, experiment.testing, book.protocol
    mistake, mistaken = _mistaken(protocol.instrument)
    frame, sensor = (protocol.size, protocol.size), operator.measured.shape[1]
    wrong = operator_of(mistaken, frame, book.watch, protocol.seed, sensor=sensor)
    variants = {
        "Nothing changed": (operator, whole),
        "No prior": (operator, replace(whole, weight=0)),
        "Negative values allowed": (operator, replace(whole, positive=False)),
        "Ten times the weight": (operator, replace(whole, weight=whole.weight * 10)),
        "A tenth of the rounds": (operator, replace(whole, rounds=whole.rounds // 10)),
        mistake: (wrong, whole),
    }
    scores: dict[str, list[float]] = {}
    for name, (model, recipe) in variants.items():
        book.watch.report("Taking the method apart", len(scores), len(variants))
        found = [model.visible(solve(model, shot.data, recipe, book.watch.check)) for shot in shots]
        scores[name] = [psnr(operator.visible(s.truth), f) for s, f in zip(shots, found, strict=True)]
    usual = scores["Nothing changed"]
    rows = [
        (
            name,
            spread(own),
            spread([a - b for a, b in zip(own, usual, strict=True)], "+") * (own is not usual),
        )
        for name, own in scores.items()
    ]
    text = f"{NAMES[whole.method].capitalize()}, with one thing changed at a time, on the same measurements."
    book.note("Ablation", text, ("Change", "PSNR, dB", "Difference, dB"), rows)


def _mistaken(instrument: Instrument) -> tuple[str, Instrument]:
    if instrument.kind == "blur":
        return "A model with 25% too wide a blur", instrument.but(width=instrument.width * 1.25)
    if instrument.kind == "spectral":
        return "A model with 25% too much dispersion", instrument.but(dispersion=instrument.dispersion * 1.25)
    return "A model that is a pixel off centre", instrument.but(offset=instrument.offset + 1)
