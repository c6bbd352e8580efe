"""Votes in a lecture hall. They are anonymous, and live in one process's memory."""
