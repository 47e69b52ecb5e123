"""The commands of the core, and what all commands share."""
