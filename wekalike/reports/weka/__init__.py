"""Reports as Weka's command line prints them, line for line, for scripts that cut them up."""
