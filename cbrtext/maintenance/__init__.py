"""Case-base maintenance."""

from cbrtext.maintenance.competence import CompetenceModel, competence_model

__all__ = ["CompetenceModel", "competence_model"]
