"""Support vector machines: LibSVM, SMO and SMOreg on one solver."""
