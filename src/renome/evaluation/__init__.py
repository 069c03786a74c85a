"""Measuring models: scores with intervals."""
