"""The Adalight strip. Private."""
