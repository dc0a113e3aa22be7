"""Sign in with ChatGPT: a Plus or Pro plan pays for the model, and no key is needed."""
