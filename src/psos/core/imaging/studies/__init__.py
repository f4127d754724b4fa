"""Each kind of study: a function that fills a notebook, and gives its heading and its summary."""
