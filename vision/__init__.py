"""Picture in, dice out. Private: programs use `phasetrack read --json`."""
