"""QuineBench: what evolution adds to a static chain-of-thought prompt."""
