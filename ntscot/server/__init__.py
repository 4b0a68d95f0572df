"""ntscot over HTTP. It needs the serve extra."""
