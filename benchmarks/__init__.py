"""Timings and accuracy on real corpora. Run each as a module; see docs/results.md."""
