"""What of the palace is put in front of an agent: on a prompt, on waking, and as evidence."""
