"""Density estimates on the log scale, and the losses that tune them."""
