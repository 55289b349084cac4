"""What the layers hand each other: intents, the GM's view and the players' view."""
