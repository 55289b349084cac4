"""The running kiosk: one queue of intents, one writer, one view. All names are private."""
