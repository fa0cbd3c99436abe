"""What names and members stand for, and which uses of them may give trouble."""
