"""The rows of users, tokens and sign-ins. Each function works in its caller's transaction."""
