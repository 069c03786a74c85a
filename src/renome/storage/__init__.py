"""Tables in and out, dates, model folders, and writing that never leaves half a result."""
