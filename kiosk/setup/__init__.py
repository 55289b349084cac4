"""Setting the kiosk up: the service, the first-start guide and the self-checks."""
