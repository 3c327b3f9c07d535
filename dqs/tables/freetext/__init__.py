"""What the jobs on free text read and write besides tables: texts, and folders of vectors."""
