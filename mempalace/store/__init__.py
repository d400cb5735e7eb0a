"""The only code that touches SQL, Chroma or a model."""
