"""Monitoring: a workspace that remembers its people and scores, and flags what changes."""
