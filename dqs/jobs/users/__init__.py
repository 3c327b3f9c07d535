"""The jobs about the people and programs that use the service: users, tokens and sign-ins."""
