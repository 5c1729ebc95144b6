"""Joins the stages: from a source file to traces, faults and verdicts."""
