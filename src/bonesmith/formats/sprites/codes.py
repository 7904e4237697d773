"""Findings about the files of pixel sprites."""
