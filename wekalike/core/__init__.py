"""Data, options, the scheme contract and the services that every other package uses."""
