"""Battle maps: reading their files, finding their scale, keeping them, and laying them on the table."""
