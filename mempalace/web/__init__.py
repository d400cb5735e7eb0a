"""What is served over HTTP: the page, and the team server."""
