"""What the dice on the table mean for the fight."""
