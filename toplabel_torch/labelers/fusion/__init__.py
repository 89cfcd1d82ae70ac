"""Labelers that fuse several sentences into a new one."""
