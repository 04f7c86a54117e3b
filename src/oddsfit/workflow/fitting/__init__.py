"""From options and rows to an estimate: `plan`, then `setup`, then `estimation`."""
