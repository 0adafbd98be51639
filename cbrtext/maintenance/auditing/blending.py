"""How far to trust each witness, and how many labels are wrong, learned together from the labels as they are."""

from typing import Any

import numpy as np
from scipy import optimize, special

from cbrtext.arrays import Floats, Ints

__all__ = ["blend", "chance_wrong"]

_USUAL_WEIGHT = 0.5
_WEIGHT_PULL = 2.0  # towards the usual weight; it matters only in a small case base
_USUAL_NOISE = 0.03
_NOISE_PULL = 30.0  # in cases
_NOISE_RANGE = (1e-4, 0.4)
_NOISES = np.geomspace(*_NOISE_RANGE, 120)
_SHARPNESSES = (1.0, 1.25, 1.5, 2.0, 3.0)
_SHARPNESS_PULL = 2.0
_MOST_CELLS = 400_000  # a sample this large settles a handful of weights


def blend(witnesses: list[Floats], labels: Floats) -> tuple[Floats, float]:
    """Return each case's log-odds for each class, and the share of wrong labels.

    The true class follows the softmax of a weighted sum of the witnesses. With chance ``noise`` it was replaced by
    any other class. Weights and noise maximise the penalised likelihood of the labels.
    """
    n_classes = labels.shape[1]
    rows, codes = (part[: np.clip(_MOST_CELLS // n_classes, 2000, 20_000)] for part in np.nonzero(labels))
    if not len(rows):
        return np.zeros(labels.shape), _USUAL_NOISE
    said, shares = np.stack([witness[rows].T for witness in witnesses]), labels[rows, codes]
    of_label = said[:, codes, np.arange(len(rows))]

    def loss(parameters: Floats) -> tuple[float, Floats]:
        weights, noise = parameters[:-1], special.expit(parameters[-1])
        chances = special.softmax(np.tensordot(weights, said, 1), axis=0)
        own = chances[codes, np.arange(len(rows))]
        likelihood = (1 - noise) * own + noise * (1 - own) / (n_classes - 1)
        pull = shares * own * (1 - noise - noise / (n_classes - 1)) / likelihood
        slopes = of_label @ pull - said.reshape(len(said), -1) @ (chances * pull).ravel()
        noise_slope = shares @ (((1 - own) / (n_classes - 1) - own) / likelihood) * noise * (1 - noise)
        away = weights - _USUAL_WEIGHT
        penalty = _WEIGHT_PULL * (away @ away) / 2 - _noise_prior(noise)
        gradient = np.append(_WEIGHT_PULL * away - slopes, _NOISE_PULL * (noise - _USUAL_NOISE) - noise_slope)
        return (penalty - shares @ np.log(likelihood)) / len(rows), gradient / len(rows)

    start = np.append(np.full(len(said), _USUAL_WEIGHT), special.logit(0.1))
    bounds = [(0, None)] * len(said) + [tuple(special.logit(_NOISE_RANGE))]
    best = optimize.minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options={"ftol": 1e-6}).x
    odds = np.zeros(labels.shape)
    for weight, witness in zip(best[:-1], witnesses, strict=True):
        odds += weight * witness
    sharpness, noise = _calibrate(odds[rows], codes, shares)
    return sharpness * odds, noise


def _calibrate(odds: Floats, codes: Ints, shares: Floats) -> tuple[float, float]:
    """Return the factor for the odds, and the noise, that best foretell whether a label is the favoured one.

    Wrong labels that keep to one rival class look like overlap to `blend`. This fit is blind to where they go.
    """
    agrees, noise = odds.argmax(axis=1) == codes, _NOISES[:, None]
    fits = []
    for sharpness in _SHARPNESSES:
        sure = special.softmax(sharpness * odds, axis=1).max(axis=1)
        agreeing = (1 - noise) * sure + noise * (1 - sure) / (odds.shape[1] - 1)
        # Where the labels cannot tell, as in clusters far apart, strays are noise and not overlap.
        prior = _noise_prior(_NOISES) + _SHARPNESS_PULL * np.log(sharpness)
        fits.append(np.log(np.where(agrees, agreeing, 1 - agreeing)) @ shares + prior)
    row, column = np.unravel_index(np.argmax(fits), np.shape(fits))
    return float(_SHARPNESSES[row]), float(_NOISES[column])


def _noise_prior(noise: Any) -> Any:
    return _NOISE_PULL * (_USUAL_NOISE * np.log(noise) + (1 - _USUAL_NOISE) * np.log1p(-noise))


def chance_wrong(odds: Floats, codes: Ints, noise: float) -> Floats:
    """Return the chance that each label is wrong, by Bayes' rule.

    >>> chance_wrong(np.log([[0.1, 0.9], [0.5, 0.5]]), np.array([0, 0]), 0.1).round(3).tolist()
    [0.5, 0.1]
    """
    own = np.arange(odds.shape[1]) == codes[:, None]
    against = special.logsumexp(np.where(own, -np.inf, odds), axis=1) - odds[own]
    chances: Floats = special.expit(against + special.logit(noise) - np.log(odds.shape[1] - 1))
    return chances
