"""Which replies changed what an asker planned to do."""
