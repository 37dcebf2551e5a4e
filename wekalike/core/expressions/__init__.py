"""The one language of expressions, for filters, --where and --derive. Nothing in it runs Python code."""
