"""Camera drivers, and the supervisor that keeps them running. Private."""
