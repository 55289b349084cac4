"""Cameras and LED strips: real drivers and fakes. Private."""
