"""Case-base maintenance: the competence model, the editors, `maintain` and `audit`."""

from cbrtext.maintenance.auditing import Audit, audit
from cbrtext.maintenance.competence import CompetenceModel, competence_model
from cbrtext.maintenance.editing import Edit
from cbrtext.maintenance.maintaining import maintain
from cbrtext.maintenance.result import Maintenance
from cbrtext.maintenance.survivors import Survivors

__all__ = ["Audit", "CompetenceModel", "Edit", "Maintenance", "Survivors", "audit", "competence_model", "maintain"]
