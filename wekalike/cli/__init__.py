"""The commands. They only connect the other packages."""
