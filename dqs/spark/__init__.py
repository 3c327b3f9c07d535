"""The same jobs over Spark DataFrames. Every batch goes through the one engine."""

from dqs.spark.cleansing import cleanse
from dqs.spark.terms import extract, lookup
from dqs.spark.weighting import vectors

__all__ = ["cleanse", "extract", "lookup", "vectors"]
