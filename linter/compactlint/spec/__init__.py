"""The API as data: features, betas, schemas, models and prices."""
