"""Engine-specific setup of database connections."""
