"""KLIEP as the likelihood of a mixture, and its cross-validation."""
