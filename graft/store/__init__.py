"""The SQLite file that holds facts, their index and the stored views."""
