"""Recipes that rebuild what the package ships. See docs/training.md."""
