"""The type `id`: IBANs, ISBNs, VAT numbers and other identifiers that follow a scheme."""
