"""One file for each prompt: its text, its invented example and its reply schema."""
