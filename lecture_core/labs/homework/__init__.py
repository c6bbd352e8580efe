"""Homework: a lecturer makes an assignment, each student gets their own numbers, and a command grades it."""
