"""Result objects rendered as text, JSON, CSV, pages and plots."""
