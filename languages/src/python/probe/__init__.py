"""Executes cases for the lab. It reads one JSON request a line and answers with one line."""
