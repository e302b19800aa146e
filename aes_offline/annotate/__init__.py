"""Stages that mark an essay: its argument, its mistakes, and the markup of both."""
