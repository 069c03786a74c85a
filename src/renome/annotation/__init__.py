"""Annotation projects in a workspace, and the agreement between annotators."""

from renome.annotation.agreeing.cost import cost_effectiveness
from renome.annotation.agreeing.measuring import agreement
from renome.annotation.commands import export, import_, invite, new, order, revoke, settle

__all__ = [
    "agreement",
    "cost_effectiveness",
    "export",
    "import_",
    "invite",
    "new",
    "order",
    "revoke",
    "settle",
]
