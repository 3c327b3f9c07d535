"""Linking two tables: scored candidates compete, and each record gets one partner at most."""
