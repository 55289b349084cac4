"""The simulated table: only its pixels reach the kiosk. All names are private."""
