"""The local web app."""

from renome.web.server import serve

__all__ = ["serve"]
