"""What graft's answers cost in tokens, beside what the same knowledge costs without graft."""
