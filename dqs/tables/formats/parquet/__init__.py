"""Reading Parquet files and folders of them, and writing Parquet files."""
