"""Articles, dates, evidence and ranking: everything that needs no model and no graph."""
