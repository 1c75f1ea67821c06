"""What the Claude API accepts, as data, and the request model that rules ask."""
