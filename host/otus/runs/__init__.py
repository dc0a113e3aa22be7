"""The run loop: it performs steps, records them, and resumes where it halted."""
