"""Model-written text: asking for it (`providers`), keeping it (`paid`), reading it (`written`)."""
