"""`verify`: from what a user names to a report."""
