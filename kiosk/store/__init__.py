"""What is kept on disk: fights, the party, rosters in and out. All names are private; the files are not."""
