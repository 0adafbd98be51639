"""Representations by name, as scikit-learn transformers."""

from typing import Any

from scipy import sparse
from sklearn.pipeline import Pipeline

from cbrtext.cases import CaseBase
from cbrtext.errors import SettingError
from cbrtext.registry import Plugins, parse_call, using_plugins
from cbrtext.representation import choose_representation

__all__ = ["make_representation"]


def make_representation(name: str, *, texts: bool = True, plugins: Plugins = None) -> Any:
    """Return the unfitted transformer of a name; for a chain, a ``Pipeline`` whose steps go by their names.

    Parameters
    ----------
    texts : bool
        Whether it will be given texts, so that a chain which takes vectors begins with tf-idf. If false, it is for
        arrays or matrices, and holds only the steps that are named.

    Examples
    --------
    >>> list(make_representation("bm25(k1=2)>lsi").named_steps)
    ['bm25', 'lsi']
    """
    example = CaseBase([""] if texts else sparse.csr_array((1, 1)))
    with using_plugins(plugins):
        steps = choose_representation(example, name, {}).steps
    if not steps:
        raise SettingError(f"{name!r} names no transformer. In a pipeline, write 'passthrough'.")
    if len(steps) == 1:
        return steps[0].transformer
    names = [parse_call(step.name).name for step in steps]
    distinct = [
        f"{name}-{names[: at + 1].count(name)}" if names.count(name) > 1 else name for at, name in enumerate(names)
    ]
    return Pipeline([(name, step.transformer) for name, step in zip(distinct, steps, strict=True)])
