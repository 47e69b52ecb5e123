"""One runner for every paper's experiments: jobs, checkpoints, records and plots."""
