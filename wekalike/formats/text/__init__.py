"""Values to and from text, for every format that is text."""
