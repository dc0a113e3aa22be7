"""The page engine: frames, reading, finding, input and waiting."""
