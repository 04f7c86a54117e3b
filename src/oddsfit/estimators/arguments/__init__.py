"""From what users pass to an estimator to a Problem, in memory or in partitions."""
