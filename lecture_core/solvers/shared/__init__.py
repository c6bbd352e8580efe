"""Numerics that several methods use."""
