"""The report: one HTML file that needs nothing else."""

from pathlib import Path

from renome.tracking.report.page import render

SCRIPT = Path(__file__).parent / "templates/report.js"

__all__ = ["SCRIPT", "render"]
