"""Result objects drawn with matplotlib, as picture files and as self-contained pages."""
