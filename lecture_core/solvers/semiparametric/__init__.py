"""Qin's estimator: its profile likelihood, and the terms of its polynomial."""
