"""The commands that run job files and the service, and look after users and the store."""
