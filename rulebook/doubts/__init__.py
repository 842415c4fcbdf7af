"""What could change an answer: a guess, a sentence that is unread or unused, a value, a tense, or another rule."""
