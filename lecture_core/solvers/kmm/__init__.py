"""Kernel mean matching: its programme, two solvers, and its tuning in closed form."""
