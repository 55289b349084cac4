"""The rule systems: (fight, command) -> fight, with no I/O, clock or random numbers. All names are private."""
