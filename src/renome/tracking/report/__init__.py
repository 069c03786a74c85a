"""The report: one HTML file that needs nothing else."""

from renome.tracking.report.page import render

__all__ = ["render"]
