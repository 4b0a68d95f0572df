"""The fitted ranking: which days matter, and which words tell them."""
