"""Annotation projects in a workspace, and the agreement between annotators."""

from typing import TYPE_CHECKING

from renome.lazy import on_first_use

if TYPE_CHECKING:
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
__getattr__ = on_first_use(
    __name__,
    {
        "agreeing.cost": "cost_effectiveness",
        "agreeing.measuring": "agreement",
        "commands": "export import_ invite new order revoke settle",
    },
)
