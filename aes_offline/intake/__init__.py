"""Files, folders and tables in; essays out."""
