"""From cleaned text to tokens and disease mentions."""
