"""Dense, sparse, categorical and stacked storage behind one interface."""
