"""From a file to a typed table, its terms and its matrix."""
