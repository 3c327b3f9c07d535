"""Alembic's entry point. dqs passes in a connection whose transaction it owns."""

from alembic import context

context.configure(**context.config.attributes)
context.run_migrations()
