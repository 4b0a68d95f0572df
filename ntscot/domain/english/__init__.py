"""Rules for the sentences of English news, which need nothing but their text."""
