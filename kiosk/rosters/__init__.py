"""Other tools' files in, creatures out. Each format is a file in `formats/`."""
