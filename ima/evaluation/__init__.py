"""Scoring a model: metrics, reports and plots."""
