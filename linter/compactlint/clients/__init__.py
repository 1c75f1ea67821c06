"""One adapter per SDK or framework: a call in, a request in wire spelling out."""
