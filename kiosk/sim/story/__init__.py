"""The demo's first minute: a scripted fight with captions, played on the real kiosk."""
