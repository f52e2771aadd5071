"""Forming and naming word classes by other means than a chart."""
