"""Complexity measures and case-base maintenance on an exact kNN similarity graph."""

import importlib
from typing import TYPE_CHECKING, Any

from cbrtext.errors import CbrtextError, DataError, ManifestError, PluginError, SettingError, Undefined

if TYPE_CHECKING:
    from cbrtext.adapters import (
        CaseRetrievalNet,
        Editor,
        GraphTransformer,
        NearestNeighbours,
        make_classifier,
        make_representation,
        measure_scorer,
    )
    from cbrtext.advice import Advice, MetaCaseBase, advise, build_meta
    from cbrtext.cases import CaseBase, FeatureTable, read, write
    from cbrtext.checks import check_plugin
    from cbrtext.classification import vote
    from cbrtext.display import show_progress
    from cbrtext.evaluation import (
        Candidate,
        Comparison,
        Estimate,
        Estimates,
        Experiment,
        compare,
        estimate,
        experiment,
        read_experiment,
    )
    from cbrtext.graph import (
        Batched,
        CaseGraph,
        QueryGraph,
        Space,
        build_graph,
        local_set_sizes,
        make_space,
        nearest_enemies,
        nearest_friends,
        read_graph,
        spanning_tree,
    )
    from cbrtext.maintenance import Audit, Edit, Maintenance, Survivors, audit, competence_model, maintain
    from cbrtext.measures import (
        FeatureView,
        Form,
        Measurement,
        Profile,
        case_complexity,
        feature_view,
        friends_and_enemies,
        measure,
        pairwise_svms,
        profile,
    )
    from cbrtext.reporting import (
        Report,
        plot_accuracy,
        plot_classes,
        plot_complexity,
        plot_map,
        plot_orders,
        plot_overlap,
        plot_sizes,
        plot_trials,
        report,
        save_figure,
        side_by_side,
        write_experiment,
        write_graphml,
    )

__version__ = "0.1.0"
__all__ = [
    "Advice",
    "Audit",
    "Batched",
    "Candidate",
    "CaseBase",
    "CaseGraph",
    "CaseRetrievalNet",
    "CbrtextError",
    "Comparison",
    "DataError",
    "Edit",
    "Editor",
    "Estimate",
    "Estimates",
    "Experiment",
    "FeatureTable",
    "FeatureView",
    "Form",
    "GraphTransformer",
    "Maintenance",
    "ManifestError",
    "Measurement",
    "MetaCaseBase",
    "NearestNeighbours",
    "PluginError",
    "Profile",
    "QueryGraph",
    "Report",
    "SettingError",
    "Space",
    "Survivors",
    "Undefined",
    "advise",
    "audit",
    "build_graph",
    "build_meta",
    "case_complexity",
    "check_plugin",
    "compare",
    "competence_model",
    "estimate",
    "experiment",
    "feature_view",
    "friends_and_enemies",
    "local_set_sizes",
    "maintain",
    "make_classifier",
    "make_representation",
    "make_space",
    "measure",
    "measure_scorer",
    "nearest_enemies",
    "nearest_friends",
    "pairwise_svms",
    "plot_accuracy",
    "plot_classes",
    "plot_complexity",
    "plot_map",
    "plot_orders",
    "plot_overlap",
    "plot_sizes",
    "plot_trials",
    "profile",
    "read",
    "read_experiment",
    "read_graph",
    "report",
    "save_figure",
    "show_progress",
    "side_by_side",
    "spanning_tree",
    "vote",
    "write",
    "write_experiment",
    "write_graphml",
]

_LAYERS = (
    "display",
    "cases",
    "graph",
    "classification",
    "measures",
    "maintenance",
    "evaluation",
    "advice",
    "reporting",
    "checks",
    "adapters",  # last, since it imports scikit-learn
)


def __getattr__(name: str) -> Any:
    # A layer is imported when one of its names is first used, which keeps `cbrtext --help` quick.
    if name in __all__:
        for layer in _LAYERS:
            module = importlib.import_module(f"cbrtext.{layer}")
            if name in module.__all__:
                return globals().setdefault(name, getattr(module, name))
    raise AttributeError(f"module 'cbrtext' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
