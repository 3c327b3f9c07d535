"""The number of this release of dqs, which runs and reports record."""

RELEASE = "0.2.0"
