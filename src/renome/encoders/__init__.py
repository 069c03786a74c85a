"""Pretrained transformers: fetching them, adapting them, and running them without torch."""
