"""The one writer: it takes intents in turn, and publishes a view after each."""
