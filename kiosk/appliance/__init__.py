"""What makes the kiosk an appliance: its devices, service, watchdog, logs and self-checks. Private."""
