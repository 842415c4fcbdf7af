"""Language models: their prompts, the likelihood of an answer, chats here or at an endpoint, and rewards."""
