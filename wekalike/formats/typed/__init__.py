"""Sources whose values come with types: Parquet, workbooks, SQL and tables in memory."""
