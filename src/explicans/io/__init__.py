"""Tables, vectors and documents, in and out."""
