"""Synthetic dice, minis and maps, for training and for the simulated table. Private."""
