"""The record that each job which reads data leaves in the store."""
