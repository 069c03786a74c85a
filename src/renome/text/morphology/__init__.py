"""Stems, lemmas and parts of speech, learnt from treebanks."""
