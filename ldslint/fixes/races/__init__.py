"""Fixes for races: barriers, fences and component stores."""
