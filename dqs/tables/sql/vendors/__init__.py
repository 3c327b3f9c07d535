"""What each kind of database does differently: a subclass of `Database`, and its types."""
