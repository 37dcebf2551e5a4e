"""Work spread over threads or over a Dask cluster."""
