"""The wiring: devices, threads and the main loop."""
