"""The Python twins of `renome annotate`."""

from renome.annotation import export, import_, invite, new, order, revoke, settle
from renome.tracking.sampling import sample

__all__ = ["export", "import_", "invite", "new", "order", "revoke", "sample", "settle"]
